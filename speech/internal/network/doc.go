// Package network is a small perceptron that estimates a probability, and the
// Adam optimiser that trains it.
package network

// Package graph is the container of a weighted graph. It cleans and
// symmetrises weights, finds components, and makes smaller graphs of a graph.
package graph

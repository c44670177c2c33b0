// Package graph cuts a weighted graph: it cleans the weights, sets stray
// fragments aside, finds the spectrum of each detached group, and reads
// clusters or an embedding from it.
package graph

// Package neighbors finds the exact nearest neighbours of rows, dense or
// sparse, and links them into a graph.
package neighbors

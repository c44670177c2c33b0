// Package anchor chooses the anchors of a data set and learns the graph
// between them from the rows that they share.
package anchor

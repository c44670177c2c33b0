// Package explore draws a clustering: as a picture, or as one HTML page with a
// map, the levels and a description of each cluster.
//
// Fit with [ascfast.Options.Map] set, unless the rows have at most two columns.
// Both draw a bounded sample of the rows, so their size does not grow with the data.
package explore

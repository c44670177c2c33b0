// Package sparserows writes a sparse point as a mix of its nearest anchors, as the
// dense mapper does for a dense one. The number of columns costs nothing.
package sparserows

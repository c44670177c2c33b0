// Package sparserows does for sparse rows what the frame and the dense mapper
// do for dense ones: it scales them, and writes each as a mix of its nearest
// anchors. It touches only nonzeros, so the number of columns costs nothing.
package sparserows

// Package array reads stored matrices of any number type and memory order as
// rows, and knows the header of NumPy's files.
package array

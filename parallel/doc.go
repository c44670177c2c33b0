// Package parallel runs numbered tasks on a bounded set of goroutines.
//
// Work is cut into blocks whose size does not depend on the thread count, and
// partial results are merged in block order, so one input gives the same bits
// on any machine size. A cancelled context or a panic stops a loop and comes
// back as its error.
package parallel

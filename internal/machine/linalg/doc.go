// Package linalg is dense linear algebra on a backend that is chosen at run
// time: OpenBLAS, or pure Go on gonum.
//
// Every call into a backend runs on one thread. Work is split by its shape
// alone, so results have the same bits on a pool of any size.
package linalg

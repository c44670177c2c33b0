// Package eigen finds a few extreme eigenpairs of symmetric matrices: the
// lowest of a graph's Laplacian, the largest of a dense matrix, and the
// principal directions of points.
//
// Small problems go to a dense solver, LAPACK's dsyevr on the OpenBLAS backend.
// Larger ones go to block methods, which cope with repeated eigenvalues. Every
// solver has a bounded amount of work, stops when its pool is cancelled, flags
// an answer that has not converged, and gives the same bits on any number of threads.
package eigen

// Package eigen finds a few extreme eigenpairs of symmetric matrices: the
// lowest of a graph's Laplacian, the largest of a dense matrix, and the
// principal directions of points.
//
// Small problems go to a dense solver, LAPACK's dsyevr on the OpenBLAS backend.
// Larger ones go to block methods, which cope with repeated eigenvalues. Every
// solver has a bounded amount of work, stops when its pool is cancelled, flags
// an answer that has not converged, and gives the same bits on any number of threads.
//
// For graphs, the square of [Solver.Tolerance] bounds the estimated relative error
// of each eigenvalue. The default is meant for clustering: the eigenvalues are good
// to a percent or two, and the last few vectors may mix with those just beyond. Set
// 1e-6 for a tight solve. For [Solver.Top] it bounds the residual beside the largest
// eigenvalue. Symmetry is not checked.
//
// Graphs start in float32, with the product summed as Σ wᵢⱼ(uᵢ - uⱼ) so that tiny
// eigenvalues survive, and move to float64 where the tolerance or the masses need it.
// Memory is linear in the edges, plus a few blocks of nodes × pairs.
package eigen

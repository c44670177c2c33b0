// Package kernel finds distances, nearest neighbours and Gaussian affinities
// between float32 points.
//
// Every search runs on one fused kernel, which keeps the nearest few targets
// of sixteen points at a time and never stores a distance matrix. An [Index]
// prunes the targets that a point is compared with, and a [Shortlist] compares
// wide points in 8-bit arithmetic. A point's result depends only on that point,
// the targets and the [SIMD] level.
package kernel

// Package work holds what every stage of a call runs with: the pool, the
// backend, the kernels, the seed and the clock.
package work

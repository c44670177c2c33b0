// Package bench times every stage, and the whole fit, on three paths: plain Go
// without assembly, Go with SIMD, and OpenBLAS with SIMD. It holds only
// benchmarks, whose names benchstat reads, and the scripts that time the
// command beside its peers. docs/performance.md has the results.
package bench

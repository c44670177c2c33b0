// Package synth makes labelled sample data for tests, benchmarks and the gen
// command. Each row is a pure function of the seed and its index, so data of
// any size takes no memory, reads in parallel, and begins with the rows of
// every smaller size.
package synth

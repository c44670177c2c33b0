// Ascfast finds clusters in tables, vectors and graphs by anchor-based spectral clustering.
//
//	ascfast cluster points.csv -k 3 -o labels.csv
//
// Run `ascfast help` for the commands; docs/command.md describes every flag.
//
// Each command lives in a file of its name and registers itself. They share a
// [session], which holds the streams, the output files and the progress bar,
// and the flag groups of input.go and engine.go.
package main

// Ascfast finds clusters in tables, vectors and graphs by anchor-based spectral clustering.
//
//	ascfast cluster points.csv -k 3 -o labels.csv
//
// Run `ascfast help` for the commands; docs/command.md describes every flag.
package main

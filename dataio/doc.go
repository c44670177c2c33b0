// Package dataio reads tables, arrays, graphs and sparse matrices from files,
// and writes labels and matrices to files that appear whole or not at all.
//
// [Open] works out each file's format and layout. Dense data of any size
// becomes a [rows.Source] within a bound on resident memory. Parquet and Arrow
// need the subpackages of those names, so that other programs need not link them.
package dataio

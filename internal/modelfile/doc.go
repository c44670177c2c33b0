// Package modelfile is the container of saved models: named, typed arrays in
// little-endian order, behind a version and under a checksum. docs/files.md
// gives the layout.
package modelfile

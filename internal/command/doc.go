// Package command is the ascfast command. cmd/ascfast links it, and so does the
// library of the Python wheel, whose launcher thus needs no second engine.
//
// Each command lives in a file of its name and registers itself. They share a
// [session], which holds the streams, the output files and the progress bar,
// and the flag groups of input.go and engine.go.
package command

// Package heap tunes Go's heap for short runs that allocate much and keep it.
//
// Its settings hold for the whole Go runtime, so it is for the programs that own
// one, the command and the C library, and never for the Go library.
package heap

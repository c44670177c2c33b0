// Package openblas links OpenBLAS and controls its threads. It holds the
// module's only linker flags, and is empty without cgo and the tag openblas.
//
// Further build tags choose how to link:
//
//	static  a fully static executable
//	conda   an OpenBLAS that has LAPACKE inside, as conda-forge's does
package openblas

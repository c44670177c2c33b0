// Command gen writes the AVX2 kernels of package simd with avo. It is a module
// of its own, so that users of the library do not depend on avo.
//
// Operands are in Go's order, sources first: VSUBPS(b, a, c) is c = a - b.
package main

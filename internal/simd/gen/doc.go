// Command gen writes the amd64 kernels of package simd with avo, for one level
// at a time. One body serves both widths of register. The command is a module
// of its own, so that users of the library do not depend on avo.
//
// Operands are in Go's order, sources first: VSUBPS(b, a, c) is c = a - b.
package main

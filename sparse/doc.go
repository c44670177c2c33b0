// Package sparse holds matrices in compressed sparse row form, and the
// operations on them that clustering needs: products, transposition and
// connected components.
//
// Functions trust their matrices. Call [CSR.Validate] on one that comes from
// outside; [FromTriplets] and [FromMatrix] check their input themselves.
package sparse

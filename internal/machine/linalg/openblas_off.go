//go:build !openblas || !cgo

package linalg

const linked = false

func native(*tally) library { return nil }

// ClaimProcess does nothing in a build without OpenBLAS.
func ClaimProcess() {}

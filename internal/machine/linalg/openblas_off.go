//go:build !openblas || !cgo

package linalg

func linked() library { return nil }

// ClaimProcess does nothing in a build without OpenBLAS.
func ClaimProcess() {}

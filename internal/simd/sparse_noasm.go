//go:build !amd64 || noasm

package simd

// blockAssembly is false, so that nothing below is ever called.
const blockAssembly = false

func gemmVector[T Float](_, _, _ []T, _ Product)                         {}
func combineVector[T Float](_, _, _, _, _, _ []T)                        {}
func columnDotsVector[T Float](_, _, _, _ []T)                           {}
func reflectStripAsm(_ []StripRow, _, _, _ *StripRow, _, _, _ []float64) {}
func firstAboveAsm(_ []float32, _ float32) int                           { return 0 }
func rotateStripAsm(_ []StripRow, _ [][2]float64)                        {}

//go:build !(amd64 || arm64) || noasm

package simd

// diffuseVector is the twin where no level has assembly.
func diffuseVector[T Float](dst, x, z []T, width int, g *Graph[T], k Step[T], lo, hi int) {
	diffuseGo(dst, x, z, width, g, k, lo, hi)
}

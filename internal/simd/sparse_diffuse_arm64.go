//go:build !noasm

package simd

import "unsafe"

func diffuseVector[T Float](dst, x, z []T, width int, g *Graph[T], k Step[T], lo, hi int) {
	size, indices := int(unsafe.Sizeof(k.A)), unsafe.SliceData(g.Indices)
	weights, ground, step := unsafe.Pointer(unsafe.SliceData(g.Weights)), unsafe.Pointer(&g.Ground[0]), unsafe.Pointer(&k)
	for first := 0; first < width; first += BlockColumns {
		dst, x, z := unsafe.Pointer(&dst[first]), unsafe.Pointer(&x[first]), unsafe.Pointer(&z[first])
		switch {
		case size == 8:
			diffuse64Asm(dst, x, z, size*width, &g.Offsets[0], indices, weights, ground, step, lo, hi)
		case width-first == BlockColumns:
			diffuse32Asm(dst, x, z, size*width, &g.Offsets[0], indices, weights, ground, step, lo, hi)
		default:
			diffuse32TwiceAsm(dst, x, z, size*width, &g.Offsets[0], indices, weights, ground, step, lo, hi)
			first += BlockColumns
		}
	}
}

// These take BlockColumns columns, or twice as many.

//go:noescape
func diffuse64Asm(dst, x, z unsafe.Pointer, rowBytes int, offsets *int64, indices *int32, weights, ground, k unsafe.Pointer, lo, hi int)

//go:noescape
func diffuse32Asm(dst, x, z unsafe.Pointer, rowBytes int, offsets *int64, indices *int32, weights, ground, k unsafe.Pointer, lo, hi int)

//go:noescape
func diffuse32TwiceAsm(dst, x, z unsafe.Pointer, rowBytes int, offsets *int64, indices *int32, weights, ground, k unsafe.Pointer, lo, hi int)

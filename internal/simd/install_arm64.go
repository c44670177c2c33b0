//go:build !noasm

package simd

import "unsafe"

// Every arm64 processor that Go supports has NEON.
func installers() [levels]func(*kernels) { return [levels]func(*kernels){NEON: installNEON} }

func installNEON(k *kernels) {
	k.pack, k.nearestOne, k.nearestFew, k.distances = packNEON, nearestOneAsm, nearestFewAsm, distancesAsm
	k.standardize32, k.standardize64, k.project = standardize32Asm, standardize64Asm, projectNEON
	k.squaredNorms, k.squaredDistance, k.addScaled, k.exp = squaredNormsAsm, squaredDistanceAsm, addScaledAsm, expAsm
	k.single.diffuse, k.double.diffuse = diffuseNEON[float32], diffuseNEON[float64]
}

func packNEON(panel, points []float32, dim int, ids []int32) bool {
	return packAsm(panel, points, dim, (*[Lanes]int32)(ids))
}

// projectRows is the most rows that projectTileAsm takes.
const projectRows = 6

func projectNEON(dst, points []float32, dim int, basis []float32, width int) {
	for i, n := 0, len(points)/dim; i < n; i += projectRows {
		for first := 0; first < width; first += Lanes {
			projectTileAsm(dst[i*width+first:], points[i*dim:], dim, basis[first:], width, min(projectRows, n-i))
		}
	}
}

func diffuseNEON[T Float](dst, x, z []T, width int, g *Graph[T], k Step[T], lo, hi int) {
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

// packAsm reports whether every row exists.
//
//go:noescape
func packAsm(panel, points []float32, dim int, ids *[Lanes]int32) bool

//go:noescape
func nearestOneAsm(distance []float32, index []int32, panel, targets []float32, dim int, candidates []int32)

//go:noescape
func nearestFewAsm(distance []float32, index []int32, panel, targets []float32, dim int, candidates []int32)

//go:noescape
func distancesAsm(dst, panel, targets []float32, dim int, candidates []int32)

//go:noescape
func standardize32Asm(dst, src []float32, centre, gain []float64) bool

//go:noescape
func standardize64Asm(dst []float32, src, centre, gain []float64) bool

// projectTileAsm fills the first Lanes columns of 1 to projectRows rows.
//
//go:noescape
func projectTileAsm(dst, points []float32, dim int, basis []float32, width, rows int)

//go:noescape
func squaredNormsAsm(dst, points []float32, dim int)

//go:noescape
func squaredDistanceAsm(a, b []float32) float32

//go:noescape
func addScaledAsm(dst, src []float32, weight float32)

//go:noescape
func expAsm(x []float32, scale float32)

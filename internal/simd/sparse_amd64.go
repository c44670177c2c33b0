//go:build !noasm

package simd

import "unsafe"

const blockAssembly = true

// registerBytes is the size of a vector register.
const registerBytes = 32

// prefetchLinks is how far ahead a scattered graph's rows are fetched.
const prefetchLinks = 24

func sizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }

func address[T any](values []T) *byte { return (*byte)(unsafe.Pointer(unsafe.SliceData(values))) }

// piece returns how many of the registers that are left to take at once, so
// that the pieces are even and none is above most.
func piece(left, most int) int {
	if left > most && left < 2*most {
		return (left + 1) / 2
	}
	return min(left, most)
}

func diffuseVector[T Float](dst, x, z []T, width int, g *Graph[T], k Step[T], lo, hi int) {
	size := sizeOf[T]()
	lanes, step := registerBytes/size, (*byte)(unsafe.Pointer(&k))
	ahead := 0
	if g.Scattered && g.Offsets[hi]+prefetchLinks <= int64(len(g.Indices)) {
		ahead = prefetchLinks
	}
	for first := 0; first < width; {
		vectors := piece((width-first)/lanes, 6)
		dst, x, z, indices := address(dst[first:]), address(x[first:]), address(z[first:]), unsafe.SliceData(g.Indices)
		if size == 4 {
			diffuse32Asm(dst, x, z, 4*width, &g.Offsets[0], indices, address(g.Weights), address(g.Ground), step, lo, hi, vectors, ahead)
		} else {
			diffuse64Asm(dst, x, z, 8*width, &g.Offsets[0], indices, address(g.Weights), address(g.Ground), step, lo, hi, vectors, ahead)
		}
		first += vectors * lanes
	}
}

func gemmVector[T Float](dst, a, b []T, p Product) {
	size := sizeOf[T]()
	lanes := registerBytes / size
	for first := 0; first < p.Columns; {
		vectors := piece((p.Columns-first)/lanes, 3)
		for i := 0; i < p.Rows; i += 10 - 2*vectors {
			dst, a, b := address(dst[i*p.DstRow+first:]), address(a[i*p.ARow:]), address(b[first:])
			if size == 4 {
				gemmTile32Asm(dst, a, b, 4*p.DstRow, 4*p.ARow, 4*p.ADepth, 4*p.BRow, p.Depth, p.Rows-i, vectors)
			} else {
				gemmTile64Asm(dst, a, b, 8*p.DstRow, 8*p.ARow, 8*p.ADepth, 8*p.BRow, p.Depth, p.Rows-i, vectors)
			}
		}
		first += vectors * lanes
	}
}

func combineVector[T Float](dst, x, y, a, b, weights []T) {
	if sizeOf[T]() == 4 {
		combine32Asm(address(dst), address(x), address(y), address(a), address(b), address(weights), 4*len(a), len(weights))
	} else {
		combine64Asm(address(dst), address(x), address(y), address(a), address(b), address(weights), 8*len(a), len(weights))
	}
}

func columnDotsVector[T Float](sums, x, y, weights []T) {
	if sizeOf[T]() == 4 {
		columnDots32Asm(address(sums), address(x), address(y), address(weights), 4*len(sums), len(weights))
	} else {
		columnDots64Asm(address(sums), address(x), address(y), address(weights), 8*len(sums), len(weights))
	}
}

//go:noescape
func diffuse32Asm(dst, x, z *byte, rowBytes int, offsets *int64, indices *int32, weights, ground, k *byte, lo, hi, vectors, ahead int)

//go:noescape
func diffuse64Asm(dst, x, z *byte, rowBytes int, offsets *int64, indices *int32, weights, ground, k *byte, lo, hi, vectors, ahead int)

//go:noescape
func gemmTile32Asm(dst, a, b *byte, dstRow, aRow, aDepth, bRow, depth, rows, vectors int)

//go:noescape
func gemmTile64Asm(dst, a, b *byte, dstRow, aRow, aDepth, bRow, depth, rows, vectors int)

//go:noescape
func combine32Asm(dst, x, y, a, b, weights *byte, rowBytes, rows int)

//go:noescape
func combine64Asm(dst, x, y, a, b, weights *byte, rowBytes, rows int)

//go:noescape
func columnDots32Asm(sums, x, y, weights *byte, rowBytes, rows int)

//go:noescape
func columnDots64Asm(sums, x, y, weights *byte, rowBytes, rows int)

//go:noescape
func reflectStripAsm(strip []StripRow, sum, x, y *StripRow, p, q, next []float64)

//go:noescape
func rotateStripAsm(strip []StripRow, rotations [][2]float64)

//go:noescape
func firstAboveAsm(values []float32, floor float32) int

//go:build !noasm

package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C gen . -level AVX2 -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg simd
//go:generate go run -C gen . -level AVX512 -out ../avx512_amd64.s -stubs ../avx512_amd64.go -pkg simd

// installers lists the levels that the processor has.
func installers() (install [levels]func(*kernels)) {
	if x := &cpu.X86; x.HasAVX2 && x.HasFMA && x.HasBMI1 && x.HasBMI2 {
		install[AVX2] = installAVX2
		if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512BW {
			install[AVX512] = installAVX512
		}
	}
	return install
}

func installAVX2(k *kernels) {
	k.vectorBits = 256
	k.pack, k.nearestOne, k.nearestFew, k.distances = packAVX2, nearestOneAVX2, nearestFewAVX2, distancesAVX2
	k.standardize32, k.standardize64 = standardize32AVX2, standardize64AVX2
	k.squaredNorms, k.squaredDistance, k.addScaled, k.exp = squaredNormsAVX2, squaredDistanceAVX2, addScaledAVX2, expAVX2
	k.addWidened, k.savings = addWidenedAVX2, savingsAVX2
	k.firstAbove, k.quantize, k.shortlist = firstAboveAVX2, quantizeAVX2, shortlistAVX2
	k.single = blockKernels[float32]{diffuseBy(diffuse32AVX2, 6, 1), gemmBy(gemmTile32AVX2, 3, 1), combine32AVX2, columnDots32AVX2}
	k.double = blockKernels[float64]{diffuseBy(diffuse64AVX2, 6, 1), gemmBy(gemmTile64AVX2, 3, 1), combine64AVX2, columnDots64AVX2}
	k.project, k.reflect, k.rotate = projectBy(k.single.gemm), reflectStripAVX2, rotateStripAVX2
}

func installAVX512(k *kernels) {
	k.vectorBits = 512
	k.nearestOne, k.nearestFew, k.distances = nearestOneAVX512, nearestFewAVX512, distancesAVX512
	k.standardize32, k.standardize64 = standardize32AVX512, standardize64AVX512
	k.squaredNorms, k.squaredDistance, k.addScaled, k.exp = squaredNormsAVX512, squaredDistanceAVX512, addScaledAVX512, expAVX512
	k.single.diffuse, k.single.gemm = diffuseBy(diffuse32AVX512, 8, 2), gemmBy(gemmTile32AVX512, 8, 2)
	k.double.diffuse, k.double.gemm = diffuseBy(diffuse64AVX512, 8, 2), gemmBy(gemmTile64AVX512, 8, 2)
	k.project, k.reflect, k.quantize = projectBy(k.single.gemm), reflectStripAVX512, quantizeAVX512
	if cpu.X86.HasAVX512VNNI {
		k.shortlist = shortlistAVX512
	}
}

// unitBytes measures the pieces that a block's rows are cut into. It is a
// register of AVX2, and half of one of AVX-512.
const unitBytes = 32

// piece returns how many of the units that are left to take at once, so that the pieces
// are even and none is above most. All but the last are whole registers, of perRegister units.
func piece(left, most, perRegister int) int {
	if left > most && left < 2*most {
		return ((left+1)/2 + perRegister - 1) &^ (perRegister - 1)
	}
	return min(left, most)
}

// prefetchLinks is how far ahead a scattered graph's rows are fetched.
const prefetchLinks = 24

type diffuseKernel[T Float] = func(dst, x, z *T, rowBytes int, offsets *int64, indices *int32, weights, ground *T, ka, kx, kz T, lo, hi, units, ahead int)

func diffuseBy[T Float](kernel diffuseKernel[T], most, perRegister int) func(dst, x, z []T, width int, g *Graph[T], k Step[T], lo, hi int) {
	return func(dst, x, z []T, width int, g *Graph[T], k Step[T], lo, hi int) {
		size, ahead := int(unsafe.Sizeof(k.A)), 0
		if g.Scattered && g.Offsets[hi]+prefetchLinks <= int64(len(g.Indices)) {
			ahead = prefetchLinks
		}
		for first := 0; first < width; {
			units := piece((width-first)*size/unitBytes, most, perRegister)
			kernel(&dst[first], &x[first], &z[first], size*width, &g.Offsets[0], unsafe.SliceData(g.Indices),
				unsafe.SliceData(g.Weights), &g.Ground[0], k.A, k.X, k.Z, lo, hi, units, ahead)
			first += units * unitBytes / size
		}
	}
}

// gemmTile adds to as many of the rows as its registers hold, and returns that height.
type gemmTile[T Float] = func(dst, a, b *T, dstRow, aRow, aDepth, bRow, depth, rows, units int) int

func gemmBy[T Float](tile gemmTile[T], most, perRegister int) func(dst, a, b []T, p Product) {
	return func(dst, a, b []T, p Product) {
		size := int(unsafe.Sizeof(dst[0]))
		for first := 0; first < p.Columns; {
			units := piece((p.Columns-first)*size/unitBytes, most, perRegister)
			for i := 0; i < p.Rows; {
				i += tile(&dst[i*p.DstRow+first], &a[i*p.ARow], &b[first], size*p.DstRow, size*p.ARow, size*p.ADepth, size*p.BRow, p.Depth, p.Rows-i, units)
			}
			first += units * unitBytes / size
		}
	}
}

func projectBy(gemm func(dst, a, b []float32, p Product)) func(dst, points []float32, dim int, basis []float32, width int) {
	// A band is whole tiles of any height, and stays in cache for every piece of the basis.
	const band = 24
	return func(dst, points []float32, dim int, basis []float32, width int) {
		for i, n := 0, len(points)/dim; i < n; i += band {
			p := Product{Rows: min(band, n-i), Columns: width, Depth: dim, DstRow: width, ARow: dim, ADepth: 1, BRow: width}
			clear(dst[i*width:][:p.Rows*width])
			gemm(dst[i*width:], points[i*dim:], basis, p)
		}
	}
}

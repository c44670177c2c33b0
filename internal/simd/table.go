package simd

import "unsafe"

// kernels is the table of one level. The exported function that calls an entry
// describes it, and has proved its slices' lengths.
type kernels struct {
	level      Level
	vectorBits int

	// pack reports whether every row exists.
	pack                   func(panel, points []float32, dim int, ids []int32) bool
	nearestOne, nearestFew func(distance []float32, index []int32, panel, targets []float32, dim int, candidates []int32)
	distances              func(dst, panel, targets []float32, dim int, candidates []int32)

	// The two take a multiple of Lanes values.
	standardize32 func(dst, src []float32, centre, gain []float64) bool
	standardize64 func(dst []float32, src, centre, gain []float64) bool
	project       func(dst, points []float32, dim int, basis []float32, width int)

	squaredNorms    func(dst, points []float32, dim int)
	squaredDistance func(a, b []float32) float32
	addScaled       func(dst, src []float32, weight float32)
	exp             func(x []float32, scale float32)
	// firstAbove may stop short of the answer.
	firstAbove func(values []float32, floor float32) int

	addWidened func(dst []float64, src []float32, weight float64)
	savings    func(now, weights, offered []float32, stride int) float32

	quantize  func(codes []uint8, step, norm, panel, centre []float32)
	shortlist func(distance []float32, index []int32, panel []uint8, step, norm []float32, targets []int8, terms []byteTerms, candidates []int32)

	single  blockKernels[float32]
	double  blockKernels[float64]
	reflect func(strip []StripRow, sum, x, y *StripRow, p, q, next []float64)
	rotate  func(strip []StripRow, rotations [][2]float64)
}

// blockKernels are the entries that exist in both precisions. None is given an empty block.
type blockKernels[T Float] struct {
	diffuse    func(dst, x, z []T, width int, g *Graph[T], k Step[T], lo, hi int)
	gemm       func(dst, a, b []T, p Product)
	combine    func(dst, x, y, a, b, weights []T)
	columnDots func(sums, x, y, weights []T)
}

var tables = buildTables()

// buildTables starts each level as a copy of the one below, and lets its
// installer replace the entries that it has kernels for.
func buildTables() (all [levels]kernels) {
	table := kernels{
		pack: packGo, nearestOne: nearestGo, nearestFew: nearestGo, distances: distancesGo,
		standardize32: standardizeGo[float32], standardize64: standardizeGo[float64], project: projectGo,
		squaredNorms: squaredNormsGo, squaredDistance: squaredDistanceGo, addScaled: addScaledGo, exp: expGo, firstAbove: skipEights,
		addWidened: addWidenedGo, savings: savingsGo, quantize: quantizeGo, shortlist: shortlistGo,
		single: blockTwins[float32](), double: blockTwins[float64](), reflect: reflectGo, rotate: rotateGo,
	}
	for l, install := range installers() {
		if install != nil {
			table.level = Level(l)
			install(&table)
		}
		all[l] = table
	}
	return all
}

func blockTwins[T Float]() blockKernels[T] {
	return blockKernels[T]{diffuseGo[T], gemmGo[T], combineGo[T], columnDotsGo[T]}
}

func blocksOf[T Float](l Level) *blockKernels[T] {
	if single, ok := any(&tables[l].single).(*blockKernels[T]); ok {
		return single
	}
	return any(&tables[l].double).(*blockKernels[T])
}

// lend returns s, hidden from escape analysis. The compiler cannot see that no
// entry of a table keeps its arguments, and would move callers' arrays to the heap.
func lend[T any](s []T) []T {
	header := *(*struct{ data, length, capacity uintptr })(unsafe.Pointer(&s))
	return *(*[]T)(unsafe.Pointer(&header))
}

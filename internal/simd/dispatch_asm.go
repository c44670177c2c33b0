//go:build (amd64 || arm64) && !noasm

package simd

func (l Level) available() bool { return l == None || l == native && hasNative() }

func (l Level) pack(panel, points []float32, dim int, ids *[Lanes]int32) {
	if l != native {
		packGo(panel, points, dim, ids)
		return
	}
	require(packAsm(panel, points, dim, ids))
}

func (l Level) nearest(distance []float32, index []int32, panel, targets []float32, dim int, candidates []int32) {
	switch {
	case l != native:
		nearestGo(distance, index, panel, targets, dim, candidates)
	case len(distance) == Lanes:
		nearestOneAsm(distance, index, panel, targets, dim, candidates)
	default:
		nearestFewAsm(distance, index, panel, targets, dim, candidates)
	}
}

func (l Level) distances(dst, panel, targets []float32, dim int, candidates []int32) {
	if l != native {
		distancesGo(dst, panel, targets, dim, candidates)
		return
	}
	distancesAsm(dst, panel, targets, dim, candidates)
}

func (l Level) standardize32(dst, src []float32, centre, gain []float64) bool {
	whole := l.wholeVectors(len(src))
	return (whole == 0 || standardize32Asm(dst, src[:whole], centre, gain)) && standardizeRest(dst, src, centre, gain, whole)
}

func (l Level) standardize64(dst []float32, src, centre, gain []float64) bool {
	whole := l.wholeVectors(len(src))
	return (whole == 0 || standardize64Asm(dst, src[:whole], centre, gain)) && standardizeRest(dst, src, centre, gain, whole)
}

// wholeVectors returns how many of n values the assembly standardizes.
func (l Level) wholeVectors(n int) int {
	if l != native {
		return 0
	}
	return n - n%Lanes
}

// standardizeRest leaves the values after those done to the twin, which gives
// the same bits. Either none are done, or too few are left to pass centre's end.
func standardizeRest[T float32 | float64](dst []float32, src []T, centre, gain []float64, done int) bool {
	phase := done % len(centre)
	return standardizeGo(dst[done:], src[done:], centre[phase:], gain[phase:])
}

// projectRows is the most rows that projectTileAsm takes.
const projectRows = 6

func (l Level) project(dst, points []float32, dim int, basis []float32, width int) {
	if l != native {
		projectGo(dst, points, dim, basis, width)
		return
	}
	for i, n := 0, len(points)/dim; i < n; i += projectRows {
		for first := 0; first < width; first += Lanes {
			projectTileAsm(dst[i*width+first:], points[i*dim:], dim, basis[first:], width, min(projectRows, n-i))
		}
	}
}

func (l Level) squaredNorms(dst, points []float32, dim int) {
	if l != native {
		squaredNormsGo(dst, points, dim)
		return
	}
	squaredNormsAsm(dst, points, dim)
}

func (l Level) squaredDistance(a, b []float32) float32 {
	if l != native {
		return squaredDistanceGo(a, b)
	}
	return squaredDistanceAsm(a, b)
}

func (l Level) addScaled(dst, src []float32, weight float32) {
	if l != native {
		addScaledGo(dst, src, weight)
		return
	}
	addScaledAsm(dst, src, weight)
}

func (l Level) exp(x []float32, scale float32) {
	if l != native {
		expGo(x, scale)
		return
	}
	expAsm(x, scale)
}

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

//go:build !(amd64 || arm64) || noasm

package simd

func (l Level) available() bool { return l == None }

func (Level) pack(panel, points []float32, dim int, ids *[Lanes]int32) {
	packGo(panel, points, dim, ids)
}

func (Level) nearest(distance []float32, index []int32, panel, targets []float32, dim int, candidates []int32) {
	nearestGo(distance, index, panel, targets, dim, candidates)
}

func (Level) distances(dst, panel, targets []float32, dim int, candidates []int32) {
	distancesGo(dst, panel, targets, dim, candidates)
}

func (Level) standardize32(dst, src []float32, centre, gain []float64) bool {
	return standardizeGo(dst, src, centre, gain)
}

func (Level) standardize64(dst []float32, src, centre, gain []float64) bool {
	return standardizeGo(dst, src, centre, gain)
}

func (Level) project(dst, points []float32, dim int, basis []float32, width int) {
	projectGo(dst, points, dim, basis, width)
}

func (Level) squaredNorms(dst, points []float32, dim int) { squaredNormsGo(dst, points, dim) }

func (Level) squaredDistance(a, b []float32) float32 { return squaredDistanceGo(a, b) }

func (Level) addScaled(dst, src []float32, weight float32) { addScaledGo(dst, src, weight) }

func (Level) exp(x []float32, scale float32) { expGo(x, scale) }

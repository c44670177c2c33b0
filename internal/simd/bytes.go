package simd

import "math"

// The 8-bit search rounds each point, less a common centre, to whole steps of a
// size of its own. It ranks targets by the distance between the rounded points,
// so that its error shrinks with the distance and not with the points' lengths.
const (
	// ByteLanes is the number of points in a [BytePanel].
	ByteLanes = 2 * Lanes
	// ByteGroup is the number of targets whose codes are interleaved.
	ByteGroup = 8
	// MaxByteDim is the width up to which sums of squared codes are exact in float32.
	MaxByteDim = 1 << 14

	// quad is the number of columns that share a 32-bit lane.
	quad = 4
	// A point's codes take 7 bits, round pointZero, so that AVX2 can add two products in 16.
	pointRange, pointZero, targetRange = 63, 64, 127
	// leastExtent keeps the square of a step a normal number.
	leastExtent = 1e-15
	// inflation outweighs the rounding of |x|² + |t|² - 2x·t, which must not come out negative.
	inflation = 1 + 0x1p-18
	// rounder rounds what is added to it to a whole number, left in its low bits.
	rounder = 3 << 22
)

// ByteDim rounds a number of columns up to one that the 8-bit kernels take.
func ByteDim(dim int) int { return (dim + quad - 1) / quad * quad }

// BytePanel is ByteLanes rounded points.
type BytePanel struct {
	// Step is the size of each point's steps.
	Step [ByteLanes]float32

	norm [ByteLanes]float32
	// codes[(column/quad*ByteLanes+lane)*quad+column%quad] is pointZero plus a number of steps.
	codes []uint8
}

// Quantize rounds the points of a panel, less the centre, into the lanes of dst
// from first on, which is 0 or Lanes. The centre's length is a [ByteDim].
func (l Level) Quantize(dst *BytePanel, first int, panel, centre []float32) {
	dim := len(centre)
	require(dim > 0 && dim%quad == 0 && dim <= MaxByteDim && len(panel) >= dim*Lanes && (first == 0 || first == Lanes))
	if len(dst.codes) != dim*ByteLanes {
		dst.codes = make([]uint8, dim*ByteLanes)
	}
	tables[l].quantize(dst.codes[first*quad:], dst.Step[first:], dst.norm[first:], panel, centre)
}

func quantizeGo(codes []uint8, step, norm, panel, centre []float32) {
	for lane := range Lanes {
		extent := float32(leastExtent)
		for j, c := range centre {
			extent = max(extent, panel[j*Lanes+lane]-c, c-panel[j*Lanes+lane])
		}
		var squares [quad]float32
		for j, c := range centre {
			steps := round((panel[j*Lanes+lane] - c) * (pointRange / extent))
			codes[(j/quad*ByteLanes+lane)*quad+j%quad] = uint8(pointZero + steps)
			squares[j%quad] += float32(steps * steps)
		}
		step[lane] = extent / pointRange
		norm[lane] = ((squares[0] + squares[1]) + (squares[2] + squares[3])) * step[lane] * step[lane] * inflation
	}
}

// round goes to the nearest whole number, and from a half to the even one.
func round(x float32) int32 {
	return int32(math.Float32bits(float32(x)+rounder) - math.Float32bits(rounder))
}

// ByteTargets is rounded points, laid out to be searched.
type ByteTargets struct {
	dim int
	// codes has, for each group and then each quad, the steps of ByteGroup targets.
	codes []int8
	terms []byteTerms
	ids   []int32
}

// byteTerms turn a dot product of codes into a squared distance:
//
//	(offset + dot)·gain·(the point's step) + norm + (the point's norm)
type byteTerms = struct {
	offset     int32
	gain, norm float32
}

// NewByteTargets returns room for n targets of a [ByteDim]. One that is never set is never found.
func NewByteTargets(n, dim int) *ByteTargets {
	require(dim > 0 && dim%quad == 0 && dim <= MaxByteDim)
	n = (n + ByteGroup - 1) / ByteGroup * ByteGroup
	t := &ByteTargets{dim, make([]int8, n*dim), make([]byteTerms, n), make([]int32, n)}
	for i := range n {
		t.terms[i].norm, t.ids[i] = float32(math.Inf(1)), int32(i)
	}
	return t
}

// Set rounds a point, less the centre, into target i. Goroutines may set different targets at once.
func (t *ByteTargets) Set(i int, point, centre []float32) {
	centre = centre[:len(point)]
	// Magnitudes order as their bits do, which spares the care for NaN.
	bits := math.Float32bits(leastExtent)
	for j, x := range point {
		bits = max(bits, math.Float32bits(x-centre[j])&^(1<<31))
	}
	extent, codes := math.Float32frombits(bits), t.codes[i/ByteGroup*ByteGroup*t.dim+i%ByteGroup*quad:]
	gain, step := targetRange/extent, extent/targetRange
	var sum, squares int32
	for j, x := range point {
		steps := round((x - centre[j]) * gain)
		codes[j&^(quad-1)*ByteGroup+j&(quad-1)] = int8(steps)
		sum, squares = sum+steps, squares+steps*steps
	}
	t.terms[i] = byteTerms{-pointZero * sum, -2 * step, float32(squares) * step * step}
}

// Step returns the size of the steps of target i.
func (t *ByteTargets) Step(i int32) float32 { return -0.5 * t.terms[i].gain }

// Shortlist is [Level.Nearest] for rounded points and the targets [lo, hi),
// where lo is a multiple of ByteGroup and hi is rounded up to one. distance and
// index are s × ByteLanes. Every level computes the same dot products.
func (l Level) Shortlist(distance []float32, index []int32, panel *BytePanel, targets *ByteTargets, lo, hi int) {
	require(len(distance) > 0 && len(distance)%ByteLanes == 0 && len(index) == len(distance) &&
		len(panel.codes) == targets.dim*ByteLanes && lo%ByteGroup == 0)
	hi = (hi + ByteGroup - 1) / ByteGroup * ByteGroup
	tables[l].shortlist(distance, index, panel.codes, panel.Step[:], panel.norm[:],
		targets.codes[lo*targets.dim:], targets.terms[lo:hi], targets.ids[lo:hi])
}

func shortlistGo(distance []float32, index []int32, panel []uint8, step, norm []float32, targets []int8, terms []byteTerms, candidates []int32) {
	dim := len(panel) / ByteLanes
	for c, term := range terms {
		codes := targets[c/ByteGroup*ByteGroup*dim+c%ByteGroup*quad:]
		for lane := range ByteLanes {
			dot := term.offset
			for j := 0; j < dim; j += quad {
				x, t := (*[quad]uint8)(panel[j*ByteLanes+lane*quad:]), (*[quad]int8)(codes[j*ByteGroup:])
				dot += int32(x[0])*int32(t[0]) + int32(x[1])*int32(t[1]) + int32(x[2])*int32(t[2]) + int32(x[3])*int32(t[3])
			}
			d := float32(float64(float32(dot)*term.gain)*float64(step[lane]) + float64(term.norm+norm[lane]))
			if last := len(distance) - ByteLanes + lane; d < distance[last] {
				insert(distance, index, last, ByteLanes, d, candidates[c])
			}
		}
	}
}

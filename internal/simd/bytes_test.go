package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func roundedPanel(level Level, points, centre []float32) *BytePanel {
	rounded, panel := new(BytePanel), make([]float32, len(centre)*Lanes)
	for _, first := range []int{0, Lanes} {
		level.Pack(panel, points, len(centre), sequence(ByteLanes)[first:][:Lanes])
		level.Quantize(rounded, first, panel, centre)
	}
	return rounded
}

func TestQuantize(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		for _, dim := range []int{4, 8, 36, 132} {
			points, centre := normal[float32](t, rng, ByteLanes*dim), normal[float32](t, rng, dim)
			copy(points, centre)
			got, twin := roundedPanel(level, points, centre), roundedPanel(None, points, centre)
			checkEqual(t, got.codes, twin.codes)
			checkEqual(t, slices.Concat(got.Step[:], got.norm[:]), slices.Concat(twin.Step[:], twin.norm[:]))
			for at, x := range points {
				lane, j := at/dim, at%dim
				steps := float32(got.codes[(j/quad*ByteLanes+lane)*quad+j%quad]) - pointZero
				if math.Abs(float64(x-centre[j]-steps*got.Step[lane])) > 0.501*float64(got.Step[lane]) {
					t.Fatalf("%v became %v steps of %v", x-centre[j], steps, got.Step[lane])
				}
			}
		}
	})
}

// Whole numbers that span the range of the codes are rounded to themselves, so
// their distances are known. Signs alone give the largest sums that can occur.
func TestShortlistMeasuresWholeNumbers(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		whole := func(n, dim, most int, signs bool) []float32 {
			values := fill(n*dim, func() float32 {
				if signs {
					return float32(most * (2*rng.IntN(2) - 1))
				}
				return float32(rng.IntN(2*most+1) - most)
			})
			for i := range n {
				values[i*dim+rng.IntN(dim)] = float32(most)
			}
			return values
		}
		for trial, m := range append([]int{333}, awkward...) {
			dim, s := ByteDim(awkward[rng.IntN(len(awkward))]), 1+rng.IntN(12)
			points, targets, centre := whole(ByteLanes, dim, pointRange, trial%2 == 0), whole(m, dim, targetRange, trial%2 == 0), make([]float32, dim)
			panel, rounded := roundedPanel(level, points, centre), NewByteTargets(m, dim)
			for i := range m {
				rounded.Set(i, targets[i*dim:][:dim], centre)
			}
			distance, index := constant(t, s*ByteLanes, infinity), constant[int32](t, s*ByteLanes, -1)
			twinDistance, twinIndex := slices.Clone(distance), slices.Clone(index)
			split := rng.IntN(m) / ByteGroup * ByteGroup
			level.Shortlist(distance, index, panel, rounded, 0, split)
			level.Shortlist(distance, index, panel, rounded, split, m)
			None.Shortlist(twinDistance, twinIndex, panel, rounded, 0, m)
			checkEqual(t, distance, twinDistance)
			checkEqual(t, index, twinIndex)
			for lane := range ByteLanes {
				var all []float32
				for target := range slices.Chunk(targets, dim) {
					all = append(all, None.SquaredDistance(points[lane*dim:][:dim], target))
				}
				for slot, want := range slices.Sorted(slices.Values(all))[:min(s, m)] {
					at := slot*ByteLanes + lane
					checkClose(t, []float32{distance[at], all[index[at]]}, []float32{want, want}, float64(panel.norm[lane]))
				}
			}
		}
	})
}

func TestAMissingLevelRunsAsTheOneBelow(t *testing.T) {
	below := None
	for l := range levels {
		if slices.Contains(Available(), l) {
			below = l
		}
		if got := l.SquaredDistance([]float32{1, 5}, []float32{4, 1}); got != 25 || tables[l].level != below {
			t.Errorf("%v runs as %v, and measured %v", l, tables[l].level, got)
		}
	}
}

func TestKernelsLeaveArraysOnTheStack(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, _ *rand.Rand) {
		allocations := testing.AllocsPerRun(3, func() {
			var x, y, z [Lanes]float32
			var ids, index [Lanes]int32
			var wide [Lanes]float64
			level.Pack(x[:], y[:], 1, ids[:1])
			level.Nearest(z[:], index[:], x[:], y[:], 1, ids[:1])
			level.Distances(z[:], x[:], y[:], 1, ids[:1])
			level.Standardize32(x[:], y[:], wide[:], wide[:])
			level.Project(z[:], x[:1], 1, y[:], Lanes)
			level.SquaredNorms(z[:], x[:], Lanes)
			level.AddScaled(x[:], y[:], level.SquaredDistance(x[:], y[:]))
			level.Exp(x[:level.FirstAbove(y[:], 1)], -1)
		})
		if allocations > 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}

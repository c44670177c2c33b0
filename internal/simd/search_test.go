package simd

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPackAndUnpack(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		for _, dim := range awkward {
			for n := 1; n <= Lanes; n++ {
				points, ids := normal[float32](t, rng, 5*dim), rowNumbers(t, rng, n, 5)
				panel, back := constant(t, dim*Lanes, infinity), constant(t, len(points), infinity)
				level.Pack(panel, points, dim, ids)
				for at, got := range panel {
					if want := points[int(ids[min(at%Lanes, n-1)])*dim+at/Lanes]; got != want {
						t.Fatalf("dim %d, %d ids: panel[%d] is %v, want %v", dim, n, at, got, want)
					}
				}
				Unpack(back, panel, ids)
				for id := range 5 {
					want := points[id*dim:][:dim]
					if !slices.Contains(ids, int32(id)) {
						want = constant(t, dim, infinity)
					}
					checkEqual(t, back[id*dim:][:dim], want)
				}
			}
		}
	})
}

func TestDistances(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		for _, dim := range awkward {
			for count := range 10 {
				panel, targets := normal[float32](t, rng, dim*Lanes), normal[float32](t, rng, 3*dim)
				candidates := rowNumbers(t, rng, count, 3)
				got, want := constant(t, count*Lanes, infinity), make([]float32, count*Lanes)
				level.Distances(got, panel, targets, dim, candidates)
				for at := range want {
					for j := range dim {
						want[at] += square(panel[j*Lanes+at%Lanes] - targets[int(candidates[at/Lanes])*dim+j])
					}
				}
				checkClose(t, got, want, 0)
			}
		}
	})
}

func TestDistancesIgnorePlace(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		for _, dim := range awkward {
			points := normal[float32](t, rng, 2*dim)
			panel, got := make([]float32, dim*Lanes), make([]float32, 7*Lanes)
			level.Pack(panel, points, dim, []int32{1})
			level.Distances(got, panel, points, dim, make([]int32, 7))
			checkEqual(t, got, constant(t, len(got), got[0]))
		}
	})
}

// sortedNearest is Nearest by a stable sort of the level's own distances.
func sortedNearest(level Level, s int, panel, targets []float32, dim int, candidates []int32) ([]float32, []int32) {
	all := make([]float32, len(candidates)*Lanes)
	level.Distances(all, panel, targets, dim, candidates)
	distance, index := slices.Repeat([]float32{infinity}, s*Lanes), slices.Repeat([]int32{-1}, s*Lanes)
	for lane := range Lanes {
		var order []int
		for c := range candidates {
			if all[c*Lanes+lane] < infinity {
				order = append(order, c)
			}
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(all[a*Lanes+lane], all[b*Lanes+lane]) })
		for slot, c := range order[:min(s, len(order))] {
			distance[slot*Lanes+lane], index[slot*Lanes+lane] = all[c*Lanes+lane], candidates[c]
		}
	}
	return distance, index
}

// Remote targets let the kernels abandon tiles, in whichever column the gap lies.
func TestNearestAmongRemoteTargets(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		const count = 300
		for _, s := range []int{1, 4} {
			for _, dim := range awkward {
				panel, targets := normal[float32](t, rng, dim*Lanes), normal[float32](t, rng, count*dim)
				for i := range count {
					if rng.IntN(12) > 0 {
						targets[i*dim+i/16*7%dim] += 30
					}
				}
				distance, index := constant(t, s*Lanes, infinity), constant[int32](t, s*Lanes, -1)
				level.Nearest(distance, index, panel, targets, dim, sequence(count))
				wantDistance, wantIndex := sortedNearest(level, s, panel, targets, dim, sequence(count))
				checkEqual(t, distance, wantDistance)
				checkEqual(t, index, wantIndex)
			}
		}
	})
}

func TestNearest(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		odd := []float32{0, 1, -2, 3, 0.5, 7, 1e30, infinity, notANumber, -notANumber}
		kinds := []func() float32{
			rng.Float32,
			func() float32 { return float32(rng.IntN(3)) },
			func() float32 { return odd[rng.IntN(len(odd))] },
		}
		for _, s := range []int{1, 2, 3, 5, 12, 70} {
			for _, count := range append([]int{0, 128, 333}, awkward...) {
				for _, value := range kinds {
					dim := awkward[rng.IntN(1+rng.IntN(len(awkward)))]
					panel, targets := guarded(t, fill(dim*Lanes, value)), guarded(t, fill(200*dim, value))
					candidates := rowNumbers(t, rng, count, 200)
					distance, index := constant(t, s*Lanes, infinity), constant[int32](t, s*Lanes, -1)
					// A second call must merge into what the first one found.
					split := rng.IntN(2) * rng.IntN(count+1)
					level.Nearest(distance, index, panel, targets, dim, candidates[:split])
					level.Nearest(distance, index, panel, targets, dim, candidates[split:])
					wantDistance, wantIndex := sortedNearest(level, s, panel, targets, dim, candidates)
					checkEqual(t, distance, wantDistance)
					checkEqual(t, index, wantIndex)
				}
			}
		}
	})
}

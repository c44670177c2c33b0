package kernel_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// lattice returns points of small whole numbers, whose distances are exact and often tie.
func lattice(random *rand.Rand, n, dim int) kernel.Points {
	points := kernel.NewPoints(n, dim)
	for i := range points.Values {
		points.Values[i] = float32(random.IntN(7))
	}
	return points
}

func TestNearestEqualsAStableSort(t *testing.T) {
	random, pool := rand.New(rand.NewPCG(1, 1)), parallel.New(t.Context(), 3)
	for trial := range 60 {
		dim, count := 1+random.IntN(40), 1+random.IntN(12)
		points, targets := lattice(random, 1+random.IntN(300), dim), lattice(random, 1+random.IntN(50), dim)
		for _, level := range simd.Available() {
			near, err := kernel.Nearest(pool, level, points, targets, count)
			if err != nil {
				t.Fatal(err)
			}
			for i := range points.Len() {
				distance := func(j int32) int { return int(simd.None.SquaredDistance(points.At(i), targets.At(int(j)))) }
				want := kernel.Sequence(targets.Len())
				slices.SortStableFunc(want, func(a, b int32) int { return distance(a) - distance(b) })
				got, squared := near.At(i)
				if !slices.Equal(got, want[:min(count, len(want))]) || int(squared[0]) != distance(want[0]) {
					t.Fatalf("trial %d, %v, point %d: got %v, want %v", trial, level, i, got, want)
				}
			}
		}
	}
}

func TestSelectEqualsSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for n := 1; n < 60; n++ {
		values := lattice(random, n, 1).Values
		for rank, want := range slices.Sorted(slices.Values(values)) {
			if got := kernel.Select(slices.Clone(values), rank); got != want {
				t.Fatalf("rank %d of %v: got %v", rank, values, got)
			}
		}
	}
}

func TestGaussianFollowsItsFormula(t *testing.T) {
	const n, sigma = 37, 2.5
	points := lattice(rand.New(rand.NewPCG(3, 3)), n, 5)
	panels := kernel.NewPanels(kernel.BestSIMD(), points, kernel.Sequence(n))
	w := make([]float32, n*panels.Len())
	panels.Rows(w, points)
	kernel.Gaussian(kernel.BestSIMD(), w, sigma)
	for i := range n {
		for j, got := range w[i*panels.Len():][:n] {
			want := math.Exp(-float64(simd.None.SquaredDistance(points.At(i), points.At(j))) / (2 * sigma * sigma))
			if math.Abs(float64(got)-want) > 1e-6 {
				t.Fatalf("entry %d, %d: got %v, want %v", i, j, got, want)
			}
		}
	}
}

func TestAnIndexWithACandidateOutOfRangeIsRefused(t *testing.T) {
	targets, centres := kernel.NewPoints(3, 2), kernel.NewPoints(1, 2)
	for _, list := range [][]int32{{0, 3}, {-1, 0}, {0}} {
		if _, err := kernel.NewIndex(targets, centres, [][]int32{list}, 2); err == nil {
			t.Errorf("%v was accepted", list)
		}
	}
}

func TestAGridAgreesWithTheSearchWhereverItAnswers(t *testing.T) {
	random, pool := rand.New(rand.NewPCG(4, 4)), parallel.New(t.Context(), 2)
	for trial := range 12 {
		dim, offset := 1+trial%kernel.MaxGridDim, float64(trial/6)*50
		cloud := func(n int) kernel.Points {
			points := kernel.NewPoints(n, dim)
			for i := range points.Values {
				points.Values[i] = float32(random.NormFloat64() + offset)
			}
			return points
		}
		centres, points, values := cloud(40), cloud(20_000), make([]int32, 40)
		for c := range values {
			values[c] = int32(math.Abs(float64(centres.At(c)[0]) - offset + 1))
		}
		index, err := kernel.NewIndex(cloud(500), centres, slices.Repeat([][]int32{{0}}, 40), 1)
		if err != nil {
			t.Fatal(err)
		}
		grid, gridErr := kernel.NewGrid(pool, kernel.BestSIMD(), index, values)
		near, err := kernel.Nearest(pool, kernel.BestSIMD(), points, centres, 1)
		if gridErr != nil || err != nil {
			t.Fatal(gridErr, err)
		}
		found, answered := make([]int32, points.Len()), 0
		grid.Lookup(found, points)
		for i, value := range found {
			if value >= 0 {
				if answered++; value != values[near.Index[i]] {
					t.Fatalf("trial %d: point %v got %d", trial, points.At(i), value)
				}
			}
		}
		if answered < len(found)/5 {
			t.Errorf("trial %d: only %d answers", trial, answered)
		}
	}
}

func TestParseSIMDTakesOnlyWhatRunsHere(t *testing.T) {
	want := map[string]kernel.SIMD{"": kernel.BestSIMD(), "auto": kernel.BestSIMD()}
	for _, level := range simd.Available() {
		want[level.String()] = level
	}
	for _, name := range []string{"", "auto", "none", "neon", "avx2", "avx512", "sse"} {
		got, err := kernel.ParseSIMD(name)
		if level, runs := want[name]; got != level || runs != (err == nil) {
			t.Errorf("%q gave %v and the error %v", name, got, err)
		}
	}
}

func ExampleNearest() {
	points := kernel.Points{Dim: 1, Values: []float32{4}}
	targets := kernel.Points{Dim: 1, Values: []float32{0, 5, 10}}
	near, _ := kernel.Nearest(parallel.New(context.Background(), 0), kernel.BestSIMD(), points, targets, 2)
	fmt.Println(near.At(0))
	// Output: [1 0] [1 16]
}

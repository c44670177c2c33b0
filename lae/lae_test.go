package lae

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// draw returns n points whose coordinates come from value.
func draw(n, dim int, value func(i, j int) float64) kernel.Points {
	points := kernel.NewPoints(n, dim)
	for at := range points.Values {
		points.Values[at] = float32(value(at/dim, at%dim))
	}
	return points
}

func normal(seed uint64, n, dim int, scale float64) kernel.Points {
	rng := rand.New(rand.NewPCG(seed, 0))
	return draw(n, dim, func(_, _ int) float64 { return scale * rng.NormFloat64() })
}

func search(t testing.TB, points, anchors kernel.Points, s int) kernel.Neighbors {
	near, err := kernel.Nearest(parallel.New(t.Context(), 1), kernel.BestSIMD(), points, anchors, s)
	if err != nil {
		t.Fatal(err)
	}
	return near
}

// checkOptimal tests the Karush-Kuhn-Tucker conditions: the weights lie on the
// simplex, and no step from their combination towards an anchor gets closer.
func checkOptimal(t *testing.T, weights, point []float32, anchors kernel.Points) {
	t.Helper()
	dim := anchors.Dim
	gap, step, mix := make([]float64, dim), make([]float64, dim), make([]float64, dim)
	var total, size float64
	for i, w := range weights {
		if !(w >= 0) {
			t.Fatalf("weights %v are not all non-negative", weights)
		}
		subtract(step, anchors.At(i), anchors.At(0))
		floats.AddScaled(mix, float64(w), step)
		total += float64(w)
		size += float64(w) * floats.Norm(step, 2)
	}
	if math.Abs(total-1) > 1e-6 {
		t.Fatalf("weights %v sum to %v", weights, total)
	}
	subtract(gap, point, anchors.At(0))
	floats.Sub(gap, mix)
	slack := 2e-5 * (floats.Norm(gap, 2) + size)
	for i := range weights {
		subtract(step, anchors.At(i), anchors.At(0))
		floats.Sub(step, mix)
		if gain := floats.Dot(gap, step); gain > slack*(floats.Norm(step, 2)+size) {
			t.Fatalf("weights %v of point %v gain %g towards anchor %d", weights, point, gain, i)
		}
	}
}

func TestWeightsAreOptimal(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	layouts := map[string]func(i, j int) float64{
		"scattered":  func(_, _ int) float64 { return rng.NormFloat64() },
		"lattice":    func(_, _ int) float64 { return float64(rng.IntN(3) - 1) },
		"coincident": func(_, j int) float64 { return float64(j % 2) },
		"pairs":      func(i, j int) float64 { return math.Sin(float64((i/2 + 1) * (j + 1))) },
		"collinear":  func(i, j int) float64 { return float64((i-2)*(j%3+1)) / 8 },
		"thin":       func(i, j int) float64 { return math.Sin(float64(i)) * math.Cos(float64(j)) },
		"tiny":       func(_, _ int) float64 { return 1e-22 * rng.NormFloat64() },
		"one remote": func(i, _ int) float64 { return rng.NormFloat64() * math.Pow(1e14, float64(1-min(i, 1))) },
	}
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			for _, dim := range []int{1, 2, 3, wide, 33} {
				for _, s := range []int{1, 2, 3, 4, 7, 40} {
					for _, scale := range []float64{1e-22, 0.1, 1, 1e3, 1e15} {
						checkAll(t, normal(rng.Uint64(), 12, dim, scale), draw(s+rng.IntN(3), dim, layout), s)
					}
				}
			}
		})
	}
}

func TestMostAnchors(t *testing.T) {
	for _, dim := range []int{2, 100, 300} {
		checkAll(t, normal(1, 2, dim, 0.05), normal(2, MaxAnchors, dim, 1), MaxAnchors)
	}
}

func checkAll(t *testing.T, points, anchors kernel.Points, s int) {
	t.Helper()
	near := search(t, points, anchors, s)
	for _, level := range simd.Available() {
		p, err := Embed(parallel.New(t.Context(), 1), level, points, anchors, near)
		if err != nil {
			t.Fatal(err)
		}
		for i := range p.Rows {
			index, weights := p.Row(i)
			checkOptimal(t, weights, points.At(i), anchors.Pick(index))
		}
	}
}

func TestAnAnchorIsItself(t *testing.T) {
	for _, s := range []int{2, 3, 6} {
		anchors := normal(3, 20, wide, 1)
		p, err := Embed(parallel.New(t.Context(), 1), kernel.BestSIMD(), anchors, anchors, search(t, anchors, anchors, s))
		if err != nil {
			t.Fatal(err)
		}
		for i := range p.Rows {
			if index, weights := p.Row(i); int(index[0]) != i || weights[0] != 1 || slices.Max(weights[1:]) != 0 {
				t.Fatalf("anchor %d became %v of %v", i, weights, index)
			}
		}
	}
}

func TestEmbedIgnoresThreadCount(t *testing.T) {
	points, anchors := normal(1, 3*embedBlock+5, 4, 1), normal(2, 30, 4, 1)
	near := search(t, points, anchors, 5)
	one, err1 := Embed(parallel.New(t.Context(), 1), kernel.BestSIMD(), points, anchors, near)
	many, err2 := Embed(parallel.New(t.Context(), 4), kernel.BestSIMD(), points, anchors, near)
	if err := errors.Join(err1, err2); err != nil || !reflect.DeepEqual(one, many) {
		t.Fatalf("one and four threads disagree (error %v)", err)
	}
}

func TestEmbedRefusals(t *testing.T) {
	pool := parallel.New(t.Context(), 1)
	points, anchors := normal(1, 4, 2, 1), normal(2, 5, 2, 1)
	near := search(t, points, anchors, 3)
	for want, c := range map[string]struct {
		anchors kernel.Points
		near    kernel.Neighbors
	}{
		"2 columns and the anchors 3": {normal(2, 5, 3, 1), near},
		"anchors, not 257":            {anchors, kernel.NewNeighbors(4, MaxAnchors+1)},
		"the 4 points":                {anchors, near.Slice(0, 3)},
		"there are 2 anchors":         {anchors.Slice(0, 2), near},
	} {
		if _, err := Embed(pool, simd.None, points, c.anchors, c.near); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Embed(parallel.New(ctx, 1), simd.None, points, anchors, near); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v after cancelling", err)
	}
}

// solveEach returns a function that solves every one of n random points.
func solveEach(t testing.TB, level kernel.SIMD, n, dim, s int) func() {
	points, anchors := normal(1, n, dim, 1), normal(2, 1000, dim, 1)
	near := search(t, points, anchors, s)
	solver, dst := NewSolver(level, anchors, s), make([]float32, s)
	return func() {
		for i := range n {
			index, distance := near.At(i)
			solver.Weights(dst, points.At(i), index, distance)
		}
	}
}

func TestWeightsDoNotAllocate(t *testing.T) {
	for _, s := range []int{2, 3, 12} {
		if count := testing.AllocsPerRun(1, solveEach(t, kernel.BestSIMD(), 50, wide, s)); count > 0 {
			t.Errorf("s = %d: %v allocations", s, count)
		}
	}
}

func BenchmarkWeights(b *testing.B) {
	const n = 8192
	for _, level := range simd.Available() {
		for _, s := range []int{3, 8} {
			for _, dim := range []int{2, 8, 15, 16, 32} {
				b.Run(fmt.Sprintf("simd=%v/s=%d/dim=%d", level, s, dim), func(b *testing.B) {
					solve := solveEach(b, level, n, dim, s)
					for b.Loop() {
						solve()
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/point")
				})
			}
		}
	}
}

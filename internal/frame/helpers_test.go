package frame

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// dice draws the cells of row i.
type dice struct {
	*rand.Rand
	i int
}

// group is the row's one of three groups.
func (d dice) group() float64 { return float64(d.i % 3) }

func (d dice) noise(count int, deviation float64) (cells []float64) {
	for range count {
		cells = append(cells, deviation*d.NormFloat64())
	}
	return cells
}

// blobs is two columns in which the groups are 6 apart, so that neither column has a clear valley.
func (d dice) blobs() []float64 {
	y, x := math.Sincos(0.3 + d.group()*2*math.Pi/3)
	return []float64{3.5*x + d.NormFloat64(), 3.5*y + d.NormFloat64()}
}

func (d dice) flag(chance float64) float64 { return math.Floor(d.Float64() + chance) }

func table(n int, row func(dice) []float64) rows.Source {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	var values []float64
	for i := range n {
		values = append(values, row(dice{random, i})...)
	}
	return rows.Float64(values, len(values)/n)
}

func tryPlace(t *testing.T, data rows.Source, opts Options) (*Placed, error) {
	return Place(eigen.Solver{Pool: parallel.New(t.Context(), 2), SIMD: kernel.BestSIMD()}, data, sample.Of(data, nil), opts)
}

func mustPlace(t *testing.T, data rows.Source, opts Options) *Placed {
	t.Helper()
	p, err := tryPlace(t, data, opts)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// between returns the distance of two rows in a frame, in the units left after scaling.
func between(t *testing.T, f *Frame, a, b []float64) float64 {
	t.Helper()
	points := kernel.NewPoints(2, f.Dim())
	if err := f.Apply(points, rows.Float64(append(a[:len(a):len(a)], b...), len(a)), 0, new(Scratch)); err != nil {
		t.Fatal(err)
	}
	return f.Unit * distance(points, 0, 1)
}

func distance(points kernel.Points, i, j int) float64 {
	return math.Sqrt(float64(kernel.BestSIMD().SquaredDistance(points.At(i), points.At(j))))
}

func category(levels int) rows.Kind { return rows.Kind{Levels: make([]string, levels)} }

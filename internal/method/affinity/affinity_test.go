package affinity

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

func solverFor(t *testing.T) eigen.Solver {
	return eigen.Solver{Pool: parallel.New(t.Context(), 2), SIMD: kernel.BestSIMD()}
}

func cloud(n, dim int) kernel.Points {
	random, points := rand.New(rand.NewPCG(1, 1)), kernel.NewPoints(n, dim)
	for i := range points.Values {
		points.Values[i] = float32(random.NormFloat64())
	}
	return points
}

func TestBothFormsAreExactlySymmetric(t *testing.T) {
	const n = 333
	counts := slices.Repeat([]float64{1, 2, 0.3}, n/3)
	for _, sigma := range []float64{0.04, 1} {
		m, err := New(solverFor(t), cloud(n, 2), counts, sigma)
		if err != nil || (m.graph != nil) != (sigma < 1) {
			t.Fatalf("sigma %v: %v, or the wrong form", sigma, err)
		}
		order, w := len(m.linked), m.dense
		if w == nil {
			w = make([]float64, order*order)
			for i := range order {
				columns, values := m.graph.Row(i)
				for at, j := range columns {
					w[i*order+int(j)] = values[at]
				}
			}
		}
		if !slices.Equal(w, linalg.Wrap(order, order, w).Transposed().Values) {
			t.Errorf("sigma %v gives a matrix that is not symmetric", sigma)
		}
	}
}

func TestRemotePointsGoWithTheirNearest(t *testing.T) {
	// The third is past float32, and the last past float64.
	points := kernel.Points{Dim: 1, Values: []float32{0, 1, -20, 6, 7, 1000}}
	m, err := New(solverFor(t), points, nil, 1)
	if err != nil || m.Isolated() != 1 {
		t.Fatal(m.Isolated(), err)
	}
	pairs, err := m.Top(2)
	if err != nil {
		t.Fatal(err)
	}
	u, err := m.Embed(pairs, 2)
	if err != nil || !slices.Equal(u.At(2), u.At(0)) || !slices.Equal(u.At(5), u.At(4)) || kernel.BestSIMD().SquaredDistance(u.At(0), u.At(4)) < 1.9 {
		t.Errorf("the embedding is %v: %v", u, err)
	}
}

// A lattice has repeated eigenvalues, and a huge width leaves the matrix nearly of rank one.
func TestLanczosEqualsTheDenseSolver(t *testing.T) {
	lattice := kernel.Points{Dim: 3}
	for i := range 343 {
		lattice.Values = append(lattice.Values, float32(i%7), float32(i/7%7), float32(i/49))
	}
	for _, backend := range linalg.Available() {
		for _, sigma := range []float64{2, 30, 1e9} {
			solver := solverFor(t)
			solver.Backend = backend
			m, err := New(solver, lattice, nil, sigma)
			if err != nil {
				t.Fatal(err)
			}
			got, err := m.Top(4)
			if err != nil {
				t.Fatal(err)
			}
			solver.Method = eigen.Dsyevr
			want, err := solver.Top(m.dense, 343, 4)
			if err != nil || got.Solver != "lanczos" || !floats.EqualApprox(got.Values, want.Values, 1e-6) {
				t.Errorf("sigma %v: %s gave %v, want %v: %v", sigma, got.Solver, got.Values, want.Values, err)
			}
		}
	}
}

func TestDrawFollowsWeightsAndFindsRarePoints(t *testing.T) {
	heavy := 0
	for seed := range uint64(2000) {
		heavy += int(Draw(kernel.Points{Dim: 1, Values: []float32{0, 1}}, []float32{1, 3}, 1, seed)[0])
	}
	if heavy < 1420 || heavy > 1580 {
		t.Errorf("a point of weight 3/4 was drawn %d times in 2000", heavy)
	}
	points := kernel.NewPoints(5000, 1)
	points.Values[77] = 1
	if drawn := Draw(points, nil, 3, 0); len(drawn) != 2 || !slices.Contains(drawn, 77) {
		t.Errorf("got %v", drawn)
	}
}

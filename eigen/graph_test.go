package eigen

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

var iterative = []Method{Iterative}

func TestComponentsComeFirstAndExactly(t *testing.T) {
	var e edges
	e.grid(1, 1, 1)
	e.grid(5, 6, 1)
	e.grid(9, 9, 3)
	e.grid(6, 5, 2)
	e.link(0, 140, 0)
	w := e.matrix()
	spans := [][2]int{{31, 112}, {1, 31}, {112, 142}, {0, 1}}
	mass := degrees(w, 0)
	mass[0] = 1
	eachSolver(t, bothMethods, func(t *testing.T, s Solver) {
		for _, count := range []int{2, 4, 7} {
			p := must(s.Laplacian(w, nil, count, nil))
			checkOrthonormal(t, p, mass, 1e-4)
			if (p.Solver == "components") != (count <= 4) || count > 4 && !(p.Values[4] > 0.01) {
				t.Errorf("%s gave the values %v", p.Solver, p.Values)
			}
			for c, span := range spans[:min(count, 4)] {
				for i := range w.Rows {
					want := 0.0
					if span[0] <= i && i < span[1] {
						want = p.Vectors[span[0]*count+c]
					}
					if p.Values[c] != 0 || p.Vectors[i*count+c] != want {
						t.Fatalf("pair %d of %d is not the indicator of the nodes %v", c, count, span)
					}
				}
			}
		}
	})
}

// The eigenvalues of a lattice are sums of those of two paths.
func TestLatticesHaveTheirKnownSpectrum(t *testing.T) {
	for _, shape := range [][2]int{{1, 20_000}, {90, 90}, {12, 600}} {
		var e edges
		e.grid(shape[0], shape[1], 1)
		var all []float64
		for a := range min(shape[0], 8) {
			for b := range 8 {
				all = append(all, 4-2*math.Cos(math.Pi*float64(a)/float64(shape[0]))-2*math.Cos(math.Pi*float64(b)/float64(shape[1])))
			}
		}
		slices.Sort(all)
		w, mass, want := e.matrix(), slices.Repeat([]float64{1}, e.n), &Pairs{Count: 6, Values: all[:6]}
		eachSolver(t, iterative, func(t *testing.T, s Solver) {
			for _, s.Tolerance = range []float64{0.1, 1e-4} {
				p := must(s.Laplacian(w, mass, 6, nil))
				checkValues(t, p, want, 3*s.Tolerance*s.Tolerance, 1e-14)
				checkOrthonormal(t, p, mass, s.Tolerance/100)
				if p.Solver != "lobpcg" {
					t.Errorf("%v went to %s", shape, p.Solver)
				}
			}
		})
	}
}

func TestDefaultToleranceKeepsTheSubspace(t *testing.T) {
	for name, c := range map[string]struct {
		w *sparse.CSR[float64]
		k int
	}{
		"planted":     {planted(3000, 8, 16, 0.3).matrix(), 8},
		"faint":       {planted(600, 3, 600, 0.85).matrix(), 3},
		"anchor ring": {anchorGraph(t, ringsOf(6000), 600), 3},
	} {
		exact, mass := must(Solver{SIMD: kernel.BestSIMD(), Tolerance: 1e-6}.Laplacian(c.w, nil, c.k, nil)), degrees(c.w, 0)
		eachSolver(t, iterative, func(t *testing.T, s Solver) {
			for _, count := range []int{c.k, 2*c.k + 2} {
				p := must(s.Laplacian(c.w, nil, count, nil))
				for j := range c.k {
					if sine := outside(exact, j, p, mass); !p.Converged || sine > 0.1 {
						t.Errorf("%s: vector %d is at the sine %.3f from the %d found", name, j, sine, count)
					}
				}
			}
		})
	}
}

func TestFaintLinksAreToldApart(t *testing.T) {
	var e edges
	for _, weight := range []float64{0, 1e-12, 1e-4, 1e-12} {
		first := e.grid(8, 8, 1)
		e.link(first, max(0, first-1), weight)
	}
	w := e.matrix()
	eachSolver(t, bothMethods, func(t *testing.T, s Solver) {
		p := must(s.Laplacian(w, nil, 3, nil))
		// The middle two lattices belong together.
		for c := range 3 {
			if gap := math.Abs(p.Vectors[70*3+c] - p.Vectors[170*3+c]); gap > 1e-3 || p.Values[c] > 1e-10 {
				t.Errorf("%s: pair %d has the value %g, and differs by %g across the strongest link", p.Solver, c, p.Values[c], gap)
			}
		}
	})
}

func TestLightNodesFollowTheirNeighbours(t *testing.T) {
	for _, weight := range []float64{1e-8, 1e-60} {
		var e edges
		e.grid(10, 21, 1)
		e.link(210, 0, weight)
		e.link(211, 210, weight*1e-6)
		w := e.matrix()
		eachSolver(t, bothMethods, func(t *testing.T, s Solver) {
			p := must(s.Laplacian(w, nil, 3, nil))
			for c, value := range p.Values {
				if got, want := p.Vectors[211*3+c], p.Vectors[c]/(1-value)/(1-value); !(math.Abs(got-want) < 1e-3) {
					t.Errorf("%s: a node that hangs by %g has %g in vector %d, want %g", p.Solver, weight, got, c, want)
				}
			}
		})
	}
}

func TestExtremeWeightsKeepTheValues(t *testing.T) {
	solve := func(s Solver, weight float64) *Pairs {
		var e edges
		e.grid(11, 12, weight)
		return must(s.Laplacian(e.matrix(), nil, 4, nil))
	}
	eachSolver(t, bothMethods, func(t *testing.T, s Solver) {
		want := solve(s, 1)
		for _, weight := range []float64{math.MaxFloat64, math.SmallestNonzeroFloat64} {
			got := solve(s, weight)
			checkValues(t, got, want, 1e-2, 0)
			if ratio := got.Vectors[0] * math.Sqrt(weight) / want.Vectors[0]; !(math.Abs(ratio-1) < 1e-9) {
				t.Errorf("weights of %g scale the vectors wrongly, by %g", weight, ratio)
			}
		}
	})
}

func TestAnyStartGivesTheSameValues(t *testing.T) {
	const count = 8
	var e edges
	e.grid(17, 19, 1)
	w := e.matrix()
	exact := must(Solver{Method: Dsyevr}.Laplacian(w, nil, 2*count, nil))
	columns := func(pick ...int) *Pairs {
		return newPairs("", make([]float64, len(pick)), pickColumns(exact.matrix(), pick))
	}
	want := &Pairs{Count: count, Values: exact.Values[:count]}
	for name, start := range map[string]*Pairs{
		"exact":        exact,
		"few":          columns(0, 1),
		"repeated":     columns(0, 0, 1, 1, 1, 1, 1, 1),
		"without one":  columns(0, 2, 3, 4, 5, 6, 7, 8),
		"all too high": columns(8, 9, 10, 11, 12, 13, 14, 15),
		"zero":         {Count: count, Values: make([]float64, count), Vectors: make([]float64, count*w.Rows)},
	} {
		t.Run(name, func(t *testing.T) {
			eachSolver(t, iterative, func(t *testing.T, s Solver) {
				checkValues(t, must(s.Laplacian(w, nil, count, start)), want, 0.03, 0)
			})
		})
	}
}

func TestRandomGraphs(t *testing.T) {
	eachSolver(t, iterative, func(t *testing.T, s Solver) {
		for seed := range uint64(60) {
			random := rand.New(rand.NewPCG(seed, 0))
			e := edges{n: 1 + random.IntN(220)}
			reach, decades := 1+random.IntN(e.n), float64(random.IntN(4)*random.IntN(5))
			for range random.IntN(5 * e.n) {
				i := random.IntN(e.n)
				e.link(i, (i+random.IntN(reach+1))%e.n, math.Pow(10, -decades*random.Float64()))
			}
			w, count := e.matrix(), 1+random.IntN(24)
			exact := must(Solver{Method: Dsyevr}.Laplacian(w, nil, count, nil))
			mass := degrees(w, 0)
			for i, m := range mass {
				if m == 0 {
					mass[i] = 1
				}
			}
			s.Seed, s.Tolerance = seed, []float64{0.1, 1e-5}[seed%2]
			p := must(s.Laplacian(w, nil, count, nil))
			checkOrthonormal(t, p, mass, s.Tolerance/10)
			checkValues(t, p, exact, s.Tolerance, s.Tolerance*(exact.Values[exact.Count-1]/30+1e-8))
		}
	})
}

func TestBitsDoNotDependOnThreads(t *testing.T) {
	var mesh edges
	mesh.grid(30, 200, 1)
	small, large := planted(900, 5, 10, 0.2).matrix(), planted(12_000, 4, 30, 0.2).matrix()
	points, a := decaying(700, 200, 20, 0.5), affinity(300, 0.1)
	for name, solve := range map[string]func(Solver) (*Pairs, error){
		"strips":     func(s Solver) (*Pairs, error) { return s.Laplacian(small, nil, 40, nil) },
		"rows":       func(s Solver) (*Pairs, error) { return s.Laplacian(large, nil, 4, nil) },
		"multilevel": func(s Solver) (*Pairs, error) { return s.Laplacian(mesh.matrix(), nil, 4, nil) },
		"dense":      func(s Solver) (*Pairs, error) { return s.Top(a, 300, 40) },
		"principal":  func(s Solver) (*Pairs, error) { return s.Principal(points, 10) },
	} {
		for _, backend := range linalg.Available() {
			for _, level := range simd.Available() {
				on := func(threads int) *Pairs {
					return must(solve(Solver{Pool: parallel.New(t.Context(), threads), Backend: backend, SIMD: level}))
				}
				want := on(1)
				for _, threads := range []int{3, 32} {
					if got := on(threads); !slices.Equal(got.Vectors, want.Vectors) || !slices.Equal(got.Values, want.Values) {
						t.Errorf("%s on %s and %v differs with %d threads", name, backend.Name(), level, threads)
					}
				}
			}
		}
	}
}

// countdown is a context that is cancelled once it has been asked often enough.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellationAtAnyPointIsReported(t *testing.T) {
	var mesh edges
	mesh.grid(4, 400, 1)
	for _, w := range []*sparse.CSR[float64]{mesh.matrix(), planted(500, 5, 10, 0.2).matrix()} {
		for polls := int64(0); ; polls += 1 + polls/8 {
			ctx := &countdown{Context: t.Context()}
			ctx.left.Store(polls)
			_, err := Solver{Pool: parallel.New(ctx, 1), SIMD: kernel.BestSIMD()}.Laplacian(w, nil, 4, nil)
			if ctx.left.Load() >= 0 && err == nil {
				break
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("cancelled after %d polls, but got the error %v", polls, err)
			}
		}
	}
}

// A matrix that is not symmetric has no such eigenpairs to converge to.
func TestNoConvergenceIsFlagged(t *testing.T) {
	w := planted(200, 2, 10, 0.2).matrix()
	for at := range w.Values {
		w.Values[at] *= float64(1 + at%7)
	}
	eachSolver(t, iterative, func(t *testing.T, s Solver) {
		s.Tolerance = 1e-6
		if p := must(s.Laplacian(w, nil, 4, nil)); p.Converged || !(p.Residual > s.Tolerance) || p.Count != 4 {
			t.Errorf("got %d pairs with the residual %g, converged: %v", p.Count, p.Residual, p.Converged)
		}
	})
}

func TestBadArgumentsAreNamed(t *testing.T) {
	pair := func(weight float64) *sparse.CSR[float64] {
		return &sparse.CSR[float64]{Rows: 2, Columns: 2, Offsets: []int64{0, 1, 2}, Indices: []int32{1, 0}, Values: []float64{1, weight}}
	}
	wide, s := pair(1), Solver{}
	wide.Columns = 3
	failure := func(_ *Pairs, err error) error { return err }
	for want, err := range map[string]error{
		"row 1, column 0 is -1":  failure(s.Laplacian(pair(-1), nil, 1, nil)),
		"row 1, column 0 is NaN": failure(s.Laplacian(pair(math.NaN()), nil, 1, nil)),
		"is nil":                 failure(s.Laplacian(nil, nil, 1, nil)),
		"must be square":         failure(s.Laplacian(wide, nil, 1, nil)),
		"at least 1":             failure(s.Laplacian(pair(1), nil, 0, nil)),
		"1 masses":               failure(s.Laplacian(pair(1), []float64{1}, 1, nil)),
		"mass of node 1 is 0":    failure(s.Laplacian(pair(1), []float64{1, 0}, 1, nil)),
		"start is not":           failure(s.Laplacian(pair(1), nil, 1, &Pairs{Count: 1})),
		"τ is -1":                failure(s.Regularized(pair(1), -1, 1, nil)),
		"tolerance is NaN":       failure(Solver{Tolerance: math.NaN()}.Top([]float64{1}, 1, 1)),
		"method 9":               failure(Solver{Method: 9}.Top([]float64{1}, 1, 1)),
		"order 2":                failure(s.Top([]float64{1}, 2, 1)),
		"of 0 columns":           failure(s.Principal(kernel.Points{}, 1)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

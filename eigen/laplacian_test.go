package eigen

import (
	"math"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/sparse"
)

// hardGraphs each have a feature that breaks some eigensolver.
func hardGraphs() map[string]*sparse.CSR[float64] {
	graphs := map[string]*sparse.CSR[float64]{}
	add := func(name string, build func(e *edges)) {
		var e edges
		build(&e)
		graphs[name] = e.matrix()
	}
	graphs["planted"] = planted(300, 5, 12, 0.1).matrix()
	graphs["dense"] = planted(200, 4, 400, 0.7).matrix()
	add("square with double eigenvalues", func(e *edges) { e.grid(16, 16, 1) })
	add("path", func(e *edges) { e.grid(1, 300, 1) })
	add("tiny weights", func(e *edges) { e.grid(12, 15, 1e-300) })
	add("huge weights", func(e *edges) { e.grid(12, 15, 1e300) })
	add("equal components", func(e *edges) {
		for range 4 {
			e.grid(7, 7, 1)
		}
	})
	add("components of unlike weight", func(e *edges) { e.grid(9, 9, 1e-30); e.grid(8, 11, 1e30) })
	add("faint links", func(e *edges) {
		for range 5 {
			first := e.grid(6, 7, 1)
			e.link(first, first/2, 1e-12)
		}
	})
	add("more faint links than vectors", func(e *edges) {
		for range 40 {
			first := e.grid(2, 3, 1)
			e.link(first, first/2, 1e-16)
		}
	})
	add("star", func(e *edges) {
		for i := range 150 {
			e.link(0, i+1, 1)
		}
	})
	add("complete", func(e *edges) {
		for i := range 60 {
			for j := range i {
				e.link(i, j, 1)
			}
		}
	})
	add("all ones", func(e *edges) {
		for i := range 60 * 60 {
			e.link(i/60, i%60, 1)
		}
	})
	add("self-loops on a matrix that is not a Gram matrix", func(e *edges) {
		e.grid(14, 15, 1)
		for i := range e.n {
			e.link(i, i, 0.1)
		}
	})
	add("self-loops on a matrix that is nearly a Gram matrix", func(e *edges) {
		e.grid(14, 15, 1)
		for i := range e.n {
			e.link(i, i, 1.6)
		}
	})
	add("weights of every size", func(e *edges) {
		e.grid(14, 15, 1)
		for at := range e.weights {
			e.weights[at] = math.Pow(10, -float64(at/2*7919%97)/12)
		}
	})
	return graphs
}

func TestHardGraphsAgreeWithTheDenseSolver(t *testing.T) {
	const count = 10
	for name, w := range hardGraphs() {
		ones := slices.Repeat([]float64{1}, w.Rows)
		d := degrees(w, 0)
		tau := slices.Min(d) / 2
		for problem, p := range map[string]struct {
			mass  []float64
			tau   float64
			solve func(Solver) (*Pairs, error)
		}{
			"normalised":  {d, 0, func(s Solver) (*Pairs, error) { return s.Laplacian(w, nil, count, nil) }},
			"ratio":       {ones, 0, func(s Solver) (*Pairs, error) { return s.Laplacian(w, ones, count, nil) }},
			"regularised": {degrees(w, tau), tau, func(s Solver) (*Pairs, error) { return s.Regularized(w, tau, count, nil) }},
		} {
			norm := 1.0
			if problem == "ratio" {
				norm = slices.Max(d)
			}
			exact := must(p.solve(Solver{Method: Dsyevr}))
			t.Run(name+"/"+problem, func(t *testing.T) {
				eachSolver(t, bothMethods, func(t *testing.T, s Solver) {
					s.Tolerance = 1e-7
					tight := must(p.solve(s))
					checkOrthonormal(t, tight, p.mass, 1e-9)
					checkValues(t, tight, exact, 1e-9, 1e-13*norm)
					for c := range count {
						if r := graphResidual(w, p.mass, p.tau, tight, c); !(r < 1e-6*norm) {
							t.Errorf("%s: pair %d has the residual %g", tight.Solver, c, r)
						}
					}
					s.Tolerance = 0
					loose := must(p.solve(s))
					checkOrthonormal(t, loose, p.mass, 1e-2)
					checkValues(t, loose, exact, 0.05, 1e-3*exact.Values[count-1]+1e-10*norm)
				})
			})
		}
	}
}

func checkValues(t testing.TB, got, want *Pairs, relative, absolute float64) {
	t.Helper()
	if !got.Converged || got.Count != want.Count {
		t.Fatalf("%s gave %d pairs with the residual %g, converged: %v", got.Solver, got.Count, got.Residual, got.Converged)
	}
	for j, value := range want.Values {
		if !(math.Abs(got.Values[j]-value) <= relative*math.Abs(value)+absolute) {
			t.Fatalf("%s: the values are %v, want %v", got.Solver, got.Values, want.Values)
		}
	}
}

package eigen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eachSolver runs a test on every backend, by each of the methods.
func eachSolver(t *testing.T, methods []Method, test func(*testing.T, Solver)) {
	for _, backend := range linalg.Available() {
		for _, method := range methods {
			t.Run(fmt.Sprint(backend.Name(), "/", []string{"auto", "dense", "iterative"}[method]), func(t *testing.T) {
				test(t, Solver{Pool: parallel.New(t.Context(), 2), Backend: backend, SIMD: kernel.BestSIMD(), Method: method, Seed: 1})
			})
		}
	}
}

var bothMethods = []Method{Dsyevr, Iterative}

// edges collects an undirected graph.
type edges struct {
	n        int
	from, to []int32
	weights  []float64
}

func (e *edges) link(i, j int, weight float64) {
	e.n = max(e.n, i+1, j+1)
	e.from, e.to = append(e.from, int32(i), int32(j)), append(e.to, int32(j), int32(i))
	e.weights = append(e.weights, weight, weight)
}

func (e *edges) matrix() *sparse.CSR[float64] {
	return must(sparse.FromTriplets(e.n, e.n, e.from, e.to, e.weights))
}

// grid appends a lattice, and returns its first node.
func (e *edges) grid(rows, columns int, weight float64) int {
	first := e.n
	e.n += rows * columns
	for i := range rows * columns {
		if i%columns > 0 {
			e.link(first+i, first+i-1, weight)
		}
		if i >= columns {
			e.link(first+i, first+i-columns, weight)
		}
	}
	return first
}

// planted returns k interleaved groups, with the given share of the links running anywhere.
func planted(n, k, degree int, mixing float64) *edges {
	random, e := rand.New(rand.NewPCG(1, 2)), &edges{n: n}
	for range n * degree / 2 {
		i, j := random.IntN(n), random.IntN(n)
		if random.Float64() > mixing {
			j = random.IntN(n/k)*k + i%k
		}
		e.link(i, j, 1)
	}
	return e
}

func degrees(w *sparse.CSR[float64], tau float64) []float64 {
	d := make([]float64, w.Rows)
	for i := range d {
		_, weights := w.Row(i)
		d[i] = tau
		for _, weight := range weights {
			d[i] += weight
		}
	}
	return d
}

// inner returns the product of column a of p and column b of q under the masses.
func inner(p *Pairs, a int, q *Pairs, b int, mass []float64) (sum float64) {
	for i := range len(p.Vectors) / p.Count {
		term := p.Vectors[i*p.Count+a]
		if mass != nil {
			term *= mass[i]
		}
		sum += term * q.Vectors[i*q.Count+b]
	}
	return sum
}

func checkOrthonormal(t testing.TB, p *Pairs, mass []float64, within float64) {
	t.Helper()
	for a := range p.Count {
		for b := range a + 1 {
			want := 0.0
			if a == b {
				want = 1
			}
			if got := inner(p, a, p, b, mass); !(math.Abs(got-want) <= within) {
				t.Fatalf("%s: vectors %d and %d have the product %g, want %g", p.Solver, a, b, got, want)
			}
		}
	}
}

// graphResidual returns |(D + τI - W)u - μMu| in the norm of M⁻¹, for pair c.
func graphResidual(w *sparse.CSR[float64], mass []float64, tau float64, p *Pairs, c int) (norm float64) {
	for i := range w.Rows {
		own := p.Vectors[i*p.Count+c]
		r := (tau - p.Values[c]*mass[i]) * own
		columns, weights := w.Row(i)
		for at, j := range columns {
			r += weights[at] * (own - p.Vectors[int(j)*p.Count+c])
		}
		norm = math.Hypot(norm, r/math.Sqrt(mass[i]))
	}
	return norm
}

// outside returns the sine of the angle between column c of exact and the span of p.
func outside(exact *Pairs, c int, p *Pairs, mass []float64) float64 {
	rest := 1.0
	for j := range p.Count {
		rest -= math.Pow(inner(exact, c, p, j, mass), 2)
	}
	return math.Sqrt(max(rest, 0))
}

func pointsOf(data *synth.Data) kernel.Points {
	_, dim := data.Dims()
	return kernel.Points{Dim: dim, Values: data.Values()}
}

func ringsOf(n int) kernel.Points { return pointsOf(synth.Rings(n, 3, 1)) }

// anchorGraph returns ZᵀZ, where Z links each point to its five nearest among the first m.
func anchorGraph(t testing.TB, points kernel.Points, m int) *sparse.CSR[float64] {
	const links = 5
	pool := parallel.New(t.Context(), 0)
	near := must(kernel.Nearest(pool, kernel.BestSIMD(), points, points.Slice(0, m), links))
	z := &sparse.CSR[float32]{Rows: near.Len(), Columns: m, Offsets: []int64{0}, Indices: near.Index}
	for i := range z.Rows {
		_, d := near.At(i)
		for _, distance := range d {
			z.Values = append(z.Values, float32(math.Exp(float64(-2*(distance-d[0])/(d[links-1]-d[0])))))
		}
		z.Offsets = append(z.Offsets, int64(len(z.Values)))
	}
	return must(sparse.Gram(pool, z, nil))
}

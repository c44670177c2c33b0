package eigen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/ascfast/ascfast/internal/linalg"
	"github.com/ascfast/ascfast/internal/synth"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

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

func sheetGraph(t testing.TB, m int) *sparse.CSR[float64] {
	return anchorGraph(t, pointsOf(synth.Sheets(10*m, 16, 2, 1)), m)
}

// shuffledLattice has its nodes in a random order, as a neighbour graph does.
func shuffledLattice(rows, columns int) *sparse.CSR[float64] {
	var e edges
	e.grid(rows, columns, 1)
	order := kernel.Sequence(e.n)
	rand.New(rand.NewPCG(1, 2)).Shuffle(e.n, func(i, j int) { order[i], order[j] = order[j], order[i] })
	return sparse.Submatrix(e.matrix(), order)
}

// benchmark times solve on each backend. Its best run is the steadier figure on a busy machine.
func benchmark(b *testing.B, name string, method Method, solve func(Solver) (*Pairs, error)) {
	for _, backend := range linalg.Available() {
		b.Run(name+"/"+backend.Name(), func(b *testing.B) {
			s := Solver{Pool: parallel.New(b.Context(), 0), Backend: backend, SIMD: kernel.BestSIMD(), Method: method}
			best := time.Hour
			for b.Loop() {
				start := time.Now()
				if !must(solve(s)).Converged {
					b.Fatal("no convergence")
				}
				best = min(best, time.Since(start))
			}
			b.ReportMetric(1e3*best.Seconds(), "best-ms")
		})
	}
}

func BenchmarkLaplacian(b *testing.B) {
	for _, c := range []struct {
		name  string
		count int
		build func() *sparse.CSR[float64]
	}{
		{"sheets-580", 16, func() *sparse.CSR[float64] { return sheetGraph(b, 580) }},
		{"sheets-1700", 54, func() *sparse.CSR[float64] { return sheetGraph(b, 1700) }},
		{"rings-3000", 8, func() *sparse.CSR[float64] { return anchorGraph(b, ringsOf(60_000), 3000) }},
		{"sheets-4000", 1050, func() *sparse.CSR[float64] { return sheetGraph(b, 4000) }},
		{"planted-200k", 20, func() *sparse.CSR[float64] { return planted(200_000, 20, 16, 0.2).matrix() }},
		{"lattice-200k", 6, func() *sparse.CSR[float64] { return shuffledLattice(400, 500) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			w := c.build()
			benchmark(b, fmt.Sprint("pairs=", c.count), Auto, func(s Solver) (*Pairs, error) { return s.Laplacian(w, nil, c.count, nil) })
		})
	}
}

// BenchmarkCrossover finds the order at which the block methods overtake the dense solver.
func BenchmarkCrossover(b *testing.B) {
	both := func(name string, solve func(Solver) (*Pairs, error)) {
		benchmark(b, name+"/dense", Dsyevr, solve)
		benchmark(b, name+"/block", Iterative, solve)
	}
	for _, n := range []int{32, 64, 128, 256} {
		w := sheetGraph(b, n)
		both(fmt.Sprint("graph/n=", n), func(s Solver) (*Pairs, error) { return s.Laplacian(w, nil, 10, nil) })
	}
	for _, n := range []int{128, 256, 512, 1024} {
		a := affinity(n, 0.1)
		both(fmt.Sprint("affinity/n=", n), func(s Solver) (*Pairs, error) { return s.Top(a, n, 10) })
	}
}

func BenchmarkPrincipal(b *testing.B) {
	for _, shape := range [][2]int{{4000, 64}, {4000, 256}, {4000, 784}, {2000, 4096}, {30, 100_000}} {
		points := decaying(shape[0], shape[1], 50, 0.5)
		benchmark(b, fmt.Sprintf("%dx%d", shape[0], shape[1]), Auto, func(s Solver) (*Pairs, error) { return s.Principal(points, 32) })
	}
}

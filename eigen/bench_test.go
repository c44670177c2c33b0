//go:build unix

package eigen

import (
	"fmt"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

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

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// benchmark times solve on each backend. The least processor time of a run is the steadier figure on a busy machine.
func benchmark(b *testing.B, name string, method Method, solve func(Solver) (*Pairs, error)) {
	for _, backend := range linalg.Available() {
		b.Run(name+"/"+backend.Name(), func(b *testing.B) {
			s := Solver{Pool: parallel.New(b.Context(), 0), Backend: backend, SIMD: kernel.BestSIMD(), Method: method}
			best := time.Hour
			for b.Loop() {
				start := processorTime(b)
				if !must(solve(s)).Converged {
					b.Fatal("no convergence")
				}
				best = min(best, processorTime(b)-start)
			}
			b.ReportMetric(1e3*best.Seconds(), "cpu-ms")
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

package eigen

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func symmetric(n int, entry func(i, j int) float64) []float64 {
	a := make([]float64, n*n)
	for i := range n {
		for j := range i + 1 {
			a[i*n+j] = entry(i, j)
			a[j*n+i] = a[i*n+j]
		}
	}
	return a
}

// affinity returns the normalised Gaussian affinity of random points in a square.
func affinity(n int, sigma float64) []float64 {
	random, points := rand.New(rand.NewPCG(5, 6)), make([]complex128, n)
	for i := range points {
		points[i] = complex(random.Float64(), random.Float64())
	}
	sums := make([]float64, n)
	w := symmetric(n, func(i, j int) float64 {
		if i == j {
			return 0
		}
		d := points[i] - points[j]
		weight := math.Exp(-(real(d)*real(d) + imag(d)*imag(d)) / (2 * sigma * sigma))
		sums[i] += weight
		sums[j] += weight
		return weight
	})
	return symmetric(n, func(i, j int) float64 { return w[i*n+j] / math.Sqrt(sums[i]*sums[j]) })
}

func checkTop(t testing.TB, a []float64, n int, p *Pairs) {
	t.Helper()
	checkOrthonormal(t, p, nil, 1e-9)
	size := max(slices.Max(a), -slices.Min(a), math.Abs(p.Values[0]))
	for c, value := range p.Values {
		if c > 0 && value > p.Values[c-1] {
			t.Fatalf("the values %v do not descend", p.Values)
		}
		var norm float64
		for i := range n {
			r := -value * p.Vectors[i*p.Count+c]
			for j := range n {
				r += a[i*n+j] * p.Vectors[j*p.Count+c]
			}
			norm = math.Hypot(norm, r)
		}
		if !(norm <= 1e-7*size) {
			t.Fatalf("%s: pair %d has the residual %g", p.Solver, c, norm)
		}
	}
}

func TestTopFindsTheLargestPairs(t *testing.T) {
	const n, count = 150, 7
	random := rand.New(rand.NewPCG(7, 8))
	for name, a := range map[string][]float64{
		"narrow affinity": affinity(n, 0.05),
		"wide affinity":   affinity(n, 3),
		"random":          symmetric(n, func(_, _ int) float64 { return random.NormFloat64() }),
		"huge":            symmetric(n, func(_, _ int) float64 { return 1e300 * random.NormFloat64() }),
		"tiny":            symmetric(n, func(_, _ int) float64 { return 1e-300 * random.NormFloat64() }),
		"negative":        symmetric(n, func(i, j int) float64 { return -math.Exp(-math.Abs(float64(i-j))) - float64(i*(1-min(i-j, 1))) }),
		"zero":            make([]float64, n*n),
		"ones":            slices.Repeat([]float64{1}, n*n),
		"identity":        symmetric(n, func(i, j int) float64 { return float64(1 - min(i-j, 1)) }),
	} {
		exact, before := must(Solver{Method: Dsyevr}.Top(a, n, count)), slices.Clone(a)
		t.Run(name, func(t *testing.T) {
			eachSolver(t, []Method{Auto, Dsyevr, Iterative}, func(t *testing.T, s Solver) {
				p := must(s.Top(a, n, count))
				checkTop(t, a, n, p)
				checkValues(t, p, exact, 0, 1e-8*math.Abs(exact.Values[0]))
				if !slices.Equal(a, before) {
					t.Error("the matrix was modified")
				}
			})
		})
	}
}

// On a few percent of these, dsyevr reports success with too few pairs.
func TestTopReturnsEveryPairOfBarelyCoupledBlocks(t *testing.T) {
	const blocks, size, count = 50, 2, 10
	eachSolver(t, []Method{Dsyevr}, func(t *testing.T, s Solver) {
		random := rand.New(rand.NewPCG(9, 10))
		for range 150 {
			a := symmetric(blocks*size, func(i, j int) float64 {
				if i/size == j/size {
					return 1.0 / size
				}
				return 1e-16 * random.Float64()
			})
			p := must(s.Top(a, blocks*size, count))
			checkValues(t, p, &Pairs{Count: count, Values: slices.Repeat([]float64{1}, count)}, 1e-12, 0)
			checkTop(t, a, blocks*size, p)
		}
	})
}

func TestTopNamesAnEntryThatIsNotFinite(t *testing.T) {
	eachSolver(t, bothMethods, func(t *testing.T, s Solver) {
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			a := affinity(20, 1)
			a[3*20+5], a[5*20+3] = bad, bad
			if _, err := s.Top(a, 20, 20); err == nil || !strings.Contains(err.Error(), "row 3, column 5") {
				t.Errorf("%v: got the error %v", bad, err)
			}
		}
	})
}

package eigen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ascfast/ascfast/kernel"
)

// decaying returns points of the given rank whose spread falls off as a power along turned axes.
func decaying(n, dim, rank int, power float64) kernel.Points {
	random, points := rand.New(rand.NewPCG(3, 4)), kernel.NewPoints(n, dim)
	axis := make([]float32, dim)
	for r := range rank {
		for j := range axis {
			axis[j] = float32(random.NormFloat64() * math.Pow(float64(r+1), -power))
		}
		for i := range n {
			kernel.BestSIMD().AddScaled(points.At(i), axis, float32(random.NormFloat64()))
		}
	}
	return points
}

// captured returns the variance of the points along each direction.
func captured(points kernel.Points, p *Pairs) (each []float64, total float64) {
	each = make([]float64, p.Count)
	for i := range points.Len() {
		scores := make([]float64, p.Count)
		for j, x := range points.At(i) {
			for c, v := range p.matrix().Row(j) {
				scores[c] += float64(x) * v
			}
		}
		for c, score := range scores {
			each[c] += score * score / float64(points.Len())
			total += score * score / float64(points.Len())
		}
	}
	return each, total
}

func exactVariance(points kernel.Points, count int) (total float64) {
	vectors, length, at := points.Dim, points.Len(), func(v, i int) float32 { return points.At(i)[v] }
	if length < vectors {
		vectors, length, at = length, vectors, func(v, i int) float32 { return points.At(v)[i] }
	}
	gram := make([]float64, vectors*vectors)
	for a := range vectors {
		for b := range a + 1 {
			for i := range length {
				gram[a*vectors+b] += float64(at(a, i)) * float64(at(b, i))
			}
			gram[b*vectors+a] = gram[a*vectors+b]
		}
	}
	for _, value := range must(Solver{Method: Dsyevr}.Top(gram, vectors, count)).Values {
		total += value / float64(points.Len())
	}
	return total
}

func TestPrincipalCapturesNearlyAllThatItCan(t *testing.T) {
	for _, c := range []struct {
		n, dim, rank, count int
		power               float64
	}{
		{500, 33, 33, 32, 0.5}, {600, 200, 200, 32, 0.5}, {600, 201, 201, 32, 2}, {400, 150, 3, 32, 0},
		{30, 3000, 30, 32, 0.5}, {20, 500, 4, 32, 0}, {130, 700, 130, 32, 0.5}, {1, 1, 1, 5, 0},
		{300, 200, 0, 8, 0}, {5, 200, 0, 8, 0},
	} {
		points := decaying(c.n, c.dim, c.rank, c.power)
		want := exactVariance(points, c.count)
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			eachSolver(t, []Method{Auto}, func(t *testing.T, s Solver) {
				p := must(s.Principal(points, c.count))
				if p.Count < max(1, min(c.rank, c.count)) || p.Count > c.count {
					t.Fatalf("got %d directions", p.Count)
				}
				checkOrthonormal(t, p, nil, 1e-3)
				each, total := captured(points, p)
				if !(total >= 0.99*want) {
					t.Errorf("captured a variance of %g, of a possible %g", total, want)
				}
				for j, value := range p.Values {
					if !(math.Abs(value-each[j]) <= 0.15*each[j]+1e-5*each[0]+1e-50) {
						t.Errorf("direction %d has the variance %g, but is said to have %g", j, each[j], value)
					}
				}
			})
		})
	}
}

func TestPrincipalRefusesNaN(t *testing.T) {
	for _, shape := range [][2]int{{50, 10}, {10, 200}, {200, 200}} {
		points := decaying(shape[0], shape[1], 2, 0)
		points.Values[len(points.Values)-1] = float32(math.NaN())
		if _, err := (Solver{}).Principal(points, 3); err == nil || !strings.Contains(err.Error(), "not finite") {
			t.Errorf("%v: got the error %v", shape, err)
		}
	}
}

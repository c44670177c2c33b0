package graph

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

func matrixOf(t *testing.T, n int, from, to []int32, weights []float64) *sparse.CSR[float64] {
	w, err := sparse.FromTriplets(n, n, from, to, weights)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestAnyMatrixBecomesTheMeanOfItsDirections(t *testing.T) {
	pool, random := parallel.New(t.Context(), 3), rand.New(rand.NewPCG(1, 1))
	for _, size := range [][2]int{{1, 1}, {2, 1}, {5, 30}, {60, 40}, {700, 300_000}} {
		n := size[0]
		var from, to []int32
		var weights []float64
		want := make([]float64, n*n)
		for range size[1] {
			i, j, weight := random.IntN(n), random.IntN(n), float64(random.IntN(3))
			from, to, weights = append(from, int32(i)), append(to, int32(j)), append(weights, weight)
			if i != j {
				want[i*n+j] += weight / 2
				want[j*n+i] += weight / 2
			}
		}
		g, err := FromSparse(pool, matrixOf(t, n, from, to, weights))
		if err != nil || g.DropLoops(pool) != nil || g.w.Validate() != nil || slices.Contains(g.w.Values, 0) {
			t.Fatalf("%v: not a clean matrix (%v)", size, err)
		}
		got := make([]float64, n*n)
		for i := range n {
			columns, weights := g.Row(i)
			for at, j := range columns {
				got[i*n+int(j)] = weights[at]
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%v: wrong weights", size)
		}
		if again, err := FromSparse(pool, &g.w); err != nil || again.Directed || !again.borrowed {
			t.Errorf("%v: a symmetric matrix was not taken as it is (%v)", size, err)
		}
	}
}

// Every node of a directed cycle has as much going out as coming in.
func TestACycleIsSeenToBeDirected(t *testing.T) {
	g, err := FromSparse(parallel.New(t.Context(), 1), matrixOf(t, 3, []int32{0, 1, 2}, []int32{1, 2, 0}, []float64{1, 1, 1}))
	if err != nil || !g.Directed {
		t.Error("it passed as symmetric", err)
	}
}

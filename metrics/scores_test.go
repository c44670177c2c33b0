package metrics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

// pattern gives three rows in five their class as label, and scatters the rest.
func pattern(n, classes, clusters int) (truth, labels []int32) {
	for i := range n {
		label := i % classes
		if i%5 >= 3 {
			label = i * i / 7
		}
		truth, labels = append(truth, int32(i%classes)), append(labels, int32(label%clusters))
	}
	return truth, labels
}

func checkScores(t *testing.T, got, want Scores) {
	t.Helper()
	off := math.Abs(got.NMI-want.NMI) + math.Abs(got.ARI-want.ARI) +
		math.Abs(got.Purity-want.Purity) + math.Abs(got.Accuracy-want.Accuracy)
	if !(off < 1e-11) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// Wanted values in this file come from scikit-learn and SciPy's linear_sum_assignment.
func TestScoresOfSmallCases(t *testing.T) {
	for _, c := range []struct {
		truth, labels []int32
		want          Scores
	}{
		{[]int32{0, 0, 0, 1, 1, 1}, []int32{0, 0, 1, 1, 2, 2}, Scores{0.5158037429793889, 8.0 / 33, 5.0 / 6, 4.0 / 6}},
		{[]int32{0, 0, 1, 1}, []int32{0, 1, 0, 1}, Scores{0, -0.5, 0.5, 0.5}},
		{[]int32{0, 0, 0}, []int32{0, 1, 2}, Scores{0, 0, 1, 1.0 / 3}},
		{[]int32{0, 1, 2}, []int32{5, 5, 5}, Scores{0, 0, 1.0 / 3, 1.0 / 3}},
		{[]int32{-1, -1, 1, 1, 1}, []int32{70000, 70000, 70000, -5, -5}, Scores{0.43253806776631243, 1.0 / 6, 0.8, 0.8}},
		{[]int32{0, 1, 2}, []int32{2, 0, 1}, Scores{1, 1, 1, 1}},
		{[]int32{4, 4}, []int32{1, 1}, Scores{1, 1, 1, 1}},
		{[]int32{0}, []int32{0}, Scores{1, 1, 1, 1}},
	} {
		got := Scores{NMI(c.truth, c.labels), ARI(c.truth, c.labels), Purity(c.truth, c.labels), Accuracy(c.truth, c.labels)}
		checkScores(t, got, c.want)
	}
}

func TestScoresOfTablesFedInBlocks(t *testing.T) {
	for _, c := range []struct {
		n, classes, clusters int
		want                 Scores
	}{
		{1000, 7, 11, Scores{0.44943954080246906, 0.3760756322839666, 0.659, 0.615}},
		{300000, 3, 4, Scores{0.31366057556625404, 0.3721457244421037, 0.7333333333333333, 0.70476}},
		{60000, 2500, 3001, Scores{0.8339174762012398, 0.5505481651799377, 0.62405, 0.6171166666666666}},
	} {
		truth, labels := pattern(c.n, c.classes, c.clusters)
		var table Table
		for lo := 0; lo < c.n; lo += 333 {
			hi := min(c.n, lo+333)
			if err := table.Add(truth[lo:hi], labels[lo:hi]); err != nil {
				t.Fatal(err)
			}
		}
		checkScores(t, table.Scores(), c.want)
	}
}

func TestBadLengthsGiveNoScore(t *testing.T) {
	if new(Table).Add([]int32{1}, nil) == nil {
		t.Error("Add took slices of different lengths")
	}
	for i, measure := range []func(truth, labels []int32) float64{NMI, ARI, Purity, Accuracy} {
		if !math.IsNaN(measure(nil, nil)) || !math.IsNaN(measure([]int32{1}, []int32{1, 2})) {
			t.Errorf("measure %d gave a number", i)
		}
	}
}

func TestMatchingEqualsExhaustiveSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		cells, clusters := make([][]cell, 1+rng.IntN(6)), 1+rng.IntN(6)
		density, largest := rng.Float64(), 1+rng.Int64N(30)
		for class := range cells {
			for cluster := range clusters {
				if rng.Float64() < density {
					cells[class] = append(cells[class], cell{cluster, 1 + rng.Int64N(largest)})
				}
			}
		}
		if got, want := heaviestMatching(cells, clusters), exhaustiveMatching(cells, 0); got != want {
			t.Fatalf("got %d, want %d for %v", got, want, cells)
		}
	}
}

func exhaustiveMatching(cells [][]cell, taken uint) int64 {
	if len(cells) == 0 {
		return 0
	}
	best := exhaustiveMatching(cells[1:], taken)
	for _, c := range cells[0] {
		if bit := uint(1) << c.cluster; taken&bit == 0 {
			best = max(best, c.count+exhaustiveMatching(cells[1:], taken|bit))
		}
	}
	return best
}

// BenchmarkTable uses unrelated labels, which fill the most cells.
func BenchmarkTable(b *testing.B) {
	const n = 1_000_000
	for _, k := range []int32{10, 1000, 10_000} {
		rng := rand.New(rand.NewPCG(1, 2))
		truth, labels := make([]int32, n), make([]int32, n)
		for i := range n {
			truth[i], labels[i] = rng.Int32N(k), rng.Int32N(k)
		}
		var table Table
		b.Run(fmt.Sprintf("step=add/k=%d", k), func(b *testing.B) {
			for b.Loop() {
				table = Table{}
				if err := table.Add(truth, labels); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(fmt.Sprintf("step=scores/k=%d", k), func(b *testing.B) {
			for b.Loop() {
				table.Scores()
			}
		})
	}
}

package cut

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

func options(t *testing.T) Options {
	backend, err := eigen.NewBackend("auto")
	if err != nil {
		t.Fatal(err)
	}
	solver := eigen.Solver{Pool: parallel.New(t.Context(), 2), Backend: backend}
	return Options{Env: work.Env{Solver: solver, Clock: work.NewClock(nil)}, Tuning: Default()}
}

// planted returns from 3 to 8 communities of uneven sizes, with edges of the given weight.
func planted(t *testing.T, seed uint64, weight float64) (p Problem, truth []int32, k int) {
	random := rand.New(rand.NewPCG(seed, 0))
	sizes := make([]int, 3+random.IntN(6))
	for class := range sizes {
		sizes[class] = 20 + random.IntN(50)
	}
	p, truth = blocks(t, random, sizes, weight, func(a, b int32) float64 {
		if a == b {
			return 0.5
		}
		return 0.003
	})
	return p, truth, len(sizes)
}

// blocks returns classes of the given sizes, whose nodes are linked with a chance that goes by their classes.
func blocks(t *testing.T, random *rand.Rand, sizes []int, weight float64, chance func(a, b int32) float64) (p Problem, truth []int32) {
	for class, size := range sizes {
		truth = append(truth, slices.Repeat([]int32{int32(class)}, size)...)
	}
	n := len(truth)
	w := make([]float64, n*n)
	for i := range n {
		for j := range i {
			if random.Float64() < chance(truth[i], truth[j]) {
				w[i*n+j], w[j*n+i] = weight, weight
			}
		}
	}
	g, err := graph.FromDense(parallel.New(t.Context(), 1), rows.Float64(w, n))
	if err != nil {
		t.Fatal(err)
	}
	return Problem{Graph: g}, truth
}

func cutOnce(t *testing.T, p Problem, k int, o Options) *Clustering {
	t.Helper()
	found, err := Cut(p, []int{k}, o)
	if err != nil {
		t.Fatal(err)
	}
	return found[0]
}

func TestCommunitiesAreCountedInAnyUnit(t *testing.T) {
	for seed := range uint64(8) {
		for _, weight := range []float64{1e-200, 1, 1e200} {
			p, truth, k := planted(t, seed, weight)
			found := cutOnce(t, p, AutoK, options(t))
			if ari := metrics.ARI(truth, found.Labels); ari != 1 {
				t.Errorf("seed %d, weight %g: %d clusters for %d, ARI %.3f", seed, weight, len(found.Sizes), k, ari)
			}
			if best := floats.MaxIdx(found.Scores) + 1; best != k {
				t.Errorf("seed %d, weight %g: k = %d scores highest, not %d", seed, weight, best, k)
			}
		}
	}
}

func TestAnyGivenKIsMet(t *testing.T) {
	p, truth, _ := planted(t, 0, 1)
	for _, k := range []int{1, 2, 5, 17, mostEigenvectors + 1, len(truth)} {
		if sizes := cutOnce(t, p, k, options(t)).Sizes; len(sizes) != k || slices.Min(sizes) == 0 {
			t.Errorf("k = %d gave the sizes %v", k, sizes)
		}
	}
}

func TestLevelsNest(t *testing.T) {
	var compared int
	for seed := range uint64(8) {
		p, _, _ := planted(t, seed, 1)
		levels := cutOnce(t, p, 2, options(t)).Levels
		for i := 1; i < len(levels); i++ {
			if compared++; metrics.Purity(levels[i-1].Labels, levels[i].Labels) != 1 {
				t.Errorf("seed %d: a cluster of k = %d spans two of k = %d", seed, levels[i].K, levels[i-1].K)
			}
		}
	}
	if compared == 0 {
		t.Error("no graph had two levels")
	}
}

func TestCoarseEigenvaluesBoundTheTrueOnes(t *testing.T) {
	textbook := options(t)
	textbook.Regularization = -1
	for seed := range uint64(8) {
		p, _, k := planted(t, seed, 1)
		coarse, exact := cutOnce(t, p, k, options(t)).Mu, cutOnce(t, p, k, textbook).Mu
		for j := range k {
			if coarse[j] < exact[j]-1e-6 || coarse[j] > 1.5*exact[j]+1e-6 {
				t.Errorf("seed %d: μ%d is %g, and truly %g", seed, j, coarse[j], exact[j])
			}
		}
	}
}

func TestCommunitiesThatValleysBarelyPartAreFound(t *testing.T) {
	const communities, size, family = 12, 50, 4
	for seed := range uint64(8) {
		p, truth := blocks(t, rand.New(rand.NewPCG(seed, 0)), slices.Repeat([]int{size}, communities), 1, func(a, b int32) float64 {
			if a == b {
				return 0.3
			} else if a/family == b/family {
				return 0.02
			}
			return 0.001
		})
		if found := cutOnce(t, p, AutoK, options(t)); metrics.ARI(truth, found.Labels) < 0.98 {
			t.Errorf("seed %d: the sizes are %v", seed, found.Sizes)
		}
	}
}

package ascfast_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/sparse"
)

func pickOne[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomK(random *rand.Rand, n int) int {
	return pickOne(random, ascfast.AutoK, 1+random.IntN(n), 1+random.IntN(min(n, 6)))
}

// keepsItsPromises checks that a result has k clusters or says why not, and only finite numbers.
func keepsItsPromises(t *testing.T, seed uint64, k int, r *ascfast.Result) {
	t.Helper()
	if k != ascfast.AutoK && r.K != k && !mentions(r.Warnings, "could be formed") {
		t.Errorf("seed %d: %d clusters for %d, with the warnings %q", seed, r.K, k, r.Warnings)
	}
	if slices.ContainsFunc(r.Embedding.Values, func(x float32) bool { return x*0 != 0 }) ||
		slices.ContainsFunc(r.Eigenvalues, func(x float64) bool { return x*0 != 0 }) ||
		slices.ContainsFunc(r.Evidence, func(e ascfast.KScore) bool { return e.Score*0 != 0 }) {
		t.Errorf("seed %d: a number is not finite", seed)
	}
}

func TestRandomGraphsGetAValidCut(t *testing.T) {
	for seed := range uint64(150) {
		random, g := rand.New(rand.NewPCG(seed, 0)), new(network)
		n, orders := 1+random.IntN(pickOne(random, 5, 30, 150)), pickOne(random, 0.0, 0, 3, 300)
		g.nodes(n, 0)
		for range random.IntN(n*pickOne(random, 1, 2, 8) + 1) {
			g.arc(random.IntN(n), random.IntN(n), math.Pow(10, orders*(2*random.Float64()-1)))
		}
		k, opts := randomK(random, n), ascfast.Options{Seed: seed, Graph: ascfast.GraphOptions{
			Cut:    pickOne(random, ascfast.NormalizedCut, ascfast.NormalizedCut, ascfast.RatioCut),
			Assign: pickOne(random, ascfast.KMeans, ascfast.KMeans, ascfast.PivotedQR, ascfast.Discretize),
		}}
		g.inBothForms(t, k, opts, func(t *testing.T, r *ascfast.Result) { keepsItsPromises(t, seed, k, r) })
	}
}

func TestRandomSparseRowsGetAValidModel(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		c := &corpus{CSR: &sparse.CSR[float32]{Columns: 100, Offsets: []int64{0}}}
		n, words, orders := 1+random.IntN(pickOne(random, 5, 30, 150)), pickOne(random, 3, 20, 100), pickOne(random, 0.0, 1, 35)
		for range n {
			var columns []int32
			var values []float32
			for _, word := range random.Perm(words)[:random.IntN(4)] {
				value := pickOne(random, 1.0, 1, -1) * math.Pow(10, orders*(2*random.Float64()-1))
				columns, values = append(columns, int32(word)), append(values, float32(value))
			}
			c.add(columns, values, 0)
		}
		k, opts := randomK(random, n), ascfast.Options{
			Scale:    pickOne(random, ascfast.Unscaled, ascfast.Standard, ascfast.MinMax, ascfast.TFIDF),
			Affinity: pickOne(random, ascfast.Learned, ascfast.Learned, ascfast.NeighborGraph),
		}
		result := mustFit(t, c.source(), k, opts)
		if keepsItsPromises(t, seed, k, result); result.Model == nil {
			continue
		}
		if labels, err := result.Model.Predict(t.Context(), c.source(), ascfast.Runtime{}); err != nil || !slices.Equal(labels, result.Labels) {
			t.Errorf("seed %d: prediction differs from the fit (%v)", seed, err)
		}
	}
}

package ascfast_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// changed returns a graph after a change to it.
func changed(g *network, change func(*network)) *network {
	change(g)
	return g
}

func TestHardGraphs(t *testing.T) {
	for name, g := range map[string]*network{
		"separate cliques":            cliques(3, 20, 0),
		"links of 1e-12":              cliques(12, 30, 1e-12),
		"links of 1e-300":             cliques(4, 30, 1e-300),
		"huge weights":                cliques(3, 40, 0.1).scaled(1e307),
		"tiny weights":                cliques(3, 40, 0.1).scaled(1e-320),
		"communities":                 communities(1200, 6, 20, 0.2),
		"one node":                    cliques(1, 1, 0),
		"a pair and an isolated node": changed(cliques(1, 2, 0), func(g *network) { g.nodes(1, 1) }),
		"a cluster for each node": changed(new(network), func(g *network) {
			g.link(g.nodes(1, 0), g.nodes(1, 1), 1).link(1, g.nodes(1, 2), 1)
		}),
		"stray pairs and isolated nodes": changed(cliques(2, 60, 1), func(g *network) {
			for range 5 {
				g.clique(2, 1, -1)
				g.nodes(1, -1)
			}
		}),
		"a pair that barely hangs on": changed(cliques(2, 60, 1), func(g *network) { g.link(0, g.clique(2, 1, -1), 1e-9) }),
		"dangling chains": changed(communities(900, 3, 20, 0.15), func(g *network) {
			for node, length := range []int{8, 12, 20} {
				g.chain(node, length)
			}
		}),
		"a small detached group beside dangling chains": changed(communities(900, 3, 20, 0.15), func(g *network) {
			g.chain(0, 20)
			g.clique(10, 1, 3)
		}),
		"a small group on a weak link": changed(cliques(2, 200, 1), func(g *network) { g.link(0, g.clique(15, 1, 2), 0.01) }),
		"groups in different units": changed(cliques(2, 20, 0.1).scaled(1e-200), func(g *network) {
			g.link(g.clique(20, 1e200, 2), g.clique(20, 1e200, 3), 1e199)
		}),
		"faint nodes": changed(cliques(3, 20, 0.1), func(g *network) {
			for class := range 3 {
				g.link(class*20+5, g.nodes(1, int32(class)), 1e-60)
			}
		}),
		"heavy self-loops": changed(communities(900, 3, 20, 0.15), func(g *network) {
			g.chain(0, 20)
			for node := 0; node < 900; node += 7 {
				g.arc(node, node, 1e300)
			}
		}),
		"dangling knots": changed(communities(1800, 3, 10, 0.08), func(g *network) {
			for node := range 12 {
				knot := g.clique(9, 1, -1)
				g.link(node, knot, 1).link(node, knot+1, 1)
			}
		}),
		"whiskers denser than the communities": changed(communities(1800, 3, 8, 0.05), func(g *network) {
			for node := range 12 {
				g.link(node, g.clique(9, 5, int32(node%3)), 1)
			}
		}),
		"interleaved groups": communities(90, 3, 60, 0),
	} {
		t.Run(name, func(t *testing.T) { g.inBothForms(t, g.k(), ascfast.Options{}, g.isFound) })
	}
}

func TestEveryCutAssignmentAndSolver(t *testing.T) {
	g := communities(400, 4, 60, 0.1)
	g.clique(30, 1, 4)
	for _, cut := range []ascfast.Cut{ascfast.NormalizedCut, ascfast.RatioCut} {
		for _, assign := range []ascfast.Assign{ascfast.KMeans, ascfast.PivotedQR, ascfast.Discretize} {
			for _, solver := range []ascfast.Eigen{ascfast.Dsyevr, ascfast.Iterative} {
				t.Run(string(cut)+" "+string(assign)+" "+string(solver), func(t *testing.T) {
					g.inBothForms(t, g.k(), ascfast.Options{Eigen: solver, Graph: ascfast.GraphOptions{Cut: cut, Assign: assign}}, g.isFound)
				})
			}
		}
	}
}

// Of three cliques in a row, the last is light and has many nodes. Its bridge is
// the cheaper to cut for the numbers of nodes, and the dearer for the degrees.
func TestCutsBalanceDegreesOrNodes(t *testing.T) {
	g := new(network)
	first, middle, last := g.clique(10, 1000, 0), g.clique(10, 1000, 1), g.clique(20, 1, 2)
	g.link(first, middle, 1).link(middle+1, last, 0.1)
	for cut, sizes := range map[ascfast.Cut][]int{ascfast.NormalizedCut: {10, 30}, ascfast.RatioCut: {20, 20}} {
		g.inBothForms(t, 2, ascfast.Options{Graph: ascfast.GraphOptions{Cut: cut}}, func(t *testing.T, r *ascfast.Result) {
			if !slices.Equal(r.Sizes, sizes) {
				t.Errorf("the %s cut gave %v", cut, r.Labels)
			}
		})
	}
}

func TestAutomaticKOfGraphs(t *testing.T) {
	for name, g := range map[string]*network{
		"linked cliques":               cliques(7, 25, 0.5),
		"separate cliques":             cliques(5, 12, 0),
		"mixed communities":            communities(800, 8, 24, 0.25),
		"a random graph":               communities(500, 1, 16, 0),
		"a sparse random graph":        communities(1500, 1, 4, 0),
		"a path":                       changed(cliques(1, 1, 0), func(g *network) { g.chain(0, 200) }),
		"similarities of one Gaussian": gaussianSimilarities(300, 3),
		"one clique":                   cliques(1, 30, 0),
		"dangling chains":              changed(communities(600, 3, 20, 0.15), func(g *network) { g.chain(0, 15) }),
	} {
		t.Run(name, func(t *testing.T) {
			g.inBothForms(t, ascfast.AutoK, ascfast.Options{MaxK: 20}, func(t *testing.T, r *ascfast.Result) {
				g.isFound(t, r)
				for _, e := range r.Evidence {
					if e.Score > r.Evidence[r.K-1].Score {
						t.Errorf("k is %d, but the evidence is %v", r.K, r.Evidence)
					}
				}
			})
		})
	}
}

func TestMoreGroupsThanClustersStayWhole(t *testing.T) {
	g := cliques(50, 6, 0)
	g.inBothForms(t, 10, ascfast.Options{}, func(t *testing.T, r *ascfast.Result) {
		for node, label := range r.Labels {
			if label != r.Labels[node/6*6] {
				t.Fatalf("node %d left its group", node)
			}
		}
		if r.K != 10 || r.Components != 50 || !mentions(r.Warnings, "50 detached groups") {
			t.Errorf("%d clusters of %d components, with the warnings %q", r.K, r.Components, r.Warnings)
		}
	})
}

func TestFragmentsJoinTheLargestClusterUnlessNeeded(t *testing.T) {
	g := new(network)
	g.link(g.clique(12, 1, 0), g.clique(20, 1, 1), 0.1)
	g.clique(2, 1, 1)
	g.nodes(1, 1)
	g.inBothForms(t, 2, ascfast.Options{}, func(t *testing.T, r *ascfast.Result) {
		if !slices.Equal(r.Labels, g.classes) || !mentions(r.Notes, "fragments") {
			t.Errorf("the labels are %v, with the notes %q", r.Labels, r.Notes)
		}
	})
	g.inBothForms(t, 34, ascfast.Options{}, func(t *testing.T, r *ascfast.Result) {
		if r.K != 34 {
			t.Errorf("%d clusters", r.K)
		}
	})
}

func TestOneSidedEdgesAndLoopsChangeNothing(t *testing.T) {
	clean, untidy := cliques(3, 20, 0.1), new(network)
	untidy.classes = clean.classes
	for e := 0; e < len(clean.weights); e += 2 {
		untidy.arc(int(clean.from[e]), int(clean.to[e]), 2*clean.weights[e])
	}
	untidy.arc(7, 7, 1000)
	want, err := ascfast.FitGraph(t.Context(), clean.matrix(t), 3, ascfast.Options{})
	if err != nil || len(want.Notes) > 0 {
		t.Fatal(err, want.Notes)
	}
	untidy.inBothForms(t, 3, ascfast.Options{}, func(t *testing.T, r *ascfast.Result) {
		if !slices.Equal(r.Labels, want.Labels) || math.Abs(r.Eigenvalues[2]-want.Eigenvalues[2]) > 1e-9 || mentions(r.Notes, "made symmetric") {
			t.Errorf("labels %v, eigenvalues %v and notes %q", r.Labels, r.Eigenvalues, r.Notes)
		}
	})
	// Once some pairs have both directions, the others count for less.
	untidy.arc(int(clean.to[0]), int(clean.from[0]), 2*clean.weights[0])
	untidy.inBothForms(t, 3, ascfast.Options{}, func(t *testing.T, r *ascfast.Result) {
		if !mentions(r.Notes, "made symmetric") {
			t.Errorf("the notes are %q", r.Notes)
		}
	})
}

func TestGraphsWithNoStructureWarn(t *testing.T) {
	edgeless := new(network)
	edgeless.nodes(8, 0)
	for _, g := range []*network{cliques(1, 30, 0), cliques(1, 500, 0), edgeless} {
		g.inBothForms(t, 2, ascfast.Options{}, func(t *testing.T, r *ascfast.Result) {
			if !mentions(r.Warnings, "no structure") {
				t.Errorf("the warnings are %q", r.Warnings)
			}
		})
	}
}

func TestRareCommunitySurvivesTheSample(t *testing.T) {
	g := communities(60_000, 2, 12, 0.02)
	g.link(0, g.clique(12, 1, 2), 0.01)
	result, err := ascfast.FitGraph(t.Context(), g.matrix(t), 3, ascfast.Options{})
	if err != nil {
		t.Fatal(err)
	}
	g.isFound(t, result)
}

func TestAChainTakesAClusterOnlyInTheTextbookCut(t *testing.T) {
	g := communities(900, 3, 20, 0.15)
	g.chain(0, 30)
	for share, found := range map[float64]bool{0: true, 0.5: true, ascfast.Unregularized: false} {
		r, err := ascfast.FitGraph(t.Context(), g.matrix(t), 3, ascfast.Options{Graph: ascfast.GraphOptions{Regularization: share}})
		if err != nil {
			t.Fatal(err)
		}
		if ari := metrics.ARI(g.classes[:900], r.Labels[:900]); ari > 0.98 != found || r.Settings.Regularization != max(share, 0) {
			t.Errorf("a τ of %v is reported as %v, and gives an ARI of %.2f", share, r.Settings.Regularization, ari)
		}
	}
}

func TestSeveralKAndDimensionsOfAGraph(t *testing.T) {
	g := cliques(4, 15, 0.1)
	results, err := ascfast.FitGraphMany(t.Context(), g.matrix(t), []int{1, 2, 4, ascfast.AutoK}, ascfast.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, sizes := range [][]int{{60}, {30, 30}, {15, 15, 15, 15}, {15, 15, 15, 15}} {
		if !slices.Equal(results[i].Sizes, sizes) || results[i].Embedding.Dim != len(sizes) {
			t.Errorf("result %d has the sizes %v in %d dimensions", i, results[i].Sizes, results[i].Embedding.Dim)
		}
	}
	for _, dimensions := range []int{1, 2, 9} {
		g.inBothForms(t, 4, ascfast.Options{Graph: ascfast.GraphOptions{Dimensions: dimensions}}, func(t *testing.T, r *ascfast.Result) {
			if g.isFound(t, r); r.Embedding.Dim != max(dimensions, 2) {
				t.Errorf("%d dimensions for %d", r.Embedding.Dim, dimensions)
			}
		})
	}
}

func TestGraphCutIsRepeatableAndLeavesItsInput(t *testing.T) {
	for _, g := range []*network{
		communities(9000, 5, 8, 0.4).scaled(1e200),
		changed(communities(9000, 5, 8, 0.4), func(g *network) { g.arc(1, 2, 3); g.chain(0, 20); g.nodes(3, -1) }),
	} {
		w := g.matrix(t)
		var first *ascfast.Result
		for _, threads := range []int{1, 2, 7} {
			result, err := ascfast.FitGraph(t.Context(), w, 5, ascfast.Options{Runtime: ascfast.Runtime{Threads: threads}})
			if err != nil {
				t.Fatal(err)
			}
			if first == nil {
				first = result
			}
			if !slices.Equal(result.Labels, first.Labels) || !slices.Equal(result.Embedding.Values, first.Embedding.Values) {
				t.Errorf("%d threads gave another result", threads)
			}
		}
		if !reflect.DeepEqual(w, g.matrix(t)) {
			t.Error("the input was changed")
		}
	}
}

func TestDenseSimilaritiesAreCopiedOnce(t *testing.T) {
	const n = 2000
	values := make([]float32, n*n)
	for at := range values {
		if i, j := at/n, at%n; i%2 == j%2 {
			values[at] = 0.1
			if i%4 == j%4 {
				values[at] = 1
			}
		}
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result, err := ascfast.FitSimilarities(t.Context(), rows.Float32(values, n), 4, ascfast.Options{})
	runtime.ReadMemStats(&after)
	if err != nil || !slices.Equal(result.Labels[n-4:], []int32{0, 1, 2, 3}) {
		t.Fatal(err, result)
	}
	if copies := float64(after.TotalAlloc-before.TotalAlloc) / (8 * n * n); copies > 1.4 {
		t.Errorf("allocated %.2f times the matrix", copies)
	}
}

// The eigenvectors of a path are cosines, which makes an oracle for both cuts.
func TestEmbeddingOfAPath(t *testing.T) {
	for _, n := range []int{7, 300} {
		g := new(network)
		g.chain(g.nodes(1, 0), n-1)
		g.scaled(3)
		for cut, want := range map[ascfast.Cut]func(node, wave float64) float64{
			ascfast.NormalizedCut: func(i, j float64) float64 { return math.Cos(math.Pi*j*i/float64(n-1)) / math.Sqrt(3*float64(n-1)) },
			ascfast.RatioCut:      func(i, j float64) float64 { return math.Cos(math.Pi*j*(i+0.5)/float64(n)) * math.Sqrt(2/float64(n)) },
		} {
			opts := ascfast.Options{Graph: ascfast.GraphOptions{Cut: cut}}
			fromSparse, err := ascfast.EmbedGraph(t.Context(), g.matrix(t), 2, opts)
			fromDense, denseErr := ascfast.EmbedSimilarities(t.Context(), g.square(), 2, opts)
			if err != nil || denseErr != nil {
				t.Fatal(err, denseErr)
			}
			for _, embedding := range [][]float32{fromSparse.Embedding.Values, fromDense.Embedding.Values} {
				for at, x := range embedding {
					sign := math.Copysign(1, float64(embedding[at%2]))
					if expected := want(float64(at/2), float64(at%2+1)); math.Abs(sign*float64(x)-expected) > 1e-4 {
						t.Fatalf("%s cut of %d nodes: entry %d is %v, not ±%v", cut, n, at, x, expected)
					}
				}
			}
		}
	}
}

func TestBadGraphs(t *testing.T) {
	pair := func(weight float64) *sparse.CSR[float64] {
		return &sparse.CSR[float64]{Rows: 2, Columns: 2, Offsets: []int64{0, 1, 2}, Indices: []int32{1, 0}, Values: []float64{1, weight}}
	}
	for weight, cause := range map[float64]error{-0.5: ascfast.ErrNegative, math.NaN(): ascfast.ErrNotFinite, math.Inf(1): ascfast.ErrNotFinite} {
		_, sparseErr := ascfast.FitGraph(t.Context(), pair(weight), 2, ascfast.Options{})
		_, denseErr := ascfast.FitSimilarities(t.Context(), rows.Float64([]float64{0, 1, weight, 0}, 2), 2, ascfast.Options{})
		for _, err := range []error{sparseErr, denseErr} {
			if fault, ok := errors.AsType[*ascfast.DataError](err); !ok || !errors.Is(err, cause) || fault.Row != 1 || fault.Column != 0 {
				t.Errorf("a weight of %v gave %v", weight, err)
			}
		}
	}
	outside := pair(1)
	outside.Indices[0] = 2
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	errorOf := func(_ *ascfast.Result, err error) error { return err }
	for _, c := range []struct{ got, want error }{
		{errorOf(ascfast.FitSimilarities(t.Context(), rows.Float64(make([]float64, 24), 4), 2, ascfast.Options{})), ascfast.ErrShape},
		{errorOf(ascfast.FitSimilarities(t.Context(), nil, 2, ascfast.Options{})), ascfast.ErrShape},
		{errorOf(ascfast.FitGraph(t.Context(), nil, 2, ascfast.Options{})), ascfast.ErrShape},
		{errorOf(ascfast.FitGraph(t.Context(), outside, 2, ascfast.Options{})), ascfast.ErrShape},
		{errorOf(ascfast.FitGraph(t.Context(), &sparse.CSR[float64]{Offsets: []int64{0}}, 1, ascfast.Options{})), ascfast.ErrEmpty},
		{errorOf(ascfast.FitGraph(t.Context(), pair(1), 3, ascfast.Options{})), ascfast.ErrTooFewRows},
		{errorOf(ascfast.FitGraph(cancelled, pair(1), 2, ascfast.Options{})), context.Canceled},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("got %v, not %v", c.got, c.want)
		}
	}
}

func TestBadGraphOptions(t *testing.T) {
	w := cliques(2, 5, 1).matrix(t)
	for option, opts := range map[string]ascfast.Options{
		"cut":            {Graph: ascfast.GraphOptions{Cut: "minimum"}},
		"assign":         {Graph: ascfast.GraphOptions{Assign: "random"}},
		"tolerance":      {Graph: ascfast.GraphOptions{Tolerance: math.NaN()}},
		"regularization": {Graph: ascfast.GraphOptions{Cut: ascfast.RatioCut, Regularization: 1}},
		"dimensions":     {Graph: ascfast.GraphOptions{Assign: ascfast.PivotedQR, Dimensions: 3}},
		"metric":         {Metric: ascfast.Cosine},
	} {
		_, err := ascfast.FitGraph(t.Context(), w, 2, opts)
		if fault, ok := errors.AsType[*ascfast.OptionError](err); !ok || fault.Option != option {
			t.Errorf("a bad %s gave %v", option, err)
		}
	}
}

func BenchmarkFitGraph(b *testing.B) {
	w := communities(200_000, 20, 16, 0.2).matrix(b)
	for b.Loop() {
		if _, err := ascfast.FitGraph(b.Context(), w, 20, ascfast.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

package ascfast_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// network is a list of directed edges with the class of each node. Class -1 may get any label.
type network struct {
	from, to []int32
	weights  []float64
	classes  []int32
}

func (g *network) arc(i, j int, weight float64) {
	g.from, g.to, g.weights = append(g.from, int32(i)), append(g.to, int32(j)), append(g.weights, weight)
}

func (g *network) link(i, j int, weight float64) *network {
	g.arc(i, j, weight)
	g.arc(j, i, weight)
	return g
}

// nodes adds nodes with no edges, and returns the first.
func (g *network) nodes(n int, class int32) int {
	g.classes = append(g.classes, slices.Repeat([]int32{class}, n)...)
	return len(g.classes) - n
}

func (g *network) clique(size int, weight float64, class int32) int {
	first := g.nodes(size, class)
	for i := range size {
		for j := range i {
			g.link(first+i, first+j, weight)
		}
	}
	return first
}

// chain hangs a path from a node.
func (g *network) chain(node, length int) {
	for range length {
		next := g.nodes(1, -1)
		g.link(node, next, 1)
		node = next
	}
}

// cliques returns k cliques in a row, each joined to the last by an edge of the given weight.
func cliques(k, size int, bridge float64) *network {
	g := new(network)
	for c := range k {
		if first := g.clique(size, 1, int32(c)); c > 0 {
			g.link(first-1, first, bridge)
		}
	}
	return g
}

// communities returns a random graph in which the share mixing of the edges ignores the k classes.
func communities(n, k, degree int, mixing float64) *network {
	g, random := new(network), rand.New(rand.NewPCG(uint64(n), uint64(k)))
	for i := range n {
		g.nodes(1, int32(i%k))
		for range degree / 2 {
			j := random.IntN(n/k)*k + i%k
			if random.Float64() < mixing {
				j = random.IntN(n)
			}
			if j != i {
				g.link(i, j, 1)
			}
		}
	}
	return g
}

// gaussianSimilarities links every pair of n normal points by a wide Gaussian.
func gaussianSimilarities(n, dim int) *network {
	g, points := new(network), make([]float64, n*dim)
	random := rand.New(rand.NewPCG(1, 1))
	for at := range points {
		points[at] = random.NormFloat64()
	}
	for i := range n {
		for j := range g.nodes(1, 0) {
			g.link(i, j, math.Exp(-math.Pow(floats.Distance(points[i*dim:][:dim], points[j*dim:][:dim], 2), 2)/float64(dim)))
		}
	}
	return g
}

func (g *network) scaled(factor float64) *network {
	for e := range g.weights {
		g.weights[e] *= factor
	}
	return g
}

func (g *network) k() int { return int(slices.Max(g.classes)) + 1 }

func (g *network) matrix(t testing.TB) *sparse.CSR[float64] {
	w, err := sparse.FromTriplets(len(g.classes), len(g.classes), g.from, g.to, g.weights)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func (g *network) square() rows.Source {
	n := len(g.classes)
	values := make([]float64, n*n)
	for e, weight := range g.weights {
		values[int(g.from[e])*n+int(g.to[e])] += weight
	}
	return rows.Float64(values, n)
}

// inBothForms cuts the graph as a sparse matrix and as a dense table, and checks what holds for every result.
func (g *network) inBothForms(t *testing.T, k int, opts ascfast.Options, check func(*testing.T, *ascfast.Result)) {
	t.Helper()
	for form, fit := range map[string]func() (*ascfast.Result, error){
		"sparse": func() (*ascfast.Result, error) { return ascfast.FitGraph(t.Context(), g.matrix(t), k, opts) },
		"dense":  func() (*ascfast.Result, error) { return ascfast.FitSimilarities(t.Context(), g.square(), k, opts) },
	} {
		t.Run(form, func(t *testing.T) {
			result, err := fit()
			if err != nil {
				t.Fatal(err)
			}
			sizes := make([]int, result.K)
			for _, label := range result.Labels {
				sizes[label]++
			}
			if slices.Contains(sizes, 0) || !slices.Equal(sizes, result.Sizes) || result.Embedding.Len() != len(g.classes) {
				t.Fatalf("labels of sizes %v, reported as %v, with %d embedded nodes", sizes, result.Sizes, result.Embedding.Len())
			}
			check(t, result)
		})
	}
}

func (g *network) isFound(t *testing.T, result *ascfast.Result) {
	t.Helper()
	matchesClasses(t, g.classes, result.Labels)
	if result.K != g.k() || len(result.Warnings) > 0 {
		t.Errorf("%d clusters for %d classes, with the warnings %q", result.K, g.k(), result.Warnings)
	}
}

func mentions(sentences []string, words string) bool {
	return slices.ContainsFunc(sentences, func(s string) bool { return strings.Contains(s, words) })
}

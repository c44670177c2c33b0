package mono

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// plantedGraph has two voices. The first cue tells them apart, the second follows another grouping, and the rest are noise.
func plantedGraph(random *rand.Rand) (g labelledGraph) {
	const n = 24
	for i := range n {
		g.roots, g.truth = append(g.roots, 1/math.Sqrt(n)), append(g.truth, float64(i%2*2-1)/math.Sqrt(n))
		for j := range i {
			var cues [cueCount]float32
			for c := range cues {
				cues[c] = random.Float32() / 4
			}
			cues[0], cues[1] = cues[0]+float32(1-(i^j)&1)/2, cues[1]+float32(1-(i^j)>>1&1)
			g.cues = append(g.cues, cues)
		}
	}
	return g
}

func bareSeparator(t *testing.T) *Separator {
	return &Separator{engine: linalg.NewEngine(parallel.New(t.Context(), 1), linalg.Backend{}, kernel.BestSIMD())}
}

func costAt(t *testing.T, gradient, weights []float32, g labelledGraph) float64 {
	cost, err := bareSeparator(t).addCueGradient(gradient, weights, g)
	if err != nil {
		t.Fatal(err)
	}
	return cost
}

func TestCueGradientMatchesDifferences(t *testing.T) {
	g, weights, gradient := plantedGraph(rand.New(rand.NewPCG(1, 1))), EqualCues(), make([]float32, cueCount)
	weights[0], weights[1] = 2, 0
	costAt(t, gradient, weights, g)
	var got, want []float64
	for c := range weights {
		const step = 0.01
		up, down, unused := slices.Clone(weights), slices.Clone(weights), make([]float32, cueCount)
		up[c], down[c] = up[c]+step, down[c]-step
		got, want = append(got, float64(gradient[c])), append(want, (costAt(t, unused, up, g)-costAt(t, unused, down, g))/(2*step))
	}
	// The floor under the gaps shrinks the gradient a little.
	if miss := floats.Distance(got, want, 2) / floats.Norm(want, 2); !(miss < 3*gapFloor) {
		t.Errorf("the gradient is off by %.2f of its length", miss)
	}
}

func TestLearningFindsTheCueThatMatters(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var graphs []labelledGraph
	for range 30 {
		graphs = append(graphs, plantedGraph(random))
	}
	weights, err := bareSeparator(t).learnCues(graphs, random)
	if err != nil {
		t.Fatal(err)
	}
	unseen, unused := plantedGraph(random), make([]float32, cueCount)
	if equal, learned := costAt(t, unused, EqualCues(), unseen), costAt(t, unused, weights, unseen); equal < 0.7 || learned > 0.05 {
		t.Errorf("the cost is %.2f with equal weights and %.2f with learned ones", equal, learned)
	}
}

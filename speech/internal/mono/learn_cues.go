package mono

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/speech/internal/dsp"
	"github.com/ascfast/ascfast/speech/internal/network"
)

const (
	cueEpochs     = 20
	graphsPerStep = 16
	cueRate       = 0.15
	// gapFloor is the share of the top eigenvalue that is added to each gap, so that near ties do not swamp the gradient.
	gapFloor = 0.05
)

// labelledGraph is the tracks of a mixture, with the eigenvector that would divide them rightly.
type labelledGraph struct {
	roots, truth []float64
	// cues has an entry for each pair of tracks, in the order of the strict lower triangle.
	cues [][cueCount]float32
}

// leads returns, from -1 to 1, how much more of each track is the first voice's than the second's.
func (s *Stretch) leads(ideal dsp.Plane) []float64 {
	leads := make([]float64, len(s.tracks))
	for t, points := range s.points {
		amplitude, mask := s.amplitude.Row(t), ideal.Row(t)
		for i := range points {
			var lead float32
			for f, share := range points[i].share {
				lead += share * amplitude[f*padding] * (2*mask[f] - 1)
			}
			leads[points[i].track] += float64(lead) * s.unit / s.tracks[points[i].track].mass
		}
	}
	return leads
}

func (s *Separator) labelledGraph(m mixture) ([]labelledGraph, error) {
	heard := s.Listen(m.sum, 0)
	anchors, picks := drawAnchors(heard.tracks)
	if len(anchors) < 3 {
		return nil, nil
	}
	g, leads := labelledGraph{roots: rootMasses(anchors)}, heard.leads(m.idealMask())
	for i, pick := range picks {
		g.truth = append(g.truth, g.roots[i]*leads[pick])
	}
	floats.AddScaled(g.truth, -floats.Dot(g.truth, g.roots), g.roots)
	floats.Scale(1/(floats.Norm(g.truth, 2)+1e-12), g.truth)
	spreads := spreadsOf(anchors)
	for i, a := range anchors {
		for _, b := range anchors[:i] {
			g.cues = append(g.cues, spreads.cues(a, b))
		}
	}
	return []labelledGraph{g}, nil
}

// learnCues maximises the squared cosine between the top eigenvector and the
// true division, which is Bach and Jordan's cost for two clusters.
func (s *Separator) learnCues(graphs []labelledGraph, random *rand.Rand) ([]float32, error) {
	steps := 1 + cueEpochs*len(graphs)/graphsPerStep
	weights, gradient, adam := EqualCues(), make([]float32, cueCount), network.NewAdam(cueCount, steps, cueRate)
	for range steps {
		if err := s.engine.Pool.Err(); err != nil {
			return nil, err
		}
		for range graphsPerStep {
			if _, err := s.addCueGradient(gradient, weights, graphs[random.IntN(len(graphs))]); err != nil {
				return nil, err
			}
		}
		adam.Step(weights, gradient)
	}
	return weights, nil
}

// addCueGradient returns the cost, which is one less the squared cosine, and adds its
// gradient, by first-order perturbation of the eigenvector.
func (s *Separator) addCueGradient(gradient, weights []float32, g labelledGraph) (cost float64, err error) {
	n := len(g.roots)
	similarity, pair := make([]float64, n*n), 0
	for i := range n {
		for j := range i {
			similarity[i*n+j], pair = dot(weights, g.cues[pair][:]), pair+1
		}
	}
	// The last eigenvector is that of the roots.
	count := n - 1
	pairs, err := s.solver().Top(contrastMatrix(similarity, g.roots), n, count)
	if err != nil {
		return 0, err
	}
	cosines := make([]float64, count)
	for i, truth := range g.truth {
		floats.AddScaled(cosines, truth, pairs.Vectors[i*count:][:count])
	}
	cosine, top := cosines[0], pairs.Values[0]
	for k := 1; k < count; k++ {
		cosines[k] *= -2 * cosine / (top - pairs.Values[k] + gapFloor*math.Abs(top) + 1e-12)
	}
	// The cost changes by turnᵀ·dL·vector.
	turn, vector := make([]float64, n), make([]float64, n)
	pair = 0
	for i, root := range g.roots {
		row := pairs.Vectors[i*count:][:count]
		turn[i], vector[i] = root*floats.Dot(row[1:], cosines[1:]), root*row[0]
		for j := range i {
			s.engine.SIMD.AddScaled(gradient, g.cues[pair][:], float32(turn[i]*vector[j]+turn[j]*vector[i]))
			pair++
		}
	}
	return 1 - cosine*cosine, nil
}

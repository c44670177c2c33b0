package segment

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// The weights were chosen on half of the Berkeley images; docs/performance.md reports both halves.
const (
	nearLinks = 8
	farLinks  = 16
	farWeight = 0.06
	// A link falls by e over widthShare of the median difference between neighbours, or over leastWidth.
	widthShare, leastWidth = 0.7, 2.0
	// tailWeight adds a part that falls slowly, so that an odd superpixel is not cheaper to cut off than an object.
	tailWeight = 0.02
)

// graph links each superpixel to those around it, and weakly to a random few
// anywhere, so that a surface stays whole where something stands in front of it.
// A link weakens as the two look less alike than neighbours typically do.
func (s *superpixels) graph(ctx context.Context, opts Options) (*sparse.CSR[float64], error) {
	around, err := s.neighbors(ctx, opts.Runtime)
	if err != nil {
		return nil, err
	}
	var from, to []int32
	var differences, weights []float64
	link := func(i, j int, weight float64) {
		from, to, weights = append(from, int32(i)), append(to, int32(j)), append(weights, weight)
		differences = append(differences, math.Sqrt(float64(s.centres[i].squaredDistance(&s.centres[j].look))))
	}
	for i := range around.Rows {
		neighbors, _ := around.Row(i)
		for _, j := range neighbors {
			if int(j) < i {
				link(i, int(j), 1)
			}
		}
	}
	width := leastWidth
	if len(differences) > 0 {
		width = max(width, widthShare*slices.Sorted(slices.Values(differences))[len(differences)/2])
	}
	random := rand.New(rand.NewPCG(opts.Seed, 0))
	for i := range s.centres {
		for range farLinks {
			link(i, random.IntN(len(s.centres)), farWeight)
		}
	}
	for e, difference := range differences {
		weights[e] *= math.Exp(-difference/width) + tailWeight/(1+difference/width)
	}
	return sparse.FromTriplets(len(s.centres), len(s.centres), slices.Concat(from, to), slices.Concat(to, from), slices.Concat(weights, weights))
}

// neighbors links by count and not by distance, which would make the picture's corners cheap to cut off.
func (s *superpixels) neighbors(ctx context.Context, rt ascfast.Runtime) (*sparse.CSR[float64], error) {
	if len(s.centres) == 1 {
		return &sparse.CSR[float64]{}, nil
	}
	positions := make([]float32, 0, 2*len(s.centres))
	for _, centre := range s.centres {
		positions = append(positions, centre.x, centre.y)
	}
	return ascfast.NeighborsOf(ctx, rows.Float32(positions, 2), ascfast.Options{Neighbors: min(nearLinks, len(s.centres)-1), Runtime: rt})
}

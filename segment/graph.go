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

// graphs returns two graphs of the superpixels, whose links weaken as two look less alike than neighbours typically do.
// The mesh links each to those around it. The whole adds the tail, and weak links to a random few
// anywhere, so that a surface stays whole where something stands in front of it.
func (s *superpixels) graphs(ctx context.Context, opts Options) (mesh, whole *sparse.CSR[float64], err error) {
	around, err := s.neighbors(ctx, opts.Runtime)
	if err != nil {
		return nil, nil, err
	}
	var from, to []int32
	var differences []float64
	link := func(i, j int) {
		from, to = append(from, int32(i)), append(to, int32(j))
		differences = append(differences, math.Sqrt(float64(s.centres[i].squaredDistance(&s.centres[j].look))))
	}
	for i := range around.Rows {
		neighbors, _ := around.Row(i)
		for _, j := range neighbors {
			if int(j) < i {
				link(i, int(j))
			}
		}
	}
	near, width := len(from), leastWidth
	if len(differences) > 0 {
		width = max(width, widthShare*slices.Sorted(slices.Values(differences))[len(differences)/2])
	}
	random := rand.New(rand.NewPCG(opts.Seed, 0))
	for i := range s.centres {
		for range farLinks {
			link(i, random.IntN(len(s.centres)))
		}
	}
	plain, weights := make([]float64, len(from)), make([]float64, len(from))
	for e, difference := range differences {
		plain[e] = math.Exp(-difference / width)
		if weights[e] = plain[e] + tailWeight/(1+difference/width); e >= near {
			weights[e] *= farWeight
		}
	}
	if mesh, err = undirected(len(s.centres), from[:near], to[:near], plain[:near]); err != nil {
		return nil, nil, err
	}
	whole, err = undirected(len(s.centres), from, to, weights)
	return mesh, whole, err
}

func undirected(nodes int, from, to []int32, weights []float64) (*sparse.CSR[float64], error) {
	return sparse.FromTriplets(nodes, nodes, slices.Concat(from, to), slices.Concat(to, from), slices.Concat(weights, weights))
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

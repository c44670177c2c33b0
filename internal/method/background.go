package method

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/kernel"
)

// WithoutBackground returns a clustering without the clusters, if it has any, that are only the background of
// the others. Their anchors become strays of their nearest clusters, at every level. At least so many clusters stay.
func (p *Problem) WithoutBackground(found *cut.Clustering, least int) (*cut.Clustering, error) {
	background, others, err := p.background(found)
	if err != nil || background == nil {
		return found, err
	}
	hosts, err := kernel.Nearest(p.training.Pool, p.training.SIMD, p.Positions.Pick(background), p.Positions.Pick(others), 1)
	if err != nil {
		return nil, err
	}
	if left := dissolved(found, background, pick(others, hosts.Index)); left.Wanted >= least {
		return left, nil
	}
	return found, nil
}

// background returns the anchors of the clusters that are much sparser than the others and lie all round them, if there are any, and the others' anchors.
func (p *Problem) background(found *cut.Clustering) (background, others []int32, err error) {
	if p.survey == nil || p.Positions.Dim == 0 || len(found.Sizes) < 2 {
		return nil, nil, nil
	}
	t := p.training
	usual, spreads := p.survey.spreads(found.Labels, found.Stray, len(found.Sizes), t.Fencing)
	sparsest := slices.Max(usual)
	// The densest of the background must lie past the fence of every other cluster.
	densest, ceiling := sparsest, float32(math.Inf(-1))
	for anchor, label := range found.Labels {
		if fence := usual[label] + t.Fencing.Near*spreads[label]; sparsest < fence {
			background, densest = append(background, int32(anchor)), min(densest, usual[label])
		} else {
			others, ceiling = append(others, int32(anchor)), max(ceiling, fence)
		}
	}
	if others == nil || densest < ceiling {
		return nil, nil, nil
	}
	if pervades, err := t.pervades(p.Positions.Pick(background), p.Positions.Pick(others), sparsest); err != nil || !pervades {
		return nil, nil, err
	}
	return background, others, nil
}

// pervades reports whether outer is spread more widely than inner, and comes as close to it as its own sparsity allows.
// A sparse cluster beside the others is not so wide, and a shell round them keeps its distance.
func (t *Training) pervades(outer, inner kernel.Points, sparsity float32) (bool, error) {
	centre := make([]float32, outer.Dim)
	for i := range outer.Len() {
		t.SIMD.AddScaled(centre, outer.At(i), 1/float32(outer.Len()))
	}
	width := func(points kernel.Points) (mean float32) {
		for i := range points.Len() {
			mean += t.SIMD.SquaredDistance(points.At(i), centre) / float32(points.Len())
		}
		return mean
	}
	if width(outer) < width(inner) {
		return false, nil
	}
	near, err := kernel.Nearest(t.Pool, t.SIMD, inner, outer, 1)
	if err != nil {
		return false, err
	}
	gap := t.frame.Unit * math.Sqrt(float64(kernel.Select(near.Distance, inner.Len()/10)))
	return 2*math.Log(gap) < float64(sparsity), nil
}

// dissolved returns the clustering in which the nodes of some clusters are strays of their hosts.
func dissolved(found *cut.Clustering, nodes, hosts []int32) *cut.Clustering {
	follow := func(labels []int32) ([]int32, int) {
		labels = slices.Clone(labels)
		for i, node := range nodes {
			labels[node] = labels[hosts[i]]
		}
		return labels, cut.Renumber(labels)
	}
	left := *found
	left.Labels, left.Wanted = follow(found.Labels)
	left.Sizes, left.Stray, left.Levels = make([]int, left.Wanted), make([]bool, len(left.Labels)), nil
	for _, label := range left.Labels {
		left.Sizes[label]++
	}
	copy(left.Stray, found.Stray)
	for _, node := range nodes {
		left.Stray[node] = true
	}
	for _, level := range found.Levels {
		level.Labels, level.K = follow(level.Labels)
		if last := len(left.Levels) - 1; last >= 0 && left.Levels[last].K == level.K {
			left.Levels[last].Support += level.Support
		} else {
			left.Levels = append(left.Levels, level)
		}
	}
	return &left
}

package graph

import (
	"cmp"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// trial is one clustering, with what is needed to judge it against others.
type trial struct {
	*Clustering
	spectra
	shares []int     // the clusters of each piece
	labels [][]int32 // within each piece
	// bound is the sum of the k lowest eigenvalues: the least that any k clusters can leak.
	bound float64
	// modularity and leak, the value of the cut, are set by judge.
	modularity, leak float64
}

// flat is the μ from which an eigenvector splits its graph no better than chance.
const flat = 1 - zero

// cutWith returns k clusters, with τ as the given share of the mean degree.
func (c *cutter) cutWith(k int, share float64) (*trial, error) {
	ss, err := c.spectra(share)
	if err != nil {
		return nil, err
	}
	c.Labeling()
	var t *trial
	if ss = ss[:c.sharing(k)]; k == AutoK {
		t, err = c.cutAuto(ss)
	} else {
		t, err = c.cutInto(ss, k)
	}
	if err != nil {
		return nil, err
	}
	t.Mu, _ = ss.lowest(c.eigenvalues(k))
	t.Regularization, t.Solve = share, ss.outcome()
	t.Structureless = !c.Ratio && len(ss) == 1 && 1 < t.Wanted && t.Wanted < c.nodes && t.Mu[1] >= flat
	return t, nil
}

func (c *cutter) cutInto(ss spectra, k int) (*trial, error) {
	mu, shares := ss.lowest(k)
	t := &trial{Clustering: c.blank(k, len(ss), 0), spectra: ss, shares: shares, bound: floats.Sum(mu)}
	return t, c.label(t)
}

// label clusters each piece. Their embeddings lie in columns of their own, side by side.
func (c *cutter) label(t *trial) error {
	_, widths := t.lowest(cmp.Or(c.Dimensions, t.Wanted))
	var columns int
	for group, clusters := range t.shares {
		// The first eigenvector is constant, so it takes a second to split a piece.
		widths[group] = max(widths[group], min(clusters, 2))
		columns += widths[group]
	}
	var firstLabel, firstColumn int
	for group, s := range t.spectra {
		labels, points, err := s.label(c.Options, t.shares[group], widths[group])
		if err != nil {
			return err
		}
		t.labels = append(t.labels, labels)
		if s.Nodes() == c.nodes {
			copy(t.Labels, labels)
			t.Embedding = points
			break
		}
		if group == 0 {
			t.Embedding = kernel.NewPoints(c.nodes, columns)
		}
		for i, node := range c.members[group] {
			t.Labels[node] = int32(firstLabel) + labels[i]
			copy(t.Embedding.At(int(node))[firstColumn:], points.At(i))
		}
		firstLabel, firstColumn = firstLabel+t.shares[group], firstColumn+widths[group]
	}
	return nil
}

// dangles reports whether an eigenvector that made the clusters, or with all set any, rests on a scrap.
func (t *trial) dangles(pool *parallel.Pool, all bool) (bool, error) {
	for group, s := range t.spectra {
		count := t.shares[group]
		if all {
			count = s.Count
		}
		if dangles, err := s.dangles(pool, count, t.shares[group]); dangles || err != nil {
			return dangles, err
		}
	}
	return false, nil
}

// judge measures the clusters. Modularity is the share of the weight that lies
// within them, less the share that chance would put there; pieces count by their nodes.
func (c *cutter) judge(t *trial) error {
	t.modularity, t.leak = 0, 0
	for group := range t.spectra {
		whole := c.pieces[group]
		tallies, err := whole.tally(c.Solver.Pool, t.labels[group], t.shares[group])
		if err != nil {
			return err
		}
		total := whole.meanDegree * float64(whole.Nodes())
		for _, cluster := range tallies {
			if share := cluster.volume / total; share > 0 {
				t.modularity += float64(whole.Nodes()) * (share - cluster.outward/total - share*share)
				size := cluster.volume
				if c.Ratio {
					size = cluster.nodes * whole.meanDegree
				}
				t.leak += cluster.outward / size
			}
		}
	}
	return nil
}

// excess returns the leak as a multiple of its bound.
func (t *trial) excess() float64 { return (t.leak + zero) / (t.bound + zero) }

// tally is a cluster's size, its sum of degrees, and the part of that which leaves it.
type tally struct{ nodes, volume, outward float64 }

func (p *piece) tally(pool *parallel.Pool, labels []int32, k int) ([]tally, error) {
	outward := make([]float64, p.Nodes())
	_, err := p.sumOver(pool, func(i int) (sum float64) {
		neighbors, weights := p.row(i)
		for at, j := range neighbors {
			if labels[j] != labels[i] {
				sum += weights[at]
			}
		}
		outward[i] = sum
		return sum
	})
	tallies := make([]tally, k)
	for i, label := range labels {
		tallies[label].volume += p.degree[i]
		tallies[label].outward += outward[i]
		tallies[label].nodes++
	}
	return tallies, err
}

package graph

import (
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// trial is the clustering that one τ gives, with what is needed to judge it.
type trial struct {
	*Clustering
	spectra
	shares     []int     // the clusters of each piece
	labels     [][]int32 // within each piece
	modularity float64
}

// flat is the μ from which an eigenvector splits its graph no better than chance.
const flat = 1 - 1e-9

// cutWith returns k clusters, with τ as the given share of the mean degree.
func (c *cutter) cutWith(k int, share float64) (t trial, err error) {
	if t.spectra, err = c.spectra(share); err != nil {
		return t, err
	}
	c.Labeling()
	t.spectra = t.spectra[:c.sharing(k)]
	mu, _ := t.lowest(max(c.most(k), c.Dimensions))
	var scores []float64
	if k == AutoK {
		if k, scores, err = t.chooseK(c.Solver.Pool, c.MaxK); err != nil {
			return t, err
		}
	}
	_, t.shares = t.lowest(k)
	t.Clustering = c.blank(k, len(t.spectra), 0)
	t.Mu, t.Scores, t.Regularization, t.Solve = mu, scores, share, t.outcome()
	t.Structureless = !c.Ratio && len(t.spectra) == 1 && 1 < k && k < c.nodes && mu[1] >= flat
	return t, c.label(&t)
}

// label clusters each piece. Their embeddings lie in columns of their own, side by side.
func (c *cutter) label(t *trial) error {
	columns, widths := t.lowest(t.Wanted)
	if c.Dimensions > 0 {
		columns, widths = t.lowest(c.Dimensions)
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
			t.Embedding = kernel.NewPoints(c.nodes, len(columns))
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

// judge sums the modularity of the pieces, by their numbers of nodes.
func (t *trial) judge(pool *parallel.Pool) error {
	for group, s := range t.spectra {
		modularity, err := s.modularity(pool, t.labels[group], t.shares[group])
		if err != nil {
			return err
		}
		t.modularity += modularity * float64(s.Nodes())
	}
	return nil
}

package segment

import (
	"cmp"
	"slices"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

const (
	defaultMaxK = 20
	// cheapCut is the eigenvalue below which a part can be a region of its own.
	// Halving a picture of one colour costs about ten times as much.
	cheapCut = 0.015
	// freeCut is the eigenvalue below which a cut is as good as free, so that gaps there count for little.
	freeCut = cheapCut / 10
	// maxRecuts bounds the further cuts that replace regions which came out as specks.
	maxRecuts = 3
)

// cutter gives the cells of a reduced picture their regions.
type cutter struct {
	Options
	pool    *parallel.Pool
	small   *reduced
	anchors *superpixels
	graph   *sparse.CSR[float64]
}

func newCutter(pool *parallel.Pool, src pixels, opts Options) (*cutter, error) {
	small, err := reduce(pool, src)
	if err != nil {
		return nil, err
	}
	anchors := newSuperpixels(small.width, small.height)
	looks, err := describe(pool, small, anchors.spacing)
	if err != nil {
		return nil, err
	}
	if err := anchors.fit(pool, looks); err != nil {
		return nil, err
	}
	graph, err := anchors.graph(pool.Context(), opts)
	return &cutter{opts, pool, small, anchors, graph}, err
}

// leastCells is the size below which a patch is a speck.
func (c *cutter) leastCells() int { return c.anchors.usualCells() / 2 }

// regions returns the region of each cell. A cluster of odd superpixels along an
// edge wears away to a speck; then the graph is cut into more, so that k remain.
func (c *cutter) regions(k int) ([]uint8, error) {
	if k == ascfast.AutoK {
		return c.autoRegions()
	}
	var first *patches
	for clusters, recuts := k, 0; recuts <= maxRecuts && clusters <= MaxRegions; recuts++ {
		found, err := c.cut(clusters)
		if err != nil {
			return nil, err
		}
		first = cmp.Or(first, found)
		missing := k - found.labelsOfSize(c.leastCells())
		if missing == 0 {
			found.removeSpecks(c.leastCells(), false)
			return found.labels, nil
		}
		clusters += missing
	}
	if first.labelsOfSize(1) < k {
		// So many regions are asked for that smoothing wears whole ones away.
		labels, err := c.clusters(k)
		if err != nil {
			return nil, err
		}
		first = findPatches(labels, c.small.width)
	}
	first.removeSpecks(c.leastCells(), true)
	return first.labels, nil
}

// autoRegions takes, among the numbers of parts that are cheap to cut, the one with the widest gap above it.
func (c *cutter) autoRegions() ([]uint8, error) {
	widest, err := c.fit(cmp.Or(c.MaxK, defaultMaxK) + 1)
	if err != nil {
		return nil, err
	}
	best, bestGap, values := 1, 0.0, widest.Eigenvalues
	for k := 2; k < len(values) && 1-values[k-1] < cheapCut; k++ {
		if gap := (1 - values[k] + freeCut) / (1 - values[k-1] + freeCut); gap > bestGap {
			best, bestGap = k, gap
		}
	}
	// A cut into fewer sets odd superpixels aside, and their cheap eigenvalues go with them.
	for costly := best > 1; costly; {
		narrow, err := c.fit(best)
		if err != nil {
			return nil, err
		}
		first := slices.IndexFunc(narrow.Eigenvalues, func(value float64) bool { return 1-value >= cheapCut })
		if costly = 0 < first && first < best; costly {
			best = first
		}
	}
	found, err := c.cut(best)
	if err != nil {
		return nil, err
	}
	found.removeSpecks(c.leastCells(), false)
	return found.labels, nil
}

// cut returns the patches of k clusters, with their borders smoothed.
func (c *cutter) cut(k int) (*patches, error) {
	labels, err := c.clusters(k)
	if err != nil {
		return nil, err
	}
	if err := smoothBorders(c.pool, c.small, labels, c.anchors.spacing); err != nil {
		return nil, err
	}
	return findPatches(labels, c.small.width), nil
}

// clusters gives each cell the cluster of its superpixel.
func (c *cutter) clusters(k int) ([]uint8, error) {
	found, err := c.fit(k)
	if err != nil {
		return nil, err
	}
	labels := make([]uint8, len(c.anchors.of))
	for i, superpixel := range c.anchors.of {
		labels[i] = uint8(found.Labels[superpixel])
	}
	return labels, nil
}

// fit takes the ratio cut. The normalised one spends its k on halving the sky, whose links are the strongest.
func (c *cutter) fit(k int) (*ascfast.Result, error) {
	return ascfast.FitGraph(c.pool.Context(), c.graph, min(k, c.graph.Rows), ascfast.Options{
		Seed: c.Seed, Runtime: c.Runtime, Graph: ascfast.GraphOptions{Cut: ascfast.RatioCut},
	})
}

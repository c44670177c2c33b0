package segment

import (
	"cmp"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

const (
	defaultMaxK = 20
	// A part of under 1/leastRegion of the picture does not count toward a k that is chosen.
	leastRegion = 200
	// maxRecuts bounds the further cuts that replace regions which came out as specks.
	maxRecuts = 3
)

// cutter gives the cells of a reduced picture their regions.
type cutter struct {
	Options
	pool    *parallel.Pool
	small   *reduced
	anchors *superpixels
	// mesh says how many regions there are, and graph where they lie.
	mesh, graph *sparse.CSR[float64]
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
	mesh, graph, err := anchors.graphs(pool.Context(), opts)
	return &cutter{opts, pool, small, anchors, mesh, graph}, err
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

// autoRegions cuts the picture into as many regions as the engine finds in the mesh.
func (c *cutter) autoRegions() ([]uint8, error) {
	chosen, err := ascfast.FitGraph(c.pool.Context(), c.mesh, ascfast.AutoK, ascfast.Options{
		Seed: c.Seed, Runtime: c.Runtime, MaxK: cmp.Or(c.MaxK, defaultMaxK), MinSize: c.mesh.Rows / leastRegion,
	})
	if err != nil {
		return nil, err
	}
	found, err := c.cut(chosen.K)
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

// clusters gives each cell the cluster of its superpixel, by the ratio cut. The normalised one spends its k on halving the sky, whose links are the strongest.
func (c *cutter) clusters(k int) ([]uint8, error) {
	found, err := ascfast.FitGraph(c.pool.Context(), c.graph, min(k, c.graph.Rows), ascfast.Options{
		Seed: c.Seed, Runtime: c.Runtime, Graph: ascfast.GraphOptions{Cut: ascfast.RatioCut},
	})
	if err != nil {
		return nil, err
	}
	labels := make([]uint8, len(c.anchors.of))
	for i, superpixel := range c.anchors.of {
		labels[i] = uint8(found.Labels[superpixel])
	}
	return labels, nil
}

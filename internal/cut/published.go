package cut

import (
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/internal/work"
)

// cutPublished is the last step of every published method: k-means on its own embedding.
func (c *cutter) cutPublished(k int) (*Clustering, error) {
	c.Begin(work.Eigen, 0)
	e, err := c.Embed(k)
	if err != nil {
		return nil, err
	}
	c.Begin(work.KMeans, 0)
	clusters, err := kmeans.Cluster(c.Pool, e.Points, e.Weights, k, c.Options.KMeans)
	found := &Clustering{Labels: clusters.Labels, Centres: clusters.Centres, Embedding: e.Nodes, Solve: e.Solve, Mu: e.Mu, Steps: e.Steps, Components: 1}
	for found.Components < len(e.Mu) && e.Mu[found.Components] < 1e-12 {
		found.Components++
	}
	return found, err
}

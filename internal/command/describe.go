package command

import (
	"fmt"
	"slices"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/kernel"
)

// readNames returns what descriptions and pictures call the columns. A model keeps only the input's own names, which predict matches.
func (c *clusterCall) readNames(s *session, data *dataio.Dataset) ([]string, error) {
	if c.namesPath == "" {
		return data.Columns, nil
	}
	return data.ReadNames(s.ctx, c.namesPath, dataio.Options{Stdin: s.stdin})
}

// describe gives each clustering of rows its descriptions, unless nothing would show them. Those of a graph come with the fit.
func (c *clusterCall) describe(s *session, reports []report) error {
	if c.graph || c.report == nil && (s.quiet && c.plot == nil || len(reports) > 1) {
		return nil
	}
	data, options := c.out.data, c.options
	options.ColumnNames, options.Progress = c.names, nil
	for i, r := range reports {
		if err := r.Describe(s.ctx, features(data), c.out.labels.Store(i), options); err != nil {
			return data.Locate(err)
		}
	}
	return nil
}

// nameTypical numbers the typical rows as the input does, and adds their ids.
func (c *clusterCall) nameTypical(reports []report) error {
	data := c.out.data
	for _, r := range reports {
		for at := range r.Clusters {
			cluster := &r.Clusters[at]
			for i, row := range cluster.Typical {
				if cluster.Typical[i] = data.InputRow(row); !data.HasIDs() {
					continue
				}
				id, err := data.ID(cluster.Typical[i])
				if err != nil {
					return err
				}
				cluster.IDs = append(cluster.IDs, id)
			}
		}
	}
	return nil
}

// sayDescriptions gives a line to each of the largest clusters.
func (s *session) sayDescriptions(clusters []ascfast.Cluster) {
	const shown = 10
	if !slices.ContainsFunc(clusters, func(c ascfast.Cluster) bool { return len(c.Columns) > 0 || c.Inside > 0 }) || len(clusters) < 2 {
		return
	}
	noun := "row"
	if slices.ContainsFunc(clusters, func(c ascfast.Cluster) bool { return c.Inside > 0 }) {
		noun = "node"
	}
	order := kernel.Sequence(len(clusters))
	slices.SortStableFunc(order, func(a, b int32) int { return clusters[b].Size - clusters[a].Size })
	order = order[:min(len(order), shown)]
	width := len(fmt.Sprint(slices.Max(order)))
	for _, label := range order {
		s.say("  Cluster %*d, %s: %s", width, label, plural(clusters[label].Size, noun), clusters[label])
	}
}

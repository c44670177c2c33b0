package explore

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/explain/describe"
	"github.com/ascfast/ascfast/internal/show/page"
	"github.com/ascfast/ascfast/internal/show/plot"
	"github.com/ascfast/ascfast/rows"
)

const (
	// pageDots can be redrawn for every frame of a zoom.
	pageDots   = 100_000
	pageLevels = 24
	// Typical rows show their values in so many columns, at levels of up to mostTables clusters.
	valueColumns, mostTables = 4, 300
)

func writePage(ctx context.Context, w io.Writer, c Clustering) error {
	chosen, err := c.clusters(ctx)
	if err != nil {
		return err
	}
	var typical []int
	for _, cluster := range chosen {
		typical = append(typical, cluster.Typical...)
	}
	for _, l := range c.Result.Levels {
		for _, cluster := range l.Clusters {
			typical = append(typical, cluster.Typical...)
		}
	}
	s, err := newScene(ctx, c, pageDots, typical)
	if err != nil {
		return err
	}
	p := page.Page{
		Title: cmp.Or(c.Title, "Clusters"), Headline: s.headline(c), Noun: c.noun(), Axes: s.axes,
		X: s.x, Y: s.y, Confidence: s.confidence,
	}
	for _, row := range s.rows {
		p.Names = append(p.Names, c.name(row))
	}
	for _, at := range s.bestLevels(pageLevels) {
		clusters := chosen
		if at != s.chosen {
			if clusters, err = s.describe(ctx, c, s.levels[at]); err != nil {
				return err
			}
		}
		l, err := s.pageLevel(c, at, clusters)
		if err != nil {
			return err
		}
		p.Levels = append(p.Levels, l)
	}
	return p.Write(w)
}

// describe says what the clusters of a level are, from its dots.
func (s *scene) describe(ctx context.Context, c Clustering, l level) ([]ascfast.Cluster, error) {
	if c.Rows == nil {
		return l.Clusters, nil
	}
	weights, err := s.rowWeights(c.Rows)
	if err != nil {
		return nil, err
	}
	options := c.Options
	options.Scale, options.Metric = c.Result.Settings.Scale, c.Result.Settings.Metric
	clusters, err := ascfast.DescribeClusters(ctx, rows.Weighted(s.source, weights), l.Labels, options)
	for _, cluster := range clusters {
		for at, dot := range cluster.Typical {
			cluster.Typical[at] = s.rows[dot]
		}
	}
	return clusters, err
}

// rowWeights returns the dots' weights times those that the data gives its rows.
func (s *scene) rowWeights(data rows.Source) ([]float64, error) {
	weights := slices.Clone(s.weights)
	matrix, own := rows.AsSparse(data)
	var scratch rows.Scratch
	for i, row := range s.rows {
		if own != nil {
			weights[i] *= own[row]
			continue
		} else if matrix != nil {
			break
		}
		block, err := data.Read(row, 1, &scratch)
		if err != nil || block.Weights == nil {
			return weights, err
		}
		weights[i] *= block.Weights[0]
	}
	return weights, nil
}

func (s *scene) pageLevel(c Clustering, at int, clusters []ascfast.Cluster) (page.Level, error) {
	l := s.levels[at]
	out := page.Level{
		Support: l.Support, Chosen: at == s.chosen, Estimated: at > s.chosen && len(s.rows) < c.Result.Rows && c.Rows != nil,
		Labels: l.Labels, Clusters: make([]page.Cluster, l.K),
	}
	var scratch rows.Scratch
	for label := range out.Clusters {
		var from ascfast.Cluster
		if label < len(clusters) {
			from = clusters[label]
		}
		cluster := &out.Clusters[label]
		*cluster = page.Cluster{Size: int(math.Round(l.sizes[label])), Colour: plot.Hex(plot.Colour(l.colours[label])), Centre: l.central[label], Caption: c.caption(from), Inside: from.Inside}
		if c.Rows == nil {
			cluster.Size = from.Size
		}
		for _, column := range from.Columns {
			own, rest := column.Figures()
			cluster.Traits = append(cluster.Traits, page.Trait{Text: column.Trait(), Own: own, Rest: rest, Effect: column.Effect})
		}
		shown := from.Columns[:min(len(from.Columns), valueColumns)]
		if l.K > mostTables {
			shown = nil
		}
		for _, column := range shown {
			cluster.Columns = append(cluster.Columns, column.Name)
		}
		for _, row := range from.Typical {
			dot, _ := slices.BinarySearch(s.rows, row)
			values, err := c.values(row, shown, &scratch)
			if err != nil {
				return out, err
			}
			cluster.Typical = append(cluster.Typical, page.Typical{Dot: dot, Values: values})
		}
	}
	return out, nil
}

// values writes a row's values in some columns.
func (c Clustering) values(row int, columns []ascfast.TellingColumn, scratch *rows.Scratch) (texts []string, err error) {
	if len(columns) == 0 {
		return nil, nil
	}
	block, err := c.Rows.Read(row, 1, scratch)
	for i := 0; i < len(columns) && err == nil; i++ {
		var kind rows.Kind
		if c.Options.ColumnKinds != nil {
			kind = c.Options.ColumnKinds[columns[i].Index]
		}
		texts = append(texts, describe.Value(block.At(columns[i].Index), kind))
	}
	return texts, err
}

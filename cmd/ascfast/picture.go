package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/show/plot"
	"github.com/ascfast/ascfast/rows"
)

const (
	// maxDots is more than a picture can tell apart.
	maxDots = 50_000
	// maxPictureValues bounds the memory of the rows that are drawn.
	maxPictureValues = 4 << 20
	// maxScatters is the most values of k that get a panel.
	maxScatters = 15
)

// clusterFigure shows the clusters, with the eigenvalues and sizes beside them.
func clusterFigure(ctx context.Context, out *rowOutputs, reports []report, options ascfast.Options, graph bool) (plot.Figure, error) {
	reports = reports[:min(len(reports), maxScatters)]
	finest := 0
	for i, r := range reports {
		if r.K > reports[finest].K {
			finest = i
		}
	}
	result := reports[finest].Result
	view, err := chooseView(ctx, out, result, options, graph)
	if err != nil {
		return plot.Figure{}, err
	}
	shown, cloud, err := view.sample(out, finest, result.Sizes)
	if err != nil {
		return plot.Figure{}, err
	}
	var panels []plot.Panel
	for i, r := range reports {
		cloud.Title = fmt.Sprintf("%s in %s", plural(r.Rows, view.noun), plural(r.K, "cluster"))
		if len(shown) < r.Rows {
			cloud.Title += fmt.Sprintf(" (%s drawn)", thousands(len(shown)))
		}
		if cloud.Labels, err = labelsAt(out, i, shown); err != nil {
			return plot.Figure{}, err
		}
		panels = append(panels, cloud)
	}
	if len(reports) > 1 {
		return plot.Figure{Panels: append(panels, spectrum(result))}, nil
	}
	return plot.Figure{Main: panels[0], Columns: 1, Panels: []plot.Panel{spectrum(result), sizeBars(result)}}, nil
}

// view is the coordinates that a picture shows.
type view struct {
	source rows.Source
	// names are those of the columns, or nil.
	names       []string
	noun, space string
	// standardize and normalize make a projection see the distances that the fit saw.
	standardize, normalize bool
}

// chooseView takes dense rows as they are, and the embedding of graphs and sparse rows.
func chooseView(ctx context.Context, out *rowOutputs, result *ascfast.Result, options ascfast.Options, graph bool) (v view, err error) {
	if !graph && out.data.Sparse == nil {
		return view{
			source: out.data.Source, names: out.data.Columns, noun: "row", space: "column",
			standardize: result.Settings.Scale != ascfast.Unscaled && result.Settings.Scale != ascfast.TFIDF,
			normalize:   result.Settings.Metric == ascfast.Cosine,
		}, nil
	}
	embedding := result.Embedding
	if result.Model != nil {
		embedding, err = result.Model.Transform(ctx, features(out.data), options.Runtime)
	}
	v = view{source: rows.Float32(embedding.Values, embedding.Dim), noun: "row", space: "embedding column"}
	if graph {
		v.noun = "node"
	}
	return v, err
}

// sample picks the rows to draw and places them. Rows are picked at random, but
// more often from small clusters, so that none is invisible.
func (v view) sample(out *rowOutputs, column int, sizes []int) (shown []int, cloud plot.Scatter, err error) {
	n, columns := v.source.Dims()
	dots := float64(min(maxDots, max(16, maxPictureValues/columns)))
	// Outliers come first.
	chance := []float64{dots / float64(n)}
	for _, size := range sizes {
		chance = append(chance, max(dots/float64(n), dots/float64(20*len(sizes)*size)))
	}
	random := rand.New(rand.NewPCG(0, 0))
	var points [][]float64
	var scratch rows.Scratch
	err = out.eachLabelBlock(column, func(first int, labels []int32) error {
		for i, label := range labels {
			if random.Float64() >= chance[label-ascfast.NoCluster] {
				continue
			}
			block, err := v.source.Read(first+i, 1, &scratch)
			if err != nil {
				return err
			}
			point := make([]float64, columns)
			for j := range point {
				point[j] = block.At(j)
			}
			shown, points = append(shown, first+i), append(points, point)
		}
		return nil
	})
	return shown, v.place(shown, points), err
}

func (v view) place(shown []int, points [][]float64) (cloud plot.Scatter) {
	_, columns := v.source.Dims()
	if columns > 2 {
		v.rescale(points, columns)
		cloud.X, cloud.Y = plot.Project(points)
		cloud.XLabel, cloud.YLabel = "first principal direction of "+plural(columns, v.space), "second direction"
		return cloud
	}
	names := v.names
	if names == nil {
		names = numbered(v.space+" ", columns)
	}
	cloud.X, cloud.XLabel = columnOf(points, 0), names[0]
	if columns == 2 {
		cloud.Y, cloud.YLabel = columnOf(points, 1), names[1]
		return cloud
	}
	for _, row := range shown {
		cloud.Y = append(cloud.Y, float64(row+1))
	}
	cloud.YLabel = v.noun
	return cloud
}

func (v view) rescale(points [][]float64, columns int) {
	for j := 0; v.standardize && j < columns; j++ {
		if mean, spread := stat.MeanStdDev(columnOf(points, j), nil); spread > 0 {
			for _, p := range points {
				p[j] = (p[j] - mean) / spread
			}
		}
	}
	for _, p := range points {
		if size := floats.Norm(p, 2); v.normalize && size > 0 {
			floats.Scale(1/size, p)
		}
	}
}

func columnOf(points [][]float64, j int) []float64 {
	values := make([]float64, len(points))
	for i, p := range points {
		values[i] = p[j]
	}
	return values
}

// labelsAt returns the labels of rows that are listed in ascending order.
func labelsAt(out *rowOutputs, column int, shown []int) (picked []int32, err error) {
	err = out.eachLabelBlock(column, func(first int, labels []int32) error {
		for len(picked) < len(shown) && shown[len(picked)] < first+len(labels) {
			picked = append(picked, labels[shown[len(picked)]-first])
		}
		return nil
	})
	return picked, err
}

// spectrum shows the eigenvalues, where a drop after the first k speaks for k clusters.
func spectrum(result *ascfast.Result) plot.Lines {
	values := result.Eigenvalues
	ranks := make([]float64, len(values))
	for i := range ranks {
		ranks[i] = float64(i + 1)
	}
	k := min(result.K, len(values))
	series := []plot.Series{
		{Name: "first " + strconv.Itoa(k), X: ranks[:k], Y: values[:k]},
		{Name: "later", X: ranks[k:], Y: values[k:]},
	}
	series = slices.DeleteFunc(series, func(s plot.Series) bool { return len(s.Y) == 0 })
	title := "Eigenvalues"
	if result.Components > 1 {
		title += fmt.Sprintf(" (%s)", plural(result.Components, "detached group"))
	}
	return plot.Lines{Title: title, X: plot.Axis{Label: "rank", Whole: true}, Series: series}
}

func sizeBars(result *ascfast.Result) plot.Bars {
	bars := plot.Bars{Title: "Sizes", X: plot.Axis{Label: "cluster"}, ColourByGroup: true}
	var sizes []float64
	for label, size := range result.Sizes {
		bars.Groups, sizes = append(bars.Groups, strconv.Itoa(label)), append(sizes, float64(size))
	}
	bars.Y = plot.Axis{Whole: true, Log: slices.Max(sizes) > 100*slices.Min(sizes)}
	bars.Series = []plot.Series{{Y: sizes}}
	return bars
}

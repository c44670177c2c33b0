// Figure1 draws Figure 1 of the ASC paper to the PNG file that it is given: two
// moons and their anchors, above the embeddings U, Uₐ and P·Uₐ.
package main

import (
	"bytes"
	"context"
	"log"
	"os"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/internal/show/plot"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

const n, sigma = 1000, 0.12

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: figure1 FILE.png")
	}
	figure, err := draw(context.Background())
	var picture bytes.Buffer
	if err == nil {
		err = figure.Write(&picture, plot.PNG)
	}
	if err == nil {
		err = os.WriteFile(os.Args[1], picture.Bytes(), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func draw(ctx context.Context) (figure plot.Figure, err error) {
	moons := synth.Moons(n, 0)
	exact, err := ascfast.Fit(ctx, moons, 2, ascfast.Options{Method: ascfast.NJW, Sigma: sigma})
	if err != nil {
		return figure, err
	}
	asc, err := ascfast.Fit(ctx, moons, 2, ascfast.Options{Affinity: ascfast.Gaussian, Sigma: sigma, Anchors: n / 10})
	if err != nil {
		return figure, err
	}
	p, err := asc.Model.Mapping(ctx, moons, ascfast.Runtime{})
	if err != nil {
		return figure, err
	}
	pu, err := asc.Model.Transform(ctx, moons, ascfast.Runtime{})
	points, classes := kernel.Points{Dim: 2, Values: moons.Values()}, moons.Classes()
	all, anchors := kernel.Sequence(n), anchorRows(p)
	return plot.Figure{Columns: 3, Panels: []plot.Panel{
		scatter("(a) The data, by class", points, classes, all),
		scatter("(b) The anchors", points, classes, anchors),
		scatter("(c) The clusters of ASC", points, asc.Labels, all),
		scatter("(d) U, from all rows", exact.Embedding, classes, all),
		scatter("(e) Ua, from the anchors", pu, classes, anchors),
		scatter("(f) P·Ua, by cluster", pu, asc.Labels, all),
	}}, err
}

// anchorRows returns the row that each anchor is: the one that puts all its weight on it.
func anchorRows(p *sparse.CSR[float32]) []int32 {
	rows, most := make([]int32, p.Columns), make([]float32, p.Columns)
	for i := range p.Rows {
		anchors, weights := p.Row(i)
		if nearest := anchors[0]; weights[0] > most[nearest] {
			rows[nearest], most[nearest] = int32(i), weights[0]
		}
	}
	return rows
}

// scatter colours the first row's group alike in every panel.
func scatter(title string, points kernel.Points, labels, shown []int32) plot.Scatter {
	s := plot.Scatter{Title: title}
	for _, i := range shown {
		point := points.At(int(i))
		s.X, s.Y, s.Labels = append(s.X, float64(point[0])), append(s.Y, float64(point[1])), append(s.Labels, labels[i]^labels[0])
	}
	return s
}

package describe

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/machine/pages"
	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

// dense profiles rows of numbers and categories.
type dense struct {
	Table
	level   kernel.SIMD
	columns int
	// The kernels see (x - centre)·gain, padded to whole lanes. A category has no gain.
	centre, gain []float64
	categories   []category
	groups       []denseGroup
	all          []moments
	workers      []denseWorker
}

type denseGroup struct {
	mean, variance []float32
	// distance is that of each row of the sample from the group's centre.
	distance []float32
}

type denseWorker struct {
	scratch         rows.Scratch
	points, weights []float32
	// codes has the levels of the sample, one category after another.
	codes []int32
	tally []float64
}

func newDense(env work.Env, t Table, groups int) (*dense, error) {
	_, columns := t.Dims()
	padded := (columns + kernel.Lanes - 1) / kernel.Lanes * kernel.Lanes
	d := &dense{
		Table: t, level: env.SIMD, columns: columns, centre: make([]float64, padded), gain: make([]float64, padded),
		groups: make([]denseGroup, groups), workers: make([]denseWorker, env.Pool.Threads()),
	}
	for j, kind := range t.Kinds {
		if kind.Levels != nil {
			d.categories = append(d.categories, category{column: j, all: make([]float64, len(kind.Levels)), groups: make([][]levelShare, groups)})
		}
	}
	return d, d.learnUnits()
}

// learnUnits brings the columns within the range and precision of float32, by a look at a few rows.
func (d *dense) learnUnits() error {
	const pilotRows = 32
	n, _ := d.Dims()
	pilot := sample.Of(d.Source, sample.Positions(n, pilotRows, 0))
	count, _ := pilot.Dims()
	block, err := pilot.Read(0, count, new(rows.Scratch))
	if err != nil {
		return pilot.Locate(err)
	}
	// Rows that are compared by direction keep their origin.
	directions := d.Cosine && !d.Rescaled
	centre, spread := d.centre[:d.columns], d.gain[:d.columns]
	for i := 0; i < count && !directions; i++ {
		for j := range centre {
			centre[j] += (block.At(i*d.columns+j) - centre[j]) / float64(i+1)
		}
	}
	for i := range count {
		for j := range spread {
			spread[j] += math.Abs(block.At(i*d.columns+j)-centre[j]) / float64(count)
		}
	}
	for _, c := range d.categories {
		spread[c.column] = 0
	}
	widest := slices.Max(spread)
	for j, own := range spread {
		if !d.Rescaled {
			own = widest
		}
		if d.gain[j] = 1 / own; !(d.gain[j] > 0) || math.IsInf(d.gain[j], 0) {
			d.gain[j] = 1
		}
	}
	for _, c := range d.categories {
		d.gain[c.column] = 0
	}
	return nil
}

func (d *dense) width() int { return len(d.gain) }

func (d *dense) measure(worker, first int, samples [][]int, weights []float64) error {
	w, width := &d.workers[worker], d.width()
	if err := d.read(w, samples); err != nil {
		return err
	}
	lo := 0
	for at, sample := range samples {
		hi := lo + len(sample)
		var total float64
		for _, weight := range w.weights[lo:hi] {
			total += float64(weight)
		}
		if total > 0 {
			for i := lo; i < hi; i++ {
				w.weights[i] = float32(float64(w.weights[i]) / total)
			}
			g := d.measureGroup(kernel.Points{Dim: width, Values: w.points[lo*width : hi*width]}, w.weights[lo:hi])
			for c := range d.categories {
				d.categories[c].measure(&w.tally, first+at, w.codes[c*len(w.weights):][lo:hi], w.weights[lo:hi], g.distance)
			}
			d.groups[first+at], weights[at] = g, total/float64(len(sample))
		}
		lo = hi
	}
	return nil
}

// measureGroup centres points, whose weights add up to 1.
func (d *dense) measureGroup(points kernel.Points, weights []float32) denseGroup {
	width := points.Dim
	room := make([]float32, 2*width+len(weights))
	g := denseGroup{mean: room[:width], variance: room[width : 2*width], distance: room[2*width:]}
	for i, weight := range weights {
		d.level.AddScaled(g.mean, points.At(i), weight)
	}
	var lengths []float32
	if d.Cosine && !d.Rescaled {
		lengths = make([]float32, len(weights))
		d.level.SquaredNorms(lengths, points.Values, width)
	}
	for i := range weights {
		d.level.AddScaled(points.At(i), g.mean, -1)
	}
	simd.ColumnDots(d.level, g.variance, points.Values, points.Values, weights)
	if d.level.SquaredNorms(g.distance, points.Values, width); lengths != nil {
		d.toAngles(g, lengths)
	}
	return g
}

// read fills the worker with the samples, one after another. It takes their rows in the input's order.
func (d *dense) read(w *denseWorker, samples [][]int) error {
	listed, width := slices.Concat(samples...), d.width()
	order := kernel.Sequence(len(listed))
	if len(samples) > 1 {
		slices.SortFunc(order, func(a, b int32) int { return listed[a] - listed[b] })
	}
	if len(w.points) < len(listed)*width {
		w.points = pages.Make[float32]((len(listed) + len(listed)/8) * width)
	}
	w.weights, w.codes = kernel.Resize(w.weights, len(listed)), kernel.Resize(w.codes, len(listed)*len(d.categories))
	for _, i := range order {
		block, err := d.Read(listed[i], 1, &w.scratch)
		if err != nil {
			return err
		}
		point, finite := w.points[int(i)*width:][:width], false
		if block.Float32 != nil {
			finite = d.level.Standardize32(point, block.Float32, d.centre, d.gain)
		} else {
			finite = d.level.Standardize64(point, block.Float64, d.centre, d.gain)
		}
		if !finite {
			return &rows.Error{Row: listed[i], Column: -1, Err: rows.ErrNotFinite}
		}
		for c := range d.categories {
			w.codes[c*len(listed)+int(i)] = d.categories[c].code(block.At(d.categories[c].column))
		}
		if w.weights[i] = 1; block.Weights != nil {
			w.weights[i] = float32(min(block.Weights[0], math.MaxFloat32))
		}
	}
	return nil
}

// toAngles turns the distances into what falls as the cosine with the mean rises.
func (d *dense) toAngles(g denseGroup, squaredLengths []float32) {
	var mean [1]float32
	d.level.SquaredNorms(mean[:], g.mean, len(g.mean))
	for i, length := range squaredLengths {
		if length > 0 {
			g.distance[i] = (g.distance[i] - length - mean[0]) / kernel.Sqrt(length)
		}
	}
}

func (g denseGroup) moments(j int) moments {
	mean := float64(g.mean[j])
	return moments{mean, float64(g.variance[j]) + mean*mean}
}

func (d *dense) total(shares []float64) {
	d.all = make([]moments, d.columns)
	for group, g := range d.groups {
		for j := 0; g.mean != nil && j < d.columns; j++ {
			d.all[j].add(g.moments(j), shares[group])
		}
	}
	for _, c := range d.categories {
		c.total(shares)
	}
}

func (d *dense) compare(_, group int, p *portrait) {
	g := d.groups[group]
	for i, distance := range g.distance {
		p.typical.offer(-float64(distance), p.sample[i])
	}
	for j, all := range d.all {
		if d.gain[j] > 0 {
			p.number(j, g.moments(j), all, d.centre[j], d.gain[j])
		}
	}
	for _, c := range d.categories {
		c.compare(group, p)
	}
}

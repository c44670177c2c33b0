package plot

import "image/color"

// Series is one line, or one bar of each group. A value that is NaN leaves a gap.
type Series struct {
	// Name appears in the legend, unless it is empty.
	Name string
	// X is as long as Y. Bars do not use it.
	X, Y []float64
	// Err, if set, is how far each value's error bar reaches up and down.
	Err []float64
}

// Lines is a line chart with a marker on each value.
type Lines struct {
	Title  string
	X, Y   Axis
	Series []Series
}

func (l Lines) draw(c canvas, area box) {
	x, y := newScale(l.X), valueScale(l.Y, l.Series)
	for _, s := range l.Series {
		x.include(s.X...)
	}
	x.pad(0.04)
	y.pad(0.06)
	f := newFrame(c, area, l.Title, names(l.Series), x, y, 1)
	f.drawX()
	f.drawY()
	f.drawFloor()
	for i, s := range l.Series {
		f.drawSeries(s, Colour(i))
	}
}

func (f frame) drawSeries(s Series, colour color.RGBA) {
	var run []point
	var markers []dot
	for i := range min(len(s.X), len(s.Y)) {
		if !f.x.shows(s.X[i]) || !f.y.shows(s.Y[i]) {
			f.c.line(1.6, colour, run...)
			run = nil
			continue
		}
		p := point{f.x.at(s.X[i]), f.y.at(s.Y[i])}
		run, markers = append(run, p), append(markers, dot{p, colour})
		f.drawErrorBar(s, i, p.x, colour)
	}
	f.c.line(1.6, colour, run...)
	f.c.dots(markers, min(3, max(1, f.inner.width()/float64(2*len(markers)+1))), 1)
}

func (f frame) drawErrorBar(s Series, i int, x float64, colour color.RGBA) {
	if i >= len(s.Err) || !(s.Err[i] > 0) {
		return
	}
	top, bottom := f.y.at(s.Y[i]+s.Err[i]), f.y.at(s.Y[i]-s.Err[i])
	f.c.line(1, colour, point{x, top}, point{x, bottom})
	f.c.line(1, colour, point{x - 2.5, top}, point{x + 2.5, top})
	f.c.line(1, colour, point{x - 2.5, bottom}, point{x + 2.5, bottom})
}

// valueScale returns a scale that holds every value and its error bar.
func valueScale(axis Axis, series []Series) *scale {
	y := newScale(axis)
	for _, s := range series {
		y.include(s.Y...)
		for i := range min(len(s.Y), len(s.Err)) {
			y.include(s.Y[i]-s.Err[i], s.Y[i]+s.Err[i])
		}
	}
	return y
}

func names(series []Series) []string {
	names := make([]string, len(series))
	for i, s := range series {
		names[i] = s.Name
	}
	return names
}

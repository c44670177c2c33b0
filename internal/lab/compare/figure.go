package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/show/plot"
)

// Figure draws the measures, with their standard deviations as error bars. A
// sweep over numbers gives a line for each method and a panel for each data
// set. Otherwise each measure has a panel of bars.
func (r *Report) Figure(measures []Measure) plot.Figure {
	var figure plot.Figure
	if slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.UsedLabels }) {
		figure.Title = markMeans
	}
	if len(r.swept) == 0 || r.swept[len(r.swept)-1] == Scale {
		for _, m := range measures {
			figure.Panels = append(figure.Panels, r.bars(m))
		}
		if figure.Wide = len(r.Cells) > 16; figure.Wide {
			figure.Columns = min(len(measures), 1+len(measures)/4)
		}
		return figure
	}
	for _, cells := range r.sets() {
		for _, m := range measures {
			figure.Panels = append(figure.Panels, r.lines(cells, m))
		}
	}
	if len(measures) > 1 && len(r.sets()) > 1 {
		figure.Columns = len(measures)
	}
	return figure
}

// addTo appends the cell's value of a measure to a series.
func (c Cell) addTo(series *plot.Series, m Measure) {
	score, ok := c.Scores[m]
	if !ok {
		score.Mean = math.NaN()
	}
	var spread float64
	if score.SD != nil {
		spread = *score.SD
	}
	series.Y, series.Err = append(series.Y, score.Mean), append(series.Err, spread)
}

func (r *Report) bars(m Measure) plot.Bars {
	bars := plot.Bars{Title: m.title(), Y: plot.Axis{Log: m == Seconds}, Series: make([]plot.Series, r.variants)}
	for _, cells := range r.sets() {
		bars.Groups = append(bars.Groups, cells[0].Data)
		for v, cell := range cells {
			bars.Series[v].Name = marked(cell.Method, cell.UsedLabels)
			cell.addTo(&bars.Series[v], m)
		}
	}
	return bars
}

// lines draws one data set against the last swept setting. A variant without a value of it is a level line.
func (r *Report) lines(cells []Cell, m Measure) plot.Lines {
	last := len(r.swept) - 1
	along, others := r.swept[last], r.swept[:last]
	chart := plot.Lines{Title: cells[0].Data, X: plot.Axis{Label: string(along), Whole: along == Neighbors}, Y: plot.Axis{Label: m.title()}}
	place := func(c Cell) float64 {
		if _, x := c.variant.value(along); c.variant.method.Reads(along) {
			return x
		}
		return math.NaN()
	}
	placed := slices.DeleteFunc(slices.Clone(cells), func(c Cell) bool { return math.IsNaN(place(c)) })
	slices.SortStableFunc(placed, func(a, b Cell) int { return cmp.Compare(place(a), place(b)) })
	add := func(name string, c Cell, x float64) {
		name = marked(name, c.UsedLabels)
		i := slices.IndexFunc(chart.Series, func(s plot.Series) bool { return s.Name == name })
		if i < 0 {
			i, chart.Series = len(chart.Series), append(chart.Series, plot.Series{Name: name})
		}
		chart.Series[i].X = append(chart.Series[i].X, x)
		c.addTo(&chart.Series[i], m)
	}
	for _, c := range placed {
		add(c.variant.name(others), c, place(c))
		if along == Anchors && c.variant.anchors.Percent > 0 {
			chart.X.Label = "anchors, % of rows"
		}
	}
	for _, c := range cells {
		if math.IsNaN(place(c)) && len(placed) > 0 {
			add(c.Method, c, place(placed[0]))
			add(c.Method, c, place(placed[len(placed)-1]))
		}
	}
	return chart
}

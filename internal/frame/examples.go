package frame

import (
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/rows"
)

// Examples is rows whose classes are known.
type Examples struct {
	rows *sample.Sample
	// classes has one entry a row, and counts one a class.
	classes []int
	counts  []float64
}

// NewExamples picks the rows of data that have a class. Classes has one entry a row, negative where it is not known.
func NewExamples(data rows.Source, classes []int32) *Examples {
	const mostValues = 1 << 23
	known := []int{}
	for i, class := range classes {
		if class >= 0 {
			known = append(known, i)
		}
	}
	_, columns := data.Dims()
	known = atMost(known, max(mostValues/columns, leastRows))
	e, places := &Examples{rows: sample.Of(data, known)}, map[int32]int{}
	for _, i := range known {
		place, met := places[classes[i]]
		if !met {
			place, places[classes[i]], e.counts = len(e.counts), len(e.counts), append(e.counts, 0)
		}
		e.classes = append(e.classes, place)
		e.counts[place]++
	}
	return e
}

// check returns the examples' first fault, with its place in the data.
func (e *Examples) check() error {
	if len(e.counts) < 2 || len(e.classes) < len(e.counts)+2 {
		const problem = "%d rows have one of %d classes; learning takes two classes, and two rows more than classes"
		return &rows.Error{Row: -1, Column: -1, Err: fmt.Errorf(problem, len(e.classes), len(e.counts))}
	}
	_, err := readPilot(e.rows, len(e.classes))
	return e.rows.Locate(err)
}

// weigh divides the size of each field by the root of its between-class share of the variance.
func (e *Examples) weigh(sizes []float64, r recoding) error {
	// A trace of every field is kept, so that rows which differ stay apart.
	const leastShare = 1e-4
	p, err := readPilot(r.over(e.rows), len(e.classes))
	if err != nil {
		return err
	}
	classes := float64(len(e.counts))
	shares := make([]float64, len(r.fields))
	for i, f := range r.fields {
		var between, within float64
		for j := f.at; j < f.at+f.width(); j++ {
			b, w := e.squares(p.column(j), inverse(sizes[j]))
			between, within = between+b, within+w
		}
		// Chance alone puts (classes-1)/(rows-classes) of within between the classes. Twice that is taken off.
		if between -= 2 * within * (classes - 1) / (float64(p.rows) - classes); between > 0 {
			shares[i] = between / (between + within)
		}
	}
	best := slices.Max(shares)
	for i, f := range r.fields {
		for j := f.at; j < f.at+f.width() && best > 0; j++ {
			sizes[j] /= math.Sqrt(max(shares[i]/best, leastShare))
		}
	}
	return nil
}

// squares returns the sums of squares between and within the classes of a column times gain.
func (e *Examples) squares(values []float64, gain float64) (between, within float64) {
	means, mean, origin := make([]float64, len(e.counts)), 0.0, values[0]
	for i, class := range e.classes {
		values[i] = (values[i] - origin) * gain
		means[class] += values[i] / e.counts[class]
		mean += values[i] / float64(len(values))
	}
	for i, class := range e.classes {
		between += (means[class] - mean) * (means[class] - mean)
		within += (values[i] - means[class]) * (values[i] - means[class])
	}
	return between, within
}

package frame

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/rows"
)

// learnDense returns the frame, without projection, that suits the dense rows of a sample.
func learnDense(solver eigen.Solver, source rows.Source, weights []float32, opts Options) (*Frame, error) {
	f := &Frame{Choice: Choice{opts.Scale, cmp.Or(opts.Metric, Euclidean)}, Unit: 1, denoise: opts.Scale != Unscaled}
	var err error
	if f.recoding, err = learnRecoding(source, opts); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(f.fields, field.isPlace) {
		f.Metric = Haversine
	}
	s, err := f.glance(solver, source)
	if err != nil {
		return nil, err
	}
	source = f.over(source)
	alike, err := f.chooseScale(solver, source, s, opts)
	if err != nil {
		return nil, err
	}
	f.dim, f.lattices = f.width, findLattices(f.fields, s.columns)
	for _, c := range s.columns {
		f.deviations = append(f.deviations, c.deviation)
	}
	return f, f.learnAffine(solver, source, weights, s, alike, opts)
}

// glance profiles the coordinates on a few rows, and folds those that have huge gaps.
func (f *Frame) glance(solver eigen.Solver, source rows.Source) (*study, error) {
	count := min(max(glanceValues/f.width, leastRows), glanceRows)
	s, err := newStudy(solver.Pool, f.fields, f.over(source), count)
	if err != nil || f.Metric == Cosine || !learnFolds(f.fields, s.columns) {
		return s, err
	}
	f.recoding = newRecoding(f.fields, f.columns)
	return newStudy(solver.Pool, f.fields, f.over(source), count)
}

// chooseScale settles the scale. If that is Balanced, it has deepened the study, and returns which fields share a unit.
func (f *Frame) chooseScale(solver eigen.Solver, source rows.Source, s *study, opts Options) (alike []bool, err error) {
	if opts.Examples != nil {
		f.Scale = cmp.Or(f.Scale, Standard)
	}
	if f.Scale != AutoScale && f.Scale != Balanced {
		return nil, nil
	}
	alike = make([]bool, len(f.fields))
	var dates int
	for i, field := range f.fields {
		if alike[i] = field.isNumber() && isPlain(opts.Kinds, field.column); field.isNumber() && !alike[i] {
			dates++
		}
	}
	// Categories, dates and places have no unit in common with anything else.
	mixed := len(f.fields) > 1 && dates < len(f.fields) && slices.Contains(alike, false)
	if f.Scale == AutoScale && !mixed && (f.Metric == Cosine || !s.manyNarrow(alike)) {
		f.Scale = Unscaled
		return nil, nil
	}
	if err := s.deepen(solver, source); err != nil {
		return nil, err
	}
	differ := f.Scale == Balanced || s.unitsDiffer(alike)
	if f.Scale = Unscaled; differ || mixed {
		f.Scale = Balanced
	}
	if differ {
		clear(alike)
	}
	return alike, nil
}

// learnAffine sets the centre and the gains.
func (f *Frame) learnAffine(solver eigen.Solver, source rows.Source, weights []float32, s *study, alike []bool, opts Options) error {
	cosine := f.Metric == Cosine
	c, err := newCentring(solver.Pool, source, weights, cosine && f.Scale == Unscaled)
	if err != nil {
		return err
	}
	origins, sizes := c.centre, slices.Repeat([]float64{1 / c.gain}, f.width)
	switch f.Scale {
	case Unscaled:
		if !cosine {
			f.Unit = finite(1 / c.gain)
		}
	case Balanced:
		sizes = s.balance(alike)
		err = c.sizeConstants(sizes)
	default:
		origins, sizes, err = c.scales(f.Scale)
		f.keepShapes(sizes)
	}
	if err == nil && opts.Examples != nil {
		f.Scale, f.Unit, err = Learned, 1, opts.Examples.weigh(sizes, f.recoding)
	}
	if err != nil {
		return err
	}
	if cosine {
		f.shift, c.centre = make([]float32, f.width), origins
	}
	for j, size := range sizes {
		sizes[j] = inverse(size)
	}
	f.setAffine(c.centre, sizes)
	return nil
}

// sizeConstants gives a size to the columns that were constant in the pilot.
// If they vary at all, they are rare flags that showed no structure.
func (c *centring) sizeConstants(sizes []float64) error {
	if !slices.Contains(sizes, 0) {
		return nil
	}
	_, ranges, err := c.scales(MinMax)
	for j, size := range sizes {
		sizes[j] = cmp.Or(size, ranges[j]/2/math.Sqrt(priorStructure))
	}
	return err
}

// keepShapes gives the coordinates of a field one size: 1 for a category, so that
// a rare level is no further than a common one, and for a place that of a round one.
func (f *Frame) keepShapes(sizes []float64) {
	for _, field := range f.fields {
		own, size := sizes[field.at:][:field.width()], 1.0
		if field.isNumber() {
			continue
		} else if field.isPlace() {
			size = placeSize(own[0], own[1], own[2])
		}
		for j := range own {
			own[j] = size
		}
	}
}

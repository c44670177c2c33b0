package dataio

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

var (
	errRowCount = errors.New("the column does not have as many rows as the file states, so the file is damaged; save it again")
	errSampled  = errors.New("the sample is complete")
)

// columnFile is an open Parquet or Arrow file.
type columnFile struct {
	*frame
	*loader
	plan *plan
	// starts has the first row of each group, and then the number of rows.
	starts []int
}

func (l *loader) readColumnar(in *input) error {
	var format column.Opener = l.options.Parquet
	if in.format == "arrow" {
		if format = l.options.Arrow; format == nil {
			return optionErrorf("this program was built without Arrow; use .csv or .npy")
		}
	} else if format == nil {
		return errNoParquet
	}
	file, size, err := l.seekable(in)
	if err != nil {
		return err
	}
	stored, err := format.Open(file, size)
	if err != nil {
		return err
	}
	f := &columnFile{frame: newFrame(stored), loader: l, starts: []int{0}}
	for _, count := range f.Groups() {
		if count < 0 || count > 1<<38-f.rowCount() {
			return errRowCount
		}
		f.starts = append(f.starts, f.rowCount()+count)
	}
	if f.rowCount() == 0 {
		return ErrEmpty
	}
	f.describe(f.starts, l.options.IDColumn != "none")
	f.addKeys(l.current().keysBeside(f.names()))
	if l.graph && f.holdsEdges() {
		return f.readEdges(in)
	}
	names := f.names()
	if f.plan, err = l.plan(schema{width: len(names), names: names, blank: f.hidden, isIndex: f.isIndex, sparse: l.first != nil && l.first.isList}); err != nil {
		return err
	}
	if in.file == nil {
		size = 0 // The copy has been counted.
	}
	return f.readColumns(size)
}

func (f *columnFile) rowCount() int { return f.starts[len(f.starts)-1] }

func (f *columnFile) isIndex(p *plan, j int) (bool, error) {
	field := f.Fields()[j]
	isText, isKey := field.Type.Size == 0 || field.Time, j >= len(f.Reader.Fields())
	if j == f.index || isKey || field.Length > 0 || field.Bool || !isText && field.Type.Kind == 'f' && !strings.HasSuffix(strings.ToLower(field.Name), "id") && !strings.HasPrefix(field.Name, "__") {
		return j == f.index, nil
	}
	return f.loader.isIndex(p, j, isText, func() (cells []string) {
		// A column that cannot be read is no index, and fails when it is read in earnest.
		_ = f.texts(j, func(texts *column.Texts) error {
			for i := range min(texts.Len(), 100) {
				cells = append(cells, string(texts.At(i)))
			}
			return errSampled
		})
		return cells
	})
}

func (f *columnFile) readColumns(size int64) error {
	p := f.plan
	if p.id >= 0 {
		if err := f.texts(p.id, func(ids *column.Texts) error { return f.ids.add(f.store, ids) }); err != nil {
			return err
		}
	}
	if p.label >= 0 {
		if err := f.texts(p.label, f.addClasses); err != nil {
			return err
		}
	}
	if p.weight >= 0 {
		weights, err := f.numbers([]int{p.weight}, make([]*coder, 1), 0)
		if err != nil {
			return err
		}
		if weights.Columns() > 1 {
			return &Error{Column: p.show(p.weight), Err: errors.New("a list is no weight; name a column of numbers")}
		}
		f.weights.Add(weights)
	}
	if f.inputRows += f.rowCount(); f.labelsOnly {
		return nil
	}
	if list := slices.IndexFunc(p.features, func(j int) bool { return f.Fields()[j].Length > 0 }); list >= 0 && len(p.features) > 1 {
		return f.listAmongOthers(p, p.features[list])
	}
	first := f.Fields()[p.features[0]]
	if p.isList = first.Length > 0; f.Sparse != nil || first.Sparse && first.Length > widestDense && f.features.Rows() == 0 && !f.graph {
		return f.readSparse(p.features[0])
	}
	coders, err := f.chooseCoders()
	if err != nil {
		return err
	}
	features, err := f.numbers(p.features, coders, size)
	if err != nil {
		return err
	}
	return f.addFeatures(features)
}

// widestDense is the length up to which sparse vectors are expanded. Spark stores any row so that has many zeros.
const widestDense = 4096

func (f *columnFile) readSparse(j int) error {
	vectors, ok := f.Reader.(column.SparseReader)
	if !ok {
		return errMixed
	}
	if f.plan.weight >= 0 {
		return optionErrorf("sparse vectors take no weights; give the column to --drop-columns in place of --weight-column")
	}
	a := &sparse.CSR[float32]{Rows: f.rowCount(), Columns: f.Fields()[j].Length, Offsets: []int64{0}}
	for group := range f.Groups() {
		err := vectors.Vectors(group, j, func(places []int32, values []float64) error {
			for _, value := range values {
				a.Values = append(a.Values, float32(value))
			}
			a.Indices = append(a.Indices, places...)
			a.Offsets = append(a.Offsets, int64(len(a.Indices)))
			return f.pool.Err()
		})
		if err == nil && len(a.Offsets) != f.starts[group+1]+1 {
			err = errRowCount
		}
		if err != nil {
			return f.inColumn(group, j, err)
		}
	}
	f.Columns, f.inputRows = nil, f.inputRows-a.Rows
	return cmp.Or(checkSparseShape(int64(a.Rows), int64(a.Columns), int64(len(a.Values))), f.addSparse(a, false))
}

// chooseCoders returns the coder of each feature that must be read as text, and nil for the others.
func (f *columnFile) chooseCoders() ([]*coder, error) {
	coders := make([]*coder, len(f.plan.features))
	for slot, j := range f.plan.features {
		field, seen := f.Fields()[j], numbers
		switch {
		case field.Length > 0:
			continue
		case field.Time:
			seen = dates
		case field.Bool:
			seen = levels
		case field.Type.Size == 0:
			seen = undecided
		}
		c := f.coder(slot, seen, field.Category || slices.Contains(f.plan.categories, j))
		if c != nil && c.holds == undecided && seen == numbers {
			c.holds = numbers
		}
		if c == nil && !field.Time || c != nil && c.holds == seen && (seen == numbers || seen == dates) {
			continue
		}
		coders[slot] = cmp.Or(c, f.newCoder(numbers))
		// The groups are read in no fixed order, so the first cells settle beforehand what the column holds.
		err := f.texts(j, func(texts *column.Texts) error {
			if coders[slot].settle(texts) {
				return errSampled
			}
			return nil
		})
		if err != nil && !errors.Is(err, errSampled) {
			return nil, err
		}
	}
	return coders, nil
}
func (f *columnFile) texts(j int, emit func(*column.Texts) error) error {
	for group, count := range f.Groups() {
		err := f.Texts(group, j, func(texts *column.Texts) error {
			if count -= texts.Len(); texts.Len() == 0 {
				return nil
			}
			return cmp.Or(f.pool.Err(), emit(texts))
		})
		if err == nil && count != 0 {
			err = errRowCount
		}
		if err != nil {
			return f.inColumn(group, j, err)
		}
	}
	return nil
}

func (f *columnFile) inColumn(group, j int, err error) error {
	if err == nil || f.plan == nil || f.pool.Err() != nil {
		return cmp.Or(f.pool.Err(), err)
	}
	if place, ok := err.(*rows.Error); ok {
		return &Error{Row: f.starts[group] + place.Row + 1, Column: f.plan.show(j), Err: place.Err}
	}
	return &Error{Column: f.plan.show(j), Err: err}
}

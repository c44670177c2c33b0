package dataio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/rows"
)

var (
	errRowCount = errors.New("the column does not have as many rows as the file states, so the file is damaged; save it again")
	errSampled  = errors.New("the sample is complete")
)

// columnFile is an open Parquet file.
type columnFile struct {
	column.Reader
	*loader
	plan *plan
	// starts has the first row of each group, and then the number of rows.
	starts []int
}

func (l *loader) readColumnar(in *input) error {
	if l.options.Parquet == nil {
		return errNoParquet
	}
	file, size, err := l.seekable(in)
	if err != nil {
		return err
	}
	f := &columnFile{loader: l, starts: []int{0}}
	if f.Reader, err = l.options.Parquet.Open(file, size); err != nil {
		return err
	}
	for _, count := range f.Groups() {
		if count < 0 || count > 1<<38-f.rowCount() {
			return errRowCount
		}
		f.starts = append(f.starts, f.rowCount()+count)
	}
	if f.rowCount() == 0 {
		return ErrEmpty
	}
	names := make([]string, len(f.Fields()))
	for j, field := range f.Fields() {
		names[j] = field.Name
	}
	if f.plan, err = l.plan(schema{width: len(names), names: names, isIndex: f.isIndex}); err != nil {
		return err
	}
	if in.file == nil {
		size = 0 // The copy has been counted.
	}
	return f.read(size)
}

func (f *columnFile) rowCount() int { return f.starts[len(f.starts)-1] }

func (f *columnFile) isIndex(p *plan, j int) (bool, error) {
	field := f.Fields()[j]
	if field.Index || field.Length > 0 || field.Type.Kind == 'f' && !strings.EqualFold(field.Name, "id") {
		return field.Index, nil
	}
	return f.loader.isIndex(p, j, field.Type.Size == 0, func() (cells []string) {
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

func (f *columnFile) read(size int64) error {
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
		weights, err := f.numbers([]int{p.weight}, 0)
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
	features, err := f.numbers(p.features, size)
	if err != nil {
		return err
	}
	p.isList = f.Fields()[p.features[0]].Length > 0
	return f.addFeatures(features)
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

// shape returns the number of values that some fields have in a row, and a type that holds them.
func (f *columnFile) shape(fields []int) (width int, t array.Type, err error) {
	t = array.TypeOf[float32]()
	var words []string
	for _, j := range fields {
		field := f.Fields()[j]
		if field.Type.Size == 0 {
			words = append(words, field.Name)
		} else if !field.Type.FitsFloat32() {
			t = array.TypeOf[float64]()
		}
		if width += max(1, field.Length); field.Length > 0 && len(fields) > 1 && err == nil {
			others := slices.DeleteFunc(slices.Clone(fields), func(other int) bool { return other == j })
			err = &Error{Column: f.plan.show(j), Err: fmt.Errorf("a column of lists must be the only feature; leave it, or %s and any others, out with --drop-columns", f.plan.show(others[0]))}
		}
	}
	switch {
	case words != nil:
		err = &Error{Row: 1, Column: quote(words[0]), Err: textColumnError("the value", words[0], words)}
	case width > MaxColumns:
		err = tooWide(width)
	}
	return width, t, err
}

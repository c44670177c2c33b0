package parquet

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/parquet-go/parquet-go"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/column"
)

// Format is Parquet, as a dataio.Columnar.
type Format struct{}

type reader struct {
	file   *parquet.File
	fields []column.Field
	// leaves has the stored column of each field, or nil for a nested field that has several.
	leaves []*leaf
	// vectors has the fields that are Spark's vectors.
	vectors map[int]*vector
	// widened opens the file with its 32-bit integers as 64-bit ones.
	widened   func() (*parquet.File, error)
	groups    []int
	scratches sync.Pool
}

// errEnough ends a read early.
var errEnough = errors.New("enough")

// Open reads a file's schema.
func (Format) Open(input io.ReaderAt, size int64) (_ column.Reader, err error) {
	defer survive(&err)
	file, err := open(input, size)
	if err != nil {
		return nil, damaged(err)
	}
	r := &reader{file: file, vectors: map[int]*vector{}}
	r.widened = sync.OnceValues(func() (*parquet.File, error) { return widen(input, size) })
	for _, group := range file.RowGroups() {
		r.groups = append(r.groups, int(group.NumRows()))
	}
	for i, top := range file.Root().Columns() {
		field, stored := column.Field{Name: top.Name()}, onlyLeaf(top)
		r.leaves = append(r.leaves, stored)
		switch v := vectorOf(top); {
		case v != nil:
			r.vectors[i], field.Type = v, array.TypeOf[float64]()
			field.Length, field.Sparse, err = r.firstVector(v)
		case stored == nil || stored.numbers.Size == 0 || stored.MaxRepetitionLevel() > 1:
		case stored.MaxRepetitionLevel() == 1:
			field.Type = stored.numbers
			field.Length, err = r.firstLength(i)
		default:
			field.Type, field.Time, field.Bool = stored.numbers, stored.isTime, stored.Type().Kind() == parquet.Boolean
		}
		if err != nil {
			return nil, err
		}
		r.fields = append(r.fields, field)
	}
	return r, nil
}

func damaged(err error) error {
	return fmt.Errorf("the Parquet file is truncated or damaged (%w); copy or save it again", err)
}

// survive, when deferred, reports a panic as the damage that caused it.
func survive(err *error) {
	if value := recover(); value != nil {
		*err = damaged(fmt.Errorf("%v", value))
	}
}

func (r *reader) Fields() []column.Field { return r.fields }

func (r *reader) Pandas() string {
	description, _ := r.file.Lookup("pandas")
	return description
}

func (r *reader) Groups() []int { return r.groups }

// pages hands each page of a stored column in one group to use.
func (r *reader) pages(group int, stored *leaf, use func(parquet.Page) error) (err error) {
	defer survive(&err)
	file := r.file
	if stored.needsWidening(&file.Metadata().RowGroups[group].Columns[stored.Index()].MetaData) {
		if file, err = r.widened(); err != nil {
			return damaged(err)
		}
	}
	pages := file.RowGroups()[group].ColumnChunks()[stored.Index()].Pages()
	defer pages.Close()
	for {
		page, err := pages.ReadPage()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return damaged(err)
		}
		err = use(page)
		if parquet.Release(page); err != nil {
			return err
		}
	}
}

// eachValue is the slow way through a page, which copes with every type and with nulls.
func eachValue(page parquet.Page, use func(parquet.Value) error) error {
	values, buffer := page.Values(), make([]parquet.Value, 256)
	for {
		n, err := values.ReadValues(buffer)
		for _, value := range buffer[:n] {
			if err := use(value); err != nil {
				return err
			}
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return damaged(err)
		}
	}
}

// firstLength returns the length of the first list that has a value.
func (r *reader) firstLength(field int) (int, error) {
	length, filled := 0, false
	for group := 0; group < len(r.groups) && !filled; group++ {
		err := r.pages(group, r.leaves[field], func(page parquet.Page) error {
			return eachValue(page, func(value parquet.Value) error {
				if value.RepetitionLevel() == 0 {
					if filled {
						return errEnough
					}
					length = 0
				}
				length, filled = length+1, filled || !value.IsNull()
				return nil
			})
		})
		if err != nil && err != errEnough {
			return 0, err
		}
	}
	return max(1, length), nil
}

func (r *reader) Texts(group, field int, emit func(*column.Texts) error) error {
	stored := r.leaves[field]
	if stored == nil || stored.MaxRepetitionLevel() > 0 {
		return column.ErrNested
	}
	var texts, entries column.Texts
	return r.pages(group, stored, func(page parquet.Page) (err error) {
		texts.Reset()
		if page.Dictionary() == nil || int64(page.Dictionary().Len()) > page.NumValues() || page.NumNulls() > 0 {
			err = stored.addTexts(&texts, page)
		} else {
			if entries.Len() == 0 {
				err = stored.addTexts(&entries, page.Dictionary().Page())
			}
			indices := page.Data()
			for _, index := range indices.Int32() {
				texts.Add(entries.At(int(index)))
			}
		}
		if err != nil {
			return err
		}
		return emit(&texts)
	})
}

func (l *leaf) addTexts(texts *column.Texts, page parquet.Page) error {
	var cell []byte
	return eachValue(page, func(value parquet.Value) error {
		cell = l.appendText(cell[:0], value)
		texts.Add(cell)
		return nil
	})
}

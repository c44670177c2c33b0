package dataio

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sort"
	"sync/atomic"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// Dataset is the rows or nodes of one or more files.
type Dataset struct {
	// Exactly one of Source, Sparse and Graph is set.
	Source rows.Source
	Sparse *sparse.CSR[float32]
	// Graph has the edges as written: it may be directed, and repeated edges are summed.
	Graph *sparse.CSR[float64]

	// Columns names the features. It is nil where the files do not.
	Columns []string
	// Kinds says which features are categories or dates. It is nil where all are plain numbers.
	Kinds []rows.Kind
	// Fills has what stands in each feature for a missing value, also if none is missing. It is nil unless they are filled.
	Fills []float64
	// IDColumn names the column of ids, if there is one. One without a name is called as in "column 1".
	IDColumn string
	// ClassNames is nil where there are no true classes.
	ClassNames []string
	// Notes and Warnings are sentences on how the files were read.
	Notes, Warnings []string

	// exact has the values of Sparse where float32 blurs them.
	exact []float64

	store  *store.Store
	closed atomic.Bool
	files  []origin
	// These have all rows of the input, and kept marks those that are not dropped.
	features, weights, classes array.Stack
	ids                        idList
	inputRows                  int
	kept                       *keptRows
	// libsvm says that the columns are numbered as a LIBSVM file has them.
	libsvm bool
	// graph says that the files hold pairs of nodes.
	graph        bool
	renumberings []renumbering
}

// origin is the file that a range of rows came from.
type origin struct {
	path  string
	first int
	plan  *plan
	keys  []partitionKey
	// opened is the state of a regular file, for as long as it may still be read.
	opened fs.FileInfo
	mapped bool
}

// Blank returns a data set of rows without features or ids, for writing results that have no input file.
func Blank(rows int) *Dataset { return &Dataset{inputRows: rows, store: store.New(0)} }

// Rows returns the number of rows or nodes, without the dropped ones.
func (d *Dataset) Rows() int {
	if d.kept != nil {
		return d.kept.count
	}
	return d.inputRows
}

// InputRows returns the number of rows or nodes in the files.
func (d *Dataset) InputRows() int { return d.inputRows }

// Classes fills dst with the true classes of the rows from first on, as places
// in ClassNames. A row without a class has -1.
func (d *Dataset) Classes(first int, dst []int32) error {
	if d.classes.Rows() == 0 {
		return errors.New("the data has no true classes")
	}
	if err := d.checkRange(first, len(dst)); err != nil {
		return err
	}
	return gather(d, &d.classes, dst, first, new(rows.Scratch))
}

func (d *Dataset) checkRange(first, count int) error {
	if d.closed.Load() {
		return fs.ErrClosed
	}
	if first < 0 || count < 0 || count > d.Rows()-first {
		return fmt.Errorf("rows %d to %d are not among the %d rows", first, first+count, d.Rows())
	}
	return nil
}

// Locate gives an error about a row or column of the data the file, row and
// column that the user knows. It returns other errors as they are, unless a
// file has changed meanwhile, which is then their likely cause.
func (d *Dataset) Locate(err error) error {
	if err == nil || len(d.files) == 0 {
		return err
	}
	if changed := d.verify(); changed != nil {
		return changed
	}
	place, ok := errors.AsType[*rows.Error](err)
	if !ok {
		return err
	}
	located, from := &Error{Err: place.Err}, d.files[0]
	if place.Row >= 0 && place.Row < d.Rows() {
		row := d.kept.input(place.Row)
		from = d.files[sort.Search(len(d.files), func(i int) bool { return d.files[i].first > row })-1]
		located.Row = row - from.first + 1
	}
	located.Path = from.path
	switch {
	case d.Graph != nil && min(place.Row, place.Column) >= 0 && max(place.Row, place.Column) < d.inputRows:
		return &Error{Path: from.path, Err: fmt.Errorf("the edge from node %s to node %s: %w", d.id(place.Row), d.id(place.Column), place.Err)}
	case from.plan != nil && !from.plan.isList && place.Column >= 0 && place.Column < len(from.plan.features):
		located.Column = from.plan.show(from.plan.features[place.Column])
	case place.Column >= 0:
		located.Column = fmt.Sprint(place.Column + 1)
	case from.plan != nil && from.plan.weight >= 0 && errors.Is(err, rows.ErrBadWeight):
		located.Column = from.plan.show(from.plan.weight)
	}
	if place.Err == rows.ErrNotFinite && d.Source != nil {
		located.Err = fmt.Errorf("%w; mend the value, or if it is missing (NaN) %s", place.Err, advice{pairs: d.graph}.forMissing())
	}
	return located
}

func (d *Dataset) id(row int) string {
	var ids column.Texts
	if d.ids.read(&ids, row, 1) != nil {
		return "?"
	}
	return quote(ids.At(0))
}

// verify checks that no file which is still in use was rewritten.
func (d *Dataset) verify() error {
	for _, from := range d.files {
		if err := from.verify(); err != nil {
			return err
		}
	}
	return nil
}

func (o origin) verify() error {
	if o.opened == nil {
		return nil
	}
	now, err := os.Stat(o.path)
	if err == nil && os.SameFile(now, o.opened) && (now.Size() != o.opened.Size() || !now.ModTime().Equal(o.opened.ModTime())) {
		return &Error{Path: o.path, Err: ErrChanged}
	}
	return nil
}

// Close frees the data. No read may be under way, and no block may be used afterwards.
func (d *Dataset) Close() error {
	d.closed.Store(true)
	return d.store.Close()
}

// source reads the dense features, and fills in means where those are set.
type source struct {
	*Dataset
	means []float64
}

func (s source) Dims() (rows, columns int) { return s.Rows(), s.features.Columns() }

// amends reports whether the values differ from the stored ones.
func (s source) amends() bool { return s.means != nil || s.renumberings != nil }

func (s source) Read(first, count int, scratch *rows.Scratch) (block rows.Block, err error) {
	defer parallel.Recover(&err)
	if err := s.checkRange(first, count); err != nil {
		return block, err
	}
	if s.features.Double() || s.amends() {
		if block.Float64, err = readBlock(s, first, count, scratch, scratch.Float64); err == nil {
			s.renumber(block.Float64)
			fillMeans(block.Float64, s.means)
		}
	} else {
		block.Float32, err = readBlock(s, first, count, scratch, scratch.Float32)
	}
	if err == nil {
		block.Remainders, err = s.remainders(block.Float64, first, scratch)
	}
	if err == nil && s.weights.Rows() > 0 {
		block.Weights = scratch.Weights(count)
		err = gather(s.Dataset, &s.weights, block.Weights, first, scratch)
	}
	return block, err
}

func readBlock[T sparse.Float](s source, first, count int, scratch *rows.Scratch, room func(int) []T) ([]T, error) {
	if s.kept == nil && !s.amends() {
		if values := array.View[T](&s.features, first, count); values != nil {
			return values, nil
		}
	}
	values := room(count * s.features.Columns())
	return values, gather(s.Dataset, &s.features, values, first, scratch)
}

// gather fills dst with the kept rows of a stack, from the first-th on.
func gather[T store.Number](d *Dataset, stack *array.Stack, dst []T, first int, scratch *rows.Scratch) error {
	columns := stack.Columns()
	for row, count := range d.kept.runs(first, len(dst)/columns) {
		if err := array.Fill(stack, dst[:count*columns], row, scratch); err != nil {
			return err
		}
		dst = dst[count*columns:]
	}
	return nil
}

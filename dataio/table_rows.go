package dataio

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/text"
)

var errRepeatedHeader = errors.New("the line repeats the header; remove it, or give the files that were joined as several inputs")

// table parses the chunks of one file.
type table struct {
	*plan
	advice
	layout        *text.Layout
	allowsMissing bool
	// width is the number of values in a row.
	width int
	// slots has each column's place among the features if it holds plain numbers, and sets its place in coded. Others have -1.
	slots, sets []int
	coded       []codedColumn
	// list is the column of lists, where the plan has one.
	list int
	// keys is a line with the cells that the file's folders add to every row.
	keys []byte
	// header has the features' names if they are numbers that no row is likely to have.
	header []float64
	// gap is the empty rows since the last chunk that had others. They count only if more rows follow.
	gap emptyRows
}

type codedColumn struct {
	*coder
	column, slot int
	exact        bool
}

// emptyRows is a run of rows of bare separators.
type emptyRows struct{ count, line int }

func (e *emptyRows) extend(more emptyRows, lines int) {
	if e.count == 0 {
		e.line = more.line + lines
	}
	e.count += more.count
}

// tableChunk is the rows of one chunk, or its first fault.
type tableChunk struct {
	rows            int
	values, weights []float64
	// singles has the values, if float32 holds them all exactly.
	singles           []float32
	sets              []cellSet
	ids, classes      column.Texts
	leading, trailing emptyRows
	err               *Error
}

func (t *table) reset(c *tableChunk) {
	c.rows, c.values, c.singles, c.weights = 0, c.values[:0], c.singles[:0], c.weights[:0]
	c.leading, c.trailing = emptyRows{}, emptyRows{}
	c.ids.Reset()
	c.classes.Reset()
	if c.sets == nil {
		c.sets = make([]cellSet, len(t.coded))
	}
	for i := range c.sets {
		c.sets[i].reset()
	}
}

func (t *table) parse(c *tableChunk, data []byte) {
	t.reset(c)
	s := text.NewScanner(data, t.layout.Dialect)
	for {
		more := s.Record()
		// Ids keep the output aligned without the empty rows.
		if s.Empty > 0 && t.id < 0 {
			if c.err = t.passEmptyRows(s, c, more); c.err != nil {
				return
			}
		}
		if !more {
			break
		}
		if j, err := t.parseRow(s, c, c.addRow(t.width)); err != nil || s.Err != nil {
			c.err = &Error{Row: c.rows, Line: s.Line() + 1, Err: cmp.Or(s.Err, err)}
			if j >= 0 {
				c.err.Column = t.show(j)
			}
			return
		}
	}
	if t.coded == nil {
		c.narrow()
	}
}

func (c *tableChunk) addRow(width int) []float64 {
	c.rows++
	c.values = slices.Grow(c.values, width)[:c.rows*width]
	return c.values[len(c.values)-width:]
}

// narrow fills singles, as far as float32 holds the values.
func (c *tableChunk) narrow() {
	c.singles = slices.Grow(c.singles[:0], len(c.values))
	for _, value := range c.values {
		if float64(float32(value)) != value && !math.IsNaN(value) {
			return
		}
		c.singles = append(c.singles, float32(value))
	}
}

// passEmptyRows takes in the empty rows that a scanner has just passed. more says that a record follows them.
func (t *table) passEmptyRows(s *text.Scanner, c *tableChunk, more bool) *Error {
	switch {
	case c.rows == 0:
		c.leading = emptyRows{s.Empty, s.EmptyLine() + 1}
	case !more:
		c.trailing = emptyRows{s.Empty, s.EmptyLine() + 1}
	case !t.allowsMissing:
		return &Error{Row: c.rows + 1, Line: s.EmptyLine() + 1, Err: t.emptyRow()}
	default:
		for range s.Empty {
			t.addEmptyRow(c)
		}
	}
	return nil
}

func (t *table) addEmptyRow(c *tableChunk) {
	setMissing(c.addRow(t.width))
	for i := range c.sets {
		c.sets[i].add(nil)
	}
	if t.label >= 0 {
		c.classes.Add(nil)
	}
	if t.weight >= 0 {
		c.weights = append(c.weights, 0)
	}
}

func setMissing(values []float64) {
	for i := range values {
		values[i] = math.NaN()
	}
}

// parseRow reads a record. With an error it returns the column, or -1.
func (t *table) parseRow(s *text.Scanner, c *tableChunk, row []float64) (int, error) {
	width := t.layout.Width
	if j, err := t.parseCells(s, c, row, 0, width); err != nil {
		return j, err
	}
	if t.header != nil && slices.Equal(row, t.header) && !bytes.ContainsAny(s.Text(), "."+string(t.layout.Decimal)) {
		return -1, errRepeatedHeader
	}
	if t.keys != nil {
		keys := text.NewScanner(t.keys, text.Dialect{Delimiter: ','})
		keys.More = true
		if j, err := t.parseCells(keys, c, row, width, len(t.slots)); err != nil {
			return j, err
		}
	}
	return -1, endRecord(s, width)
}

func (t *table) parseCells(s *text.Scanner, c *tableChunk, row []float64, first, end int) (int, error) {
	for j, slot := range t.slots[first:end] {
		if j += first; !s.More {
			return -1, raggedError(j, end)
		}
		if slot >= 0 {
			value, ok := s.Number()
			if !ok {
				var err error
				if value, err = t.oddNumber(s.Cell(), j); err != nil {
					return j, err
				}
			}
			row[slot] = value
		} else if err := t.parseOther(s.Cell(), c, row, j); err != nil {
			return j, err
		}
	}
	return -1, nil
}

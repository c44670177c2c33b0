package dataio

import (
	"errors"
	"fmt"
	"math"

	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/text"
	"github.com/ascfast/ascfast/rows"
)

// endRecord checks that nothing but separators follows a record's last cell.
func endRecord(s *text.Scanner, width int) error {
	filled := width
	for cells := width + 1; s.More; cells++ {
		if len(s.Cell()) > 0 {
			filled = cells
		}
	}
	if filled > width {
		return raggedError(filled, width)
	}
	return nil
}

func raggedError(cells, width int) error {
	return fmt.Errorf("the row has %d cells where the table has %d columns; mend the row, or name the separator with --delimiter", cells, width)
}

func (t *table) parseOther(cell []byte, c *tableChunk, row []float64, j int) error {
	switch t.roles[j] {
	case feature:
		if t.isList {
			return t.parseList(cell, row)
		}
		set := &c.sets[t.sets[j]]
		if set.add(cell); len(t.names) > 1 && string(cell) == t.names[j] && t.repeatsHeader(c) {
			return errRepeatedHeader
		}
	case identifier:
		c.ids.Add(cell)
	case label:
		c.classes.Add(cell)
	case weight:
		value, ok := text.ParseNumber(cell, t.layout.Decimal)
		if c.weights = append(c.weights, value); !ok || value < 0 {
			return fmt.Errorf("%s is no weight: %w", quote(cell), rows.ErrBadWeight)
		}
	case blank:
		if len(cell) > 0 {
			return fmt.Errorf("%s stands in a column that has no name and is empty in the first rows; name the column, or leave it out with --drop-columns %d", quote(cell), j+1)
		}
	}
	return nil
}

// oddNumber reads a feature's cell that is not a plain number.
func (t *table) oddNumber(cell []byte, j int) (float64, error) {
	if value, ok := text.ParseNumber(cell, t.layout.Decimal); ok {
		return value, nil
	}
	switch {
	case text.IsMissing(cell) && t.allowsMissing:
		return math.NaN(), nil
	case text.IsMissing(cell):
		return 0, t.missing(cell, false)
	case text.IsInfinite(cell):
		return 0, fmt.Errorf("%s is %w; mend or remove the row", quote(cell), rows.ErrNotFinite)
	case t.names != nil && string(cell) == t.names[j]:
		return 0, errRepeatedHeader
	}
	if j == 0 && t.id < 0 {
		return 0, fmt.Errorf("%w; if the column holds ids, give --id-column 1", t.notNumber(cell))
	}
	return 0, t.notNumber(cell)
}

// repeatsHeader reports whether the current row has the names of all features, in a table of several that are all words.
// A table with numbers fails at one of those.
func (t *table) repeatsHeader(c *tableChunk) bool {
	for i, coded := range t.coded {
		if set := &c.sets[i]; len(set.places) < c.rows || string(set.cells.At(int(set.places[c.rows-1]))) != t.names[coded.column] {
			return false
		}
	}
	return len(t.coded) > 1
}

// takeList makes a column the table's column of lists, if one of its first cells is a list.
func (t *table) takeList(j int) bool {
	for _, cell := range t.layout.Column(j) {
		if text.IsList([]byte(cell)) {
			t.isList, t.list, t.width = true, j, 0
			return text.EachItem([]byte(cell), func([]byte) bool { t.width++; return t.width <= MaxColumns })
		}
	}
	return false
}

func (t *table) parseList(cell []byte, row []float64) (err error) {
	count := 0
	isList := text.EachItem(cell, func(item []byte) bool {
		value, ok := text.ParseNumber(item, 0)
		switch {
		case ok:
		case string(item) == "...":
			err = errors.New("NumPy has shortened the list to its ends; write it with tolist(), or save the table as Parquet")
		case text.IsMissing(item) && t.allowsMissing:
			value = math.NaN()
		case text.IsMissing(item):
			err = t.missing(item, false)
		default:
			err = fmt.Errorf("%s in the list is not a finite number; mend it", quote(item))
		}
		if count < len(row) {
			row[count] = value
		}
		count++
		return err == nil
	})
	switch missing := count == 0 && (isList || text.IsMissing(cell)); {
	case err != nil:
		return err
	case missing && !t.allowsMissing:
		return t.missing(cell, false)
	case missing:
		setMissing(row)
	case count != len(row):
		return errors.Unwrap(column.UnevenList(0, len(row)))
	}
	return nil
}

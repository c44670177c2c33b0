package dataio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/dataio/internal/text"
	"github.com/ascfast/ascfast/rows"
)

var errRepeatedHeader = errors.New("the line repeats the header; remove it, or give the files that were joined as several inputs")

func (l *loader) openText(in *input) (*text.Reader, error) {
	reader := text.NewReader(in.stream)
	l.sawText = true
	return reader, reader.SkipLines(l.options.SkipLines)
}

func (l *loader) readText(in *input) error {
	reader, err := l.openText(in)
	if err != nil {
		return err
	}
	head, err := reader.Head()
	if err != nil {
		return err
	}
	if in.format == "libsvm" || l.options.Format != "text" && isLIBSVM(head) {
		return l.readLIBSVM(reader)
	}
	layout, err := l.readLayout(reader, l.options.hints())
	if err != nil {
		return err
	}
	return l.readTable(reader, layout)
}

func (l *loader) readLayout(reader *text.Reader, hints text.Hints) (*text.Layout, error) {
	layout, err := text.ReadLayout(reader, hints)
	if err == nil && !l.sawLayout {
		l.sawLayout, l.Notes = true, append(l.Notes, layout.Notes...)
	}
	return layout, err
}

func (l *loader) readTable(reader *text.Reader, layout *text.Layout) error {
	p, err := l.plan(schema{layout.Width, layout.Names, layout.Blank, func(p *plan, j int) (bool, error) {
		return l.isIndex(p, j, layout.Text[j], func() []string { return layout.Column(j) })
	}})
	if err != nil {
		return err
	}
	t := &table{plan: p, layout: layout, allowsMissing: l.options.allowsMissing(), slots: make([]int, layout.Width)}
	for j := range t.slots {
		t.slots[j] = -1
	}
	for slot, j := range p.features {
		t.slots[j] = slot
	}
	numeric := p.features
	if p.weight >= 0 {
		numeric = append(slices.Clip(numeric), p.weight)
	}
	if err := layout.ChooseDecimal(numeric); err != nil {
		return err
	}
	t.header = layout.UnusualHeader(p.features)
	err = text.Parse(l.pool, reader, t.parse, func(c *tableChunk, lines int) error {
		if c.err != nil {
			c.err.Row += l.inputRows - l.current().first
			return c.err.after(lines)
		}
		return l.addChunk(c, len(p.features))
	})
	if err != nil || p.id < 0 {
		return err
	}
	return l.refuseTotals()
}

// refuseTotals fails if the current file's last row is named as a total, and does add up the first feature.
func (l *loader) refuseTotals() error {
	first, last := l.current().first, l.inputRows-1
	if last <= first || !slices.Contains([]string{`"total"`, `"totals"`, `"grand total"`, `"sum"`}, strings.ToLower(l.id(last))) {
		return nil
	}
	var sum, size, total float64
	row := make([]float64, len(l.first.features))
	for i, scratch := first, new(rows.Scratch); i <= last && len(row) > 0; i++ {
		if err := array.Fill(&l.features, row, i, scratch); err != nil {
			return err
		}
		if !math.IsNaN(row[0]) {
			sum, size, total = sum+total, size+math.Abs(total), row[0]
		}
	}
	if math.Abs(sum-total) > size/1000 {
		return nil
	}
	return &Error{Row: last - first + 1, Err: errors.New("the last row is the total of the others; remove it")}
}

// table parses the chunks of one file.
type table struct {
	*plan
	layout        *text.Layout
	allowsMissing bool
	// slots has each column's place among the features, or -1.
	slots []int
	// header has the features' names if they are numbers that no row is likely to have.
	header []float64
}

// tableChunk is the rows of one chunk, or its first fault.
type tableChunk struct {
	rows            int
	values, weights []float64
	// singles has the values, if float32 holds them all exactly.
	singles      []float32
	ids, classes column.Texts
	err          *Error
}

func (t *table) parse(c *tableChunk, data []byte) {
	c.rows, c.values, c.weights = 0, c.values[:0], c.weights[:0]
	c.ids.Reset()
	c.classes.Reset()
	s, width := text.NewScanner(data, t.layout.Dialect), len(t.features)
	for s.Record() {
		c.rows++
		c.values = slices.Grow(c.values, width)[:c.rows*width]
		if j, err := t.parseRow(s, c, c.values[len(c.values)-width:]); err != nil || s.Err != nil {
			c.err = &Error{Row: c.rows, Line: s.Line() + 1, Err: cmp.Or(s.Err, err)}
			if j >= 0 {
				c.err.Column = t.show(j)
			}
			return
		}
	}
	c.singles = slices.Grow(c.singles[:0], len(c.values))
	for _, value := range c.values {
		if float64(float32(value)) != value && !math.IsNaN(value) {
			return
		}
		c.singles = append(c.singles, float32(value))
	}
}

// parseRow reads a record. With an error it returns the column, or -1.
func (t *table) parseRow(s *text.Scanner, c *tableChunk, row []float64) (int, error) {
	for j, slot := range t.slots {
		if !s.More {
			return -1, raggedError(j, len(t.slots))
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
		} else if err := t.parseOther(s.Cell(), c, j); err != nil {
			return j, err
		}
	}
	if t.header != nil && slices.Equal(row, t.header) && !bytes.ContainsAny(s.Text(), "."+string(t.layout.Decimal)) {
		return -1, errRepeatedHeader
	}
	return -1, endRecord(s, len(t.slots))
}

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

func (t *table) parseOther(cell []byte, c *tableChunk, j int) error {
	switch t.roles[j] {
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
		return 0, fmt.Errorf("the value is missing (%s); give --missing drop or --missing mean, or leave the column out with --drop-columns", quote(cell))
	case text.IsInfinite(cell):
		return 0, fmt.Errorf("%s is %w; mend or remove the row", quote(cell), rows.ErrNotFinite)
	case t.names != nil && string(cell) == t.names[j]:
		return 0, errRepeatedHeader
	case t.layout.Text[j]:
		var words []string
		for _, other := range t.features {
			if t.layout.Text[other] {
				words = append(words, t.name(other))
			}
		}
		return 0, textColumnError(quote(cell), t.name(j), words)
	}
	if j == 0 && t.id < 0 {
		return 0, fmt.Errorf("%w; if the column holds ids, give --id-column 1", notNumberError(cell))
	}
	return 0, notNumberError(cell)
}

func textColumnError(what, name string, all []string) error {
	flag := strings.Join(all[:min(len(all), 40)], ",")
	if strings.ContainsFunc(flag, func(c rune) bool { return c <= ' ' || strings.ContainsRune("()$&;'\"*#<>|", c) }) {
		flag, name = fmt.Sprintf("%q", flag), fmt.Sprintf("%q", name)
	}
	return fmt.Errorf("%s is not a number; leave text out with --drop-columns %s, or give true classes as --label-column %s", what, flag, name)
}

func notNumberError(cell []byte) error {
	_, point := text.ParseNumber(cell, '.')
	if _, comma := text.ParseNumber(cell, ','); point || comma {
		return fmt.Errorf("%s does not have the decimal mark of the first rows; mend it, or name the mark with --decimal", quote(cell))
	}
	return errors.New(quote(cell) + " is not a number; mend it, or leave the column out with --drop-columns, or lines above the table with --skip-lines")
}

func (l *loader) addChunk(c *tableChunk, width int) (err error) {
	if c.rows == 0 {
		return nil
	}
	l.inputRows += c.rows
	if len(c.singles) == len(c.values) {
		err = keep(l, &l.features, c.singles, width)
	} else {
		err = keep(l, &l.features, c.values, width)
	}
	if err == nil && c.ids.Len() > 0 {
		err = l.ids.add(l.store, &c.ids)
	}
	if err == nil && c.classes.Len() > 0 {
		err = l.addClasses(&c.classes)
	}
	return cmp.Or(err, keep(l, &l.weights, c.weights, 1))
}

// keep stores a copy of some rows at the bottom of a stack.
func keep[T int32 | float32 | float64](l *loader, stack *array.Stack, values []T, columns int) error {
	if len(values) == 0 {
		return nil
	}
	data, err := l.store.Keep(store.Bytes(values))
	stack.Add(array.New(data, array.TypeOf[T](), len(values)/columns, columns, false))
	return err
}

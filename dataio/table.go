package dataio

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/dataio/internal/text"
)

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
	format := in.format
	if format == "text" && l.options.Format != "text" && l.options.Format != "matrix" {
		if format, err = formatOfText(head, l.current().path, l.graph); err != nil {
			return err
		}
	}
	switch read := networkReaders[format]; {
	case (read != nil || format == "edges") && !l.graph:
		return optionErrorf("the file holds a graph; give --graph, or --format text if it holds features")
	case read != nil:
		return l.readNetwork(reader, read)
	case format == "libsvm" && l.graph:
		return optionErrorf("LIBSVM holds features, not a graph; leave --graph and --distances out")
	case format == "libsvm":
		return l.readLIBSVM(reader)
	case format == "arff":
		return l.readARFF(in, reader)
	}
	l.sawLayout, l.bipartite = true, l.bipartite || bytes.HasPrefix(head, []byte("% bip"))
	return l.readLaidOut(reader, l.options.hints(), format == "edges" || l.options.Format == "edges")
}

// readLaidOut works out the layout of a text, and reads it as a table or as a list of edges.
func (l *loader) readLaidOut(reader *text.Reader, hints text.Hints, isEdges bool) error {
	hints.Pairs = l.graph && l.options.Format != "matrix" && l.first == nil
	layout, err := text.ReadLayout(reader, hints)
	if err != nil {
		return err
	}
	if l.inputRows == 0 {
		l.Notes = append(l.Notes, layout.Notes...)
	}
	if isEdges = hints.Pairs && (isEdges || l.edges != nil); hints.Pairs && !isEdges {
		if isEdges, err = l.looksLikeEdges(layout); err != nil {
			return err
		}
	}
	if isEdges {
		return l.readEdges(reader, layout)
	}
	return l.readTable(reader, layout, declarations{})
}

// declarations are what a format states of its columns beside their names.
type declarations struct {
	class      string
	categories []int
}

func (l *loader) readTable(reader *text.Reader, layout *text.Layout, stated declarations) error {
	t, err := l.planTable(layout, stated)
	if err != nil {
		return err
	}
	err = text.Parse(l.pool, reader, t.parse, func(c *tableChunk, lines int) error { return l.commit(t, c, lines) })
	switch read := l.inputRows - l.current().first; {
	case err != nil:
		return err
	case layout.Rows > 0 && read != layout.Rows:
		return fmt.Errorf("the first line states %d words and there are %d; mend it, or skip it with --skip-lines 1", layout.Rows, read)
	case t.id >= 0:
		return l.refuseTotals()
	case t.gap.count > 0:
		l.Notes = append(l.Notes, fmt.Sprintf("the empty rows from line %d on, below the table, get no label", t.gap.line))
	}
	return nil
}

func (l *loader) planTable(layout *text.Layout, stated declarations) (*table, error) {
	s := schema{width: layout.Width, names: layout.Names, blank: layout.Blank, class: stated.class}
	t := &table{layout: layout, advice: l.advice(), allowsMissing: l.options.allowsMissing() || l.labelsOnly}
	for _, key := range l.current().keysBeside(layout.Names) {
		if s.width++; s.names != nil {
			s.names = append(slices.Clip(s.names), key.name)
		}
		t.keys = fmt.Appendf(t.keys, `"%s",`, strings.ReplaceAll(key.value, `"`, `""`))
	}
	s.isIndex = func(p *plan, j int) (bool, error) {
		if j >= layout.Width || layout.Keyed || slices.Contains(stated.categories, j) {
			return j == 0 && layout.Keyed, nil
		}
		return l.isIndex(p, j, layout.Text[j], func() []string { return layout.Column(j) })
	}
	p, err := l.plan(s)
	if err != nil {
		return nil, err
	}
	if t.plan, t.width, layout.Keyed = p, len(p.features), p.id == 0; t.keys != nil {
		t.keys[len(t.keys)-1] = '\n'
	}
	t.slots, t.sets = slices.Repeat([]int{-1}, s.width), slices.Repeat([]int{-1}, s.width)
	var numeric []int
	for slot, j := range p.features {
		seen := numbers
		if j >= layout.Width || layout.IsWords(j) {
			if seen = undecided; j < layout.Width && t.takeList(j) {
				break
			}
		}
		named := slices.Contains(p.categories, j)
		if c := l.coder(slot, seen, named || slices.Contains(stated.categories, j)); c != nil && c.holds != numbers {
			t.sets[j], t.coded = len(t.coded), append(t.coded, codedColumn{c, j, slot, named || slices.Contains(stated.categories, j)})
		} else {
			t.slots[j], numeric = slot, append(numeric, j)
		}
	}
	if p.isList && len(p.features) > 1 {
		return nil, l.listAmongOthers(p, t.list)
	}
	if p.weight >= 0 {
		numeric = append(numeric, p.weight)
	}
	if t.keys == nil && t.coded == nil {
		t.header = layout.UnusualHeader(p.features)
	}
	return t, layout.ChooseDecimal(numeric)
}

// commit adds a chunk to the data set. lines is the number before it.
func (l *loader) commit(t *table, c *tableChunk, lines int) error {
	t.gap.extend(c.leading, lines)
	if c.rows > 0 && t.gap.count > 0 {
		if !t.allowsMissing {
			return &Error{Row: l.inputRows - l.current().first + 1, Line: t.gap.line, Err: t.emptyRow()}
		}
		for empty := new(tableChunk); t.gap.count > 0; {
			for t.reset(empty); t.gap.count > 0 && len(empty.values) < blockValues && empty.rows < blockValues; t.gap.count-- {
				t.addEmptyRow(empty)
			}
			if err := l.addChunk(t, empty); err != nil {
				return err
			}
		}
	}
	t.gap.extend(c.trailing, lines)
	if c.err != nil {
		c.err.Row += l.inputRows - l.current().first
		return c.err.after(lines)
	}
	return l.addChunk(t, c)
}

func (l *loader) addChunk(t *table, c *tableChunk) (err error) {
	if c.rows == 0 {
		return nil
	}
	for i, coded := range t.coded {
		if row, err := coded.encode(c.values[coded.slot:], t.width, &c.sets[i], spelling{t.layout.Decimal, coded.exact}); err != nil {
			return &Error{Row: l.inputRows - l.current().first + row + 1, Column: t.show(coded.column), Err: err}
		}
	}
	if l.inputRows += c.rows; t.coded != nil {
		c.narrow()
	}
	if len(c.singles) == len(c.values) {
		err = keep(l, &l.features, c.singles, t.width)
	} else {
		err = keep(l, &l.features, c.values, t.width)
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

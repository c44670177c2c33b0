package dataio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/text"
)

// edgeTable parses the chunks of one list of edges.
type edgeTable struct {
	*text.Layout
	// from, to and weight are columns. weight is -1 where there is none.
	from, to, weight int
	// floatNodes says that node numbers are written with a fraction of zero, as numpy.savetxt does.
	floatNodes bool
	// attributes says that a dictionary follows the nodes, with the weight under key.
	attributes bool
	key        string
}

// edgeChunk is the edges of one chunk, or its first fault. A node is its own
// number if that fits, and otherwise ^i for the i-th of the names.
type edgeChunk struct {
	entries[float64]
	names column.Texts
	err   *Error
}

// endColumns returns the columns that a header names as the ends of the edges, or else the first two.
func endColumns(p *plan) (from, to int, named bool) {
	for _, pair := range [...][2]string{{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"node1", "node2"}} {
		if from, to := p.named(pair[0]), p.named(pair[1]); len(from) == 1 && len(to) == 1 {
			return from[0], to[0], true
		}
	}
	return 0, 1, false
}

// areNodeNumbers reports whether cells are whole numbers, in any spelling.
func areNodeNumbers(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		value, ok := text.ParseNumber([]byte(cell), 0)
		return ok && value != math.Trunc(value)
	})
}

func (l *loader) planEdges(layout *text.Layout) (*edgeTable, error) {
	if layout.Width < 2 {
		return nil, errors.New("an edge needs two nodes, and the lines have one cell; name the separator with --delimiter")
	}
	if l.options.LabelColumn != "" || l.options.IDColumn != "" {
		return nil, optionErrorf("a list of edges has no column of classes or ids for its nodes; leave those flags out")
	}
	p := &plan{names: layout.Names, roles: make([]role, layout.Width)}
	flags := loader{options: l.options}
	if layout.Attributes {
		flags.options.WeightColumn = "" // It names a key.
	}
	if err := flags.assignFlags(p); err != nil {
		return nil, err
	}
	var free []int
	for j, r := range p.roles {
		if r == feature && !layout.Blank[j] && (p.names == nil || p.names[j] != "") {
			free = append(free, j)
		}
	}
	t := &edgeTable{Layout: layout, weight: p.weight}
	var named bool
	if t.from, t.to, named = endColumns(p); !named && len(free) >= 2 {
		t.from, t.to = free[0], free[1]
	}
	if p.roles[t.from] != feature || p.roles[t.to] != feature {
		return nil, optionErrorf("the flags leave the edges without their two nodes; drop or weigh by other columns")
	}
	free = slices.DeleteFunc(free, func(j int) bool { return j == t.from || j == t.to })
	ends := slices.Concat(layout.Column(t.from), layout.Column(t.to))
	t.floatNodes = !layout.Text[t.from] && !layout.Text[t.to] && areNodeNumbers(ends) && slices.ContainsFunc(ends, func(cell string) bool { return strings.Contains(cell, ".0") || strings.Contains(cell, "e+0") })
	if t.attributes = layout.Attributes; t.attributes {
		t.key = cmp.Or(l.options.WeightColumn, "weight")
	}
	l.bipartite = l.bipartite || p.names != nil && namesTwoSides(p.names[t.from], p.names[t.to])
	if t.weight < 0 && !t.attributes {
		if err := l.findWeight(t, p, free); err != nil {
			return nil, err
		}
	}
	if t.weight >= 0 {
		return t, layout.ChooseDecimal([]int{t.weight})
	}
	if l.distances && !t.attributes {
		return nil, errors.New("the pairs have no column of distances; add one, or give --graph in place of --distances")
	}
	return t, nil
}

func (l *loader) readEdges(reader *text.Reader, layout *text.Layout) error {
	t, err := l.planEdges(layout)
	if err != nil {
		return err
	}
	if l.edges == nil {
		l.edges = &edgeList{}
	}
	return text.Parse(l.pool, reader, t.parse, func(c *edgeChunk, lines int) error {
		if c.err != nil {
			return c.err.after(lines)
		}
		l.inputRows += len(c.rows)
		if layout.Doubtful && len(c.rows) > 0 {
			layout.Doubtful = false
			l.edges.holdBack(c, l.current().path, layout.Delimiter == ',' || layout.Delimiter == ';')
		}
		l.edges.add(c)
		return nil
	})
}

func (t *edgeTable) parse(c *edgeChunk, data []byte) {
	c.reset()
	c.names.Reset()
	for s := text.NewScanner(data, t.Dialect); c.err == nil && s.Record(); {
		if err := t.parseEdge(s, c); err != nil || s.Err != nil {
			c.err = &Error{Line: s.Line() + 1, Err: cmp.Or(s.Err, err)}
		}
	}
}

func (t *edgeTable) parseEdge(s *text.Scanner, c *edgeChunk) (err error) {
	var from, to int32
	weight := 1.0
	for j := 0; j < t.Width && err == nil; j++ {
		switch {
		case !s.More:
			return raggedError(j, t.Width)
		case j == t.from:
			from, err = t.parseNode(s, c)
		case j == t.to:
			to, err = t.parseNode(s, c)
		case t.attributes:
			rest := s.Rest()
			if !bytes.HasPrefix(rest, []byte{'{'}) {
				return errors.New("the line has more than two nodes before its attributes; write nodes with blanks in their names between tabs")
			}
			weight, err = t.parseWeight(attribute(rest, t.key))
			j = t.Width
		case j == t.weight:
			var ok bool
			if weight, ok = s.Number(); !ok {
				weight, err = t.parseWeight(s.Cell())
			}
		default:
			s.Cell()
		}
	}
	if err == nil && weight < 0 {
		err = fmt.Errorf("the weight %v is negative; give values of 0 or more", weight)
	}
	if c.add(from, to, weight); err != nil || !s.More {
		return err
	}
	return endRecord(s, t.Width)
}

// attribute returns a key's value in a dictionary such as {'weight': 4}, or 1 if it has none.
func attribute(dictionary []byte, key string) []byte {
	_, rest, found := bytes.Cut(dictionary, []byte("'"+key+"':"))
	if !found {
		return []byte{'1'}
	}
	return text.Unwrap(bytes.TrimSpace(rest[:max(0, bytes.IndexAny(rest, ",}"))]))
}

func (t *edgeTable) parseWeight(cell []byte) (float64, error) {
	if weight, ok := text.ParseNumber(cell, t.Decimal); ok {
		return weight, nil
	}
	return 0, fmt.Errorf("the weight %s is not a finite number; mend it, or leave the column out with --drop-columns %d", quote(cell), max(3, t.weight+1))
}

func (t *edgeTable) parseNode(s *text.Scanner, c *edgeChunk) (int32, error) {
	if node, ok := s.Index(); ok {
		return node, nil
	}
	cell := s.Cell()
	if len(cell) == 0 {
		return 0, errors.New("a node of the edge is missing; mend or remove the line")
	}
	if t.floatNodes {
		if value, ok := text.ParseNumber(cell, 0); ok {
			cell = strconv.AppendFloat(nil, value, 'f', -1, 64)
		}
	}
	if node, ok := text.ParseWhole(cell); ok && uint64(node) <= math.MaxInt32 {
		return int32(node), nil
	}
	c.names.Add(cell)
	return ^int32(c.names.Len() - 1), nil
}

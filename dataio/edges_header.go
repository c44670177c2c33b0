package dataio

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/text"
)

// heldPair is a file's first line, which is an edge between two names or a header. The rest of the graph tells which.
type heldPair struct {
	from, to, path string
	// usual says that such files mostly have a header, as CSV does.
	usual bool
}

// holdBack takes the first edge, which is between names and has no weight, off a chunk.
func (e *edgeList) holdBack(c *edgeChunk, path string, usual bool) {
	if c.rows[0] < 0 && c.columns[0] < 0 && c.values[0] == 1 {
		e.held = append(e.held, heldPair{string(c.names.At(int(^c.rows[0]))), string(c.names.At(int(^c.columns[0]))), path, usual})
		c.rows, c.columns, c.values = c.rows[1:], c.columns[1:], c.values[1:]
	}
}

// settleHeldPairs adds the held pairs that are edges: those with a node that has other edges, or that is named as other nodes are.
func (l *loader) settleHeldPairs() error {
	// fewNodes is the size up to which a lone pair is no surprise, and fewStems how many ways there are to number nodes.
	const fewNodes, fewStems = 20, 4
	e := l.edges
	if e.held == nil {
		return nil
	}
	stems := map[string]bool{}
	for _, name := range e.names {
		stems[letters(name)] = true
	}
	var edges edgeChunk
	for _, pair := range e.held {
		from, to := letters(pair.from), letters(pair.to)
		_, knownFrom := e.places[pair.from]
		_, knownTo := e.places[pair.to]
		switch {
		case knownFrom || knownTo || stems[from] || stems[to] || len(e.names) <= fewNodes && !pair.usual && !namesTwoEnds(pair.from, pair.to):
			edges.names.Add([]byte(pair.from))
			edges.names.Add([]byte(pair.to))
			edges.add(^int32(edges.names.Len()-2), ^int32(edges.names.Len()-1), 1)
		case namesTwoEnds(pair.from, pair.to) || len(e.names) > fewNodes && len(stems) <= fewStems:
			l.bipartite = l.bipartite || namesTwoSides(pair.from, pair.to)
			if note := fmt.Sprintf("the first line, of %s and %s, is taken as the header (--header no makes it an edge)", quote(pair.from), quote(pair.to)); !slices.Contains(l.Notes, note) {
				l.Notes = append(l.Notes, note)
			}
		default:
			return &Error{Path: pair.path, Row: 1, Err: text.ErrHeaderOrRow}
		}
	}
	e.add(&edges)
	return nil
}

// namesTwoEnds reports whether names differ only as gene1 and gene2 do, or protein_a and protein_b.
func namesTwoEnds(from, to string) bool {
	from, to = strings.ToLower(from), strings.ToLower(to)
	return len(from) > 2 && (strings.Replace(from, "1", "2", 1) == to || strings.HasSuffix(from, "a") && to == from[:len(from)-1]+"b")
}

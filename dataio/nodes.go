package dataio

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ascfast/ascfast/dataio/internal/column"
)

// edgeList collects the edges of all files. A node is its own number, or ^i for the i-th name.
type edgeList struct {
	pieces  entryPieces[float64]
	names   []string
	places  map[string]int32
	highest int32
	held    []heldPair
}

func (e *edgeList) add(c *edgeChunk) {
	if e.places == nil {
		e.places, e.highest = map[string]int32{}, -1
	}
	for i := range c.rows {
		for _, node := range [2]*int32{&c.rows[i], &c.columns[i]} {
			if *node >= 0 {
				e.highest = max(e.highest, *node)
				continue
			}
			name := c.names.At(int(^*node))
			place, known := e.places[string(name)]
			if !known {
				place, e.names = int32(len(e.names)), append(e.names, string(name))
				e.places[e.names[place]] = place
			}
			*node = ^place
		}
	}
	e.pieces.add(&c.entries)
}

// numbers returns the nodes that are numbers, ascending, and a function that finds one's place among them.
func (e *edgeList) numbers() (nodes []int32, place func(int32) int32) {
	lists := slices.Concat(e.pieces.rows, e.pieces.columns)
	if int(e.highest) > 4*e.pieces.count+1<<16 {
		nodes = slices.DeleteFunc(slices.Concat(lists...), func(node int32) bool { return node < 0 })
		slices.Sort(nodes)
		nodes = slices.Clone(slices.Compact(nodes))
		return nodes, func(node int32) int32 {
			i, _ := slices.BinarySearch(nodes, node)
			return int32(i)
		}
	}
	places := make([]int32, int(e.highest)+1)
	markNodes(places, lists)
	for node, present := range places {
		if places[node] = int32(len(nodes)); present != 0 {
			nodes = append(nodes, int32(node))
		}
	}
	return nodes, func(node int32) int32 { return places[node] }
}

// finishEdges numbers the nodes in ascending order: numbers by value, and then names, shorter ones first.
// The graph then does not depend on the order of the lines.
func (l *loader) finishEdges() (err error) {
	e := l.edges
	if err := l.settleHeldPairs(); err != nil {
		return err
	}
	numbers, place := e.numbers()
	slices.SortFunc(e.names, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	namePlaces := make([]int32, len(e.names))
	for i, name := range e.names {
		namePlaces[e.places[name]] = int32(len(numbers) + i)
	}
	lists := slices.Concat(e.pieces.rows, e.pieces.columns)
	err = l.pool.For(len(lists), func(_, task int) {
		for i, node := range lists[task] {
			if node < 0 {
				lists[task][i] = namePlaces[^node]
			} else {
				lists[task][i] = place(node)
			}
		}
	})
	l.inputRows = len(numbers) + len(e.names)
	appendID := func(dst []byte, i int) []byte {
		if i < len(numbers) {
			return strconv.AppendInt(dst, int64(numbers[i]), 10)
		}
		return append(dst, e.names[i-len(numbers)]...)
	}
	if l.bipartite && err == nil {
		appendID = l.partSides(appendID)
	}
	var ids column.Texts
	for i := 0; i < l.inputRows && err == nil; i++ {
		ids.Bytes = appendID(ids.Bytes, i)
		ids.Ends = append(ids.Ends, uint32(len(ids.Bytes)))
		if ids.Len() == blockValues || i == l.inputRows-1 {
			err = l.ids.add(l.store, &ids)
			ids.Reset()
		}
	}
	if err != nil {
		return err
	}
	return l.setGraph(&e.pieces)
}

// setGraph makes the graph of some edges, whose nodes are numbered.
func (l *loader) setGraph(p *entryPieces[float64]) (err error) {
	if l.distances {
		l.Graph = bothWays(l.inputRows, entries[float64]{slices.Concat(p.rows...), slices.Concat(p.columns...), slices.Concat(p.values...)})
	} else {
		l.Graph, err = p.matrix(l.pool, l.inputRows, l.inputRows)
	}
	return err
}

// partSides numbers the nodes of the first column, and after them those of the second.
// It returns how to spell their ids, which name the side if the sides share any.
func (l *loader) partSides(appendID func([]byte, int) []byte) func([]byte, int) []byte {
	var nodes []int
	var firstRight int
	for _, lists := range [2][][]int32{l.edges.pieces.rows, l.edges.pieces.columns} {
		places := make([]int32, l.inputRows)
		markNodes(places, lists)
		firstRight = len(nodes)
		for node, present := range places {
			if places[node] = int32(len(nodes)); present != 0 {
				nodes = append(nodes, node)
			}
		}
		for _, list := range lists {
			for i, node := range list {
				list[i] = places[node]
			}
		}
	}
	sides := [2]string{}
	if len(nodes) > l.inputRows {
		sides = [2]string{"left:", "right:"}
		l.Notes = append(l.Notes, "the graph is bipartite, so the ids of its two sides begin with left: and right:")
	}
	l.inputRows = len(nodes)
	return func(dst []byte, i int) []byte { return appendID(append(dst, sides[min(1, i/firstRight)]...), nodes[i]) }
}

// markNodes sets the places of the nodes that are numbers to 1.
func markNodes(places []int32, lists [][]int32) {
	for _, list := range lists {
		for _, node := range list {
			if node >= 0 {
				places[node] = 1
			}
		}
	}
}

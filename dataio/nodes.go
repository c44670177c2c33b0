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
	for _, list := range lists {
		for _, node := range list {
			if node >= 0 {
				places[node] = 1
			}
		}
	}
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
	var ids column.Texts
	for i := 0; i < l.inputRows && err == nil; i++ {
		if i < len(numbers) {
			var room [10]byte
			ids.Add(strconv.AppendInt(room[:0], int64(numbers[i]), 10))
		} else {
			ids.Add([]byte(e.names[i-len(numbers)]))
		}
		if ids.Len() == blockValues || i == l.inputRows-1 {
			err = l.ids.add(l.store, &ids)
			ids.Reset()
		}
	}
	if err == nil {
		l.Graph, err = e.pieces.matrix(l.pool, l.inputRows, l.inputRows)
	}
	return err
}

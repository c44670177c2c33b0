package dataio

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// excerpt is the values between a few evenly spread nodes, row by row.
type excerpt [][]float64

const mostExcerpted, fewestExcerpted = 128, 8

// excerptDense returns an excerpt of the dense matrix.
func (l *loader) excerptDense() (excerpt, error) {
	n := l.inputRows
	e, row, scratch := make(excerpt, min(n, mostExcerpted)), make([]float64, n), new(rows.Scratch)
	for i := range e {
		if err := array.Fill(&l.features, row, i*n/len(e), scratch); err != nil {
			return nil, err
		}
		for j := range e {
			e[i] = append(e[i], row[j*n/len(e)])
		}
	}
	return e, nil
}

// excerptPairs returns a symmetric excerpt of a graph that lists most pairs, and otherwise nil.
func excerptPairs(a *sparse.CSR[float64]) excerpt {
	n := a.Rows
	if 4*len(a.Values) < n*n {
		return nil
	}
	e, places := make(excerpt, min(n, mostExcerpted)), make([]int, n)
	for i := range e {
		e[i], places[i*n/len(e)] = make([]float64, len(e)), i+1
	}
	for i := range e {
		columns, values := a.Row(i * n / len(e))
		for at, column := range columns {
			if j := places[column] - 1; j >= 0 {
				e[i][j], e[j][i] = values[at], values[at]
			}
		}
	}
	return e
}

// check refuses distances that were given as similarities, and the reverse. override is the flag that insists on similarities.
func (e excerpt) check(distances bool, override string) error {
	var (
		asDistances, asSimilarities int
		anyBefore, anyAfter         bool
	)
	for i, row := range e {
		anyBefore, anyAfter = anyBefore || slices.Max(row[:i+1]) > 0, anyAfter || slices.Max(row[i:]) > 0
		if row[i] > slices.Min(row) && row[i] == slices.Max(row) {
			asSimilarities++
		} else if row[i] == 0 && e.isOfDistances(i) {
			asDistances++
		}
	}
	switch most := max(fewestExcerpted, len(e)*9/10); {
	case !distances && asDistances >= most:
		return fmt.Errorf("the values look like distances, where smaller is closer; give --distances in place of --graph, or add %s if larger is closer", override)
	case distances && asSimilarities >= most:
		return errors.New("the values look like similarities, since the diagonal is largest; give --graph in place of --distances")
	case distances && anyBefore != anyAfter:
		return errors.New("the matrix has distances on only one side of its diagonal; add its transpose to it")
	}
	return nil
}

// isOfDistances reports whether the i-th row is mostly not zero, and is more like the row of its least value than that of its largest.
func (e excerpt) isOfDistances(i int) bool {
	row := e[i]
	least, largest, zeros := (i+1)%len(row), (i+1)%len(row), 0
	for j, value := range row {
		if value == 0 {
			zeros++
		}
		if j != i && value < row[least] {
			least = j
		} else if j != i && value > row[largest] {
			largest = j
		}
	}
	difference := func(other int) (sum float64) {
		for j, value := range e[other] {
			if j != i && j != least && j != largest {
				sum += math.Abs(value - row[j])
			}
		}
		return sum
	}
	return 2*zeros < len(row) && difference(least) < difference(largest)
}

func entriesOf(a *sparse.CSR[float64]) entries[float64] {
	e := entries[float64]{columns: a.Indices, values: a.Values}
	for i := range a.Rows {
		for range a.Offsets[i+1] - a.Offsets[i] {
			e.rows = append(e.rows, int32(i))
		}
	}
	return e
}

// bothWays returns the symmetric matrix of the least distance that is listed for each pair of n nodes.
func bothWays(n int, e entries[float64]) *sparse.CSR[float64] {
	type partner struct {
		node     int32
		distance float64
	}
	partners := make([][]partner, n)
	for at, i := range e.rows {
		j := e.columns[at]
		partners[i], partners[j] = append(partners[i], partner{j, e.values[at]}), append(partners[j], partner{i, e.values[at]})
	}
	a := &sparse.CSR[float64]{Rows: n, Columns: n, Offsets: make([]int64, n+1)}
	for i, row := range partners {
		slices.SortFunc(row, func(a, b partner) int {
			return cmp.Or(cmp.Compare(a.node, b.node), cmp.Compare(a.distance, b.distance))
		})
		for _, p := range slices.CompactFunc(row, func(a, b partner) bool { return a.node == b.node }) {
			a.Indices, a.Values = append(a.Indices, p.node), append(a.Values, p.distance)
		}
		a.Offsets[i+1] = int64(len(a.Indices))
	}
	return a
}

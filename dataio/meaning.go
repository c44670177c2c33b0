package dataio

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/text"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// letters returns a name in lower case, without its digits and punctuation.
func letters(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, name)
}

// tellsTime reports whether a column of a list of edges says when they arose.
func tellsTime(p *plan, j int, cells []string) bool {
	if p.names != nil {
		name := letters(p.names[j])
		if slices.Contains([]string{"timestamp", "ts", "unixts", "date", "datetime", "year", "createdat"}, name) {
			return true
		}
		if slices.Contains([]string{"weight", "value", "amount", "count", "score", "similarity"}, name) {
			return false
		}
	}
	return areTimestamps(cells)
}

// areTimestamps reports whether cells are all dates, or all count seconds or their thousandths up to a year from 1990 to 2040.
func areTimestamps(cells []string) bool {
	const from, to = 6.3e8, 2.2e9
	for _, unit := range [...]float64{1, 1e3, 1e6, 1e9} {
		if len(cells) > 0 && !slices.ContainsFunc(cells, func(cell string) bool {
			value, ok := text.ParseNumber([]byte(cell), 0)
			return !(ok && value >= from*unit && value <= to*unit || !ok && text.IsDate([]byte(cell)))
		}) {
			return true
		}
	}
	return false
}

// checkWeights refuses to take a column for similarities in which the smaller values are the closer.
func checkWeights(p *plan, j int, cells []string) error {
	name, tiny := letters(p.name(j)), 0
	for _, cell := range cells {
		// A similarity that a program computed has many digits. Search tools print three at most.
		digits, _, _ := strings.Cut(strings.ToLower(cell), "e")
		if value, ok := text.ParseNumber([]byte(cell), 0); ok && value > 0 && value < 1e-15 && len(digits) <= len("1.23") {
			tiny++
		}
	}
	var what string
	switch {
	case name == "weight" || strings.HasPrefix(name, "sim"):
		return nil
	case strings.Contains(name, "distance") || slices.Contains([]string{"dist", "dissimilarity", "cost", "length", "km", "rmsd"}, name):
		what = "distances"
	case slices.Contains([]string{"evalue", "eval", "pvalue", "pval", "qvalue", "padj", "fdr"}, name) || 4*tiny > len(cells):
		what = "E-values or p-values"
	default:
		return nil
	}
	return &Error{Column: p.show(j), Err: fmt.Errorf("the column looks like %s, where smaller is closer; give --distances in place of --graph, or --weight-column %s if larger is closer", what, shellWord(p.name(j)))}
}

// checkMeaning refuses a dense matrix of distances that was given as similarities, and the reverse. It looks at a few rows.
func (l *loader) checkMeaning() error {
	const mostRows, fewestRows = 32, 8
	n := l.inputRows
	if n < fewestRows || l.options.Format == "matrix" && !l.distances {
		return nil
	}
	var (
		scratch                     rows.Scratch
		failure                     error
		asDistances, asSimilarities int
		anyBefore, anyAfter         bool
	)
	read := func(i int) []float64 {
		row := make([]float64, n)
		failure = cmp.Or(failure, array.Fill(&l.features, row, i, &scratch))
		return row
	}
	count := min(n, mostRows)
	for step := range count {
		i := step * n / count
		row := read(i)
		anyBefore, anyAfter = anyBefore || slices.Max(row[:i+1]) > 0, anyAfter || slices.Max(row[i:]) > 0
		if isVarying := slices.Min(row) < slices.Max(row); isVarying && row[i] == slices.Max(row) {
			asSimilarities++
		} else if isVarying && row[i] == 0 && isOfDistances(row, i, read) {
			asDistances++
		}
	}
	switch {
	case failure != nil:
		return failure
	case !l.distances && 10*asDistances >= 9*count:
		return errors.New("the matrix looks like distances, where smaller is closer; give --distances in place of --graph, or add --format matrix if larger is closer")
	case l.distances && 10*asSimilarities >= 9*count:
		return errors.New("the matrix looks like similarities, since its diagonal is largest; give --graph in place of --distances")
	case l.distances && anyBefore != anyAfter:
		return errors.New("the matrix has distances on only one side of its diagonal; add its transpose to it")
	}
	return nil
}

// isOfDistances reports whether the i-th row is mostly not zero, and is more like the row of its least value than that of its largest.
func isOfDistances(row []float64, i int, read func(int) []float64) bool {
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
		for j, value := range read(other) {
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

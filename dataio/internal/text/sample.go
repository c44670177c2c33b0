package text

import (
	"bytes"
	"slices"
)

const (
	// A sample has sampleRecords records, or fewer once it has sampleCells cells.
	sampleRecords, sampleCells = 100, 20_000
	minRecords                 = 5
)

// kind is what a cell looks like, under either decimal mark.
type kind uint8

const (
	empty kind = iota
	missing
	number
	word
)

func kindOf(cell []byte) kind {
	if len(cell) == 0 {
		return empty
	}
	for _, mark := range [...]byte{'.', ','} {
		if _, ok := ParseNumber(cell, mark); ok {
			return number
		}
	}
	if IsMissing(cell) {
		return missing
	}
	if IsInfinite(cell) {
		return number
	}
	return word
}

// record is a line of the head, or several that quotes join.
type record struct {
	cells      [][]byte
	kinds      []kind
	start, end int
}

func (s *Scanner) record() record {
	r := record{start: s.start}
	for s.More && len(r.cells) <= MaxColumns {
		cell := bytes.Clone(s.Cell())
		r.cells, r.kinds = append(r.cells, cell), append(r.kinds, kindOf(cell))
	}
	if s.More {
		s.Rest()
	}
	r.end = s.at
	return r
}

// split returns the cells of one line, even of a comment.
func split(line []byte, delimiter byte) record { return Dialect{Delimiter: delimiter}.split(line) }

func (d Dialect) split(line []byte) record {
	s := NewScanner(line, d)
	s.More = true
	return s.record()
}

func (r record) count(k kind) (n int) {
	for _, other := range r.kinds {
		if other == k {
			n++
		}
	}
	return n
}

// filled returns the number of cells up to the last that is not empty.
func (r record) filled() int {
	n := len(r.kinds)
	for n > 0 && r.kinds[n-1] == empty {
		n--
	}
	return n
}

func (r record) fits(width int) bool { return len(r.cells) >= width && r.filled() <= width }

// sample returns the first records of the head.
func sample(head []byte, delimiter byte) []record {
	dialect := Dialect{Delimiter: delimiter}
	// Where even the last line begins as a comment does, ids such as #ff8800 may.
	plain, last := scan(head, dialect), head[bytes.LastIndexByte(head[:len(head)-1], '\n')+1:]
	if len(plain) > 1 || commentText(last) == nil {
		return plain
	}
	row := split(last, delimiter)
	if len(row.cells) < 2 || !isTag(last) && (row.count(number) == 0 || delimiter == Space) {
		return plain
	}
	dialect.isRecord = func(line []byte) bool {
		r := split(commentText(line), delimiter)
		return r.kinds[0] != empty && (isTag(line) || !isTag(last) && len(r.cells) == len(row.cells))
	}
	return scan(head, dialect)
}

func scan(head []byte, dialect Dialect) (records []record) {
	s := NewScanner(head, dialect)
	for cells := 0; len(records) < sampleRecords && (cells < sampleCells || len(records) < minRecords) && s.Record(); {
		s.Err = nil
		r := s.record()
		if s.Err != nil && len(records) > 1 && bytes.IndexByte(head[r.end:], '"') < 0 {
			break // The head ends inside a quoted cell.
		}
		records, cells = append(records, r), cells+len(r.cells)
	}
	return records
}

// isTag reports whether a line has a comment marker that runs on into a word.
func isTag(line []byte) bool {
	rest := commentText(line)
	return len(rest) > 0 && rest[0] > ' ' && commentText(rest) == nil
}

// commonWidth returns the number of cells that most records have. Those with numbers count double.
func commonWidth(records []record) (width int) {
	votes := map[int]int{}
	for _, r := range records {
		votes[len(r.cells)] += 2 + 2*min(1, r.count(number))
	}
	for _, r := range slices.Backward(records) {
		if votes[len(r.cells)] > votes[width] {
			width = len(r.cells)
		}
	}
	return width
}

// UnusualHeader returns the names of some columns as numbers, if they are all
// whole, as the 0,1,2 of pandas are, while every sampled row has a fraction there.
func (l *Layout) UnusualHeader(columns []int) (values []float64) {
	if l.Names == nil || len(columns) < 2 {
		return nil
	}
	for _, j := range columns {
		value, ok := ParseWhole([]byte(l.Names[j]))
		if !ok {
			return nil
		}
		values = append(values, float64(value))
	}
	for _, r := range l.records {
		if r.fits(l.Width) && !slices.ContainsFunc(columns, func(j int) bool { return bytes.ContainsAny(r.cells[j], ".,") }) {
			return nil
		}
	}
	return values
}

// Column returns the sampled cells of a column.
func (l *Layout) Column(j int) (cells []string) {
	for _, r := range l.records {
		if r.fits(l.Width) {
			cells = append(cells, string(r.cells[j]))
		}
	}
	return cells
}

// IsWords reports whether most of the different cells that a column has in the sample are no numbers, or all are missing.
func (l *Layout) IsWords(j int) bool {
	if !slices.ContainsFunc(l.records, func(r record) bool { return r.fits(l.Width) && r.kinds[j] != number }) {
		return false
	}
	var votes [word + 1]int
	for _, cell := range slices.Compact(slices.Sorted(slices.Values(l.Column(j)))) {
		votes[kindOf([]byte(cell))]++
	}
	return votes[word] > votes[number] || votes[number] == 0
}

// Distinct reports whether there are cells, and all differ.
func Distinct(cells []string) bool {
	return len(cells) > 0 && len(slices.Compact(slices.Sorted(slices.Values(cells)))) == len(cells)
}

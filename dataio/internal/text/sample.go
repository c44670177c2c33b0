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

// reading is the sample under one delimiter, and how well its later records split into numbers.
type reading struct {
	delimiter byte
	records   []record
	width     int
	// digits counts those that stand in numbers, and share is the part of the cells that are numbers.
	digits int
	share  float64
	// lists says that a cell is a list of numbers, and cut that most rows have a word with a comma.
	lists, cut bool
	// regular counts the records of the common width.
	regular int
}

func readWith(head []byte, delimiter byte) reading {
	r := reading{delimiter: delimiter, records: sample(head, delimiter)}
	tail := r.records[len(r.records)/2:]
	r.width = commonWidth(tail)
	numbers, cells, commas := 0, 0, 0
	for _, row := range tail {
		cells += len(row.cells) - row.count(empty)
		for j, cell := range row.cells {
			switch {
			case row.kinds[j] == number && len(row.cells) == r.width:
				numbers, r.digits = numbers+1, r.digits+len(cell)-bytes.Count(cell, []byte{','})
			case IsList(cell):
				r.lists, r.digits = true, r.digits+len(cell)
			case row.kinds[j] == word && bytes.IndexByte(cell, ',') >= 0:
				commas++
			}
		}
	}
	for _, row := range r.records {
		if len(row.cells) == r.width {
			r.regular++
		}
	}
	r.share, r.cut = float64(numbers)/float64(max(1, cells)), 2*commas > len(tail)
	return r
}

// beats reports whether a reading leaves more digits in numbers or, in a table of words, is the more regular.
func (r reading) beats(other reading) bool {
	return r.digits > other.digits || r.digits+other.digits == 0 && r.regular > other.regular
}

// chooseDelimiter returns the delimiter that leaves the most digits in numbers. Ties go to the
// rarer character. Blanks also stand in names and pad cells, so they need more to win.
func chooseDelimiter(head []byte, pairs bool) (byte, []record) {
	var best reading
	for _, delimiter := range [...]byte{'\t', ';', '|', ','} {
		if bytes.IndexByte(head, delimiter) >= 0 {
			if r := readWith(head, delimiter); r.width > 1 && (best.width == 0 || r.beats(best)) {
				best = r
			}
		}
	}
	if best.lists {
		return best.delimiter, best.records
	}
	if bytes.ContainsAny(head, "[({") {
		if r := readWith(head, '\t'); r.lists {
			return r.delimiter, r.records
		}
	}
	open := best.width == 0 || best.delimiter == '\t' && alignedByTabs(best.records)
	if open || best.delimiter == ',' && best.share < 1 && bytes.IndexByte(head, ' ') >= 0 {
		if r := readWith(head, Space); r.width > 1 && (open && (r.digits > 0 || pairs) || r.share > best.share && !r.cut) {
			best = r
		}
	}
	if best.width == 0 {
		return '\t', sample(head, '\t')
	}
	return best.delimiter, best.records
}

// alignedByTabs reports whether records that were split at tabs look laid out for
// the eye: equal rows have different runs of tabs, or a cell holds several numbers.
func alignedByTabs(records []record) bool {
	last := records[len(records)-1]
	return slices.ContainsFunc(records[len(records)/2:], func(r record) bool {
		uneven := len(r.cells) != len(last.cells) && r.filled() != last.filled() && len(r.cells)-r.count(empty) == len(last.cells)-last.count(empty)
		return uneven || slices.ContainsFunc(r.cells, func(cell []byte) bool {
			parts := bytes.Fields(cell)
			return len(parts) > 1 && kindOf(cell) == word && !slices.ContainsFunc(parts, func(part []byte) bool { return kindOf(part) != number })
		})
	})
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

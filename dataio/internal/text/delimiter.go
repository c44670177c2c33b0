package text

import (
	"bytes"
	"slices"
)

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

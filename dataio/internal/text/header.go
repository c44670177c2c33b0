package text

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// ErrHeaderOrRow reports a first line that can be read in two ways.
var ErrHeaderOrRow = errors.New("the line is ambiguous, since it may be a header or a row; say which with --header yes or --header no")

// isHeader decides whether the table's top record names the columns. The records are those below it.
func (l *Layout) isHeader(top record) (bool, error) {
	if l.hints.Header || l.hints.NoHeader {
		return l.hints.Header && len(top.cells) >= l.Width-1, nil
	}
	if len(top.cells) < l.Width {
		return len(top.cells) == l.Width-1 && (top.count(word) > top.count(number) || l.hasName(top) || progression(top).length > 2), nil
	}
	if slices.ContainsFunc(top.cells, IsList) {
		return false, nil
	}
	if len(l.records) == 0 {
		return top.count(number) == 0 && !l.hints.Pairs, nil
	}
	words, numbers := l.inNumberColumns(top)
	switch {
	case l.hasName(top) || l.startsAtCorner(top):
		return true, nil
	case l.hints.Pairs && (l.Width == 2 || l.Width == 3):
		return l.isHeaderOfPairs(top, words)
	case words > numbers:
		return true, nil
	case numbers == 0 && top.count(word) > 0:
		if usual := l.hasUsualName(top); usual || slices.Contains(l.Text, false) {
			return usual, nil
		}
		return l.isHeaderOfWords(top)
	}
	return l.isHeaderOfNumbers(top, words > 0 || l.hasUsualName(top))
}

// isHeaderOfWords decides for a table without numbers. A row has levels that recur in their columns, and dates.
func (l *Layout) isHeaderOfWords(top record) (bool, error) {
	var likeRow, likeName int
	for j, cell := range top.cells[:l.Width] {
		switch below := l.Column(j); {
		case top.kinds[j] != word:
		case slices.Contains(below, string(cell)) || IsDate(cell):
			likeRow++
		case !Distinct(below):
			likeName++
		}
	}
	if likeRow == likeName && likeRow > 0 {
		return false, ErrHeaderOrRow
	}
	return likeRow <= likeName, nil
}

// startsAtCorner reports whether the top record has the empty cell that stands above an index.
func (l *Layout) startsAtCorner(top record) bool {
	return top.kinds[0] == empty && top.filled() == l.Width && (Counts(l.Column(0)) || Distinct(l.Column(0)) && (l.Text[0] || progression(top).first == 0 && progression(top).length == l.Width-1))
}

// isHeaderOfNumbers tells the 0,1,2 of pandas, or years or wavelengths, from a row.
// named says that the record also has a word that looks like a column's name.
func (l *Layout) isHeaderOfNumbers(top record, named bool) (bool, error) {
	run := progression(top)
	fromZero := run.length > 0 && run.first == 0 && (run.step == 1 || run.length == 1)
	unlike := l.differsFromRows(top)
	switch {
	case fromZero && (unlike && (run.length > 1 || l.Width == 1) || run.length > 3 || named && run.length > 1),
		named && (run.length > 2 || run.step == 1) && (unlike || l.hasUsualName(top)):
		l.Notes = append(l.Notes, "the first line, of numbers, is taken as the header (--header no makes it a row)")
		return true, nil
	case named && top.count(word) > 0 && !l.recurs(top) && l.hasUsualName(top):
		return true, nil
	case named, run.length > 2 && unlike, fromZero && run.length > 1 && len(l.records) > 10 && !Counts(append([]string{"0"}, l.Column(0)...)):
		return false, ErrHeaderOrRow
	}
	return false, nil
}

// isHeaderOfPairs decides for a list of edges, whose nodes may be any words.
// words is how many the record has in the columns of numbers.
func (l *Layout) isHeaderOfPairs(top record, words int) (bool, error) {
	switch {
	case l.Width == 3 && !l.Text[2] && top.count(word) == 3, l.hasUsualName(top) && top.count(number) == 0, words == l.Width && !l.recurs(top):
		return true, nil
	case top.count(word) == l.Width && !l.recurs(top):
		l.Doubtful = true
	case (l.Delimiter == ',' || l.Delimiter == ';') && l.Width == 3 && progression(top) == (sequence{0, 1, 3}) && l.differsFromRows(top):
		return false, ErrHeaderOrRow
	}
	return false, nil
}

// sequence is whole numbers that rise in equal steps.
type sequence struct{ first, step, length int }

// progression returns the sequence that all numbers of a record form, or one of no length.
func progression(r record) (s sequence) {
	for j, cell := range r.cells {
		if r.kinds[j] != number {
			continue
		}
		n, err := strconv.Atoi(string(cell))
		if s.length == 0 {
			s.first = n
		} else if s.length == 1 {
			s.step = n - s.first
		}
		if err != nil || n != s.first+s.length*s.step || s.length > 0 && s.step <= 0 {
			return sequence{}
		}
		s.length++
	}
	return s
}

// differsFromRows reports whether a record of whole numbers is unlike the rows:
// some column of theirs has fractions nearly throughout, or lies far from its number.
func (l *Layout) differsFromRows(top record) bool {
	for j := range l.Width {
		value, ok := ParseNumber(top.cells[j], 0)
		var values []float64
		fractions := 0
		for _, r := range l.records {
			if ok && r.fits(l.Width) && r.kinds[j] == number {
				if v, whole := ParseNumber(r.cells[j], 0); whole && !bytes.ContainsAny(r.cells[j], ".eE") {
					values = append(values, v)
				} else {
					fractions++
				}
			}
		}
		if fractions > 9*len(values) {
			return true
		}
		if len(values) > 10 && l.Width > 1 {
			if lo, hi := slices.Min(values), slices.Max(values); hi > lo && (value < lo-(hi-lo) || value > hi+(hi-lo)) {
				return true
			}
		}
	}
	return false
}

// hasName reports whether a record has a name that the user gave.
func (l *Layout) hasName(r record) bool {
	given := map[string]bool{}
	for _, name := range l.hints.Names {
		given[strings.ToLower(name)] = true
	}
	for j, cell := range r.cells {
		if r.kinds[j] == word && given[strings.ToLower(string(cell))] {
			return true
		}
	}
	return false
}

// hasUsualName reports whether a record has a word that mostly names a column, and that no row repeats.
func (l *Layout) hasUsualName(r record) bool { return r.hasUsualName() && !l.recurs(r) }

func (r record) hasUsualName() bool {
	return slices.ContainsFunc(r.cells, func(cell []byte) bool {
		return isOneOf(cell, "id", "index", "name", "class", "label", "cluster", "target", "source", "from", "src",
			"node1", "node_1", "id1", "id_1", "source_id", "from_id")
	})
}

// recurs reports whether a word of the record stands in a row too.
func (l *Layout) recurs(top record) bool {
	words := map[string]bool{}
	for j, cell := range top.cells {
		if top.kinds[j] == word {
			words[string(cell)] = true
		}
	}
	return slices.ContainsFunc(l.records, func(r record) bool {
		return slices.ContainsFunc(r.cells, func(cell []byte) bool { return words[string(cell)] })
	})
}

// Counts reports whether cells count the rows, from 0 or 1.
func Counts(cells []string) bool {
	first := 0
	if len(cells) > 0 && cells[0] == "1" {
		first = 1
	}
	for i, cell := range cells {
		if cell != strconv.Itoa(first+i) {
			return false
		}
	}
	return len(cells) > 0
}

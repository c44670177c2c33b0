package text

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// ErrEmpty reports a file without a row of data.
var ErrEmpty = errors.New("the file is empty or has no rows of data")

// Hints are what the user said about a table. The zero value leaves all to the file.
type Hints struct {
	Dialect
	Header, NoHeader bool
	// Names are column names that the user gave, so a line that has one is the header.
	Names []string
	// Pairs says that the table may be a list of edges.
	Pairs bool
	// Columns are the names that a format states. Every line is then a row.
	Columns []string
}

// Layout is what a table's first lines show.
type Layout struct {
	Dialect
	Width int
	// Names is nil without a header.
	Names []string
	// Text marks the columns of words, and Blank those with neither name nor cells.
	Text, Blank []bool
	// Keyed says that the first column holds ids. A reader that learns so sets it.
	Keyed bool
	// Doubtful says that the first pair of a list of edges may be a header.
	Doubtful bool
	// Attributes says that the third cell of a list of edges is the rest of the line: a dictionary, as NetworkX writes.
	Attributes bool
	// Rows is the number of rows that the file states, or 0.
	Rows int
	// Notes tell what was skipped or inferred.
	Notes []string

	hints Hints
	head  []byte
	// lines is the number of lines before the head.
	lines   int
	records []record
}

// ReadLayout works out a table's layout, and leaves the reader at its first row.
func ReadLayout(r *Reader, hints Hints) (*Layout, error) {
	head, err := r.Head()
	if err != nil {
		return nil, err
	}
	if line, _, _ := bytes.Cut(head, []byte{'\n'}); bytes.HasPrefix(line, []byte("sep=")) && len(bytes.TrimSuffix(line, []byte{'\r'})) == 5 && !bytes.ContainsAny(line[4:], "\"\r") {
		// Excel's way to name the delimiter.
		hints.Delimiter, head = cmp.Or(hints.Delimiter, line[4]), head[len(line)+1:]
		r.Skip(len(line) + 1)
	}
	if len(head) == 0 {
		return nil, ErrEmpty
	}
	l := &Layout{Dialect: hints.Dialect, hints: hints, head: head, lines: r.line}
	if hints.Columns != nil {
		return l.stated(r), nil
	}
	if hints.Pairs && l.readAttributed() {
		return l, nil
	}
	if !hints.Pairs && !hints.Header && (l.Delimiter == 0 || l.Delimiter == Space) && l.readWordVectors(r) {
		return l, nil
	}
	if l.Delimiter == 0 {
		l.Delimiter, l.records = chooseDelimiter(head, hints.Pairs)
	} else {
		l.records = sample(head, l.Delimiter)
	}
	if len(l.records) == 0 {
		return nil, ErrEmpty
	}
	if l.measure(); l.Width > MaxColumns {
		return nil, fmt.Errorf("the table has more than the limit of %d columns; give wide data as a sparse matrix", MaxColumns)
	}
	start, err := l.findStart()
	if err != nil {
		return nil, err
	}
	l.Blank = make([]bool, l.Width)
	for j := range l.Blank {
		l.Blank[j] = (l.Names == nil || l.Names[j] == "") && len(l.records) > 1 &&
			!slices.ContainsFunc(l.records, func(r record) bool { return j < len(r.kinds) && r.kinds[j] != empty })
	}
	l.isRecord = l.isMarkedRecord
	if first := l.records[0]; l.Width > 2 && !bytes.Contains(head[first.start:first.end], []byte("  ")) {
		l.blanks = l.Width - 1
	}
	r.Skip(start)
	r.Delimiter, l.head = l.Delimiter, nil
	return l, nil
}

// stated completes the layout of a table whose format names its columns.
func (l *Layout) stated(r *Reader) *Layout {
	l.Names, l.Width, r.Delimiter = l.hints.Columns, len(l.hints.Columns), l.Delimiter
	l.isRecord = func([]byte) bool { return true }
	l.records, l.Blank = scan(l.head, l.Dialect), make([]bool, l.Width)
	l.findWords(slices.DeleteFunc(slices.Clone(l.records), func(r record) bool { return !r.fits(l.Width) }))
	return l
}

// measure sets the width, less the columns that trailing separators make, and finds the columns of words.
func (l *Layout) measure() {
	l.Width = commonWidth(l.records)
	filled := 1
	for _, r := range l.records {
		if len(r.cells) >= l.Width-1 && r.filled() <= l.Width {
			filled = max(filled, r.filled())
		}
	}
	l.Width = filled
	body := slices.DeleteFunc(slices.Clone(l.records), func(r record) bool { return !r.fits(l.Width) })
	// The header and titles have no say.
	if i := slices.IndexFunc(body, func(r record) bool { return r.count(number) > 0 }); len(body) > 1 {
		body = body[max(1, i):]
	}
	l.findWords(body)
}

func (l *Layout) findWords(body []record) {
	l.Text = make([]bool, l.Width)
	for j := range l.Text {
		var votes [word + 1]int
		for _, r := range body {
			votes[r.kinds[j]]++
		}
		l.Text[j] = votes[word] > votes[number]
	}
}

// findStart takes the titles and the header off the records, and returns where the rows begin.
func (l *Layout) findStart() (start int, err error) {
	first := 0
	for first < len(l.records)-1 && l.isTitle(first) {
		first++
	}
	titles, top := l.records[:first], l.records[first]
	l.records = l.records[first+1:]
	header, err := l.isHeader(top)
	if err != nil {
		return 0, l.errorAt(top, err)
	}
	for _, title := range titles {
		// Without a header below it, a line of numbers is a ragged row, and one of several cells a ragged header.
		if !header && (title.count(number) > 0 && title.count(number) >= title.count(word) || l.Delimiter != Space && title.filled() > max(2, l.Width-2)) {
			return 0, l.errorAt(title, fmt.Errorf("the line has %d cells where the rows below have %d; mend it, or skip it with --skip-lines", len(title.cells), l.Width))
		}
		start = title.end
	}
	if len(titles) > 0 {
		l.Notes = append(l.Notes, fmt.Sprintf("the table starts at line %d, below a title", l.lineOf(top)))
	}
	if !header {
		l.records = slices.Insert(l.records, 0, top)
		if l.Names = l.namesInComment(l.head[start:top.start]); l.Names != nil {
			return top.start, nil
		}
		return l.firstRow(start, top), nil
	}
	if len(l.records) == 0 {
		return 0, ErrEmpty
	}
	if len(top.cells) < l.Width || top.filled() == l.Width-1 && l.endsInSeparator() && top.kinds[0] != empty && len(top.cells) < len(l.records[0].cells) {
		if !l.hasRowNames() {
			return 0, l.errorAt(top, errors.New("the header is one name short, yet the first column holds no row names; add the name, or for decimal commas give --delimiter ';'"))
		}
		top.cells = slices.Insert(top.cells, 0, nil)
	}
	l.Names = top.names(l.Width)
	return top.end, nil
}

// hasRowNames reports whether the first column has what R writes there: distinct names or whole numbers.
func (l *Layout) hasRowNames() bool {
	cells := l.Column(0)
	switch {
	case !Distinct(cells):
		return false
	case l.Text[0] || Counts(cells):
		return true
	case l.Width == 2 && l.Delimiter == ',' && l.hints.Delimiter == 0:
		return false // They may be the whole parts of one column with decimal commas.
	}
	return !slices.ContainsFunc(cells, func(cell string) bool { return leadingDigits([]byte(cell)) < len(cell) })
}

func (l *Layout) endsInSeparator() bool { return len(l.records[0].cells) > l.Width }

func (r record) names(width int) []string {
	names := make([]string, width)
	for j := range names {
		names[j] = string(r.cells[j])
	}
	return names
}

// isTitle reports whether a record, which is not the last, stands above the table.
func (l *Layout) isTitle(i int) bool {
	r, next := l.records[i], l.records[i+1]
	short := len(r.cells) == l.Width-1 && r.count(word) > 0
	if !r.fits(l.Width) && !short {
		return true
	}
	if r.count(word) == 0 || l.hasName(r) && !l.hasName(next) && r.count(word) > 1 {
		return false
	}
	// A header is the last line of words before the numbers.
	for _, below := range l.records[i+1 : min(len(l.records), i+10)] {
		words, numbers := l.inNumberColumns(below)
		if below.filled() >= l.Width-1 && below.filled() <= l.Width && (words > 0 && numbers == 0 || l.hasName(below) && below.count(number) == 0 && !l.hasName(r)) {
			lesser := r.count(word) < below.count(word) && r.count(empty) > 0 || below.hasUsualName() && !r.hasUsualName()
			return short || lesser || l.Delimiter == Space || next.start > r.end
		} else if below.fits(l.Width) && numbers > 0 {
			break
		}
	}
	return !short && l.Width > 1 && r.filled() == 1 && !l.Text[0]
}

// inNumberColumns counts the words and numbers that a record has in the columns of numbers.
func (l *Layout) inNumberColumns(r record) (words, numbers int) {
	shift := max(0, l.Width-len(r.cells))
	for j, k := range r.kinds {
		if j+shift < l.Width && !l.Text[j+shift] {
			if k == word {
				words++
			} else if k == number {
				numbers++
			}
		}
	}
	return words, numbers
}

func (l *Layout) lineOf(r record) int {
	return l.lines + bytes.Count(l.head[:r.start], []byte{'\n'}) + 1
}

func (l *Layout) errorAt(r record, err error) error { return &Error{l.lineOf(r), err} }

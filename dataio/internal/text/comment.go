package text

import (
	"bytes"
	"slices"
)

// namesInComment returns the names in the last comment above the rows, where numpy.savetxt puts them.
func (l *Layout) namesInComment(above []byte) []string {
	above = bytes.TrimSpace(above)
	comment := commentText(above[bytes.LastIndexByte(above, '\n')+1:])
	if comment == nil || l.hints.NoHeader {
		return nil
	}
	r := split(append(bytes.Clone(comment), '\n'), l.Delimiter)
	if r.filled() != l.Width || r.count(number) > 0 || (l.Delimiter == Space || l.Width == 1 || l.hints.Pairs) && !l.hasName(r) ||
		!slices.Contains(l.Text, false) && l.recurs(r) {
		return nil
	}
	return r.names(l.Width)
}

// isMarkedRecord reports whether a line that begins as a comment does is a row all the
// same: one that has the table's shape and begins with a name, or a spreadsheet's #N/A.
func (l *Layout) isMarkedRecord(line []byte) bool {
	r := Dialect{Delimiter: l.Delimiter, bare: l.bare}.split(line)
	if !r.fits(l.Width) {
		return false
	}
	if isOneOf(r.cells[0], "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!") {
		return true
	}
	words, numbers := l.inNumberColumns(r)
	switch {
	case !l.Text[0] && !l.Keyed:
		return false
	case l.Width == 1 || l.Delimiter == Space && (l.hints.Pairs || numbers == 0):
		// Any sentence of the right length has such a shape.
		return isTag(line) && words == 0
	case l.Delimiter == Space:
		return words == 0
	}
	return words == 0 || numbers > 0
}

// firstRow returns where the rows of a table without a header begin, from start on.
// Comments gather above a table, so a marked line there must have a number or a known word.
func (l *Layout) firstRow(start int, top record) int {
	for line := range bytes.Lines(l.head[start:top.start]) {
		r := split(line, l.Delimiter)
		if commentText(line) == nil && len(r.cells) > 1 && l.Delimiter != Space && start == 0 {
			break // A row of bare separators.
		}
		if _, numbers := l.inNumberColumns(r); commentText(line) != nil && l.isMarkedRecord(line) && (numbers > 0 || l.recurs(r)) {
			break
		}
		start += len(line)
	}
	return start
}

package text

import (
	"bytes"
	"slices"
)

// readWordVectors takes the layout of word2vec and GloVe text, if the head has it: no header,
// and lines of a word and its numbers, between blanks. word2vec first counts the words and the numbers.
func (l *Layout) readWordVectors(r *Reader) bool {
	dialect := Dialect{Delimiter: Space, Decimal: '.', bare: true, isRecord: func([]byte) bool { return true }}
	line := l.head[:bytes.IndexByte(l.head, '\n')+1]
	if bytes.IndexByte(line, ' ') < 0 || bytes.IndexByte(line, '\t') >= 0 || l.Decimal == ',' {
		return false
	}
	var rows int64
	top, start := dialect.split(line), 0
	width := len(top.cells)
	if width == 2 {
		columns, _ := ParseWhole(top.cells[1])
		rows, _ = ParseWhole(top.cells[0])
		if width, start = int(columns)+1, len(line); rows <= 0 {
			return false
		}
	} else if top.kinds[0] != word && top.count(number) == width || !bytes.Contains(line, []byte{'.'}) {
		return false
	}
	if width < 3 || width > MaxColumns {
		return false
	}
	records := scan(l.head[start:], dialect)
	if len(records) == 0 || slices.ContainsFunc(records, func(r record) bool { return !r.isVector(width) }) {
		return false
	}
	vectors := Layout{Dialect: dialect, Width: width, Keyed: true, Rows: int(rows), Blank: make([]bool, width), records: records}
	vectors.findWords(records)
	// Without the counts it may be any table, as with classes first, or with R's quoted names.
	words := vectors.Column(0)
	if rows == 0 && (!vectors.Text[0] || !Distinct(words) || !slices.ContainsFunc(words, func(word string) bool { return len(word) < 2 || word[0] != '"' })) {
		return false
	}
	*l = vectors
	l.isRecord = l.isMarkedRecord
	r.Skip(start)
	return true
}

func (r record) isVector(width int) bool {
	return len(r.cells) == width && !slices.ContainsFunc(r.cells[1:], func(cell []byte) bool {
		_, ok := ParseNumber(cell, 0)
		return !ok && !IsMissing(cell)
	})
}

package text

import (
	"bytes"
	"slices"
)

// readAttributed takes the layout of NetworkX's lists of edges, if the head has it: no header, and lines of two nodes and a dictionary.
func (l *Layout) readAttributed() bool {
	var pairs []byte
	delimiter := byte(0)
	for line := range bytes.Lines(l.head) {
		line = bytes.TrimSpace(line)
		at := bytes.IndexByte(line, '{')
		if at > 0 && line[len(line)-1] == '}' && (line[at+1] == '}' || line[at+1] == '\'') {
			delimiter, pairs = line[at-1], append(append(pairs, line[:at]...), "{}\n"...)
		} else if len(line) > 0 && commentText(line) == nil {
			return false
		}
	}
	if bytes.IndexByte([]byte(" \t,;|"), delimiter) < 0 {
		return false
	}
	l.Dialect = Dialect{Delimiter: delimiter, Decimal: '.', isRecord: func(line []byte) bool { return bytes.HasSuffix(bytes.TrimSpace(line), []byte{'}'}) }}
	l.Width, l.Attributes, l.Blank, l.records = 3, true, make([]bool, 3), scan(pairs, l.Dialect)
	l.findWords(slices.DeleteFunc(slices.Clone(l.records), func(r record) bool { return !r.fits(l.Width) }))
	return true
}

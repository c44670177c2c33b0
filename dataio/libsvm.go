package dataio

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/text"
	"github.com/ascfast/ascfast/sparse"
)

// libsvmChunk is the rows of one chunk, or its first fault.
type libsvmChunk struct {
	// ends has the number of entries up to the end of each row.
	ends    []int64
	indices []int32
	values  []float64
	classes column.Texts
	// width is above every index so far, and unknown counts the entries that were left out for being above a limit.
	width, unknown int
	err            *Error
}

// isLIBSVM reports whether the first lines are labels and index:value pairs.
func isLIBSVM(head []byte) bool {
	if bytes.IndexByte(head, ':') < 0 {
		return false
	}
	var c libsvmChunk
	c.parse(head, 0)
	return c.err == nil && len(c.values) > len(c.ends)
}

// readLIBSVM keeps indices as they are written, so that files which count from 0 and from 1 cannot be confused.
func (l *loader) readLIBSVM(reader *text.Reader) error {
	var (
		a       = &sparse.CSR[float64]{Offsets: []int64{0}, Columns: l.options.Width}
		indices [][]int32
		values  [][]float64
		unknown int
	)
	err := text.Parse(l.pool, reader, func(c *libsvmChunk, data []byte) { c.parse(data, l.options.Width) }, func(c *libsvmChunk, lines int) error {
		if c.err != nil {
			return c.err.after(lines)
		}
		before := a.Offsets[a.Rows]
		for _, end := range c.ends {
			a.Offsets = append(a.Offsets, before+end)
		}
		a.Rows, a.Columns, unknown = a.Rows+len(c.ends), max(a.Columns, c.width), unknown+c.unknown
		indices, values = append(indices, slices.Clone(c.indices)), append(values, slices.Clone(c.values))
		return l.addClasses(&c.classes)
	})
	if err != nil || a.Rows == 0 {
		return cmp.Or(err, ErrEmpty)
	}
	if unknown > 0 {
		l.Notes = append(l.Notes, fmt.Sprintf("%d entries are ignored, since the model has no columns past index %d", unknown, l.options.Width-1))
	}
	l.libsvm = !l.options.Transpose
	a.Columns, a.Indices, a.Values = max(1, a.Columns), slices.Concat(indices...), slices.Concat(values...)
	if a, err = canonical(l.pool, a); err != nil {
		return err
	}
	return l.addDoubles(a, true)
}

func (c *libsvmChunk) parse(data []byte, limit int) {
	c.ends, c.indices, c.values, c.unknown = c.ends[:0], c.indices[:0], c.values[:0], 0
	c.classes.Reset()
	number := 0
	for line := range bytes.Lines(data) {
		number++
		line, _, _ = bytes.Cut(line, []byte{'#'})
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		if err := c.parseRow(line, limit); err != nil {
			c.err = &Error{Line: number, Err: err}
			return
		}
	}
}

func (c *libsvmChunk) parseRow(line []byte, limit int) error {
	class := firstWord(line)
	if bytes.IndexByte(class, ':') >= 0 {
		class = nil
	}
	c.classes.Add(class)
	for at := len(class); at < len(line); {
		if line[at] == ' ' || line[at] == '\t' {
			at++
			continue
		}
		index, colon := 0, at
		for ; colon < len(line) && line[colon]-'0' < 10; colon++ {
			index = min(index*10+int(line[colon]-'0'), MaxSparseColumns)
		}
		value, end := text.ScanNumber(line, colon+1, '.')
		switch {
		case colon == at && bytes.HasPrefix(line[at:], []byte("qid:")):
			end = at + len(firstWord(line[at:]))
		case colon == at || end == colon+1 || line[colon] != ':' || end < len(line) && line[end] > ' ' || math.Abs(value) > math.MaxFloat32:
			return fmt.Errorf("%s is not index:value with a finite 32-bit value; mend it, or name another format with --format", quote(firstWord(line[at:])))
		case index == MaxSparseColumns:
			return fmt.Errorf("the index of %s is past the limit of %d columns; renumber the features", quote(line[at:end]), MaxSparseColumns)
		case limit > 0 && index >= limit:
			c.unknown++
		default:
			c.indices, c.values, c.width = append(c.indices, int32(index)), append(c.values, value), max(c.width, index+1)
		}
		at = end
	}
	c.ends = append(c.ends, int64(len(c.values)))
	return nil
}

func firstWord(line []byte) []byte {
	if end := bytes.IndexAny(line, " \t"); end >= 0 {
		return line[:end]
	}
	return line
}

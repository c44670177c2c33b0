package dataio

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/dataio/internal/text"
)

// market is what the first lines of a Matrix Market file state.
type market struct {
	rows, columns, entries int64
	dense, pattern         bool
	// mirror is the factor from an entry to the one across the diagonal, or 0 for a general matrix.
	mirror float64
}

// marketChunk is the entries of one chunk, or its first fault.
type marketChunk struct {
	entries[float64]
	listed int
	err    *Error
}

func readMarketHeader(reader *text.Reader) (m market, err error) {
	head, err := reader.Head()
	if err != nil {
		return m, err
	}
	banner, _, _ := bytes.Cut(head, []byte{'\n'})
	words := strings.Fields(strings.ToLower(string(banner)))
	if len(words) != 5 || !strings.HasSuffix(words[0], "%matrixmarket") || words[1] != "matrix" || words[2] != "array" && words[2] != "coordinate" {
		return m, errors.New("the first line is not a Matrix Market banner, such as %%MatrixMarket matrix coordinate real general; add it")
	}
	mirror, known := map[string]float64{"general": 0, "symmetric": 1, "skew-symmetric": -1}[words[4]]
	m = market{dense: words[2] == "array", pattern: words[3] == "pattern", mirror: mirror}
	if !known || !slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, words[3]) || m.dense && m.pattern {
		return m, fmt.Errorf("a %s %s matrix is not read; save real values", quote(words[3]), quote(words[4]))
	}
	s, sizes := text.NewScanner(head, text.Dialect{Delimiter: text.Space}), []*int64{&m.rows, &m.columns, &m.entries}
	if m.dense {
		sizes = sizes[:2]
	}
	ok := s.Record()
	for _, size := range sizes {
		if ok = ok && s.More; ok {
			*size, ok = text.ParseWhole(s.Cell())
		}
	}
	if !ok || s.More || m.mirror != 0 && m.rows != m.columns {
		return m, &Error{Line: s.Line() + 1, Err: errors.New("the line does not give the size of the matrix that the banner announces; mend it")}
	}
	reader.Skip(s.Offset())
	if err := checkSparseShape(m.rows, m.columns, max(m.entries, m.rows*int64(3-len(sizes)))); err != nil || !m.dense {
		return m, err
	}
	if m.entries = m.rows * m.columns; m.mirror != 0 {
		m.entries = m.rows * (m.rows + int64(m.mirror)) / 2
	}
	return m, nil
}

func (l *loader) readMarket(in *input) error {
	reader, err := l.openText(in)
	if err != nil {
		return err
	}
	m, err := readMarketHeader(reader)
	if err != nil {
		return err
	}
	if m.dense {
		return l.readDenseMarket(reader, m)
	}
	pieces, err := l.readMarketEntries(reader, m)
	if err != nil {
		return err
	}
	a, err := pieces.matrix(l.pool, int(m.rows), int(m.columns))
	if err != nil {
		return err
	}
	return addMatrix(l, a, 1)
}

func (l *loader) readMarketEntries(reader *text.Reader, m market) (*entryPieces[float64], error) {
	var (
		pieces entryPieces[float64]
		listed int64
	)
	err := text.Parse(l.pool, reader, func(c *marketChunk, data []byte) {
		c.reset()
		s := text.NewScanner(data, text.Dialect{Delimiter: text.Space})
		for c.listed = 0; c.err == nil && s.Record(); c.listed++ {
			if err := c.parseEntry(s, &m); err != nil {
				c.err = &Error{Line: s.Line() + 1, Err: err}
			}
		}
	}, func(c *marketChunk, lines int) error {
		listed += int64(c.listed)
		pieces.add(&c.entries)
		return c.err.after(lines)
	})
	if err == nil && listed != m.entries {
		err = fmt.Errorf("the header states %d entries and there are %d, so the file is truncated or damaged; copy or save it again", m.entries, listed)
	}
	return &pieces, err
}

func (c *marketChunk) parseEntry(s *text.Scanner, m *market) error {
	var place [2]int32
	for axis, size := range [2]int64{m.rows, m.columns} {
		if m.dense {
			break
		}
		if !s.More {
			return errors.New("the entry has a row but no column; mend it")
		}
		cell := s.Cell()
		n, ok := text.ParseWhole(cell)
		if place[axis] = int32(n - 1); !ok || n < 1 || n > size {
			return fmt.Errorf("the index %s is not from 1 to %d; mend it, or the size in the header", quote(cell), size)
		}
	}
	value, ok := 1.0, m.pattern
	if !m.pattern && s.More {
		value, ok = s.Number()
	}
	if !ok || s.More || value*0 != 0 {
		return errors.New("the entry does not end as the banner announces, with one finite value or, for a pattern, none; mend it")
	}
	if m.dense {
		c.values = append(c.values, value)
	} else if c.add(place[0], place[1], value); m.mirror != 0 && place[0] != place[1] {
		c.add(place[1], place[0], m.mirror*value)
	}
	return nil
}

// readDenseMarket reads values that are listed by column, of a symmetric matrix only the lower triangle.
func (l *loader) readDenseMarket(reader *text.Reader, m market) error {
	pieces, err := l.readMarketEntries(reader, m)
	if err != nil {
		return err
	}
	values, n := slices.Concat(pieces.values...), int(m.rows)
	if triangle := values; m.mirror != 0 {
		values = make([]float64, n*n)
		for j := range n {
			for i := j + int(1-m.mirror)/2; i < n; i, triangle = i+1, triangle[1:] {
				values[i*n+j], values[j*n+i] = m.mirror*triangle[0], triangle[0]
			}
		}
	}
	return l.addArray(array.New(store.Memory(store.Bytes(values)), array.TypeOf[float64](), n, int(m.columns), true))
}

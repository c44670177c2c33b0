package text

import (
	"bytes"
	"cmp"
	"io"
)

// Line reads the next line, without its end and padding. At the end of the text it returns io.EOF.
func (r *Reader) Line() ([]byte, error) {
	end := bytes.IndexByte(r.pending, '\n')
	if end < 0 {
		head, err := r.Head()
		if end = bytes.IndexByte(head, '\n'); end < 0 || err != nil {
			return nil, cmp.Or(err, io.EOF)
		}
	}
	line := r.pending[:end]
	r.Skip(end + 1)
	return bytes.TrimSpace(line), nil
}

// Read reads the text as a stream, for a parser that takes one.
func (r *Reader) Read(dst []byte) (int, error) {
	if r.checked == 0 {
		head, err := r.Head()
		if r.checked = len(head); r.checked == 0 || err != nil {
			return 0, cmp.Or(err, io.EOF)
		}
	}
	n := copy(dst, r.pending[:r.checked])
	r.Skip(n)
	r.checked -= n
	return n, nil
}

// Lines returns the number of lines that have been read.
func (r *Reader) Lines() int { return r.line }

// EachLine hands the remaining lines to use, as Line returns them, and gives an error its line.
func (r *Reader) EachLine(use func(line []byte) error) error {
	for {
		line, err := r.Line()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if err := use(line); err != nil {
			return &Error{r.line, err}
		}
	}
}

// SkipLines drops the first n lines.
func (r *Reader) SkipLines(n int) (err error) {
	for ; n > 0 && err == nil; n-- {
		_, err = r.Line()
	}
	if err == io.EOF {
		return nil
	}
	return err
}

package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ascfast/ascfast/parallel"
)

// The limits of a table.
const (
	MaxLine    = 64 << 20
	MaxColumns = 1 << 20
)

const (
	// Chunks start small, so that small files use all cores too.
	firstChunk, lastChunk = 64 << 10, 1 << 20
	// maxWorkers bounds the memory of the chunks in flight.
	maxWorkers = 16
	// The head has sampleRecords lines that are no comments, or about maxHead bytes.
	maxHead = 4 << 20
)

// Error is a fault in a text, with its line, which counts from 1.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// Reader cuts a stream into chunks of whole records.
type Reader struct {
	// Delimiter tells where a quote opens a cell. While it is 0, quotes mean nothing.
	Delimiter byte

	source  io.Reader
	pending []byte
	size    int
	line    int
	ended   bool
	// checked is how much of pending Read may hand out.
	checked int
	// returns says that lines end in a carriage return alone.
	returns, started bool
}

// NewReader returns a reader of UTF-8, or of UTF-16 with a byte-order mark.
func NewReader(source io.Reader) *Reader {
	return &Reader{source: transform.NewReader(source, unicode.BOMOverride(transform.Nop)), size: firstChunk}
}

// Head returns the first lines that are still unread, and leaves them so.
func (r *Reader) Head() ([]byte, error) {
	for {
		head := r.pending[:bytes.LastIndexByte(r.pending, '\n')+1]
		if len(r.pending)-len(head) > MaxLine {
			return nil, r.tooLong()
		}
		lines := 0
		for line := range bytes.Lines(head) {
			if len(bytes.TrimSpace(line)) > 0 && commentText(line) == nil {
				if lines++; lines == sampleRecords {
					return head, checkEncoding(head, r.line)
				}
			}
		}
		if r.ended || len(head) >= maxHead && (lines > 2 || len(head) > MaxLine) {
			return head, checkEncoding(head, r.line)
		}
		var err error
		if r.pending, err = r.extend(r.pending, max(firstChunk, len(r.pending))); err != nil {
			return nil, err
		}
	}
}

const notText = "the file is not text in UTF-8, or in UTF-16 with a byte-order mark"

// checkEncoding refuses whole lines that are not UTF-8. lines is the number before them.
func checkEncoding(data []byte, lines int) error {
	if utf8.Valid(data) {
		return nil
	}
	for line := range bytes.Lines(data) {
		if lines++; !utf8.Valid(line) {
			break
		}
	}
	return &Error{lines, errors.New(notText + "; save it in UTF-8, or convert it, as with iconv -f windows-1252 -t utf-8")}
}

// Skip drops the first n bytes of the head.
func (r *Reader) Skip(n int) {
	r.line += bytes.Count(r.pending[:n], []byte{'\n'})
	r.pending = r.pending[n:]
}

func (r *Reader) tooLong() error {
	return &Error{r.line + 1, fmt.Errorf("a line or quoted cell is longer than the limit of %d MB; check the line ends and quotes", MaxLine>>20)}
}

// extend appends up to n bytes of the stream, whose last line it ends.
func (r *Reader) extend(data []byte, n int) ([]byte, error) {
	old := len(data)
	data = slices.Grow(data, n+1)
	for !r.ended && len(data) < old+n {
		// io.ReadFull would pass the end of a truncated archive off as a short read.
		read, err := r.source.Read(data[len(data) : old+n])
		data, r.ended = data[:len(data)+read], err == io.EOF
		if err != nil && !r.ended {
			return nil, err
		}
	}
	if !r.started {
		if bytes.IndexByte(data, 0) >= 0 {
			return nil, errors.New(notText + "; save it as CSV in UTF-8, or name its format with --format")
		}
		r.started, r.returns = true, bytes.Count(data, []byte{'\r'}) > 2*bytes.Count(data, []byte{'\n'})+1 || bytes.IndexByte(data, '\n') < 0 && bytes.IndexByte(data, '\r') >= 0
	}
	for i := old; r.returns && i < len(data); i++ {
		if data[i] == '\r' {
			data[i] = '\n'
		}
	}
	if r.ended && len(data) > 0 && data[len(data)-1] != '\n' {
		data = append(data, '\n')
	}
	return data, nil
}

// next returns the next chunk, in room if that suffices. It is empty at the end.
func (r *Reader) next(room []byte) (chunk []byte, err error) {
	chunk = append(room[:0], r.pending...)
	r.size = min(lastChunk, r.size+r.size/8)
	for cut := 0; ; {
		if chunk, err = r.extend(chunk, max(r.size, len(chunk))); err != nil {
			return nil, err
		}
		if cut = len(chunk); !r.ended {
			cut = r.lastRecordEnd(chunk)
		}
		if cut > 0 || r.ended {
			r.pending = append(r.pending[:0], chunk[cut:]...)
			r.line += bytes.Count(chunk[:cut], []byte{'\n'})
			return chunk[:cut], nil
		}
		if len(chunk) > MaxLine {
			return nil, r.tooLong()
		}
	}
}

// lastRecordEnd returns the end of the last line that is not inside a quoted cell.
func (r *Reader) lastRecordEnd(data []byte) int {
	cut, from, inside := 0, 0, false
	for r.Delimiter != 0 {
		n := bytes.IndexByte(data[from:], '"')
		if n < 0 {
			break
		}
		at := from + n
		if !inside {
			if n := bytes.LastIndexByte(data[from:at], '\n'); n >= 0 {
				cut = from + n + 1
			}
		}
		from = at + 1
		if inside && from < len(data) && data[from] == '"' {
			from++
		} else {
			inside = !inside && r.opensCell(data[cut:at])
		}
	}
	if n := bytes.LastIndexByte(data[from:], '\n'); n >= 0 && !inside {
		return from + n + 1
	}
	return cut
}

// opensCell reports whether a quote after the given start of a record begins a cell.
func (r *Reader) opensCell(before []byte) bool {
	if len(before) > 1 && before[0] == '#' && before[1] == ' ' {
		return false
	}
	for _, c := range slices.Backward(before) {
		if c == r.Delimiter || c == '\t' && r.Delimiter == Space {
			return true
		} else if c != ' ' && c != '\t' && c != '\r' {
			return false
		}
	}
	return true
}

// Parse gives every chunk to parse, on all threads, and then to commit, in order
// and one at a time, with the number of lines before it. Each thread has a T of its own.
func Parse[T any](pool *parallel.Pool, r *Reader, parse func(state *T, chunk []byte), commit func(state *T, lines int) error) error {
	var (
		reading sync.Mutex
		// Each chunk learns from the one before that all is committed so far, or that it never will be.
		last = make(chan bool, 1)
	)
	last <- true
	step := func(state *T, room *[]byte) (more bool, err error) {
		reading.Lock()
		turn, done, lines := last, make(chan bool, 1), r.line
		last = done
		if err = pool.Err(); err == nil {
			*room, err = r.next(*room)
		}
		reading.Unlock()
		defer func() { done <- more }()
		if err == nil {
			err = checkEncoding(*room, lines)
		}
		if err == nil && len(*room) > 0 {
			parse(state, *room)
		}
		if !<-turn {
			return false, nil
		}
		if err != nil || len(*room) == 0 {
			return false, err
		}
		err = commit(state, lines)
		return err == nil, err
	}
	return pool.Try(min(pool.Threads(), maxWorkers), func(_, _ int) (err error) {
		var (
			state T
			room  []byte
		)
		for more := true; more; {
			more, err = step(&state, &room)
		}
		return err
	})
}

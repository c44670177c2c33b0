package text

import (
	"bytes"
	"errors"
)

// Space, as a delimiter, stands for any run of spaces and tabs.
const Space = ' '

// ErrQuote reports a quoted cell that does not end as it should.
var ErrQuote = errors.New("a quoted cell is not closed, or has text after its closing quote; double any quote inside a cell")

// Dialect is how a file writes its cells.
type Dialect struct {
	Delimiter byte
	// Decimal is '.', ',', or 0 where the first lines showed neither.
	Decimal byte
	// bare says that a quote is text, as among the words of word vectors, unless it encloses a blank.
	bare bool
	// blanks, unless it is 0, is the length of a row of bare separators where single blanks separate.
	blanks int
	// isRecord, if set, picks out the records among the lines that begin as comments do.
	isRecord func(line []byte) bool
}

// Scanner walks the records of whole lines, and their cells.
type Scanner struct {
	Dialect
	// More says that the record has another cell.
	More bool
	// Err is set by a cell with wrong quotes.
	Err error
	// Empty counts the rows of bare separators that the last call of Record passed.
	Empty int

	data      []byte
	at, start int
	emptyAt   int
	mark      byte
	unquoted  []byte
}

// NewScanner returns a scanner over data, which must end with a line feed.
func NewScanner(data []byte, dialect Dialect) *Scanner {
	s := &Scanner{Dialect: dialect, data: data, mark: decimalOrPoint(dialect.Decimal)}
	if s.mark == s.Delimiter {
		s.mark = '0' // The mark can then stand only in quotes. No digit ever follows the whole part.
	}
	return s
}

// Line returns the number of lines before the current record.
func (s *Scanner) Line() int { return bytes.Count(s.data[:s.start], []byte{'\n'}) }

// EmptyLine returns the number of lines before the first of the Empty rows.
func (s *Scanner) EmptyLine() int { return bytes.Count(s.data[:s.emptyAt], []byte{'\n'}) }

// Text returns what has been read of the current record.
func (s *Scanner) Text() []byte { return s.data[s.start:s.at] }

// Offset returns the number of bytes that have been read.
func (s *Scanner) Offset() int { return s.at }

// Record moves to the next record, past blank rows and comments. The last one's cells must all have been read.
func (s *Scanner) Record() bool {
	for s.Empty = 0; s.at < len(s.data); {
		s.start, s.More = s.at, true
		if c := s.data[s.at]; c-'0' < 10 || c == '-' || c >= 'A' && c != '|' {
			return true
		}
		line := s.data[s.at : s.at+bytes.IndexByte(s.data[s.at:], '\n')+1]
		blank, delimited := s.isBlank(line)
		if !blank && (commentText(line) == nil || s.isRecord != nil && s.isRecord(line)) {
			return true
		}
		if delimited && (s.Delimiter != Space || len(bytes.TrimRight(line, "\r\n")) == s.blanks) {
			if s.Empty++; s.Empty == 1 {
				s.emptyAt = s.at
			}
		}
		s.at += len(line)
	}
	return false
}

// isBlank reports whether a line has no text, and whether it then has separators.
func (s *Scanner) isBlank(line []byte) (blank, delimited bool) {
	quotes := 0
	for _, c := range line {
		switch c {
		case s.Delimiter:
			delimited = true
		case '"':
			quotes++
		case ' ', '\t', '\r', '\n', '\x1a': // DOS ends a file with the last.
		default:
			return false, false
		}
	}
	// A lone pair of quotes is the missing value of a table with one column.
	blank = quotes == 0 || delimited && quotes%2 == 0 && !s.bare
	return blank, blank && delimited
}

// commentText returns what follows a line's comment marker, or nil if it has none.
func commentText(line []byte) []byte {
	line = bytes.TrimLeft(line, " ")
	for _, marker := range [...]string{"#", "%", "//"} {
		if rest, ok := bytes.CutPrefix(line, []byte(marker)); ok {
			return rest
		}
	}
	return nil
}

// Number reads the next cell if it is a plain number, and otherwise leaves it for Cell.
func (s *Scanner) Number() (float64, bool) {
	start := s.at
	if s.data[start] <= ' ' {
		start = s.skipPadding(start)
	}
	value, end := ScanNumber(s.data, start, s.mark)
	if end == start {
		return 0, false
	}
	if c := s.data[end]; c == '\n' || c == s.Delimiter && c != Space {
		s.at, s.More = end+1, c != '\n'
		return value, true
	}
	return value, s.endCell(end)
}

// Index reads the next cell if it is up to nine digits without a leading zero, and otherwise leaves it for Cell.
func (s *Scanner) Index() (value int32, ok bool) {
	end := s.at
	for ; s.data[end]-'0' < 10; end++ {
		value = value*10 + int32(s.data[end]-'0')
	}
	if n := end - s.at; n == 0 || n > 9 || n > 1 && s.data[s.at] == '0' {
		return 0, false
	}
	return value, s.endCell(end)
}

// Cell reads the next cell, without its padding and quotes. The text lasts until the next call.
func (s *Scanner) Cell() []byte {
	start := s.skipPadding(s.at)
	if s.data[start] == '"' && (!s.bare || enclosesBlank(s.data[start+1:])) {
		return s.quoted(start + 1)
	}
	end, other := start, s.Delimiter
	if other == Space {
		other = '\t'
	}
	for c := s.data[end]; c != s.Delimiter && c != other && c != '\n'; c = s.data[end] {
		end++
	}
	if s.endCell(end); s.bare {
		return bytes.TrimSuffix(s.data[start:end], []byte{'\r'}) // A word may be a no-break space.
	}
	return trim(s.data[start:end])
}

// enclosesBlank reports whether the text after a quote has a blank and then, in the same line, another quote.
func enclosesBlank(text []byte) bool {
	end := bytes.IndexAny(text, "\"\n")
	return text[end] == '"' && bytes.IndexByte(text[:end], ' ') >= 0
}

// Rest reads what is left of the line.
func (s *Scanner) Rest() []byte {
	start := s.at
	s.at, s.More = start+bytes.IndexByte(s.data[start:], '\n')+1, false
	return trim(s.data[start:s.at])
}

func trim(cell []byte) []byte {
	if n := len(cell); n == 0 || cell[0]-'!' < 0x5e && cell[n-1]-'!' < 0x5e {
		return cell
	}
	return bytes.TrimSpace(cell)
}

func (s *Scanner) quoted(start int) []byte {
	s.unquoted = s.unquoted[:0]
	for {
		n := bytes.IndexByte(s.data[start:], '"')
		if n < 0 {
			break
		}
		s.unquoted = append(s.unquoted, s.data[start:start+n]...)
		if start += n + 1; s.data[start] != '"' {
			if s.endCell(start) {
				return trim(s.unquoted)
			}
			break
		}
		s.unquoted, start = append(s.unquoted, '"'), start+1
	}
	s.Err = ErrQuote
	return s.Rest()
}

// endCell moves past the end of a cell, if only padding stands between at and that end.
func (s *Scanner) endCell(at int) bool {
	next := s.skipPadding(at)
	switch c := s.data[next]; {
	case c == '\n':
		s.at, s.More = next+1, false
	case s.Delimiter == Space && next > at:
		s.at = next
	case c == s.Delimiter:
		s.at = next + 1
	default:
		return false
	}
	return true
}

func (s *Scanner) skipPadding(at int) int {
	for c := s.data[at]; c == ' ' || c == '\r' || c == '\t' && s.Delimiter != '\t'; c = s.data[at] {
		at++
	}
	return at
}

package dataio

import (
	"io"
	"os"
	"strconv"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Printable returns file, or for a terminal a writer that spells out the control characters
// that it would obey. Ids and names come from files, and may hold any. Each write must be whole characters.
func Printable(file *os.File) io.Writer {
	if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 && term.IsTerminal(int(file.Fd())) {
		return speller{file}
	}
	return file
}

type speller struct{ out io.Writer }

func (s speller) Write(data []byte) (int, error) {
	spelled := make([]byte, 0, len(data))
	for rest := data; len(rest) > 0; {
		c, size := utf8.DecodeRune(rest)
		if c == utf8.RuneError && size == 1 || unicode.IsControl(c) && c != '\n' && c != '\t' {
			quoted := strconv.Quote(string(rest[:size]))
			spelled = append(spelled, quoted[1:len(quoted)-1]...)
		} else {
			spelled = append(spelled, rest[:size]...)
		}
		rest = rest[size:]
	}
	if _, err := s.out.Write(spelled); err != nil {
		return 0, err
	}
	return len(data), nil
}

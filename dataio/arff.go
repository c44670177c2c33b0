package dataio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/text"
)

// arff is the attributes of a Weka file.
type arff struct {
	declarations
	names []string
	// zeros has the value that a sparse row leaves out: 0, or a nominal attribute's first.
	zeros []string
}

func (l *loader) readARFF(in *input, reader *text.Reader) error {
	var a arff
	if err := a.readHeader(reader); err != nil {
		return err
	}
	table := in.transcribe(func(write func([]string) error) error {
		// Blank lines stand for all others, so that errors have the file's line numbers.
		for range reader.Lines() {
			if err := write(nil); err != nil {
				return err
			}
		}
		return reader.EachLine(func(line []byte) error {
			cells, err := a.cells(string(line))
			if err != nil {
				return err
			}
			return write(cells)
		})
	})
	layout, err := text.ReadLayout(table, l.options.transcribed(a.names))
	if err != nil {
		return err
	}
	return l.readTable(table, layout, a.declarations)
}

func (a *arff) readHeader(reader *text.Reader) error {
	for {
		line, err := reader.Line()
		if err == io.EOF {
			return errors.New("the ARFF file has no @data line; copy or save it again")
		} else if err != nil {
			return err
		}
		switch keyword, rest := arffWord(string(line), " \t"); strings.ToLower(keyword) {
		case "@attribute":
			if err := a.addAttribute(rest); err != nil {
				return &Error{Line: reader.Lines(), Err: err}
			}
		case "@data":
			if a.names == nil {
				return errors.New("the ARFF file has no @attribute line; add one for each column")
			}
			// Weka takes the last attribute for the class.
			if last := len(a.names) - 1; a.class == "" && last > 0 && slices.Contains(a.categories, last) {
				a.class = a.names[last]
			}
			return nil
		}
	}
}

func (a *arff) addAttribute(declaration string) error {
	name, kind := arffWord(declaration, " \t{")
	zero := "0"
	switch {
	case len(a.names) == MaxColumns:
		return tooWide(MaxColumns + 1)
	case strings.HasPrefix(kind, "{"):
		zero, _ = arffWord(kind[1:], ",}")
		a.categories = append(a.categories, len(a.names))
	case strings.HasPrefix(strings.ToLower(kind), "relational"):
		return fmt.Errorf("the attribute %s is relational, which is not read; flatten it", quote(name))
	}
	if strings.EqualFold(name, "class") {
		a.class = name
	}
	a.names, a.zeros = append(a.names, name), append(a.zeros, zero)
	return nil
}

// cells returns the values of a line of data, or none for a comment.
func (a *arff) cells(line string) (cells []string, err error) {
	if rest, sparse := strings.CutPrefix(line, "{"); sparse {
		return a.sparseCells(rest)
	}
	for more := line != "" && line[0] != '%'; more; {
		var cell string
		separators := ",%"
		if len(a.names) > 1 && !strings.Contains(line, ",") && (len(cells) < len(a.names)-1) {
			separators = " \t%" // Weka takes blanks for commas.
		}
		if strings.HasPrefix(strings.TrimSpace(line), "{") {
			return nil, errors.New("the row has a weight in braces, which is not read; make it an attribute, and name that with --weight-column")
		}
		cell, line = arffValue(line, separators)
		if line, more = strings.CutPrefix(line, ","); !more {
			more = line != "" && line[0] != '%'
		}
		cells = append(cells, cell)
	}
	if cells != nil && len(cells) < len(a.names) {
		return nil, fmt.Errorf("the row has %d values for %d attributes; mend it", len(cells), len(a.names))
	}
	return cells, nil
}

func (a *arff) sparseCells(line string) ([]string, error) {
	cells := slices.Clone(a.zeros)
	for line = strings.TrimSpace(line); !strings.HasPrefix(line, "}"); line = strings.TrimPrefix(line, ",") {
		index, rest := arffWord(line, " \t")
		j, err := strconv.Atoi(index)
		if err != nil || j < 0 || j >= len(cells) {
			return nil, fmt.Errorf("%s is no attribute's number from 0 to %d; mend the sparse row", quote(cmp.Or(index, line)), len(cells)-1)
		}
		cells[j], line = arffValue(rest, ",}")
	}
	return cells, nil
}

// arffValue is arffWord for a cell, where a bare question mark is a missing value.
func arffValue(line, ends string) (value, rest string) {
	if value, rest = arffWord(line, ends); value == "?" {
		return "", rest
	}
	return value, rest
}

// arffWord returns the text in the quotes that line begins with, or else that before the first of ends.
func arffWord(line, ends string) (word, rest string) {
	if line = strings.TrimSpace(line); line == "" || line[0] != '\'' && line[0] != '"' {
		end := strings.IndexAny(line+ends[:1], ends)
		return strings.TrimSpace(line[:end]), strings.TrimSpace(line[end:])
	}
	var unquoted strings.Builder
	for i := 1; i < len(line); i++ {
		if line[i] == line[0] {
			return unquoted.String(), strings.TrimSpace(line[i+1:])
		}
		if line[i] == '\\' && i+1 < len(line) {
			i++
		}
		unquoted.WriteByte(line[i])
	}
	return line, ""
}

package dataio

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/array"
)

// listsEdges tells a list of edges from a dense matrix by its shape, and the type of its second column.
func (l *loader) listsEdges(rowCount, columns int, second array.Type) bool {
	if l.options.Format == "matrix" || l.first != nil || columns < 2 {
		return false
	}
	return l.options.Format == "edges" || l.edges != nil || l.options.WeightColumn != "" || second.Size == 0 ||
		columns <= 4 && rowCount > columns && second.Kind != 'f'
}

// readArrayOfEdges reads an array as the text that it would be saved as.
func (l *loader) readArrayOfEdges(in *input, a *array.Array) error {
	line := make([]string, a.Columns())
	reader := in.transcribe(func(write func([]string) error) (err error) {
		var cell []byte
		for row := 0; row < a.Rows && err == nil; row++ {
			for j := 0; j < len(line) && err == nil; j++ {
				cell, err = a.AppendText(cell[:0], row, j)
				line[j] = string(cell)
			}
			err = cmp.Or(err, write(line))
		}
		return err
	})
	names := make([]string, len(line))
	for j := range names {
		names[j] = strconv.Itoa(j + 1)
	}
	return l.readLaidOut(reader, l.options.transcribed(names), true)
}

// holdsEdges tells a list of edges from a dense matrix.
func (f *columnFile) holdsEdges() bool {
	_, _, named := endColumns(&plan{names: f.names()})
	fields, stored := f.edgeFields(), f.Fields()
	if len(fields) < 2 || stored[fields[0]].Length > 0 || stored[fields[1]].Length > 0 {
		return false
	}
	return named && f.first == nil && f.options.Format != "matrix" || f.listsEdges(f.rowCount(), len(fields), stored[fields[1]].Type)
}

// edgeFields returns all fields but the index.
func (f *columnFile) edgeFields() (fields []int) {
	for j, field := range f.Fields() {
		if j != f.index && !strings.HasPrefix(field.Name, "__index_level_") {
			fields = append(fields, j)
		}
	}
	return fields
}

// readEdges reads the file as the text that it would be saved as.
func (f *columnFile) readEdges(in *input) error {
	fields, all := f.edgeFields(), f.names()
	names := make([]string, len(fields))
	for i, j := range fields {
		names[i] = all[j]
	}
	reader := in.transcribe(func(write func([]string) error) error {
		line := make([]string, len(fields))
		for group, count := range f.Groups() {
			cells, err := f.wholeGroup(group, fields)
			for row := 0; row < count && err == nil; row++ {
				for i := range line {
					line[i] = string(cells[i].At(row))
				}
				err = write(line)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return f.readLaidOut(reader, f.options.transcribed(names), true)
}

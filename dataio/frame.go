package dataio

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/column"
)

// frame is a file's stored columns, followed by those that it only implies: pandas' index, and the keys of its folders.
type frame struct {
	column.Reader
	fields  []column.Field
	implied []impliedColumn
	// index is the field that names the rows, or -1, and hidden marks the fields that it is made of.
	index  int
	hidden []bool
}

// impliedColumn returns a function that appends the cell of a group's row.
type impliedColumn func(group int) (func(dst []byte, row int) []byte, error)

func newFrame(stored column.Reader) *frame {
	return &frame{Reader: stored, fields: slices.Clone(stored.Fields()), index: -1}
}

func (f *frame) Fields() []column.Field { return f.fields }

func (f *frame) names() []string {
	names := make([]string, len(f.fields))
	for j, field := range f.fields {
		names[j] = field.Name
	}
	return names
}

func (f *frame) imply(name string, cells impliedColumn) int {
	f.fields, f.implied = append(f.fields, column.Field{Name: name}), append(f.implied, cells)
	return len(f.fields) - 1
}

func (f *frame) Texts(group, field int, emit func(*column.Texts) error) error {
	stored := len(f.fields) - len(f.implied)
	if field < stored {
		return f.Reader.Texts(group, field, emit)
	}
	appendCell, err := f.implied[field-stored](group)
	var texts column.Texts
	for row, count := 0, f.Groups()[group]; row < count && err == nil; row++ {
		texts.Bytes = appendCell(texts.Bytes, row)
		if texts.Ends = append(texts.Ends, uint32(len(texts.Bytes))); texts.Len() == blockValues || row == count-1 {
			err = emit(&texts)
			texts.Reset()
		}
	}
	return err
}

// wholeGroup returns the cells that some fields have in one group.
func (f *frame) wholeGroup(group int, fields []int) ([]column.Texts, error) {
	cells := make([]column.Texts, len(fields))
	for i, field := range fields {
		err := f.Texts(group, field, func(texts *column.Texts) error {
			for row := range texts.Len() {
				cells[i].Add(texts.At(row))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if cells[i].Len() != f.Groups()[group] {
			return nil, errRowCount
		}
	}
	return cells, nil
}

func (f *frame) addKeys(keys []partitionKey) {
	for _, key := range keys {
		f.imply(key.name, func(int) (func([]byte, int) []byte, error) {
			return func(dst []byte, _ int) []byte { return append(dst, key.value...) }, nil
		})
	}
}

// describe takes the categories, and if wanted the index, from what pandas recorded. starts has each group's first row, and then their number.
func (f *frame) describe(starts []int, wantIndex bool) {
	var pandas struct {
		// Each is the name of a stored column, or a range.
		Index   []json.RawMessage `json:"index_columns"`
		Columns []struct {
			Name string `json:"field_name"`
			Type string `json:"pandas_type"`
		}
	}
	if json.Unmarshal([]byte(f.Pandas()), &pandas) != nil {
		return
	}
	names := f.names()
	for _, c := range pandas.Columns {
		if c.Type == "categorical" && slices.Contains(names, c.Name) {
			f.fields[slices.Index(names, c.Name)].Category = true
		}
	}
	var parts []int
	for _, entry := range pandas.Index {
		var name string
		if !wantIndex {
			return
		} else if json.Unmarshal(entry, &name) != nil {
			f.implyRange(entry, starts)
		} else if j := slices.Index(names, name); j >= 0 {
			f.index, parts = j, append(parts, j)
		}
	}
	if len(parts) > 1 {
		f.implyJoined(parts)
	}
}

// implyRange makes ids of a range that has a name. One without is only the rows' numbers.
func (f *frame) implyRange(entry json.RawMessage, starts []int) {
	var r struct {
		Name              string
		Start, Stop, Step int
	}
	// Each piece of a table that was split still describes the whole.
	if json.Unmarshal(entry, &r) != nil || r.Name == "" || r.Step == 0 || slices.Contains(f.names(), r.Name) ||
		(r.Stop-r.Start+r.Step-max(-1, min(r.Step, 1)))/r.Step != starts[len(starts)-1] {
		return
	}
	f.index = f.imply(r.Name, func(group int) (func([]byte, int) []byte, error) {
		return func(dst []byte, row int) []byte {
			return strconv.AppendInt(dst, int64(r.Start+r.Step*(starts[group]+row)), 10)
		}, nil
	})
}

// implyJoined makes ids of the levels of a MultiIndex, with bars between them.
func (f *frame) implyJoined(parts []int) {
	var names []string
	f.hidden = make([]bool, len(f.fields))
	for _, j := range parts {
		names, f.hidden[j] = append(names, f.fields[j].Name), true
	}
	f.index = f.imply(strings.Join(names, "|"), func(group int) (func([]byte, int) []byte, error) {
		cells, err := f.wholeGroup(group, parts)
		return func(dst []byte, row int) []byte {
			for i := range cells {
				dst = append(append(dst, cells[i].At(row)...), '|')
			}
			return dst[:len(dst)-1]
		}, err
	})
}

package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"encoding/json"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/rows"
)

// kindJSON is a rows.Kind as it crosses to C.
type kindJSON struct {
	Levels []string `json:"levels,omitzero"`
	Time   bool     `json:"time,omitzero"`
}

func parseJSON(name string, text *C.char, value any) error {
	if text == nil {
		return isNull(name)
	}
	if err := json.Unmarshal([]byte(C.GoString(text)), value); err != nil {
		return badCall("%s is not the JSON that ascfast.h describes: %v", name, err)
	}
	return nil
}

// stringsAt copies an array of C strings.
func stringsAt(name string, first **C.char, count C.int64_t) (texts []string, err error) {
	pointers, err := copyOf[*C.char](name, first, count)
	for _, text := range pointers {
		texts = append(texts, C.GoString(text))
	}
	return texts, err
}

//export goOptionsSetKinds
func goOptionsSetKinds(handle *C.ascfast_options, text *C.char, out *C.ascfast_error) C.ascfast_status {
	return using(out, "options", handle, func(opts *ascfast.Options) error {
		var kinds []kindJSON
		if err := parseJSON("kinds", text, &kinds); err != nil {
			return err
		}
		opts.ColumnKinds = nil
		for _, kind := range kinds {
			opts.ColumnKinds = append(opts.ColumnKinds, rows.Kind(kind))
		}
		return nil
	})
}

//export goModelKinds
func goModelKinds(handle *C.ascfast_model, text *C.char, size *C.size_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "model", handle, func(m *ascfast.Model) error {
		kinds := []kindJSON{}
		for _, kind := range m.ColumnKinds() {
			kinds = append(kinds, kindJSON(kind))
		}
		return putJSON(text, size, kinds)
	})
}

//export goModelFills
func goModelFills(handle *C.ascfast_model, first *C.double, size *C.size_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "model", handle, func(m *ascfast.Model) error { return putSlice(first, size, m.ColumnFills()) })
}

//export goKindOf
func goKindOf(firstCell **C.char, firstCount *C.int64_t, count C.int64_t, text *C.char, size *C.size_t, out *C.ascfast_error) C.ascfast_status {
	return report(out, func() error {
		cells, err := stringsAt("cells", firstCell, count)
		if err != nil {
			return err
		}
		counts, err := buffer[int]("counts", firstCount, len(cells))
		if err != nil {
			return err
		}
		kind, err := dataio.KindOf(cells, counts)
		if err != nil {
			return badData(err)
		}
		return putJSON(text, size, kindJSON(kind))
	})
}

//export goValuesOf
func goValuesOf(text *C.char, firstCell **C.char, count C.int64_t, first *C.double, out *C.ascfast_error) C.ascfast_status {
	return report(out, func() error {
		var kind kindJSON
		cells, err := stringsAt("cells", firstCell, count)
		if err := cmp.Or(err, parseJSON("kind", text, &kind)); err != nil {
			return err
		}
		values, err := dataio.ValuesOf(rows.Kind(kind), cells)
		if err != nil {
			return badData(err)
		}
		return putAll("values", first, values)
	})
}

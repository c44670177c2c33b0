package main

// #include "bridge.h"
import "C"

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"unsafe"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/rows"
)

//export goModelShape
func goModelShape(handle *C.ascfast_model, shape *C.ascfast_shape, out *C.ascfast_error) C.ascfast_status {
	return using(out, "model", handle, func(m *ascfast.Model) error {
		return putShape(shape, 0, m.Columns(), m.K(), m.EmbeddingColumns())
	})
}

//export goModelNames
func goModelNames(handle *C.ascfast_model, text *C.char, size *C.size_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "model", handle, func(m *ascfast.Model) error {
		var names []byte
		for _, name := range m.ColumnNames() {
			names = append(append(names, name...), 0)
		}
		return putBytes(unsafe.Pointer(text), size, names)
	})
}

// apply is await for a call that passes rows through a model.
func apply(out *C.ascfast_error, handle *C.ascfast_model, m *C.ascfast_matrix, options *C.ascfast_options, body func(context.Context, *ascfast.Model, rows.Source, ascfast.Runtime) error) C.ascfast_status {
	return await(out, options, func(ctx context.Context, opts ascfast.Options) error {
		model, err := valueOf[*ascfast.Model]("model", handle)
		if err == nil && opts.Outliers {
			model, err = model.WithOutliers()
		}
		if err != nil {
			return err
		}
		source, err := sourceOf(m)
		if err != nil {
			return err
		}
		return body(ctx, model, source, opts.Runtime)
	})
}

//export goPredict
func goPredict(handle *C.ascfast_model, m *C.ascfast_matrix, options *C.ascfast_options, labels *C.int32_t, out *C.ascfast_error) C.ascfast_status {
	return apply(out, handle, m, options, func(ctx context.Context, model *ascfast.Model, source rows.Source, rt ascfast.Runtime) error {
		store, err := buffer[int32]("labels", labels, int(m.rows))
		if err != nil {
			return err
		}
		return model.PredictInto(ctx, store, source, rt)
	})
}

//export goTransform
func goTransform(handle *C.ascfast_model, m *C.ascfast_matrix, options *C.ascfast_options, embedding *C.float, out *C.ascfast_error) C.ascfast_status {
	return apply(out, handle, m, options, func(ctx context.Context, model *ascfast.Model, source rows.Source, rt ascfast.Runtime) error {
		values, err := buffer[float32]("embedding", embedding, int(m.rows)*model.EmbeddingColumns())
		if err != nil {
			return err
		}
		return model.Stream(ctx, source, rt, ascfast.Outputs{Embedding: true}, func(b ascfast.Batch) error {
			copy(values[b.First*b.Embedding.Dim:], b.Embedding.Values)
			return nil
		})
	})
}

//export goPredictRow
func goPredictRow(handle *C.ascfast_model, row *C.double, columns C.int64_t, label *C.int32_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "model", handle, func(m *ascfast.Model) error {
		if columns < 0 || columns > maxElements {
			return badCall("a row cannot have %d columns", columns)
		}
		values, err := buffer[float64]("row", row, int(columns))
		if err != nil {
			return err
		}
		cluster, err := m.PredictRow(values)
		if err != nil {
			return err
		}
		return put("label", label, C.int32_t(cluster))
	})
}

//export goModelSave
func goModelSave(handle *C.ascfast_model, path *C.char, out *C.ascfast_error) C.ascfast_status {
	return using(out, "model", handle, func(m *ascfast.Model) error {
		if path == nil {
			return isNull("path")
		}
		return writeWhole(C.GoString(path), m.Save)
	})
}

// writeWhole writes a file whole or not at all.
func writeWhole(path string, write func(io.Writer) error) error {
	file, err := dataio.Create(path)
	if err == nil {
		defer file.Close()
		err = write(file)
	}
	if err == nil {
		err = file.Commit()
	}
	if err != nil {
		return statusError{C.ASCFAST_IO, err}
	}
	return nil
}

//export goModelLoad
func goModelLoad(path *C.char, handle **C.ascfast_model, out *C.ascfast_error) C.ascfast_status {
	return await(out, nil, func(context.Context, ascfast.Options) error {
		if path == nil {
			return isNull("path")
		}
		file, err := os.Open(C.GoString(path))
		if err != nil {
			return statusError{C.ASCFAST_IO, err}
		}
		defer file.Close()
		model, err := ascfast.Load(file)
		if err != nil {
			return statusError{C.ASCFAST_IO, fmt.Errorf("%s: %w", file.Name(), err)}
		}
		return putHandle("model", handle, model)
	})
}

//export goModelEncode
func goModelEncode(handle *C.ascfast_model, data unsafe.Pointer, size *C.size_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "model", handle, func(m *ascfast.Model) error {
		var encoded bytes.Buffer
		if err := m.Save(&encoded); err != nil {
			return err
		}
		return putBytes(data, size, encoded.Bytes())
	})
}

//export goModelDecode
func goModelDecode(data unsafe.Pointer, size C.size_t, handle **C.ascfast_model, out *C.ascfast_error) C.ascfast_status {
	return report(out, func() error {
		encoded, err := buffer[byte]("buffer", (*byte)(data), int(size))
		if err != nil {
			return err
		}
		model, err := ascfast.Load(bytes.NewReader(encoded))
		if err != nil {
			return err
		}
		return putHandle("model", handle, model)
	})
}

package main

// #include "bridge.h"
import "C"

import (
	"context"

	"github.com/ascfast/ascfast"
)

// labelBuffer lets a fit write straight to the caller's memory.
type labelBuffer []int32

func (b labelBuffer) Put(first int, labels []int32) error {
	copy(b[first:], labels)
	return nil
}

//export goFit
func goFit(m *C.ascfast_matrix, k C.int64_t, options *C.ascfast_options, labels *C.int32_t, result **C.ascfast_result, out *C.ascfast_error) C.ascfast_status {
	return await(out, options, func(ctx context.Context, opts ascfast.Options) error {
		source, store, err := sourceWith[int32](m, "labels", labels)
		if err != nil {
			return err
		}
		results, err := ascfast.FitMany(ctx, source, []int{int(k)}, opts, labelBuffer(store))
		if err != nil || result == nil {
			return err
		}
		return putHandle("result", result, results[0])
	})
}

//export goResultShape
func goResultShape(handle *C.ascfast_result, shape *C.ascfast_shape, out *C.ascfast_error) C.ascfast_status {
	return using(out, "result", handle, func(r *ascfast.Result) error {
		width := r.Embedding.Dim
		if r.Model != nil {
			width = r.Model.EmbeddingColumns()
		}
		return putShape(shape, r.Rows, r.Columns, r.K, width)
	})
}

func putShape(shape *C.ascfast_shape, rows, columns, clusters, width int) error {
	return put("shape", shape, C.ascfast_shape{C.int64_t(rows), C.int64_t(columns), C.int64_t(clusters), C.int64_t(width)})
}

//export goResultReport
func goResultReport(handle *C.ascfast_result, text *C.char, size *C.size_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "result", handle, func(r *ascfast.Result) error { return putJSON(text, size, r) })
}

//export goResultModel
func goResultModel(handle *C.ascfast_result, model **C.ascfast_model, out *C.ascfast_error) C.ascfast_status {
	return using(out, "result", handle, func(r *ascfast.Result) error {
		if r.Model == nil {
			return put("model", model, nil)
		}
		return putHandle("model", model, r.Model)
	})
}

//export goResultEmbedding
func goResultEmbedding(handle *C.ascfast_result, embedding *C.float, out *C.ascfast_error) C.ascfast_status {
	return using(out, "result", handle, func(r *ascfast.Result) error {
		if r.Model != nil {
			return badCall("this result has a model, so its embedding comes from ascfast_transform")
		}
		return putAll("embedding", embedding, r.Embedding.Values)
	})
}

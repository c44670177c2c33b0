package main

// #include "bridge.h"
import "C"

import (
	"context"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
)

//export goResultLevels
func goResultLevels(handle *C.ascfast_result, first *C.int32_t, size *C.size_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "result", handle, func(r *ascfast.Result) error {
		if r.Model != nil {
			return badCall("this result has a model, so its levels come from ascfast_predict_levels")
		}
		labels := make([]int32, r.Rows*len(r.Levels))
		for column, level := range r.Levels {
			for row, label := range level.Labels {
				labels[row*len(r.Levels)+column] = label
			}
		}
		return putSlice(first, size, labels)
	})
}

//export goModelLevels
func goModelLevels(handle *C.ascfast_model, first *C.ascfast_level, size *C.size_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "model", handle, func(m *ascfast.Model) error {
		var levels []C.ascfast_level
		for _, level := range m.Levels() {
			levels = append(levels, C.ascfast_level{C.int64_t(level.K), C.double(level.Support)})
		}
		return putSlice(first, size, levels)
	})
}

//export goPredictLevels
func goPredictLevels(handle *C.ascfast_model, m *C.ascfast_matrix, options *C.ascfast_options, first *C.int32_t, out *C.ascfast_error) C.ascfast_status {
	return apply(out, handle, m, options, func(ctx context.Context, model *ascfast.Model, source rows.Source, rt ascfast.Runtime) error {
		depth := len(model.Levels())
		labels, err := buffer[int32]("labels", first, int(m.rows)*depth)
		if err != nil {
			return err
		}
		return model.Stream(ctx, source, rt, ascfast.Outputs{Levels: true}, func(b ascfast.Batch) error {
			copy(labels[b.First*depth:], b.Levels)
			return nil
		})
	})
}

//export goConfidence
func goConfidence(handle *C.ascfast_model, m *C.ascfast_matrix, options *C.ascfast_options, first *C.float, out *C.ascfast_error) C.ascfast_status {
	return apply(out, handle, m, options, func(ctx context.Context, model *ascfast.Model, source rows.Source, rt ascfast.Runtime) error {
		pairs, err := buffer[[2]float32]("values", first, int(m.rows))
		if err != nil {
			return err
		}
		return model.Stream(ctx, source, rt, ascfast.Outputs{Confidence: true}, func(b ascfast.Batch) error {
			for i, confidence := range b.Confidence {
				pairs[b.First+i] = [2]float32{confidence, b.Distance[i]}
			}
			return nil
		})
	})
}

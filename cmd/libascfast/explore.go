package main

// #include "bridge.h"
import "C"

import (
	"bytes"
	"context"
	"errors"
	"io"
	"unsafe"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/explore"
	"github.com/ascfast/ascfast/internal/explain/members"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

//export goDescribe
func goDescribe(m *C.ascfast_matrix, labels *C.int32_t, options *C.ascfast_options, text *C.char, size *C.size_t, out *C.ascfast_error) C.ascfast_status {
	return await(out, options, func(ctx context.Context, opts ascfast.Options) error {
		source, given, err := sourceWith[int32](m, "labels", labels)
		if err != nil {
			return err
		}
		clusters, err := ascfast.DescribeClusters(ctx, source, given, opts)
		if err != nil {
			return err
		}
		type worded struct {
			ascfast.Cluster
			Description string `json:"description"`
		}
		all := make([]worded, len(clusters))
		for i, cluster := range clusters {
			all[i] = worded{cluster, cluster.String()}
		}
		return putJSON(text, size, all)
	})
}

// needingMap says how a call that lacked a map gets one.
func needingMap(err error) error {
	if errors.Is(err, ascfast.ErrNoMap) {
		return badCall("the fit had no map; fit again with the option map=true")
	}
	return err
}

//export goMap
func goMap(handle *C.ascfast_model, m *C.ascfast_matrix, options *C.ascfast_options, places *C.float, out *C.ascfast_error) C.ascfast_status {
	return apply(out, handle, m, options, func(ctx context.Context, model *ascfast.Model, source rows.Source, rt ascfast.Runtime) error {
		room, err := buffer[float32]("places", places, 2*int(m.rows))
		if err != nil {
			return err
		}
		return needingMap(model.StreamMap(ctx, source, rt, func(block kernel.Points) error {
			room = room[copy(room, block.Values):]
			return nil
		}))
	})
}

//export goResultMap
func goResultMap(handle *C.ascfast_result, places *C.float, out *C.ascfast_error) C.ascfast_status {
	return using(out, "result", handle, func(r *ascfast.Result) error {
		if r.Model != nil {
			return badCall("this result has a model, so its map comes from ascfast_map")
		} else if r.Map.Values == nil {
			return needingMap(ascfast.ErrNoMap)
		}
		return putAll("places", places, r.Map.Values)
	})
}

//export goPlot
func goPlot(handle *C.ascfast_result, m *C.ascfast_matrix, labels *C.int32_t, options *C.ascfast_options, name *C.ascfast_row_name, user C.uintptr_t, path *C.char, out *C.ascfast_error) C.ascfast_status {
	return await(out, options, func(ctx context.Context, opts ascfast.Options) (err error) {
		c := explore.Clustering{Options: opts, Name: rowNamer(name, user)}
		if c.Result, err = valueOf[*ascfast.Result]("result", handle); err != nil {
			return err
		}
		given, err := buffer[int32]("labels", labels, c.Result.Rows)
		if c.Labels = members.Slice(given); err != nil {
			return err
		}
		if m != nil || c.Result.Settings.Metric != "" {
			if c.Rows, err = sourceOf(m); err != nil {
				return err
			}
		}
		if path == nil {
			return isNull("path")
		}
		format, err := explore.FormatOf(C.GoString(path))
		if err != nil {
			return badCall("%v", err)
		}
		var drawing bytes.Buffer
		if err := explore.Write(ctx, &drawing, format, c); err != nil {
			return needingMap(err)
		}
		return writeWhole(C.GoString(path), func(w io.Writer) error {
			_, err := drawing.WriteTo(w)
			return err
		})
	})
}

func rowNamer(callback *C.ascfast_row_name, user C.uintptr_t) func(int) string {
	if callback == nil {
		return nil
	}
	room := make([]byte, 1024)
	return func(row int) string {
		room[0] = 0
		C.bridge_row_name(callback, user, C.int64_t(row), (*C.char)(unsafe.Pointer(&room[0])), C.size_t(len(room)))
		name, _, _ := bytes.Cut(room, []byte{0})
		return string(name)
	}
}

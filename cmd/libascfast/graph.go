package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"context"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

type graph = sparse.CSR[float64]

// solver is a root function that takes a graph in the form G, and a number of clusters or dimensions.
type solver[G any] func(context.Context, G, int, ascfast.Options) (*ascfast.Result, error)

func solveGraph(ctx context.Context, m *C.ascfast_matrix, count C.int64_t, opts ascfast.Options, ifSparse solver[*graph], ifDense solver[rows.Source]) (*ascfast.Result, error) {
	if m.weights != nil {
		return nil, badCall("the nodes of a graph cannot have weights; scale its similarities instead")
	}
	if m.offsets != nil {
		w, err := csrOf[float64](m)
		if err != nil {
			return nil, err
		}
		return ifSparse(ctx, w, int(count), opts)
	}
	square, err := denseSource(m)
	if err != nil {
		return nil, err
	}
	return ifDense(ctx, square, int(count), opts)
}

//export goFitGraph
func goFitGraph(m *C.ascfast_matrix, k C.int64_t, options *C.ascfast_options, labels *C.int32_t, result **C.ascfast_result, out *C.ascfast_error) C.ascfast_status {
	return await(out, options, func(ctx context.Context, opts ascfast.Options) error {
		if err := checkMatrix(m); err != nil {
			return err
		}
		store, err := buffer[int32]("labels", labels, int(m.rows))
		if err != nil {
			return err
		}
		fitted, err := solveGraph(ctx, m, k, opts, ascfast.FitGraph, ascfast.FitSimilarities)
		if err != nil {
			return err
		}
		if copy(store, fitted.Labels); result == nil {
			return nil
		}
		return putHandle("result", result, fitted)
	})
}

//export goEmbedGraph
func goEmbedGraph(m *C.ascfast_matrix, dimensions C.int64_t, options *C.ascfast_options, result **C.ascfast_result, out *C.ascfast_error) C.ascfast_status {
	return await(out, options, func(ctx context.Context, opts ascfast.Options) error {
		if err := checkMatrix(m); err != nil {
			return err
		}
		embedded, err := solveGraph(ctx, m, dimensions, opts, ascfast.EmbedGraph, ascfast.EmbedSimilarities)
		if err != nil {
			return err
		}
		return putHandle("result", result, embedded)
	})
}

//export goNeighbors
func goNeighbors(m *C.ascfast_matrix, options *C.ascfast_options, handle **C.ascfast_graph, out *C.ascfast_error) C.ascfast_status {
	return link(m, options, handle, out, ascfast.NeighborsOf)
}

//export goNeighborsFromDistances
func goNeighborsFromDistances(m *C.ascfast_matrix, options *C.ascfast_options, handle **C.ascfast_graph, out *C.ascfast_error) C.ascfast_status {
	return link(m, options, handle, out, ascfast.NeighborsFromDistances)
}

func link(m *C.ascfast_matrix, options *C.ascfast_options, handle **C.ascfast_graph, out *C.ascfast_error, neighbors func(context.Context, rows.Source, ascfast.Options) (*graph, error)) C.ascfast_status {
	return await(out, options, func(ctx context.Context, opts ascfast.Options) error {
		source, err := sourceOf(m)
		if err != nil {
			return err
		}
		w, err := neighbors(ctx, source, opts)
		if err != nil {
			return err
		}
		return putHandle("graph", handle, w)
	})
}

//export goGraphEntries
func goGraphEntries(handle *C.ascfast_graph, entries *C.int64_t, out *C.ascfast_error) C.ascfast_status {
	return using(out, "graph", handle, func(w *graph) error { return put("entries", entries, C.int64_t(len(w.Values))) })
}

//export goGraphCopy
func goGraphCopy(handle *C.ascfast_graph, offsets *C.int64_t, indices *C.int32_t, values *C.double, out *C.ascfast_error) C.ascfast_status {
	return using(out, "graph", handle, func(w *graph) error {
		return cmp.Or(putAll("offsets", offsets, w.Offsets), putAll("indices", indices, w.Indices), putAll("values", values, w.Values))
	})
}

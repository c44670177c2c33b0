"""The library's fits, as functions of plain arrays."""

import ctypes
import json
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ._fork import forksafe
from ._library import Handle, call, fetch
from ._matrix import Array, Matrix
from ._model import Model, Shape
from ._options import Options, call_interruptibly

AUTO_K = -1


@dataclass
class Result:
    """The outcome of a fit. It has a model, or else an embedding and the labels of its levels."""

    report: dict[str, Any]
    embedding_columns: int
    model: Model | None = None
    embedding: Array | None = None
    levels: Array | None = None

    @classmethod
    def of(cls, handle: Handle) -> "Result":
        shape = Shape.of("result", handle)
        result = cls(json.loads(fetch("result_report", handle)[:-1]), shape.embedding_columns)
        model = Handle("model")
        call("result_model", handle, model.out)
        if model:
            result.model = Model(model)
        else:
            result.embedding = np.empty((shape.rows, shape.embedding_columns), np.float32)
            call("result_embedding", handle, result.embedding.ctypes)
            result.levels = np.frombuffer(fetch("result_levels", handle), np.int32).reshape(shape.rows, -1).copy()
        return result


@forksafe
def info() -> dict[str, Any]:
    """Return the engine's version, backend, BLAS build, SIMD level and threads."""
    return dict(json.loads(fetch("info")[:-1]))


@forksafe
def fit(function: Literal["fit", "fit_graph"], data: Matrix, k: int, options: Options) -> tuple[Array, Result]:
    labels, result = fit_to_handle(function, data, k, options)
    return labels, Result.of(result)


def fit_to_handle(function: str, data: Matrix, k: int, options: Options) -> tuple[Array, Handle]:
    labels, settings, result = np.empty(data.shape[0], np.int32), options.handle(), Handle("result")
    call_interruptibly(settings, function, data, _count(k), settings, labels.ctypes, result.out)
    return labels, result


@forksafe
def embed_graph(graph: Matrix, dimensions: int, options: Options) -> Result:
    settings, result = options.handle(), Handle("result")
    call_interruptibly(settings, "embed_graph", graph, _count(dimensions), settings, result.out)
    return Result.of(result)


@forksafe
def neighbors(
    function: Literal["neighbors", "neighbors_from_distances"], data: Matrix, options: Options
) -> tuple[Array, Array, Array]:
    """Return the values, indices and offsets of a neighbour graph."""
    settings, graph, entries = options.handle(), Handle("graph"), ctypes.c_int64()
    call_interruptibly(settings, function, data, settings, graph.out)
    call("graph_entries", graph, ctypes.byref(entries))
    values, indices = np.empty(entries.value, np.float64), np.empty(entries.value, np.int32)
    offsets = np.empty(data.shape[0] + 1, np.int64)
    call("graph_copy", graph, offsets.ctypes, indices.ctypes, values.ctypes)
    return values, indices, offsets


def _count(number: int) -> ctypes.c_int64:
    # ctypes would wrap a huge number round to a small one.
    return ctypes.c_int64(min(int(number), 2**63 - 1))

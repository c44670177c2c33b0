"""A fitted model, which survives pickling and forks."""

import ctypes
import json
import os
import struct
import weakref
from typing import Any

import numpy as np

from ._columns import Kind
from ._fork import forksafe
from ._library import Handle, call, fetch, forked
from ._matrix import Array, Matrix
from ._options import Options, call_interruptibly

# A pass over this many values is over before anyone could press Ctrl-C, so it needs no thread.
_BRIEF = 1 << 18


class Shape(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int64) for name in ("rows", "columns", "clusters", "embedding_columns")]

    @classmethod
    def of(cls, kind: str, handle: Handle) -> "Shape":
        shape = cls()
        call(f"{kind}_shape", handle, ctypes.byref(shape))
        return shape


class Model:
    """Holds a handle, the bytes of a model file, or both: each is made from the other when needed."""

    def __init__(self, source: Handle | bytes) -> None:
        self._source = source
        self._encoded = source if isinstance(source, bytes) else None
        _models.add(weakref.ref(self, _models.discard))

    @property
    def handle(self) -> Handle:
        if isinstance(source := self._source, bytes):
            handle = Handle("model")
            call("model_decode", source, ctypes.c_size_t(len(source)), handle.out)
            self._source = source = handle
        return source

    def encoded(self) -> bytes:
        if self._encoded is None:
            self._encoded = fetch("model_encode", self.handle)
        return self._encoded

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.encoded(),)


# Unlike a WeakSet, this can be copied while another thread adds to it.
_models: set[weakref.ref[Model]] = set()


def _encode_all() -> None:
    """A child cannot read a handle, so it has to inherit the bytes."""
    if not forked():
        for reference in _models.copy():
            if model := reference():
                model.encoded()


os.register_at_fork(before=_encode_all)


@forksafe
def predict(model: Model, rows: Matrix, options: Options) -> Array:
    return _apply("predict", model, rows, options, np.empty(rows.shape[0], np.int32))


@forksafe
def predict_row(model: Model, row: Array) -> Array:
    label = (ctypes.c_int32 * 1)()
    call("predict_row", model.handle, row.astype(np.float64).tobytes(), ctypes.c_int64(row.size), label)
    return np.frombuffer(label, np.int32)


@forksafe
def transform(model: Model, rows: Matrix, options: Options) -> Array:
    width = Shape.of("model", model.handle).embedding_columns
    return _apply("transform", model, rows, options, np.empty((rows.shape[0], width), np.float32))


@forksafe
def levels(model: Model) -> list[dict[str, Any]]:
    """Return a model's levels as a report lists them."""
    return [
        {"k": k, "support": support} for k, support in struct.iter_unpack("qd", fetch("model_levels", model.handle))
    ]


@forksafe
def predict_levels(model: Model, rows: Matrix, options: Options) -> Array:
    return _apply("predict_levels", model, rows, options, np.empty((rows.shape[0], len(levels(model))), np.int32))


@forksafe
def confidence(model: Model, rows: Matrix, options: Options) -> Array:
    """Return each row's confidence and distance."""
    return _apply("confidence", model, rows, options, np.empty((rows.shape[0], 2), np.float32))


def _apply(name: str, model: Model, rows: Matrix, options: Options, out: Array) -> Array:
    if not len(out):
        return out
    settings = options.handle()
    arguments = model.handle, rows, settings, out.ctypes
    if max(rows.values.size, out.size) < _BRIEF:
        call(name, *arguments)
    else:
        call_interruptibly(settings, name, *arguments)
    return out


def engine_path(path: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(os.path.abspath(path))
    if b"\0" in encoded:
        raise ValueError("embedded null byte")
    return encoded


@forksafe
def save(model: Model, path: bytes) -> None:
    call("model_save", model.handle, path)


@forksafe
def load(path: bytes) -> Model:
    handle = Handle("model")
    call("model_load", path, handle.out)
    return Model(handle)


@forksafe
def describe(model: Model) -> tuple[Shape, list[str], list[Kind]]:
    """Return a model's shape, and the names and kinds of its columns. Either list may be empty."""
    names = fetch("model_names", model.handle).decode().split("\0")[:-1]
    return Shape.of("model", model.handle), names, json.loads(fetch("model_kinds", model.handle)[:-1])


@forksafe
def fills(model: Model) -> Array | None:
    """Return what the fit put in each column for a missing value, if it filled any."""
    values = np.frombuffer(fetch("model_fills", model.handle))
    return values if values.size else None

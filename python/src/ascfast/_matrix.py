"""Describes NumPy and SciPy matrices to the library, copying only what it cannot read in place."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_CODES = ("f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2")  # in the order of ascfast_type
_TYPES = {np.dtype(code): number for number, code in enumerate(_CODES, start=1)}


class _Matrix(ctypes.Structure):
    _fields_ = [
        ("type", ctypes.c_int),
        ("rows", ctypes.c_int64),
        ("columns", ctypes.c_int64),
        ("values", ctypes.c_void_p),
        ("row_stride", ctypes.c_int64),
        ("column_stride", ctypes.c_int64),
        ("offsets", ctypes.c_void_p),
        ("indices", ctypes.c_void_p),
        ("weights", ctypes.c_void_p),
    ]


@dataclass
class Matrix:
    """The arrays behind an ascfast_matrix. It can be pickled, and passed to `call`."""

    shape: tuple[int, int]
    values: Array
    offsets: Array | None = None
    indices: Array | None = None
    weights: Array | None = None

    @classmethod
    def of(cls, data: Any, weights: Array | None = None) -> "Matrix":
        """Wrap a two-dimensional array of numbers, or a SciPy sparse matrix."""
        if weights is not None:
            weights = _packed(weights, np.float64)
        if isinstance(data, np.ndarray):
            return cls((data.shape[0], data.shape[1]), _readable(data), weights=weights)
        if max(data.shape) > np.iinfo(np.int32).max:
            raise ValueError(f"a sparse matrix may have at most 2**31 - 1 rows and columns, not {data.shape}")
        data = data.tocsr()
        if not data.has_canonical_format:
            data = data.copy()
            data.sum_duplicates()
        values = _packed(data.data, np.float32 if data.dtype == np.float32 else np.float64)
        offsets, indices = _packed(data.indptr, np.int64), _packed(data.indices, np.int32)
        return cls(data.shape, values, offsets, indices, weights)

    @property
    def _as_parameter_(self) -> Any:
        view = _Matrix(_TYPES[self.values.dtype], *self.shape, self.values.ctypes.data)
        if self.offsets is None or self.indices is None:
            view.row_stride, view.column_stride = (step // self.values.itemsize for step in self.values.strides)
        else:
            view.offsets, view.indices = self.offsets.ctypes.data, self.indices.ctypes.data
        if self.weights is not None:
            view.weights = self.weights.ctypes.data
        return ctypes.byref(view)


def _packed(array: Array, dtype: type) -> Array:
    return np.require(array, dtype, ["C", "A"])


def _readable(array: Array) -> Array:
    if array.dtype == np.bool_:
        array = array.view(np.uint8)
    if array.dtype not in _TYPES:
        return array.astype(np.float32 if array.itemsize <= 2 or array.dtype.char == "f" else np.float64)
    # To the library, two zero strides mean packed rows.
    if not array.flags.aligned or not any(array.strides):
        return array.copy()
    return np.asarray(array)

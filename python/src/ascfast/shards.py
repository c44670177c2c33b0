"""The steps of a fit, for data that lies in shards on many machines.

`ShardedFit.sample` runs on each shard, `merge` and `ShardedFit.solve` in one place, and `Model.accumulate` and
`Model.assign` on each shard. Samples are bytes, and everything else pickles. However the rows are cut into shards,
the model is the same.
"""

import ctypes
import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _model
from ._columns import Kind
from ._engine import AUTO_K, Result, _count
from ._fork import forksafe
from ._library import Handle, call, fetch
from ._matrix import Array, Matrix
from ._options import Options, call_interruptibly

__all__ = ["Model", "ShardedFit", "merge"]


class Model:
    """A fitted model, given as the bytes of a model file. It is decoded once in each process.

    `names` and `kinds` describe its columns, and are empty if the fit was given none; `fills` is then None.
    `levels` has the `k` and `support` of its nested clusterings.
    """

    def __init__(self, encoded: bytes, report: dict[str, Any] | None = None) -> None:
        self._model = _model.Model(encoded)
        shape, self.names, self.kinds = _model.describe(self._model)
        self.k, self.columns, self.fills = shape.clusters, shape.columns, _model.fills(self._model)
        self.levels, self.report = _model.levels(self._model), report

    def __bytes__(self) -> bytes:
        return self._model.encoded()

    def assign(self, shard: Any, threads: int | None = None) -> Array:
        """Return the cluster of each row of a NumPy or SciPy matrix."""
        return _model.predict(self._model, _matrix(shard), Options({"threads": threads}))

    def assign_levels(self, shard: Any, threads: int | None = None) -> Array:
        """Return each row's cluster at each of `levels`, from coarse to fine."""
        return _model.predict_levels(self._model, _matrix(shard), Options({"threads": threads}))

    def accumulate(self, shard: Any, threads: int | None = None) -> Array:
        """Return the number of rows in each cluster, without outliers. The counts of shards add up."""
        return _accumulate(self._model, _matrix(shard), Options({"threads": threads}))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file that `ascfast predict` reads."""
        _model.save(self._model, os.fsencode(path))


class ShardedFit:
    """A fit of k clusters, or "auto", to a data set of the given size.

    `nonzeros` counts the stored entries of sparse rows. Options have the names of the command's flags, as in
    `seed=1, metric="cosine", outliers=True`. The model keeps `names` and `kinds`, which have an entry for each column.
    A kind is `{}`, `{"levels": ["blue", "red"]}` or `{"time": True}`. It also keeps `fills`, which is what the caller
    put in each column for a missing value.
    """

    def __init__(
        self,
        rows: int,
        columns: int,
        k: int | str,
        *,
        nonzeros: int = 0,
        names: Sequence[str] | None = None,
        kinds: Sequence[Kind] | None = None,
        fills: ArrayLike | None = None,
        **options: object,
    ) -> None:
        if k != "auto" and not (isinstance(k, int | np.integer) and k > 0):
            raise ValueError(f'k must be a positive integer or "auto", not {k!r}')
        self._totals = rows, columns, nonzeros
        self._k = AUTO_K if k == "auto" else int(k)
        values = {name.replace("_", "-"): value for name, value in options.items()}
        fills = None if fills is None else np.array(fills, np.float64).ravel()
        self._options = Options({"spelling": "keyword", **values}, names, kinds, fills)

    def sample(self, shard: Any, first: int) -> bytes:
        """Return the sampled rows of a NumPy or SciPy matrix that holds the data set's rows from `first` on."""
        return _draw(self, _matrix(shard), first)

    def positions(self) -> Array:
        """Return the ascending row numbers of the whole sample, for a caller that picks the rows itself."""
        return _positions(self)

    def sample_picked(self, picked: Any, positions: ArrayLike) -> bytes:
        """Return rows so picked as a sample. `positions` has the row number of each."""
        matrix, numbers = _matrix(picked), np.require(positions, np.int64, ["C", "A"])
        if numbers.shape != matrix.shape[:1]:
            raise ValueError(f"positions has the shape {numbers.shape}, but there are {matrix.shape[0]} rows")
        return _add(self, matrix, numbers)

    def solve(self, samples: Iterable[bytes], count: Callable[[Model], ArrayLike] | None = None) -> Model:
        """Learn a model from the samples of all shards, merged or not.

        Only `min_size` needs `count`. It is called for the sum over all shards of `Model.accumulate`, and again for as
        long as a cluster is too small.
        """
        samples, sizes = list(samples), np.empty(0, np.int64)
        encoded, report = _solve(self, samples, sizes)
        while report is None:
            if count is None:
                raise ValueError("count must be given with min_size")
            sums = np.asarray(count(probe := Model(encoded)), np.int64)
            if sums.shape != (probe.k,):
                raise ValueError(f"count gave {sums.size} sizes for {probe.k} clusters")
            encoded, report = _solve(self, samples, sizes := np.append(sizes, sums))
        for warning in report["warnings"]:
            warnings.warn(warning, stacklevel=2)
        if report["sizes"] is None:
            del report["sizes"]
        return Model(encoded, report)

    def _empty(self) -> Handle:
        sample, totals = Handle("sample"), (ctypes.c_int64 * 3)(*map(_count, self._totals))
        call("sample_new", totals, _count(self._k), self._options.handle(), sample.out)
        return sample


@forksafe
def merge(samples: Sequence[bytes]) -> bytes:
    """Join samples, in any order. A row that comes twice, as from a retried task, counts once."""
    return fetch("sample_encode", _merged(samples))


def _merged(samples: Sequence[bytes]) -> Handle:
    parts = [Handle("sample") for _ in samples]
    if not parts:
        raise ValueError("there are no samples")
    for part, encoded in zip(parts, samples, strict=True):
        call("sample_decode", bytes(encoded), ctypes.c_size_t(len(encoded)), part.out)
        if part is not parts[0]:
            call("sample_merge", parts[0], part)
    return parts[0]


def _matrix(data: Any) -> Matrix:
    if isinstance(data, Matrix):
        return data
    data = data if hasattr(data, "tocsr") else np.asarray(data)
    if data.ndim != 2 or data.dtype.kind not in "biuf":
        raise ValueError(f"a shard must be a matrix of real numbers, not {data.dtype} of shape {data.shape}")
    return Matrix.of(data)


@forksafe
def _accumulate(model: _model.Model, shard: Matrix, options: Options) -> Array:
    sizes, settings = np.zeros(_model.Shape.of("model", model.handle).clusters, np.int64), options.handle()
    call_interruptibly(settings, "count", model.handle, shard, settings, sizes.ctypes)
    return sizes


@forksafe
def _positions(fit: ShardedFit) -> Array:
    return np.frombuffer(fetch("sample_positions", fit._empty()), np.int64)


@forksafe
def _draw(fit: ShardedFit, shard: Matrix, first: int) -> bytes:
    sample = fit._empty()
    call("sample_draw", sample, shard, _count(first))
    return fetch("sample_encode", sample)


@forksafe
def _add(fit: ShardedFit, picked: Matrix, positions: Array) -> bytes:
    sample = fit._empty()
    call("sample_add", sample, picked, positions.ctypes)
    return fetch("sample_encode", sample)


@forksafe
def _solve(fit: ShardedFit, samples: Sequence[bytes], sizes: Array) -> tuple[bytes, dict[str, Any] | None]:
    """Return a model and its report, or a probe and None."""
    settings, handle, probe = fit._options.handle(), Handle("result"), Handle("model")
    arguments = _merged(samples), _count(fit._k), settings, sizes.ctypes, _count(sizes.size), handle.out, probe.out
    call_interruptibly(settings, "solve", *arguments)
    if probe:
        return fetch("model_encode", probe), None
    result = Result.of(handle)
    assert result.model
    return result.model.encoded(), result.report

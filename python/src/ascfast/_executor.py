"""What Spark's Python workers run on Arrow batches of checked rows.

It lies outside `ascfast.spark` so that a worker starts without importing pyspark.ml.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
from pyspark import Broadcast, TaskContext

from ._columns import Kind, of_arrow
from ._matrix import Array, Matrix
from .shards import ShardedFit

Batches = Iterator[pa.RecordBatch]

# The type of a sparse pyspark.ml vector.
SPARSE = 0
# Up to this width, sparse vectors are expanded. That keeps their float64 values, which sparse rows would round.
_EXPANDED = 256


def sampler(steps: ShardedFit, columns: int, name: str) -> Callable[[Batches], Batches]:
    def sample(batches: Batches) -> Batches:
        for batch in batches:
            positions = _numbers(batch["position"])
            if (positions < 0).any():
                yield _batch(rows=[0], sample=pa.array([None], pa.binary()))
                continue
            with _naming(name):
                for which, matrix in _matrices(batch["rows"], columns):
                    yield _batch(rows=[matrix.shape[0]], sample=[steps.sample_picked(matrix, positions[which])])

    return sample


def counter(shared: Broadcast, name: str) -> Callable[[Batches], Batches]:
    def count(batches: Batches) -> Batches:
        model = shared.value
        sizes = np.zeros(model.k, np.int64)
        for batch in batches:
            with _naming(name):
                for _, matrix in _matrices(batch["rows"], model.columns):
                    sizes += model.accumulate(matrix, _cores())
        yield _batch(cluster=np.arange(model.k), size=sizes)

    return count


def assigner(shared: Broadcast, name: str, levels: bool) -> Callable[[pa.Array], pa.Array]:
    def ascfast_assign(rows: pa.Array) -> pa.Array:
        model = shared.value
        assign, shape = (model.assign_levels, [len(model.levels)]) if levels else (model.assign, [])
        labels = np.empty((len(rows), *shape), np.int32)
        with _naming(name):
            for which, matrix in _matrices(rows, model.columns):
                labels[which] = assign(matrix, _cores())
        if not levels:
            return pa.array(labels)
        return pa.ListArray.from_arrays(np.arange(len(rows) + 1, dtype=np.int32) * shape[0], labels.ravel())

    return ascfast_assign


def reader(kind: Kind, name: str) -> Callable[[pa.Array], pa.Array]:
    def ascfast_read(text: pa.Array) -> pa.Array:
        with _naming(name):
            return pa.array(of_arrow(text).read(kind))

    return ascfast_read


def _cores() -> int:
    return int(TaskContext.get().cpus())


def _batch(**columns: object) -> pa.RecordBatch:
    return pa.record_batch(columns)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Name the column in the engine's errors, and drop the row's number, which counts within a batch."""
    try:
        yield
    except ValueError as error:
        cause = re.sub(r"^row \d+[^:]*: ", "", str(error))
        raise ValueError(f'ascfast: the column "{name}" has a row that cannot be used: {cause}.') from None


def _matrices(rows: pa.Array, columns: int) -> Iterator[tuple[Array | slice, Array | Matrix]]:
    """Yield the dense rows and the sparse ones apart, so that no row's label depends on its neighbours."""
    if not pa.types.is_struct(rows.type):
        yield slice(None), _dense(rows, columns)
        return
    sparse = _numbers(rows.field("type")) == SPARSE
    if not sparse.any():
        yield slice(None), _dense(rows.field("values"), columns)
        return
    yield sparse, _sparse(rows.filter(sparse), columns)
    if not sparse.all():
        yield ~sparse, _dense(rows.field("values").filter(~sparse), columns)


def _dense(lists: pa.Array, columns: int) -> Array:
    return _numbers(lists.flatten()).reshape(len(lists), columns)


def _sparse(vectors: pa.Array, columns: int) -> Array | Matrix:
    values, indices = (_numbers(vectors.field(name).flatten()) for name in ("values", "indices"))
    offsets = _numbers(vectors.field("values").offsets).astype(np.int64)
    offsets -= offsets[0]
    if columns > _EXPANDED:
        return Matrix((len(vectors), columns), values, offsets, indices)
    expanded = np.zeros((len(vectors), columns))
    expanded[np.repeat(np.arange(len(vectors)), np.diff(offsets)), indices] = values
    return expanded


def _numbers(array: pa.Array) -> Array:
    return np.asarray(array.to_numpy())

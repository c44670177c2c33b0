"""A fit as Spark jobs: count each partition's rows, fetch the sample, and solve on the driver."""

import math
import uuid
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from .. import _executor
from .._matrix import Array
from ..shards import Model, ShardedFit
from ._features import Features, plain_errors

# monotonically_increasing_id holds the partition above this many bits, and the row within it below.
_ROW_BITS = 33
# The most that one job brings to the driver, whose JVM has 1 GB by default.
_FETCH_BYTES = 32 << 20
# The engine fits rows of up to this many columns as dense ones.
_NARROW = 32
# Plans of these steps alone are cheap to run again, and nearly always give the same partitions.
_SCANS = {"FileSourceScan", "InMemoryTableScan", "LocalTableScan", "Range", "Project", "Filter", "Union"}


class _ChangedError(RuntimeError):
    def __init__(self) -> None:
        super().__init__("the DataFrame's rows changed between two passes; write it to files or checkpoint it first")


def check_options(k: int | str, options: dict[str, Any]) -> None:
    """Refuse bad options before any job runs."""
    ShardedFit(2**62, 1, k, **options).sample(np.empty((0, 1)), 0)


def fit(dataset: DataFrame, name: str, k: int | str, options: dict[str, Any]) -> Model:
    options = options | {"threads": dataset.sparkSession.sparkContext.getConf().get("spark.driver.cores")}
    frame = dataset.select(F.col(name).alias("rows"))
    with plain_errors():
        if _is_scan(frame._jdf.queryExecution().sparkPlan()):
            try:
                return _Fit(frame, name, k, options).run()
            except _ChangedError:
                pass  # Files are split anew when executors come or go.
        # The tag keeps this cache apart from the caller's, and from that of a fit beside this one.
        pinned = frame.withColumn("tag", F.lit(uuid.uuid4().int >> 65)).persist(StorageLevel.MEMORY_AND_DISK)
        try:
            return _Fit(pinned, name, k, options).run()
        finally:
            pinned.unpersist()


def _is_scan(plan: Any) -> bool:
    children = plan.children()
    step = plan.getClass().getSimpleName().removesuffix("Exec")
    return step in _SCANS and all(_is_scan(children.apply(i)) for i in range(children.size()))


@dataclass
class _Census:
    columns: int
    rows: Array  # of each partition, and of one past the last
    nonzeros: int


class _Fit:
    def __init__(self, frame: DataFrame, name: str, k: int | str, options: dict[str, Any]) -> None:
        self.frame, self.spark, self.features = frame, frame.sparkSession, Features(frame, "rows", name)
        self.census = census = self._take_census()
        self.steps = ShardedFit(int(census.rows.sum()), census.columns, k, nonzeros=census.nonzeros, **options)

    def run(self) -> Model:
        return self.steps.solve(self._fetch_sample(), self._count)

    def _take_census(self) -> _Census:
        first = self.frame.select(self.features.width.alias("width")).where("width > 0").head()
        if first is None:
            raise ValueError(f'the column "{self.features.label}" has no row with values, so nothing can be clustered')
        # Unless the rows may be fitted as sparse ones, counting them reads no column.
        may_be_sparse = self.features.vectors and first.width > _NARROW
        stored = F.array_size(self.features.values) if may_be_sparse else F.lit(0)
        counts = (
            self.frame.select(F.spark_partition_id().alias("part"), stored.alias("stored"))
            .groupBy("part")
            .agg(F.count("*"), F.sum("stored"))
            .collect()
        )
        if not counts:
            raise _ChangedError
        rows = np.zeros(max(part for part, _, _ in counts) + 2, np.int64)
        for part, count, _ in counts:
            rows[part] = count
        return _Census(first.width, rows, max(sum(entries or 0 for _, _, entries in counts), int(may_be_sparse)))

    def _fetch_sample(self) -> list[bytes]:
        """Check every row and pick the sampled ones in the JVM, so that no other is converted or sent."""
        positions, features, columns = self.steps.positions(), self.features, self.census.columns
        ids = features.unless_faulty(F.monotonically_increasing_id(), columns, "the first row has")
        picked = (
            self.frame.select(ids.alias("id"), features.rows.alias("rows"))
            .join(F.broadcast(self.spark.createDataFrame(self._wanted(positions))), "id")
            .select("position", "rows")
            .repartition(self._fetches(len(positions)), "position")
        )
        sampler = _executor.sampler(self.steps, columns, features.label)
        parts = list(picked.mapInArrow(sampler, "rows long, sample binary").toLocalIterator())
        if sum(part.rows for part in parts) != len(positions) or any(part.sample is None for part in parts):
            raise _ChangedError
        return [part.sample for part in parts]

    def _wanted(self, positions: Array) -> pa.Table:
        """Return the ids of the sampled rows. Those one past each partition's end, at position -1, reveal a change."""
        rows = self.census.rows
        ends = np.cumsum(rows)
        part = np.searchsorted(ends, positions, "right")
        ids = (part << _ROW_BITS) + positions - (ends - rows)[part]
        past = (np.arange(len(rows)) << _ROW_BITS) + rows
        return pa.table({"id": np.append(ids, past), "position": np.append(positions, np.full(len(rows), -1))})

    def _fetches(self, size: int) -> int:
        """Return the number of jobs that bring the sample to the driver within its limit on a result."""
        limit = self.spark.sparkContext._conf._jconf.getSizeAsBytes("spark.driver.maxResultSize", "1g") or math.inf
        row_bytes = 8 * self.census.columns
        if self.census.nonzeros:
            # Rows with a nonzero in every eight columns are expanded.
            row_bytes = min(row_bytes, 64 * self.census.nonzeros / self.census.rows.sum())
        return max(math.ceil(size * (row_bytes + 16) / min(_FETCH_BYTES, limit / 2)), 1)

    def _count(self, probe: Model) -> Array:
        shared = self.spark.sparkContext.broadcast(probe)
        rows = self.frame.select(self.features.checked(probe.columns, "the first row has").alias("rows"))
        counts = rows.mapInArrow(_executor.counter(shared, self.features.label), "cluster long, size long")
        try:
            sums = dict(counts.groupBy("cluster").sum("size").collect())
        finally:
            shared.destroy()
        return np.array([sums.get(cluster, 0) for cluster in range(probe.k)])

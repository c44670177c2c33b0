"""Several columns of numbers, text, booleans and dates as one array of numbers."""

from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, Self

import numpy as np
from pyspark.sql import Column, DataFrame, types
from pyspark.sql import functions as F

from .. import _executor
from .._columns import Kind, kind_of, naming

# The most distinct cells of one column that are brought to the driver to tell its kind. No category has as many.
_CELLS = 100_000
_TEXT = (types.StringType, types.CharType, types.VarcharType, types.BooleanType)
_TIMES = (types.DateType, types.TimestampType, types.TimestampNTZType)


@dataclass
class Columns:
    """The features of a frame, by their names and kinds."""

    names: list[str]
    kinds: list[Kind]

    @classmethod
    def of(cls, frame: DataFrame, names: list[str]) -> Self:
        """Find the kinds. Each column of text or booleans takes a job."""
        kinds: list[Kind] = []
        for name in names:
            stored = _type_of(frame, name)
            if isinstance(stored, _TEXT):
                cells = frame.groupBy(_column(name).cast("string").alias("cell")).count().dropna()
                found = cells.orderBy(F.desc("count"), "cell").head(_CELLS)
                with naming(name):
                    kinds.append(kind_of([cell for cell, _ in found], np.array([count for _, count in found])))
            else:
                kinds.append({"time": True} if isinstance(stored, _TIMES) else {})
        return cls(list(names), kinds)

    def values(self, frame: DataFrame) -> list[Column]:
        """Return each column as numbers, which are null where a value is missing."""
        pairs = zip(self.names, self.kinds, strict=True)
        return [F.nanvl(_numbers(frame, name, kind), F.lit(None).cast("double")) for name, kind in pairs]

    def typical(self, frame: DataFrame) -> list[float]:
        """Return each column's mean or, for a category, its most common level."""
        pairs = zip(self.values(frame), self.kinds, strict=True)
        numbers = frame.select(*(value.alias(f"c{j}") for j, (value, _) in enumerate(pairs)))
        summaries = (F.mode(f"c{j}", True) if "levels" in k else F.avg(f"c{j}") for j, k in enumerate(self.kinds))
        fills: list[Any] = list(numbers.select(*summaries).head())
        if None in fills:
            raise ValueError(f'column "{self.names[fills.index(None)]}": every value is missing; leave the column out')
        return fills

    def incomplete(self, frame: DataFrame) -> Column:
        return reduce(or_, (value.isNull() for value in self.values(frame)))

    def rows(self, frame: DataFrame, fills: list[float] | None) -> Column:
        """Return the array of each row. Without `fills`, a missing value fails the task."""
        advice = 'a missing value; fill it in, or give missing="drop" or missing="mean".'
        refusals = [F.raise_error(F.lit(f'ascfast: the column "{name}" has {advice}')) for name in self.names]
        gaps = refusals if fills is None else [F.lit(fill) for fill in fills]
        return F.array(*(F.coalesce(value, gap) for value, gap in zip(self.values(frame), gaps, strict=True)))


def _column(name: str) -> Column:
    return F.col(f"`{name.replace('`', '``')}`")


def _type_of(frame: DataFrame, name: str) -> types.DataType:
    stored: types.DataType = frame.select(_column(name)).schema[0].dataType
    if not isinstance(stored, (types.NumericType, *_TEXT, *_TIMES)):
        raise TypeError(
            f'the column "{name}" is of type {stored.simpleString()}, but featuresCols takes numbers, text, booleans '
            "and dates; give a vector or an array as featuresCol"
        )
    return stored


def _numbers(frame: DataFrame, name: str, kind: Kind) -> Column:
    stored, column = _type_of(frame, name), _column(name)
    if isinstance(stored, _TEXT) or "levels" in kind:
        return F.arrow_udf(_executor.reader(kind, name), "double")(column.cast("string"))
    # A date, or a time without a zone, is in UTC whatever the session's zone.
    if isinstance(stored, types.DateType):
        return F.unix_date(column) * 86400.0
    if isinstance(stored, types.TimestampNTZType):
        return F.timestamp_diff("MICROSECOND", F.expr("TIMESTAMP_NTZ '1970-01-01 00:00:00'"), column) / 1e6
    return column.cast("double")

"""The features column as the JVM sees it, where every row is checked before any is sent."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.ml.linalg import VectorUDT
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, FloatType, NumericType

from .._executor import SPARSE

_SHOWN = 6
# A fault as the JVM or a Python worker raises it. Other errors may quote the plan, which holds the same words.
_FAULT = re.compile(
    r'(?:USER_RAISED_EXCEPTION\]|ValueError:) ascfast: (the column ".*?)\.(?: SQLSTATE|$)', re.MULTILINE
)


class Features:
    """Expressions over a vector or array column. `label` is its name in messages."""

    def __init__(self, frame: DataFrame, name: str, label: str | None = None) -> None:
        self.label = label or name
        kind, column = frame.select(name).schema[0].dataType, F.col(name)
        self.vectors = isinstance(kind, VectorUDT)
        if self.vectors:
            vector = F.unwrap_udt(column)
            self.values = vector["values"]
            self.width = F.when(vector["type"] == SPARSE, vector["size"]).otherwise(F.array_size(self.values))
            # A dense vector's indices are null, and Spark writes a run of null lists to Arrow very slowly.
            indices = F.coalesce(vector["indices"], F.array().cast("array<int>"))
            self.rows = F.struct(vector["type"].alias("type"), indices.alias("indices"), self.values.alias("values"))
        elif isinstance(kind, ArrayType) and isinstance(kind.elementType, NumericType):
            self.rows = self.values = column if kind.elementType == FloatType() else column.cast("array<double>")
            self.width = F.array_size(column)
        else:
            raise TypeError(
                f'the column "{self.label}" is of type {kind.simpleString()}, but features must be a pyspark.ml vector '
                "or an array of numbers; VectorAssembler or functions.array makes one"
            )

    def unless_faulty(self, value: Column, columns: int, whose: str) -> Column:
        """Return an expression that is `value` for a good row, and fails the task for any other."""
        # array_contains finds NaN, and is null if it meets a null instead. Unlike `exists`, it is compiled.
        has = [F.array_contains(self.values, F.lit(x).cast("float")) for x in (math.nan, math.inf, -math.inf)]
        start = F.concat(F.lit(" (its values start "), F.slice(self.values, 1, _SHOWN).cast("string"), F.lit(")"))
        return (
            F.when(self.values.isNull(), self._fail(F.lit("a null; filter out such rows")))
            .when(
                self.width != columns,
                self._fail(
                    F.lit("a row of length "),
                    self.width.cast("string"),
                    start,
                    F.lit(f", but {whose} {columns}; give all rows one length"),
                ),
            )
            .when(
                F.coalesce(has[0] | has[1] | has[2], F.lit(True)),
                self._fail(F.lit("a null, NaN or infinite value in a row"), start, F.lit("; remove it or fill it in")),
            )
            .otherwise(value)
        )

    def checked(self, columns: int, whose: str) -> Column:
        return self.unless_faulty(self.rows, columns, whose)

    def _fail(self, *words: Column) -> Column:
        return F.raise_error(F.concat(F.lit(f'ascfast: the column "{self.label}" has '), *words, F.lit(".")))


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn a job that failed on a bad row into a ValueError, without the JVM's stack."""
    try:
        yield
    except Exception as error:
        if found := _FAULT.search(str(error)):
            raise ValueError(found[1]) from None
        raise

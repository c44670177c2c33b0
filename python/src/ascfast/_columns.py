"""Turns a frame's columns into numbers: categories into places among their levels, and dates into seconds.

Text is read by the engine, once for each distinct cell, so a frame means what the same table in a file does.
"""

import ctypes
import json
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from numbers import Real
from typing import Any, TypedDict

import numpy as np

from ._fork import forksafe
from ._library import call, fetch
from ._matrix import Array


class Kind(TypedDict, total=False):
    """What a column's numbers stand for. That of plain numbers is empty."""

    levels: list[str]
    time: bool


@dataclass
class Numbers:
    """A column of numbers, or of seconds since 1970. NaN is missing."""

    values: Array
    time: bool = False

    def kind(self) -> Kind:
        return {"time": True} if self.time else {}

    def read(self, kind: Kind) -> Array:
        if "levels" not in kind:
            return self.values
        # Levels such as 1 and 2 come back from a file as numbers.
        distinct, codes = np.unique(self.values, return_inverse=True)
        return Text([_cell(value) for value in distinct.tolist()], codes).read(kind)


@dataclass
class Text:
    """A column as its distinct cells, and the place of each row's among them. -1 is missing."""

    cells: list[str]
    codes: Array
    # The frame says that these are levels, though they may look like numbers.
    declared: bool = False

    def kind(self) -> Kind:
        counts = np.bincount(self.codes + 1, minlength=len(self.cells) + 1)[1:]
        used = [self.cells[i] for i in np.flatnonzero(counts)]
        return {"levels": sorted(set(used))} if self.declared else kind_of(used, counts[counts > 0])

    def read(self, kind: Kind) -> Array:
        return np.append(_values_of(kind, self.cells), np.nan)[self.codes]


Column = Numbers | Text


def is_frame(data: Any) -> bool:
    return _is_from("pandas", data) or _is_from("polars", data)


def _is_from(library: str, data: Any) -> bool:
    return library in sys.modules and isinstance(data, sys.modules[library].DataFrame)


def has_words(kinds: Sequence[Kind]) -> bool:
    """Tell whether a column has levels that an array of numbers cannot spell."""
    return any(kind.get("levels") not in (None, ["False", "True"]) for kind in kinds)


def holds_only_numbers(frame: Any) -> bool:
    if _is_from("polars", frame):
        return all(dtype.is_numeric() for dtype in frame.dtypes)
    return all(dtype.kind in "iufc" for dtype in set(frame.dtypes))


def read_frame(frame: Any, kinds: Sequence[Kind] | None) -> tuple[Array, list[Kind]]:
    """Return the numbers of a pandas or Polars frame, and the kinds of its columns, which are found if not given."""
    matrix, found = np.empty(frame.shape, order="F"), []
    for j, name in enumerate(frame.columns):
        with naming(name):
            column = _of_polars(frame.to_series(j)) if _is_from("polars", frame) else _of_pandas(frame.iloc[:, j])
            found.append(column.kind() if kinds is None else kinds[j])
            matrix[:, j] = column.read(found[j])
        if "levels" in found[j] and (new := np.count_nonzero(matrix[:, j] == -1)):
            warnings.warn(f'in column "{name}", {new} rows have a level that the model lacks', stacklevel=5)
    return matrix, found


@contextmanager
def naming(column: object) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise ValueError(f'column "{column}": {error}') from None


def _of_pandas(series: Any) -> Column:
    dtype = series.dtype
    if dtype.kind in "iuf":
        return Numbers(series.to_numpy(np.float64, na_value=np.nan))
    if dtype.kind == "m":
        return Numbers(series.dt.total_seconds().to_numpy(np.float64, na_value=np.nan))
    if dtype.kind == "M":
        moments = sys.modules["pandas"].to_datetime(series, utc=True).dt.tz_localize(None).to_numpy()
        return Numbers(_seconds(moments), time=True)
    try:
        codes, distinct = series.factorize()
    except (TypeError, NotImplementedError):
        raise ValueError("its cells hold several values each; give each value a column, or drop this one") from None
    declared = dtype.name == "category" and not dtype.ordered and dtype.categories.dtype.kind in "iuf"
    return Text([_cell(value) for value in distinct.tolist()], codes, declared)


def _of_polars(series: Any) -> Column:
    polars, dtype = sys.modules["polars"], series.dtype
    if dtype.is_numeric():
        return Numbers(series.cast(polars.Float64).to_numpy())
    if dtype in (polars.Date, polars.Datetime, polars.Duration):
        return Numbers(_seconds(series.to_numpy()), time=dtype != polars.Duration)
    if dtype.is_nested() or dtype in (polars.Binary, polars.Object):
        raise ValueError(f"its type is {dtype}; give each value a column of numbers or text, or drop this one")
    text = series.cast(polars.String)
    distinct = text.drop_nulls().unique(maintain_order=True)
    codes = text.cast(polars.Enum(distinct)).to_physical().cast(polars.Int64).fill_null(-1)
    return Text(distinct.to_list(), codes.to_numpy())


def of_arrow(text: Any) -> Text:
    """Return an Arrow array of strings as a column."""
    encoded = text.dictionary_encode()
    return Text(encoded.dictionary.to_pylist(), encoded.indices.fill_null(-1).to_numpy())


def _seconds(moments: Array) -> Array:
    """Add whole seconds and their fraction as the readers of files do, so that the sum rounds alike."""
    whole = moments.astype(f"{moments.dtype.kind}8[s]")
    return np.asarray(whole.view(np.int64) + (moments - whole) / np.timedelta64(1, "s"))


def _cell(value: object) -> str:
    """Write a value as a file would hold it."""
    if isinstance(value, str):
        return value
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Real | Decimal):
        return str(value).removesuffix(".0")
    if isinstance(value, tuple | complex):
        raise TypeError(f"{value!r} is not one real number, word or date; drop the column")
    return value.decode() if isinstance(value, bytes) else str(value)


@forksafe
def kind_of(cells: Sequence[str], counts: Array) -> Kind:
    """Return the kind of a column, from its distinct cells and the number of rows that hold each."""
    counts = np.require(counts, np.int64, ["C", "A"])
    kind: Kind = json.loads(fetch("kind_of", _strings(cells), counts.ctypes, ctypes.c_int64(len(cells)))[:-1])
    return kind


@forksafe
def _values_of(kind: Kind, cells: Sequence[str]) -> Array:
    values = np.empty(len(cells))
    call("values_of", json.dumps(kind).encode(), _strings(cells), ctypes.c_int64(len(cells)), values.ctypes)
    return values


def _strings(cells: Sequence[str]) -> Any:
    encoded = [cell.encode() for cell in cells]
    if b"\0" in b"".join(encoded):
        raise ValueError("a cell holds a NUL character, so this is no text; drop the column")
    return (ctypes.c_char_p * len(cells))(*encoded)

"""Rows on their way to the engine: what becomes of missing values, and how a fault finds its place again."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ._columns import Kind
from ._library import DataError
from ._matrix import Array


def _is_class(value: object) -> bool:
    return isinstance(value, str | np.bool_) or (isinstance(value, Real) and value != -1 and not math.isnan(value))


@dataclass
class Table:
    """A matrix, the names of its columns and, if some rows were dropped, which of the caller's it holds."""

    rows: Any
    names: Sequence[object] | None = None
    kept: Array | None = None

    def drop_missing(self) -> None:
        if (gaps := self._gaps()) is not None:
            self.kept = ~gaps.any(axis=1)
            self.rows = self.rows[self.kept]

    def typical(self, kinds: Sequence[Kind] | None) -> Array:
        """Return each column's mean or, for a category, its most common level."""
        values = np.empty(self._dense().shape[1])
        for j, column in enumerate(self.rows.T):
            known = column[np.isfinite(column)]
            if not known.size:
                raise ValueError(f"{self._column(j)}: every value is missing; drop the column")
            if kinds and "levels" in kinds[j]:
                levels, counts = np.unique(known, return_counts=True)
                values[j] = levels[counts.argmax()]
            else:
                values[j] = known.mean(dtype=np.float64)
        return values

    def fill_missing(self, kinds: Sequence[Kind] | None, fills: Array | None) -> None:
        """Fill the gaps with a value for each column, or else with the typical one."""
        if (gaps := self._gaps()) is not None:
            self.rows = np.where(gaps, self.typical(kinds) if fills is None else fills, self.rows)

    def of_kept(self, values: Array | None) -> Array | None:
        return values if values is None or self.kept is None else values[self.kept]

    def classes(self, y: Any) -> Array:
        """Return a number for the class of each kept row, and -1 where y is -1 or missing."""
        values = np.asarray(y, dtype=object)
        count = self.rows.shape[0] if self.kept is None else len(self.kept)
        if values.shape != (count,):
            raise ValueError(f"learn needs y with one class for each of the {count} rows, and -1 where it is unknown")
        numbers: dict[object, int] = {}
        codes = np.array([numbers.setdefault(x, len(numbers)) if _is_class(x) else -1 for x in values], np.int32)
        return codes if self.kept is None else codes[self.kept]

    def spread(self, values: Array) -> Array:
        """Return an output for each of the caller's rows. A dropped one has the label -1, or NaN."""
        if self.kept is None:
            return values
        full = np.full((len(self.kept), *values.shape[1:]), -1 if values.dtype.kind == "i" else np.nan, values.dtype)
        full[self.kept] = values
        return full

    @contextmanager
    def locating(self, first: int = 0) -> Iterator[None]:
        """Reword the engine's errors with the caller's row and column. The engine is given the rows from `first` on."""
        try:
            yield
        except DataError as fault:
            place, cause = [], fault.cause
            if fault.row >= 0:
                row = first + fault.row
                place.append(f"row {row if self.kept is None else np.flatnonzero(self.kept)[row]}")
                if fault.column >= 0 and isinstance(self.rows, np.ndarray) and np.isnan(self.rows[row, fault.column]):
                    cause = 'the value is missing (NaN); fill it in, or give missing="drop" or missing="mean"'
            if fault.column >= 0:
                place.append(self._column(fault.column))
            raise ValueError(f"{', '.join(place)} (counting from 0): {cause}") from None

    def _column(self, j: int) -> str:
        return f"column {j}" if self.names is None else f'column "{self.names[j]}"'

    def _dense(self) -> Array:
        if not isinstance(self.rows, np.ndarray):
            raise ValueError("missing applies only to dense rows; leave it out")  # noqa: TRY004 (the option is at fault)
        return self.rows

    def _gaps(self) -> Array | None:
        gaps: Array = np.isnan(self._dense())
        return gaps if gaps.any() else None

"""What a fit can tell of each of its rows beside the label."""

from collections.abc import Callable
from typing import Any

from . import _model
from ._engine import Result
from ._matrix import Array, Matrix
from ._options import Options
from ._table import Table


class PerRow:
    """Keeps the rows of a fit, to pass them through its model on first use. A pickle has the outcomes and no rows."""

    def __init__(self, table: Table, result: Result, threads: int | None) -> None:
        self._model, self._threads = result.model, threads
        self._table = table if result.model else None
        self._known = {} if result.levels is None else {"levels": table.spread(result.levels)}

    def levels(self) -> Array:
        return self._computed("levels", _model.predict_levels)

    def confidence(self) -> Array:
        """Return each row's confidence and distance."""
        return self._computed("confidence", _model.confidence)

    def _computed(self, name: str, compute: Callable[[_model.Model, Matrix, Options], Array]) -> Array:
        if name not in self._known:
            if self._model is None or self._table is None:
                raise AttributeError(f"this fit has no {name}; use the learned affinity and the default method")
            with self._table.locating():
                values = compute(self._model, Matrix.of(self._table.rows), Options({"threads": self._threads}))
            self._known[name] = self._table.spread(values)
        return self._known[name]

    def __getstate__(self) -> dict[str, Any]:
        if self._table is not None:
            self.levels()
            self.confidence()
        return self.__dict__ | {"_table": None}

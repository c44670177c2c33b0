"""What the clusters are: descriptions, a map and pictures."""

import ctypes
import html
import json
import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.utils.metaestimators import available_if

from . import _engine, _model
from ._base import PRECOMPUTED, Spectral
from ._fork import forksafe
from ._library import Handle, call, fetch
from ._matrix import Array, Matrix
from ._options import Options, call_interruptibly
from ._table import Table

if TYPE_CHECKING:
    import pandas as pd

_RowName = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p, ctypes.c_size_t)


@dataclass
class Fit:
    """The input of a fit, which one seed can repeat with a map. A pickle has what was found, and no rows."""

    table: Table | None
    weights: Array | None
    k: int
    options: Options
    ids: Any
    places: Array | None = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"table": None, "weights": None, "ids": None}

    def rows(self) -> Table:
        if self.table is None:
            raise AttributeError("a pickled estimator does not keep the rows of its fit; fit it again")
        return self.table


@dataclass(repr=False)
class Plot:
    """A picture or a page, which a notebook shows."""

    content: bytes
    suffix: str

    def __repr__(self) -> str:
        return f"<ascfast plot: {len(self.content):,} bytes of {self.suffix}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str | bytes]:
        if self.suffix == ".png":
            return {"image/png": self.content}
        if self.suffix == ".svg":
            return {"image/svg+xml": self.content.decode()}
        frame = '<iframe sandbox="allow-scripts" style="width:100%;height:640px;border:0" srcdoc="{}"></iframe>'
        return {"text/html": frame.format(html.escape(self.content.decode()))}


class Exploring(Spectral):
    """The part of SpectralClustering that shows what a fit found."""

    labels_: Array
    _fit: Fit

    @property
    def map_(self) -> Array:
        if (fit := self._last_fit()).places is None:
            places, self._model = self._again(_mapped)
            fit.places = fit.rows().spread(places)
        return fit.places

    @available_if(Spectral._has_anchors)
    def predict_map(self, X: Any) -> Array:
        """Return each row's place on the map of the fit. The rows of the fit get `map_`."""
        if hasattr(self, "_fit"):
            _ = self.map_
        model, table = self._new_rows(X)
        with table.locating():
            return table.spread(_place(model, Matrix.of(table.rows), self._runtime()))

    def describe(self, column_names: Sequence[str] | None = None) -> "pd.DataFrame":
        """Return a pandas frame with each cluster's size, a description, its typical rows and its telling columns.

        `typical` has positions in X. `column_names`, such as a vocabulary, takes the place of X's own names.
        A precomputed graph has `inside`, the share of a cluster's edges that stay within it, and no columns.
        """
        import pandas as pd

        fit = self._last_fit()
        table = fit.rows()
        if self.affinity in PRECOMPUTED:
            clusters, keys = self.report_["clusters"], ["size", "typical", "inside"]
        else:
            labels = self._kept_labels(table)
            with table.locating():
                clusters = _describe(Matrix.of(table.rows, fit.weights), labels, self._naming(table, column_names))
            keys = ["size", "description", "typical", "columns"]
        frame = pd.DataFrame(clusters, columns=keys).rename_axis("cluster")
        if table.kept is not None:
            positions = np.flatnonzero(table.kept)
            frame["typical"] = [positions[rows].tolist() for rows in frame["typical"]]
        return frame

    def plot(self, path: str | os.PathLike[str] | None = None, column_names: Sequence[str] | None = None) -> Plot:
        """Return the page to explore the clusters, which a notebook shows, or write it to a .html, .png or .svg file.

        Rows go by the index of a pandas frame, or else by their positions.
        """
        fit = self._last_fit()
        table = fit.rows()
        ids = range(len(self.labels_)) if fit.ids is None else fit.ids
        if table.kept is not None:
            ids = np.asarray(ids)[table.kept]
        naming = self._naming(table, column_names) if self._affinity() == "learned" else self._runtime()
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "page.html") if path is None else Path(path)
            self._again(_draw, naming, ids, _model.engine_path(file))
            return Plot(file.read_bytes(), file.suffix.lower())

    def _last_fit(self) -> Fit:
        if not hasattr(self, "_fit"):
            raise NotFittedError("this describes the rows of a fit; call 'fit' first")
        return self._fit

    def _kept_labels(self, table: Table) -> Array:
        return np.ascontiguousarray(self.labels_ if table.kept is None else self.labels_[table.kept], np.int32)

    def _naming(self, table: Table, names: Sequence[str] | None) -> Options:
        options, settings = self._runtime(), self.report_["settings"]
        given = getattr(self, "feature_names_in_", None) if names is None else names
        if given is None and isinstance(table.rows, np.ndarray):
            given = [f"x{j}" for j in range(self.n_features_in_)]
        options.names, options.kinds = None if given is None else [str(name) for name in given], self._kinds
        options.values["scale"] = "none" if settings.get("scale", "none") == "none" else None
        options.values["metric"] = "cosine" if settings.get("metric") == "cosine" else None
        return options

    def _again(self, then: Callable[..., Any], *arguments: Any) -> Any:
        """Repeat the fit with a map, for `then`."""
        fit = self._last_fit()
        table = fit.rows()
        options = replace(fit.options, values=fit.options.values | {"map": True}, verbose=False)
        labels = self._kept_labels(table)
        if hasattr(self, "affinity_matrix_"):
            return self._on_graph(lambda graph: then(_Repeat("fit_graph", graph, fit.k, options, labels), *arguments))
        with table.locating():
            return then(_Repeat("fit", Matrix.of(table.rows, fit.weights), fit.k, options, labels), *arguments)


@dataclass
class _Repeat:
    function: Literal["fit", "fit_graph"]
    data: Matrix
    k: int
    options: Options
    labels: Array

    def result(self) -> Handle:
        labels, result = _engine.fit_to_handle(self.function, self.data, self.k, self.options)
        if not np.array_equal(labels, self.labels):
            raise RuntimeError("X or labels_ has changed since the fit; fit again")
        return result


@forksafe
def _describe(rows: Matrix, labels: Array, options: Options) -> Any:
    return json.loads(fetch("describe", rows, labels.ctypes, options.handle())[:-1])


@forksafe
def _place(model: _model.Model, rows: Matrix, options: Options) -> Array:
    return _model._apply("map", model, rows, options, np.empty((rows.shape[0], 2), np.float32))


@forksafe
def _mapped(fit: _Repeat) -> tuple[Array, _model.Model | None]:
    result, handle = fit.result(), Handle("model")
    call("result_model", result, handle.out)
    if handle:
        model = _model.Model(handle)
        return _place(model, fit.data, Options({"threads": fit.options.values["threads"]})), model
    places = np.empty((len(fit.labels), 2), np.float32)
    call("result_map", result, places.ctypes)
    return places, None


@forksafe
def _draw(fit: _Repeat, options: Options, ids: Any, path: bytes) -> None:
    def name(_user: int, row: int, buffer: int, size: int) -> None:
        text = str(ids[row]).encode(errors="replace")[: size - 1] + b"\0"
        ctypes.memmove(buffer, text, len(text))

    rows, settings = fit.data if fit.function == "fit" else None, options.handle()
    call_interruptibly(settings, "plot", fit.result(), rows, fit.labels.ctypes, settings, _RowName(name), None, path)

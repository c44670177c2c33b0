"""What the two estimators share: their input, their common parameters and their fitted model."""

import os
import warnings
from collections.abc import Callable
from functools import cache
from inspect import signature
from numbers import Integral, Real
from typing import Any, ClassVar, TypeVar

import numpy as np
from joblib import cpu_count
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.metrics.pairwise import KERNEL_PARAMS
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import check_array, check_random_state
from sklearn.utils._openmp_helpers import _openmp_effective_n_threads, _openmp_parallelism_enabled
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import validate_data

from . import _columns, _engine, _model
from ._matrix import Array, Matrix
from ._options import Options
from ._table import Table

T = TypeVar("T")

COUNT = Interval(Integral, 1, None, closed="left")
NOT_NEGATIVE = Interval(Real, 0, None, closed="left")
PRECOMPUTED = ("precomputed", "precomputed_nearest_neighbors")
NEIGHBORS = ("nearest_neighbors", "precomputed_nearest_neighbors")

# The engine has one iterative solver, which stands in for scikit-learn's three.
_SOLVERS = {"arpack": "iterative", "lobpcg": "iterative", "amg": "iterative", "dsyevr": "dsyevr"}
# scikit-learn reads a tolerance of 0 as machine precision; the engine reads it as "pick one".
_TIGHTEST = 1e-12
# Any other type, such as text that spells numbers, becomes the first.
_KEPT_TYPES = [
    np.dtype(code) for code in ("f8", "f4", "f2", ">f4", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "?")
]
_OUTCOMES = (
    "_model",
    "_per_row",
    "_fit",
    "_kinds",
    "_fills",
    "affinity_matrix_",
    "embedding_",
    "feature_names_in_",
    "gamma_",
    "labels_",
    "n_neighbors_",
)


class Spectral(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    affinity: Any
    gamma: float | None
    eigen_solver: str | None
    eigen_tol: float | str
    random_state: Any
    n_jobs: int | None
    n_anchors: int | None
    metric: str
    scale: str | None
    missing: str
    affinity_matrix_: Any
    # What a fit learns of the columns: their kinds, if any is not plain numbers, and what fills their gaps.
    _kinds: list[_columns.Kind] | None = None
    _fills: Array | None = None

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "gamma": [NOT_NEGATIVE, None],
        "eigen_solver": [StrOptions(set(_SOLVERS)), None],
        "eigen_tol": [NOT_NEGATIVE, StrOptions({"auto"})],
        "random_state": ["random_state"],
        "n_jobs": [Integral, None],
        "n_anchors": [COUNT, None],
        # The engine knows their values.
        "metric": [str],
        "scale": [str, None],
        "missing": [StrOptions({"error", "drop", "mean"})],
    }

    @classmethod
    @cache
    def _get_param_names(cls) -> Any:
        # scikit-learn reads the signature anew for each fit, and a small fit feels that.
        return super()._get_param_names()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = self.missing != "error"
        tags.input_tags.pairwise = self.affinity in PRECOMPUTED
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _affinity(self) -> Any:
        if self.affinity is not None:
            return self.affinity
        return "learned" if self.gamma is None else "rbf"

    def _has_anchors(self) -> bool:
        if self._affinity() != "learned":
            raise AttributeError("only the learned affinity can place new rows; leave affinity and gamma unset")
        return True

    def _warn_unused(self, unused: set[str], reason: str) -> None:
        estimator: type = type(self)
        for name in sorted(unused):
            value = getattr(self, name)
            if value != _defaults(estimator)[name]:
                warnings.warn(f"{name}={value!r} has no effect with {reason}.", stacklevel=4)

    def _unused_by_affinity(self) -> set[str]:
        affinity = self._affinity()
        if affinity == "learned":
            return {"n_neighbors"}
        if affinity == "nearest_neighbors":
            return {"n_anchors"}
        unused = {"n_anchors", "metric", "scale"} | (set() if affinity in NEIGHBORS else {"n_neighbors"})
        return unused | ({"missing"} if affinity in PRECOMPUTED else set())

    def _unused_by_solver(self) -> set[str]:
        return {"eigen_tol"} if self.eigen_solver == "dsyevr" else set()

    def _threads(self) -> int | None:
        if self.n_jobs is None:
            return _thread_limit()
        if self.n_jobs == 0:
            raise ValueError("n_jobs=0 has no meaning; use None or -1 for all cores")
        return self.n_jobs if self.n_jobs > 0 else max(int(cpu_count()) + 1 + self.n_jobs, 1)

    def _runtime(self) -> Options:
        return Options({"threads": self._threads()})

    def _distances(self) -> Options:
        """Return the options that say how far apart two rows are."""
        options = self._runtime()
        metric, scale = self.metric, self.scale or "none"
        if self._affinity() != "learned" and not self._kinds:
            # For plain numbers, "nearest_neighbors" is scikit-learn's own graph.
            metric, scale = metric.replace("auto", "euclidean"), scale.replace("auto", "none")
        options.values.update(metric=metric, scale=scale)
        options.names, options.kinds = getattr(self, "feature_names_in_", None), self._kinds
        options.fills = self._fills
        return options

    def _options(self) -> Options:
        seed = self.random_state
        learned = self._affinity() == "learned"
        options = self._distances() if learned else self._runtime()
        options.values.update(
            seed=int(seed) if isinstance(seed, Integral) else check_random_state(seed).randint(2**31),
            eigen=_SOLVERS.get(self.eigen_solver or ""),
            tolerance=None if self.eigen_tol == "auto" else max(float(self.eigen_tol), _TIGHTEST),
            anchors=self.n_anchors if learned else None,
        )
        return options

    def _begin_fit(self, X: Any, sample_weight: Any) -> tuple[Table, Array | None]:
        """Forget any earlier fit, and return the checked rows and weights."""
        self._validate_params()
        for name in _OUTCOMES:
            self.__dict__.pop(name, None)
        if _is_plain(X) and len(X) > 1:
            self.n_features_in_, table = X.shape[1], Table(X)
        else:
            table = self._checked(X, reset=True, ensure_min_samples=2)
        weights = None if sample_weight is None else self._weights(sample_weight, table.rows)
        if self.affinity not in PRECOMPUTED:
            self._fills = table.typical(self._kinds) if self.missing == "mean" else None
            if self._without_missing(table).rows.shape[0] < 2:
                raise ValueError('fewer than two rows have no missing value; give missing="mean"')
        return table, table.of_kept(weights)

    def _without_missing(self, table: Table) -> Table:
        if self.missing == "drop":
            table.drop_missing()
        elif self.missing == "mean":
            table.fill_missing(self._kinds, self._fills)
        return table

    def _weights(self, sample_weight: Any, X: Any) -> Array:
        if self._affinity() != "learned":
            raise ValueError("sample_weight needs the learned affinity; leave affinity and gamma unset")
        if isinstance(sample_weight, Real):
            sample_weight = np.full(X.shape[0], sample_weight)
        weights: Array = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
        if weights.shape != X.shape[:1]:
            raise ValueError(f"sample_weight has the shape {weights.shape}, but there are {X.shape[0]} rows")
        if not weights.any():
            raise ValueError("every sample weight is zero; at least one must be non-zero")
        return weights

    def _checked(self, X: Any, reset: bool, **rules: Any) -> Table:
        if isinstance(X, np.ma.MaskedArray) and np.ma.is_masked(X):
            if self.missing == "error":
                raise ValueError('X has masked values; fill them in, or give missing="drop" or missing="mean"')
            X = np.ma.filled(X.astype(np.float64), np.nan)
        # The engine checks the values as it reads them, which saves a pass, and names the place.
        rules.update(accept_sparse="csr", dtype=_KEPT_TYPES, ensure_all_finite=False)
        if not _columns.is_frame(X):
            return Table(validate_data(self, X, reset=reset, **rules))
        if not self._kinds and _columns.holds_only_numbers(X):
            return Table(validate_data(self, X, reset=reset, **rules), X.columns)
        validate_data(self, X, reset=reset, skip_check_array=True)
        # A kernel knows no categories, and a fit without kinds took every column as numbers.
        finds_kinds = reset and self._affinity() in ("learned", "nearest_neighbors")
        matrix, kinds = _columns.read_frame(X, None if finds_kinds else self._kinds or [{}] * X.shape[1])
        if finds_kinds and any(kinds):
            self._kinds = kinds
        return Table(check_array(matrix, estimator=self, **rules), X.columns)

    def _neighbor_graph(self, X: Any, n_neighbors: int) -> Any:
        """Return scikit-learn's neighbour graph, in which a row is its own nearest."""
        n = X.shape[0]
        if n_neighbors > n:
            raise ValueError(f"Expected n_neighbors <= n_samples, but n_neighbors = {n_neighbors}, n_samples = {n}")
        precomputed = self.affinity in PRECOMPUTED
        if precomputed and sparse.issparse(X):
            # The neighbours are found already. Which of them count, ties included, is scikit-learn's to say.
            links = NearestNeighbors(n_neighbors=n_neighbors, metric="precomputed").fit(X).kneighbors_graph(X)
            return 0.5 * (links + links.T)
        graph = sparse.identity(n, format="csr")
        if n_neighbors == 1:
            return graph
        options = self._runtime() if precomputed else self._distances()
        options.values["neighbors"] = n_neighbors - 1
        parts = _engine.neighbors("neighbors_from_distances" if precomputed else "neighbors", Matrix.of(X), options)
        return sparse.csr_matrix(parts, shape=(n, n)) + graph

    def _on_graph(self, run: Callable[[Matrix], T]) -> T:
        """Run the engine on `affinity_matrix_`. A pair whose similarity is negative is not linked."""
        matrix = self.affinity_matrix_
        try:
            return run(Matrix.of(matrix))
        except ValueError:
            # Looking only now spares every other matrix a pass.
            if not matrix.min() < 0 < matrix.max():
                raise
        if self.affinity not in KERNEL_PARAMS:
            warnings.warn("The affinity matrix has negative similarities, which count as 0.", stacklevel=3)
        return run(Matrix.of(matrix.maximum(0) if sparse.issparse(matrix) else np.maximum(matrix, 0)))

    def _keep(self, result: _engine.Result) -> None:
        self._model, self.report_ = result.model, result.report
        self.eigenvalues_ = np.array(result.report["eigenvalues"])
        for warning in result.report["warnings"]:
            warnings.warn(warning, stacklevel=3)
        if self._affinity() != "learned" and (parts := result.report["components"]) > 1:
            warnings.warn(f"Graph is not fully connected: it has {parts} components.", stacklevel=3)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _fitted_model(self) -> _model.Model:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} instance is not fitted yet. Call 'fit' first.")
        if self._model is None:
            raise ValueError("this fit has no model for new rows; use the learned affinity and the default method")
        return self._model

    def _new_rows(self, X: Any) -> tuple[_model.Model, Table]:
        model = self._fitted_model()
        if self._kinds and not _columns.is_frame(X) and _columns.has_words(self._kinds):
            raise ValueError("the fit had categories, so new rows must be a pandas or Polars frame")
        plain = _is_plain(X) and X.shape[1] == self.n_features_in_ and not hasattr(self, "feature_names_in_")
        return model, self._without_missing(Table(X) if plain else self._checked(X, reset=False))


def _thread_limit() -> int | None:
    """Return what OpenMP is held to, as scikit-learn's own k-means is: by threadpoolctl, or by joblib in a worker."""
    variable = os.environ.get("OMP_NUM_THREADS", "")
    limits = [int(variable)] if variable.isdecimal() else []
    if _openmp_parallelism_enabled():
        limits.append(_openmp_effective_n_threads(only_physical_cores=False))
    return min(limits, default=None)


def _is_plain(X: Any) -> bool:
    """Tell whether X can do without scikit-learn's checks, which take longer than a small call."""
    return type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind == "f" and X.size > 0


@cache
def _defaults(estimator: type) -> dict[str, object]:
    """Return the defaults of this package's class, whatever a subclass has made of them."""
    ours = next(cls for cls in estimator.__mro__ if cls.__module__.startswith(f"{__package__}."))
    return {name: parameter.default for name, parameter in signature(ours).parameters.items()}

"""What the two estimators share: their input, their common parameters and their fitted model."""

import os
import warnings
from functools import cache
from inspect import signature
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from joblib import cpu_count
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_array, check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import validate_data

from . import _engine, _model
from ._matrix import Array, Matrix
from ._options import Options

COUNT = Interval(Integral, 1, None, closed="left")
NOT_NEGATIVE = Interval(Real, 0, None, closed="left")
PRECOMPUTED = ("precomputed", "precomputed_nearest_neighbors")
NEIGHBORS = ("nearest_neighbors", "precomputed_nearest_neighbors")

# The engine has one iterative solver, which stands in for scikit-learn's three.
_SOLVERS = {"arpack": "iterative", "lobpcg": "iterative", "amg": "iterative", "dsyevr": "dsyevr"}
# scikit-learn reads a tolerance of 0 as machine precision; the engine reads it as "pick one".
_TIGHTEST = 1e-12
_OUTCOMES = ("_model", "affinity_matrix_", "embedding_", "feature_names_in_", "gamma_", "labels_", "n_neighbors_")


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

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "gamma": [NOT_NEGATIVE, None],
        "eigen_solver": [StrOptions(set(_SOLVERS)), None],
        "eigen_tol": [NOT_NEGATIVE, StrOptions({"auto"})],
        "random_state": ["random_state"],
        "n_jobs": [Integral, None],
        "n_anchors": [COUNT, None],
        "metric": [StrOptions({"auto", "euclidean", "cosine", "haversine"})],
        "scale": [StrOptions({"auto", "none", "balanced", "standard", "minmax", "tfidf"}), None],
    }

    @classmethod
    @cache
    def _get_param_names(cls) -> Any:
        # scikit-learn reads the signature anew for each fit, and a small fit feels that.
        return super()._get_param_names()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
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
        return {"n_anchors", "metric", "scale"} | (set() if affinity in NEIGHBORS else {"n_neighbors"})

    def _unused_by_solver(self) -> set[str]:
        return {"eigen_tol"} if self.eigen_solver == "dsyevr" else set()

    def _threads(self) -> int | None:
        if self.n_jobs is None:
            # joblib sets this in its workers, so that they share the cores.
            limit = os.environ.get("OMP_NUM_THREADS", "")
            return int(limit) if limit.isdecimal() else None
        if self.n_jobs == 0:
            raise ValueError("n_jobs=0 has no meaning; use None or -1 for all cores")
        return self.n_jobs if self.n_jobs > 0 else max(int(cpu_count()) + 1 + self.n_jobs, 1)

    def _runtime(self) -> Options:
        return Options({"threads": self._threads()})

    def _options(self) -> Options:
        seed = self.random_state
        options = Options(
            {
                "seed": int(seed) if isinstance(seed, Integral) else check_random_state(seed).randint(2**31),
                "threads": self._threads(),
                "eigen": _SOLVERS.get(self.eigen_solver or ""),
                "tolerance": None if self.eigen_tol == "auto" else max(float(self.eigen_tol), _TIGHTEST),
            }
        )
        if self._affinity() == "learned":
            options.values.update(anchors=self.n_anchors, metric=self.metric, scale=self.scale or "none")
            options.names = getattr(self, "feature_names_in_", None)
        return options

    def _begin_fit(self, X: Any, sample_weight: Any) -> tuple[Any, Array | None]:
        """Forget any earlier fit, and return the checked rows and weights."""
        self._validate_params()
        for name in _OUTCOMES:
            self.__dict__.pop(name, None)
        if _is_plain(X) and len(X) > 1:
            self.n_features_in_ = X.shape[1]
        else:
            X = self._checked(X, reset=True, ensure_min_samples=2)
        if sample_weight is None:
            return X, None
        if self._affinity() != "learned":
            raise ValueError("sample_weight needs the learned affinity; leave affinity and gamma unset")
        if isinstance(sample_weight, Real):
            sample_weight = np.full(X.shape[0], sample_weight)
        weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
        if weights.shape != X.shape[:1]:
            raise ValueError(f"sample_weight has the shape {weights.shape}, but there are {X.shape[0]} rows")
        if not weights.any():
            raise ValueError("every sample weight is zero; at least one must be non-zero")
        return X, weights

    def _checked(self, X: Any, **rules: Any) -> Any:
        if isinstance(X, np.ma.MaskedArray) and np.ma.is_masked(X):
            raise ValueError("X has masked values; remove their rows or fill them in")
        # The engine checks the values as it reads them, which saves a pass, and names the place.
        X = validate_data(self, X, accept_sparse="csr", ensure_all_finite=False, **rules)
        return X.astype(np.float64) if X.dtype == object else X

    def _neighbor_graph(self, X: Any, n_neighbors: int) -> Any:
        """Return scikit-learn's neighbour graph, in which a row is its own nearest."""
        n = X.shape[0]
        if n_neighbors > n:
            raise ValueError(f"Expected n_neighbors <= n_samples, but n_neighbors = {n_neighbors}, n_samples = {n}")
        options = self._runtime()
        precomputed = self.affinity in PRECOMPUTED
        if not precomputed:
            options.values.update(metric=self.metric, scale=self.scale or "none")
        # A sparse matrix of distances may leave the row itself out, and then it does not count.
        itself = not (precomputed and sparse.issparse(X)) or _stores_diagonal(X)
        graph = sparse.csr_matrix((n, n))
        if others := n_neighbors - itself:
            options.values["neighbors"] = others
            parts = _engine.neighbors("neighbors_from_distances" if precomputed else "neighbors", Matrix.of(X), options)
            graph = sparse.csr_matrix(parts, shape=(n, n))
        return graph + sparse.identity(n, format="csr") if itself else graph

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

    def _new_rows(self, X: Any) -> tuple[_model.Model, Any]:
        model = self._fitted_model()
        if not _is_plain(X) or X.shape[1] != self.n_features_in_ or hasattr(self, "feature_names_in_"):
            X = self._checked(X, reset=False)
        return model, X

    def _transform(self, X: Any) -> Array:
        model, X = self._new_rows(X)
        return _model.transform(model, Matrix.of(X), self._runtime())


def _is_plain(X: Any) -> bool:
    """Tell whether X can do without scikit-learn's checks, which take longer than a small call."""
    return type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind == "f" and X.size > 0


def _stores_diagonal(matrix: Any) -> bool:
    entries = matrix.tocoo()
    return bool(np.any(entries.row == entries.col))


@cache
def _defaults(estimator: type) -> dict[str, object]:
    """Return the defaults of this package's class, whatever a subclass has made of them."""
    ours = next(cls for cls in estimator.__mro__ if cls.__module__.startswith(f"{__package__}."))
    return {name: parameter.default for name, parameter in signature(ours).parameters.items()}

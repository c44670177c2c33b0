"""SpectralClustering and spectral_clustering."""

import os
import warnings
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.exceptions import NotFittedError
from sklearn.metrics.pairwise import KERNEL_PARAMS, pairwise_kernels
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.metaestimators import available_if

from . import _columns, _engine, _model
from ._base import COUNT, NEIGHBORS, NOT_NEGATIVE, PRECOMPUTED, Spectral
from ._explore import Exploring, Fit
from ._matrix import Array, Matrix
from ._options import Options
from ._per_row import PerRow

_ASSIGN = {"kmeans": "kmeans", "discretize": "discretize", "cluster_qr": "qr"}
_KERNEL_SETTINGS = {"gamma", "degree", "coef0"}


class SpectralClustering(ClusterMixin, Exploring):
    """Spectral clustering with scikit-learn's parameters, on anchors unless told otherwise.

    Parameters
    ----------
    n_clusters : int or "auto"
        "auto" chooses the number.
    min_clusters, max_clusters : int or None
        Bounds on that choice. One that is not reached changes nothing.
    min_cluster_size : int or None
        The fewest rows that a cluster may have.
    outliers : bool
        Give the label -1 to rows that belong to no cluster, also in `predict`.
    affinity : str, callable or None
        None is the learned anchor affinity, or "rbf" if `gamma` is given. Otherwise "learned", "nearest_neighbors",
        "precomputed", "precomputed_nearest_neighbors", the name of a kernel, or a function of two rows.
    gamma, degree, coef0, kernel_params
        Settings of the kernel. A `gamma` of None is 1.
    n_neighbors : int
        The size of a row's neighbourhood, itself included, in the two neighbour affinities.
    n_components : int or None
        The number of eigenvectors that labels are read from. None picks it.
    assign_labels : {"kmeans", "discretize", "cluster_qr"}
    n_init : int or "auto"
        Runs of k-means. "auto" is from 1 to 32, fewer for large problems.
    eigen_solver : {"arpack", "lobpcg", "amg", "dsyevr"} or None
        The first three select the engine's iterative solver. None picks by size.
    eigen_tol : float or "auto"
        The residual at which the iterative solver stops.
    random_state : int, RandomState or None
        An int is the command's --seed.
    n_jobs : int or None
        Threads. None is all cores, or OpenMP's limit. The labels do not depend on it.
    verbose : bool
        Print each stage, and each step of k-means.
    method, n_anchors, metric, scale, regularization
        The command's --method, --anchors, --metric, --scale and --regularization. A `scale` of None is "none".
    learn : bool
        Weigh the columns by how well they tell apart the classes of `fit(X, y)`, which are -1, None or NaN if unknown.
    missing : {"error", "drop", "mean"}
        For NaN or an empty cell: raise, give its row the label -1, or use the column's mean or most common level.

    Attributes
    ----------
    labels_ : int32 array of shape (n_samples,)
    n_clusters_ : int
        The number of clusters found.
    levels_ : int32 array of shape (n_samples, n_levels)
        Nested clusterings from coarse to fine, of which `labels_` is one. `report_["levels"]` has their support.
    confidence_, distance_ : float32 arrays of shape (n_samples,)
        The command's --confidence. Like `levels_`, they are computed from X when first read, so leave X unchanged.
    map_ : float32 array of shape (n_samples, 2)
        The command's --map, computed when first read. From then on `save` keeps the map too.
    eigenvalues_ : array
        The largest of the normalised affinity, from 1 down.
    report_ : dict
        The command's report: sizes, settings and times.
    affinity_matrix_ : array or sparse matrix
        Absent under the learned affinity, which never forms it.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **Spectral._parameter_constraints,
        "n_clusters": [COUNT, StrOptions({"auto"})],
        "n_components": [COUNT, None],
        "n_init": [COUNT, StrOptions({"auto"})],
        "affinity": [StrOptions({"learned", *KERNEL_PARAMS, *PRECOMPUTED, *NEIGHBORS}), callable, None],
        "n_neighbors": [COUNT],
        "assign_labels": [StrOptions(set(_ASSIGN))],
        "degree": [NOT_NEGATIVE],
        "coef0": [Interval(Real, None, None, closed="neither")],
        "kernel_params": [dict, None],
        "verbose": ["verbose"],
        "learn": ["boolean"],
        "method": [str],
        "min_clusters": [COUNT, None],
        "max_clusters": [COUNT, None],
        "min_cluster_size": [COUNT, None],
        "outliers": ["boolean"],
        "regularization": [NOT_NEGATIVE, StrOptions({"auto", "none"})],
    }

    def __init__(
        self,
        n_clusters: int | str = 8,
        *,
        eigen_solver: str | None = None,
        n_components: int | None = None,
        random_state: Any = None,
        n_init: int | str = "auto",
        gamma: float | None = None,
        affinity: Any = None,
        n_neighbors: int = 10,
        eigen_tol: float | str = "auto",
        assign_labels: str = "kmeans",
        degree: float = 3,
        coef0: float = 1,
        kernel_params: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        verbose: int = False,
        method: str = "asc",
        n_anchors: int | None = None,
        metric: str = "auto",
        scale: str | None = "auto",
        missing: str = "error",
        min_clusters: int | None = None,
        max_clusters: int | None = None,
        min_cluster_size: int | None = None,
        outliers: bool = False,
        regularization: float | str = "auto",
        learn: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.eigen_solver = eigen_solver
        self.n_components = n_components
        self.random_state = random_state
        self.n_init = n_init
        self.gamma = gamma
        self.affinity = affinity
        self.n_neighbors = n_neighbors
        self.eigen_tol = eigen_tol
        self.assign_labels = assign_labels
        self.degree = degree
        self.coef0 = coef0
        self.kernel_params = kernel_params
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.method = method
        self.n_anchors = n_anchors
        self.metric = metric
        self.scale = scale
        self.missing = missing
        self.min_clusters = min_clusters
        self.max_clusters = max_clusters
        self.min_cluster_size = min_cluster_size
        self.outliers = outliers
        self.regularization = regularization
        self.learn = learn

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X. A row of weight w counts as w rows; y is ignored unless `learn` is set."""
        table, weights = self._begin_fit(X, sample_weight)
        self._warn_of_unused()
        k, options = self._cluster_count(), self._options()
        if self.learn:
            if self._affinity() != "learned":
                raise ValueError("learn needs the learned affinity; leave affinity and gamma unset")
            options.classes = table.classes(y)
        with table.locating():
            if self._affinity() == "learned":
                labels, result = _engine.fit("fit", Matrix.of(table.rows, weights), k, options)
            else:
                self.affinity_matrix_ = self._affinity_matrix(table.rows)
        if self._affinity() != "learned":
            labels, result = self._on_graph(lambda graph: _engine.fit("fit_graph", graph, k, options))
        self.labels_ = table.spread(labels)
        self.n_clusters_, self._n_features_out = result.report["k"], result.embedding_columns
        self._embedding = None if result.embedding is None else table.spread(result.embedding)
        self._per_row = PerRow(table, result, self._threads())
        self._fit = Fit(table, weights, k, options, getattr(X, "index", None) if _columns.is_frame(X) else None)
        self._keep(result)
        return self

    @property
    def levels_(self) -> Array:
        return self._of_fit().levels()

    @property
    def confidence_(self) -> Array:
        return self._of_fit().confidence()[:, 0]

    @property
    def distance_(self) -> Array:
        return self._of_fit().confidence()[:, 1]

    def _of_fit(self) -> PerRow:
        if not hasattr(self, "_per_row"):
            raise NotFittedError("this attribute describes the rows of a fit; call 'fit' first")
        return self._per_row

    @available_if(Spectral._has_anchors)
    def predict_levels(self, X: Any) -> Array:
        """Return each row's cluster at every level. The rows of the fit get `levels_`."""
        model, table = self._new_rows(X)
        with table.locating():
            return table.spread(_model.predict_levels(model, Matrix.of(table.rows), self._runtime()))

    @available_if(Spectral._has_anchors)
    def predict(self, X: Any) -> Array:
        """Return the cluster of each row. The rows of the fit get `labels_`."""
        model, table = self._new_rows(X)
        with table.locating():
            # A lone row travels as float64, which would round long whole numbers.
            if table.rows.shape[0] == 1 and isinstance(table.rows, np.ndarray) and table.rows.dtype.kind == "f":
                return table.spread(_model.predict_row(model, table.rows))
            return table.spread(_model.predict(model, Matrix.of(table.rows), self._runtime()))

    def fit_predict(self, X: Any, y: Any = None, **fit_params: Any) -> Array:
        """Fit, and return `labels_`."""
        return self.fit(X, y, **fit_params).labels_

    def transform(self, X: Any) -> Array:
        """Return the spectral embedding of each row, as float32."""
        model, table = self._new_rows(X)
        with table.locating():
            return table.spread(_model.transform(model, Matrix.of(table.rows), self._runtime()))

    def fit_transform(self, X: Any, y: Any = None, **fit_params: Any) -> Any:
        """Fit, and return the embedding of the same rows. It works under every affinity."""
        self.fit(X, y, **fit_params)
        return self.transform(X) if self._embedding is None else self._embedding

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file that `load` and the command's `predict` read."""
        _model.save(self._fitted_model(), _model.engine_path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Return an estimator that predicts and transforms with the model of a file."""
        model = _model.load(_model.engine_path(path))
        shape, names, kinds = _model.describe(model)
        fills = _model.fills(model)
        self = cls(n_clusters=shape.clusters, missing="error" if fills is None else "mean")
        self._fills = fills
        self._model, self.n_clusters_, self._kinds = model, shape.clusters, kinds if any(kinds) else None
        self.n_features_in_, self._n_features_out = shape.columns, shape.embedding_columns
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)
        return self

    def _cluster_count(self) -> int:
        if isinstance(self.n_clusters, str):
            return _engine.AUTO_K
        if self.assign_labels == "kmeans" or self.n_components is None or self.n_components == self.n_clusters:
            return self.n_clusters
        warnings.warn(
            f"n_clusters={self.n_clusters} has no effect with assign_labels={self.assign_labels!r}, "
            f"which forms one cluster for each of n_components={self.n_components}.",
            stacklevel=3,
        )
        return self.n_components

    def _warn_of_unused(self) -> None:
        affinity = self._affinity()
        unused = self._unused_by_affinity()
        if affinity != "learned":
            unused.add("method")
        if not callable(affinity):
            unused.add("kernel_params")
        unused |= _KERNEL_SETTINGS - set(self._kernel_settings())
        self._warn_unused(unused, f"affinity={affinity!r}")
        self._warn_unused(self._unused_by_solver(), f"eigen_solver={self.eigen_solver!r}")
        if self.assign_labels != "kmeans":
            self._warn_unused({"n_init"}, f"assign_labels={self.assign_labels!r}")
        if self.n_clusters != "auto":
            self._warn_unused({"min_clusters", "max_clusters"}, f"n_clusters={self.n_clusters}")

    def _kernel_settings(self) -> dict[str, Any]:
        affinity = self._affinity()
        if callable(affinity):
            return {}
        values = {"gamma": 1.0 if self.gamma is None else self.gamma, "degree": self.degree, "coef0": self.coef0}
        return {name: values[name] for name in KERNEL_PARAMS.get(affinity, ())}

    def _affinity_matrix(self, X: Any) -> Any:
        affinity = self._affinity()
        if affinity == "precomputed":
            return X
        if affinity in NEIGHBORS:
            return self._neighbor_graph(X, self.n_neighbors)
        settings = self.kernel_params or {} if callable(affinity) else self._kernel_settings()
        return pairwise_kernels(X.astype(np.float64, copy=False), metric=affinity, **settings)

    def _options(self) -> Options:
        options = super()._options()
        options.verbose = bool(self.verbose)
        options.values.update(assign=_ASSIGN[self.assign_labels], dimensions=self.n_components, restarts=self.n_init)
        options.values["regularization"] = self.regularization
        if self.n_clusters == "auto":
            options.values.update({"min-k": self.min_clusters, "max-k": self.max_clusters})
        options.values.update({"min-size": self.min_cluster_size, "outliers": bool(self.outliers)})
        if self._affinity() == "learned":
            options.values["method"] = self.method
        return options


# scikit-learn wraps `transform` as the class is made, which would undo a decorator.
SpectralClustering.transform = available_if(Spectral._has_anchors)(SpectralClustering.transform)  # type: ignore[method-assign]


def spectral_clustering(
    affinity: Any,
    *,
    n_clusters: int | str = 8,
    n_components: int | None = None,
    eigen_solver: str | None = None,
    random_state: Any = None,
    n_init: int | str = "auto",
    eigen_tol: float | str = "auto",
    assign_labels: str = "kmeans",
    verbose: int = False,
    regularization: float | str = "auto",
) -> Array:
    """Return the clusters of a graph, given its dense or sparse matrix of similarities.

    The parameters are those of `SpectralClustering`.
    """
    estimator = SpectralClustering(
        n_clusters,
        affinity="precomputed",
        n_components=n_components,
        eigen_solver=eigen_solver,
        random_state=random_state,
        n_init=n_init,
        eigen_tol=eigen_tol,
        assign_labels=assign_labels,
        verbose=verbose,
        regularization=regularization,
    )
    return estimator.fit(affinity).labels_

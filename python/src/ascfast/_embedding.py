"""SpectralEmbedding."""

from typing import Any, ClassVar, Self, cast

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils._param_validation import StrOptions
from sklearn.utils.metaestimators import available_if

from . import _engine, _model
from ._base import COUNT, NEIGHBORS, PRECOMPUTED, Spectral
from ._matrix import Array, Matrix
from ._options import Options
from ._table import Table

# The rows whose neighbour graph stands for that of all.
_SAMPLE = 2000
# The learned graph reaches about as far as this many neighbours.
_LEARNED_REACH = 15
# Further eigenvectors of the learned graph, from which those of a wider graph are mixed.
_SPARE_VECTORS = 30
_BATCH = 1 << 18
# The eigensolver's usual residual.
_TOLERANCE = 0.1


class SpectralEmbedding(Spectral):
    """Laplacian eigenmaps with scikit-learn's parameters, on anchors unless told otherwise.

    Parameters
    ----------
    n_components : int
        The width of the embedding. The constant eigenvector is left out.
    affinity : str, callable or None
        None is the learned anchor affinity, or "rbf" if `gamma` is given. Otherwise "learned", "nearest_neighbors",
        "rbf", "precomputed", "precomputed_nearest_neighbors", or a function from X to its affinity matrix.
    gamma : float or None
        For "rbf". None is 1 / n_features.
    n_neighbors : int or None
        The size of a row's neighbourhood. None is a tenth of the rows, but the learned affinity then keeps its own
        small neighbourhoods where they spread the rows out.
    random_state, eigen_solver, eigen_tol, n_jobs, n_anchors, metric, scale, missing
        As in `SpectralClustering`.

    Attributes
    ----------
    embedding_ : float32 array of shape (n_samples, n_components)
    eigenvalues_, report_, affinity_matrix_
        As in `SpectralClustering`.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **Spectral._parameter_constraints,
        "n_components": [COUNT],
        "affinity": [StrOptions({"learned", "rbf", *PRECOMPUTED, *NEIGHBORS}), callable, None],
        "n_neighbors": [COUNT, None],
    }

    def __init__(
        self,
        n_components: int = 2,
        *,
        affinity: Any = None,
        gamma: float | None = None,
        random_state: Any = None,
        eigen_solver: str | None = None,
        eigen_tol: float | str = "auto",
        n_neighbors: int | None = None,
        n_jobs: int | None = None,
        n_anchors: int | None = None,
        metric: str = "auto",
        scale: str | None = "auto",
        missing: str = "error",
    ) -> None:
        self.n_components = n_components
        self.affinity = affinity
        self.gamma = gamma
        self.random_state = random_state
        self.eigen_solver = eigen_solver
        self.eigen_tol = eigen_tol
        self.n_neighbors = n_neighbors
        self.n_jobs = n_jobs
        self.n_anchors = n_anchors
        self.metric = metric
        self.scale = scale
        self.missing = missing

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Embed the rows of X. A row of weight w counts as w rows; y is ignored."""
        table, weights = self._begin_fit(X, sample_weight)
        X, affinity = table.rows, self._affinity()
        unused = self._unused_by_affinity() | (set() if affinity == "rbf" else {"gamma"})
        if affinity == "learned":
            unused.remove("n_neighbors")
        self._warn_unused(unused, f"affinity={affinity!r}")
        self._warn_unused(self._unused_by_solver(), f"eigen_solver={self.eigen_solver!r}")
        if self.n_components >= X.shape[0]:
            raise ValueError(f"n_components={self.n_components} must be less than n_samples={X.shape[0]}")
        self._n_features_out = self.n_components
        options = self._options()
        if affinity == "learned":
            with table.locating():
                result = self._fit_anchors(X, weights, options)
            assert result.model
            self.embedding_ = self._place(result.model, table)
        else:
            with table.locating():
                self.affinity_matrix_ = self._affinity_matrix(X)
            result = self._on_graph(lambda graph: _engine.embed_graph(graph, self.n_components, options))
            assert result.embedding is not None
            self.embedding_ = table.spread(result.embedding)
        self._keep(result)
        return self

    def transform(self, X: Any) -> Array:
        """Place new rows in the embedding."""
        return self._place(*self._new_rows(X))

    def fit_transform(self, X: Any, y: Any = None, **fit_params: Any) -> Array:
        """Fit, and return `embedding_`."""
        return self.fit(X, y, **fit_params).embedding_

    def _fit_anchors(self, X: Any, weights: Array | None, options: Options) -> _engine.Result:
        """Fit a model, and choose the mixtures of its eigenvectors that are the embedding."""
        n, width = X.shape[0], self.n_components
        # Without a tolerance, clusters that are plain get only a coarse graph's eigenvectors.
        options.values["tolerance"] = options.values.get("tolerance") or _TOLERANCE
        random = np.random.default_rng(cast(int, options.values["seed"]))
        _, result = _engine.fit("fit", Matrix.of(X, weights), width + 1, options)
        shares = None if weights is None else weights / weights.sum()
        sample = X[random.choice(n, min(n, _SAMPLE), replace=shares is not None, p=shares)]
        assert result.model
        # The constant is left out. Very few distinct rows have fewer eigenvectors than were asked for.
        self._mixture = np.eye(result.embedding_columns, width, -1, np.float32)
        neighbors = (self.n_neighbors or n // 10) * sample.shape[0] // n
        if neighbors > _LEARNED_REACH and (self.n_neighbors or _is_peaked(self._place(result.model, Table(sample)))):
            k = min(width + _SPARE_VECTORS, n // 2, self.n_anchors or n)
            _, wider = _engine.fit("fit", Matrix.of(X, weights), max(k, width + 1), options)
            assert wider.model
            basis = _model.transform(wider.model, Matrix.of(sample), options)
            self._mixture = _smoothest(basis, self._neighbor_graph(sample, neighbors), width)
            result.model = wider.model
        return result

    def _place(self, model: _model.Model, table: Table) -> Array:
        X = table.rows
        embedding, options = np.empty((X.shape[0], self._n_features_out), np.float32), self._runtime()
        for first in range(0, X.shape[0], _BATCH):
            rows = slice(first, first + _BATCH)
            with table.locating(first):
                vectors = _model.transform(model, Matrix.of(X[rows]), options)
            # Unlike a BLAS product, this gives a row the same bits in any batch.
            np.einsum("ij,kj->ik", vectors, np.ascontiguousarray(self._mixture.T), out=embedding[rows])
        return table.spread(embedding)

    def _affinity_matrix(self, X: Any) -> Any:
        affinity = self._affinity()
        if affinity == "precomputed":
            return X
        if affinity in NEIGHBORS:
            self.n_neighbors_ = self.n_neighbors or max(X.shape[0] // 10, 2)
            return self._neighbor_graph(X, self.n_neighbors_)
        if affinity == "rbf":
            self.gamma_ = 1 / X.shape[1] if self.gamma is None else self.gamma
            return rbf_kernel(X, gamma=self.gamma_)
        matrix = affinity(X)
        return matrix if sparse.issparse(matrix) else np.atleast_2d(matrix)


def _is_peaked(vectors: Array) -> bool:
    """Tell whether a column rests on fewer rows than a normal variable does, as when it only marks one class."""
    squares = np.square(vectors, dtype=np.float64)
    return bool(np.any(np.mean(squares**2, 0) > 3 * np.mean(squares, 0) ** 2))


def _smoothest(basis: Array, graph: Any, width: int) -> Array:
    """Return the mixtures of the basis's columns that best stand for the graph's eigenmap, by Rayleigh-Ritz."""
    shares = np.asarray(graph.sum(1)) / graph.sum()
    sizes, axes = np.linalg.eigh(basis.T @ (shares * basis))
    independent = sizes > 1e-6 * sizes[-1]
    whitening = axes[:, independent] / np.sqrt(sizes[independent])
    white = basis @ whitening
    # With its mean taken out, the constant is the least smooth of all.
    white -= shares.T @ white
    _, turns = np.linalg.eigh(white.T @ (graph @ white) + white.T @ (shares * graph.sum() * white))
    mixture = whitening @ turns[:, :0:-1]
    return np.asarray(mixture @ np.eye(mixture.shape[1], width), np.float32)


# scikit-learn wraps `transform` as the class is made, which would undo a decorator.
SpectralEmbedding.transform = available_if(Spectral._has_anchors)(SpectralEmbedding.transform)  # type: ignore[method-assign]

"""SpectralEmbedding."""

from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils._param_validation import StrOptions
from sklearn.utils.metaestimators import available_if

from . import _engine, _model
from ._base import COUNT, NEIGHBORS, PRECOMPUTED, Spectral
from ._matrix import Array, Matrix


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
        For the two neighbour affinities. None is a tenth of the rows.
    random_state, eigen_solver, eigen_tol, n_jobs, n_anchors, metric, scale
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

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Embed the rows of X. A row of weight w counts as w rows; y is ignored."""
        X, weights = self._begin_fit(X, sample_weight)
        affinity = self._affinity()
        unused = self._unused_by_affinity() | (set() if affinity == "rbf" else {"gamma"})
        self._warn_unused(unused, f"affinity={affinity!r}")
        self._warn_unused(self._unused_by_solver(), f"eigen_solver={self.eigen_solver!r}")
        if self.n_components >= X.shape[0]:
            raise ValueError(f"n_components={self.n_components} must be less than n_samples={X.shape[0]}")
        self._n_features_out = self.n_components
        if affinity == "learned":
            options = self._options()
            _, result = _engine.fit("fit", Matrix.of(X, weights), self.n_components + 1, options)
            assert result.model
            self.embedding_ = self._without_constant(_model.transform(result.model, Matrix.of(X), options))
        else:
            self.affinity_matrix_ = self._affinity_matrix(X)
            result = _engine.embed_graph(Matrix.of(self.affinity_matrix_), self.n_components, self._options())
            assert result.embedding is not None
            self.embedding_ = result.embedding
        self._keep(result)
        return self

    def transform(self, X: Any) -> Array:
        """Place new rows in the embedding."""
        return self._without_constant(self._transform(X))

    def fit_transform(self, X: Any, y: Any = None, **fit_params: Any) -> Array:
        """Fit, and return `embedding_`."""
        return self.fit(X, y, **fit_params).embedding_

    def _without_constant(self, vectors: Array) -> Array:
        # Very few distinct rows have fewer eigenvectors than were asked for; the rest stay zero.
        embedding = np.zeros((len(vectors), self._n_features_out), np.float32)
        kept = vectors[:, 1 : 1 + self._n_features_out]
        embedding[:, : kept.shape[1]] = kept
        return embedding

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


# scikit-learn wraps `transform` as the class is made, which would undo a decorator.
SpectralEmbedding.transform = available_if(Spectral._has_anchors)(SpectralEmbedding.transform)  # type: ignore[method-assign]

"""Runs one peer in a process of its own, saves its labels, and prints the best seconds of its fit.

Starting Python, the imports, loading the rows and a first small fit are not timed.
Each peer imports its own library, so that its memory holds no other's.
"""

import argparse
from collections.abc import Callable
from typing import Any

import numpy as np
from measure import best_seconds
from numpy.typing import NDArray

Rows = NDArray[np.float32]


def faiss_recipe(rows: Rows, k: int) -> Any:
    """Anchor-based spectral clustering after U-SPEC (Huang et al., 2020), with exact search.

    Anchors are k-means centres of a sample. Each row is tied to its five nearest by Gaussian weights,
    the bipartite graph is cut on the anchors' side, and k-means groups the rows' embedding.
    """
    import faiss
    from scipy import linalg, sparse

    n, nearest = len(rows), 5
    m = min(1000, n // 2)
    anchors = faiss.Kmeans(rows.shape[1], m, niter=10, min_points_per_centroid=1, max_points_per_centroid=10)
    anchors.train(rows)
    squares, which = anchors.index.search(rows, nearest)
    width = np.sqrt(np.maximum(squares, 0)).mean()
    # The floor keeps a remote row from losing all its ties.
    weights = np.maximum(np.exp(squares / (-2 * width**2)), 1e-12)
    ties = sparse.csr_array((weights.ravel(), which.ravel(), np.arange(n + 1) * nearest), (n, m))
    steps = sparse.csr_array(((weights / weights.sum(1, keepdims=True)).ravel(), ties.indices, ties.indptr), (n, m))

    affinity = (ties.T @ steps).toarray()
    scale = np.maximum(affinity.sum(1), 1e-12) ** -0.5
    _, vectors = linalg.eigh(affinity * np.outer(scale, scale), subset_by_index=(m - k, m - 1))
    embedding = steps @ (vectors * scale[:, None])
    embedding /= np.maximum(np.linalg.norm(embedding, axis=1, keepdims=True), 1e-30)

    groups = faiss.Kmeans(k, k, nredo=3, min_points_per_centroid=1)
    groups.train(embedding)
    return groups.assign(embedding)[1]


def sklearn_spectral(rows: Rows, k: int) -> Any:
    """On the graph of 10 neighbours: the default affinity needs n² memory and a tuned width."""
    from sklearn.cluster import SpectralClustering

    return SpectralClustering(k, affinity="nearest_neighbors", n_jobs=-1, random_state=0).fit_predict(rows)


def sklearn_kmeans(rows: Rows, k: int) -> Any:
    from sklearn.cluster import KMeans

    return KMeans(k, random_state=0).fit_predict(rows)


def dask_nystrom(rows: Rows, k: int) -> Any:
    """The width follows the variance, since the default ignores units. Its own k-means is many times slower."""
    from dask_ml.cluster import SpectralClustering

    gamma = 1 / float(rows[:1000].var(axis=0).sum())
    model = SpectralClustering(k, gamma=gamma, assign_labels="sklearn-kmeans", persist_embedding=True, random_state=0)
    return model.fit(rows).labels_


RIVALS: dict[str, Callable[[Rows, int], Any]] = {
    "faiss recipe": faiss_recipe,
    "SpectralClustering": sklearn_spectral,
    "KMeans": sklearn_kmeans,
    "dask-ml": dask_nystrom,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rival", choices=RIVALS)
    parser.add_argument("rows", help="a .npy file")
    parser.add_argument("k", type=int)
    parser.add_argument("labels", help="the .npy file to write")
    parser.add_argument("seconds", type=float, help="how long the fit is repeated")
    arguments = parser.parse_args()
    fit, rows = RIVALS[arguments.rival], np.load(arguments.rows)
    fit(rows[:300], 2)
    labels = None

    def fit_all() -> None:
        nonlocal labels
        labels = fit(rows, arguments.k)

    print(best_seconds(fit_all, arguments.seconds))
    np.save(arguments.labels, np.asarray(labels, np.int32))


if __name__ == "__main__":
    main()

"""What people use in place of spectral clustering, set as each one's guide says.

A peer yields labels for each of its reasonable treatments, and only the first is timed.
Each imports its own library, since some take many seconds to load.
"""

import random
import signal
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import faiss
import numpy as np
from rivals import Rows
from scipy import sparse

Treatments = Iterator[tuple[str, Any]]


@dataclass(frozen=True)
class Task:
    data: Any
    k: int
    unit_length: bool = False


def principal_components(rows: Rows) -> Any:
    """Keep 50, as scanpy does before Leiden and UMAP's guide does before HDBSCAN."""
    from sklearn.decomposition import PCA

    if min(rows.shape) <= 50:
        return rows
    return np.ascontiguousarray(PCA(50, random_state=0).fit_transform(rows))


def neighbours(rows: Rows, queries: Rows, count: int) -> Any:
    """Return squared distances and indices, which are approximate among many rows."""
    many = len(rows) > 20_000
    index = faiss.index_factory(rows.shape[1], f"IVF{int(len(rows) ** 0.5)},Flat" if many else "Flat")
    if many:
        index.nprobe = 10
    # faiss expands the square, which loses short distances far from the origin.
    centre = rows.mean(axis=0)
    index.train(rows - centre)
    index.add(rows - centre)
    return index.search(queries - centre, count)


def with_noise(name: str, rows: Rows, labels: Any) -> Treatments:
    yield f"{name}, noise as one cluster", labels
    noise, joined = labels < 0, labels.copy()
    if noise.any() and not noise.all():
        joined[noise] = labels[~noise][neighbours(rows[~noise], rows[noise], 1)[1][:, 0]]
    yield f"{name}, noise to the nearest cluster", joined


def by_density(rows: Rows) -> Treatments:
    """The default least cluster is 5 rows. UMAP's guide raises it to 500 of 70,000."""
    from hdbscan import HDBSCAN
    from joblib import parallel_config

    # The folder keeps the tree for the second size. Threads, unlike processes, count towards the cap.
    with tempfile.TemporaryDirectory() as folder, parallel_config("threading"):
        for name, size in ("small clusters", 5), ("large clusters", max(len(rows) // 140, 15)):
            yield from with_noise(name, rows, HDBSCAN(size, min_samples=5, memory=folder).fit_predict(rows))


def hdbscan(task: Task) -> Treatments:
    yield from by_density(principal_components(task.data))


def umap_hdbscan(task: Task) -> Treatments:
    """A seed would hold UMAP to one thread."""
    from umap import UMAP

    yield from by_density(UMAP(n_neighbors=30, min_dist=0, n_components=5).fit_transform(task.data))


def evoc(task: Task) -> Treatments:
    from evoc import EVoC

    rows = task.data.copy()
    faiss.normalize_L2(rows)
    yield from with_noise("default", rows, EVoC().fit_predict(rows))


def leiden(task: Task) -> Treatments:
    """As in scanpy: UMAP's weights on 15 neighbours, and two rounds of igraph at resolution 1."""
    import igraph
    from umap.umap_ import fuzzy_simplicial_set

    weights = task.data
    if not sparse.issparse(weights):
        rows = task.data if task.unit_length else principal_components(task.data)
        squares, nearest = neighbours(rows, rows, 15)
        distances = np.sqrt(np.maximum(squares, 0))
        weights = fuzzy_simplicial_set(rows, 15, None, None, knn_indices=nearest, knn_dists=distances)[0]
    edges = sparse.triu(weights, 1)
    graph = igraph.Graph(edges.shape[0], np.column_stack([edges.row, edges.col]))
    random.seed(0)
    found = graph.community_leiden("modularity", weights=edges.data.tolist(), n_iterations=2)
    yield "default", np.array(found.membership)


def kmeans(task: Task) -> Treatments:
    rows = task.data if task.unit_length else task.data - task.data.mean(axis=0)
    for name, starts in ("one start", 1), ("ten starts", 10):
        means = faiss.Kmeans(rows.shape[1], task.k, nredo=starts, spherical=task.unit_length, min_points_per_centroid=1)
        means.train(rows)
        yield name, means.assign(rows)[1]


PEERS: dict[str, Callable[[Task], Treatments]] = {
    "k-means": kmeans,
    "HDBSCAN": hdbscan,
    "Leiden": leiden,
    "UMAP+HDBSCAN": umap_hdbscan,
    "EVoC": evoc,
}


def applies(peer: str, data: Any) -> bool:
    """Only Leiden takes a graph, and nobody embeds rows that can already be drawn."""
    if sparse.issparse(data):
        return peer == "Leiden"
    return peer not in ("UMAP+HDBSCAN", "EVoC") or data.shape[1] > 3


def warm_up(peer: str) -> None:
    """Import and compile. UMAP has other code from 4,096 rows on."""
    warnings.simplefilter("ignore")
    for n in 300, 4096:
        next(PEERS[peer](Task(np.random.default_rng(0).standard_normal((n, 8), np.float32), 2)))


def run(peer: str, task: Task, cap: float) -> tuple[float, dict[str, Any]]:
    """Return the seconds of the first treatment, and the labels of each. Past the cap, the process ends."""
    treatments = PEERS[peer](task)
    signal.setitimer(signal.ITIMER_PROF, cap)
    start = time.perf_counter()
    first = next(treatments)
    seconds = time.perf_counter() - start
    signal.setitimer(signal.ITIMER_PROF, 0)
    return seconds, dict([first, *treatments])

"""Each parameter has scikit-learn's meaning, or says that it has no effect."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats
from sklearn import cluster, manifold
from sklearn.datasets import load_digits, make_swiss_roll
from sklearn.metrics import adjusted_rand_score, pairwise_distances
from sklearn.neighbors import kneighbors_graph

from ascfast import SpectralClustering, SpectralEmbedding, spectral_clustering

pytestmark = pytest.mark.filterwarnings("ignore:Graph is not fully connected")


def dense(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def bell(a, b, width):
    return np.exp(-np.abs(a - b).sum() / width)


@pytest.mark.parametrize(
    ("parameters", "prepare"),
    [
        ({"gamma": 0.3}, np.asarray),
        ({"affinity": "rbf"}, np.asarray),
        ({"affinity": "laplacian", "gamma": 0.7}, np.asarray),
        ({"affinity": "poly", "gamma": 0.1, "degree": 4, "coef0": 2}, np.asarray),
        ({"affinity": bell, "kernel_params": {"width": 2}}, np.asarray),
        ({"affinity": "nearest_neighbors", "n_neighbors": 7}, np.asarray),
        ({"affinity": "nearest_neighbors"}, sparse.csr_array),
        ({"affinity": "precomputed_nearest_neighbors"}, pairwise_distances),
        ({"affinity": "precomputed_nearest_neighbors"}, lambda X: kneighbors_graph(X, 15, mode="distance")),
        (
            {"affinity": "precomputed_nearest_neighbors"},
            lambda X: kneighbors_graph(X, 15, mode="distance", include_self=True),
        ),
    ],
)
def test_affinity_is_that_of_scikit_learn(blobs, parameters, prepare):
    X, y = prepare(blobs[0][:120]), blobs[1][:120]
    ours = SpectralClustering(3, random_state=0, **parameters).fit(X)
    theirs = cluster.SpectralClustering(3, random_state=0, **parameters).fit(X)
    assert_allclose(dense(ours.affinity_matrix_), dense(theirs.affinity_matrix_))
    assert adjusted_rand_score(y, ours.labels_) == 1


@pytest.mark.parametrize(
    "parameters",
    [
        {"affinity": "rbf"},
        {"affinity": "rbf", "gamma": 3},
        {"affinity": "nearest_neighbors"},
        {"affinity": "nearest_neighbors", "n_neighbors": 270},
        {"affinity": lambda X: 1 / (1 + pairwise_distances(X))},
    ],
)
def test_embedding_is_that_of_scikit_learn(parameters):
    X = np.random.default_rng(0).uniform(size=(400, 2)) * [5, 1]
    ours = SpectralEmbedding(random_state=0, **parameters).fit_transform(X)
    theirs = manifold.SpectralEmbedding(random_state=0, **parameters).fit_transform(X)
    assert_allclose(ours, theirs, atol=0.01 * np.abs(theirs).max())


@pytest.mark.parametrize("parameters", [{}, {"eigen_tol": 1e-8}, {"eigen_solver": "arpack"}])
def test_learned_embedding_unrolls_a_strip(parameters):
    X = np.random.default_rng(0).uniform(size=(3000, 2)) * [8, 1]
    estimator = SpectralEmbedding(random_state=0, **parameters).fit(X)
    for j, column in enumerate(estimator.embedding_.T):
        assert abs(np.corrcoef(column, np.cos((j + 1) * np.pi * X[:, 0] / 8))[0, 1]) > 0.98
    assert_array_equal(estimator.transform(X[:9]), estimator.embedding_[:9])


@pytest.mark.parametrize("assign_labels", ["kmeans", "discretize", "cluster_qr"])
@pytest.mark.parametrize("affinity", [None, "nearest_neighbors"])
def test_assign_labels(moons, affinity, assign_labels):
    labels = SpectralClustering(2, affinity=affinity, assign_labels=assign_labels, random_state=0).fit_predict(moons[0])
    assert adjusted_rand_score(moons[1], labels) == 1


@pytest.mark.parametrize("assign_labels", ["discretize", "cluster_qr"])
@pytest.mark.parametrize("affinity", [None, "rbf"])
def test_n_components_counts_the_clusters_without_k_means(blobs, affinity, assign_labels):
    estimator = SpectralClustering(2, n_components=3, affinity=affinity, assign_labels=assign_labels, random_state=0)
    with pytest.warns(UserWarning, match="n_clusters=2 has no effect"):
        assert adjusted_rand_score(blobs[1], estimator.fit_predict(blobs[0])) == 1


@pytest.mark.parametrize(
    ("parameters", "unused"),
    [
        ({"n_neighbors": 5}, "n_neighbors"),
        ({"degree": 2}, "degree"),
        ({"gamma": 1, "coef0": 2}, "coef0"),
        ({"gamma": 1, "kernel_params": {"a": 1}}, "kernel_params"),
        ({"gamma": 1, "scale": "standard"}, "scale"),
        ({"gamma": 1, "method": "pic"}, "method"),
        ({"affinity": "nearest_neighbors", "gamma": 2}, "gamma"),
        ({"affinity": "nearest_neighbors", "n_anchors": 20}, "n_anchors"),
        ({"assign_labels": "cluster_qr", "n_init": 3}, "n_init"),
        ({"max_clusters": 5}, "max_clusters"),
        ({"eigen_solver": "dsyevr", "eigen_tol": 1e-3}, "eigen_tol"),
    ],
)
def test_unused_parameter_is_named(blobs, parameters, unused):
    with pytest.warns(UserWarning, match=f"{unused}=.* has no effect"):
        SpectralClustering(3, **parameters).fit(blobs[0])


@pytest.mark.filterwarnings("error")
def test_settings_reach_the_engine():
    X = np.random.default_rng(0).normal(size=(300, 3))
    parameters = {"n_anchors": 40, "metric": "cosine", "scale": "minmax", "eigen_solver": "dsyevr", "n_jobs": 3}
    settings = SpectralClustering(3, random_state=5, **parameters).fit(X).report_["settings"]
    expected = {"anchors": 40, "metric": "cosine", "scale": "minmax", "eigen": "dsyevr", "threads": 3, "seed": 5}
    assert settings.items() >= expected.items()


def test_verbose_prints_each_run_of_k_means(capsys):
    X = np.random.default_rng(0).uniform(size=(500, 2))
    SpectralClustering(4, random_state=0).fit(X)
    assert capsys.readouterr().out == ""
    SpectralClustering(4, random_state=0, n_init=3, affinity="nearest_neighbors", verbose=True).fit(X)
    printed = capsys.readouterr().out
    assert "(run 3)" in printed and "(run 4)" not in printed


def test_random_state():
    X = np.random.default_rng(0).uniform(size=(2000, 2))

    def labels(random_state, n_jobs=None):
        return SpectralClustering(random_state=random_state, n_jobs=n_jobs).fit_predict(X).tolist()

    assert labels(1) == labels(1, n_jobs=1) == labels(1, n_jobs=-1) != labels(2)
    np.random.seed(3)
    assert labels(None) == labels(np.random.RandomState(3)) != labels(None)


@pytest.mark.parametrize("method", ["njw", "lsc", "pic", "nystrom"])
def test_method(blobs, method):
    estimator = SpectralClustering(3, method=method, random_state=0).fit(blobs[0])
    assert estimator.report_["settings"]["method"] == method
    assert adjusted_rand_score(blobs[1], estimator.labels_) > 0.95


@pytest.mark.parametrize("affinity", [None, "rbf"])
def test_automatic_k(blobs, affinity):
    estimator = SpectralClustering("auto", affinity=affinity, random_state=0).fit(blobs[0])
    assert estimator.n_clusters_ == 3
    assert_allclose(estimator.eigenvalues_[:3], 1, atol=1e-3)


def test_rows_of_no_weight_do_not_shape_the_clusters(blobs):
    X, y = blobs
    labels = SpectralClustering(2, random_state=0).fit_predict(X, sample_weight=y > 0)
    assert adjusted_rand_score(y[y > 0], labels[y > 0]) == 1
    with pytest.raises(ValueError, match="row 4 .*weight"):
        SpectralClustering(2).fit(X, sample_weight=np.where(np.arange(len(X)) == 4, -1, 1))


def test_embedding_spreads_classes_as_scikit_learn_does():
    X, _ = load_digits(return_X_y=True)
    estimator = SpectralEmbedding(random_state=0).fit(X)
    theirs = manifold.SpectralEmbedding(random_state=0).fit_transform(X)
    for ours, column in zip(estimator.embedding_.T, theirs.T, strict=True):
        assert abs(np.corrcoef(ours, column)[0, 1]) > 0.9
    assert_array_equal(estimator.transform(X[9:10]), estimator.embedding_[9:10])


def test_embedding_unrolls_what_wide_neighbourhoods_would_cut_across():
    X, along = make_swiss_roll(3000, random_state=0)
    assert abs(stats.spearmanr(SpectralEmbedding(random_state=0).fit_transform(X)[:, 0], along)[0]) > 0.99


def test_negative_similarities_link_nothing(blobs):
    X, y = blobs[0] - blobs[0].mean(axis=0), blobs[1]
    estimator = SpectralClustering(3, affinity="cosine", random_state=0)
    assert adjusted_rand_score(y, estimator.fit_predict(X)) == 1
    with pytest.warns(UserWarning, match="negative similarities"):
        labels = spectral_clustering(estimator.affinity_matrix_, n_clusters=3, random_state=0)
    assert_array_equal(labels, estimator.labels_)


def test_stored_neighbours_keep_their_order_among_ties():
    grid = np.argwhere(np.ones((9, 9)))
    stored = kneighbors_graph(grid, 8, mode="distance")
    parameters = {"affinity": "precomputed_nearest_neighbors", "n_neighbors": 6}
    ours, theirs = (kind(2, **parameters).fit(stored) for kind in (SpectralClustering, cluster.SpectralClustering))
    assert_array_equal(dense(ours.affinity_matrix_), dense(theirs.affinity_matrix_))
    with pytest.raises(ValueError, match="9 neighbors per samples are required"):
        ours.set_params(n_neighbors=9).fit(stored)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"n_anchors": 2}, "^n_anchors must be at least n_clusters"),
        ({"n_anchors": 20, "method": "njw"}, '^n_anchors does not apply to method="njw"'),
        ({"scale": "z"}, "^scale must be .*standard"),
    ],
)
def test_errors_use_the_names_of_the_parameters(blobs, parameters, message):
    with pytest.raises(ValueError, match=message):
        SpectralClustering(3, **parameters).fit(blobs[0])


@pytest.mark.parametrize("regularization", [0, 0.25])
def test_regularization(blobs, regularization):
    settings = SpectralClustering(4, gamma=0.1, regularization=regularization).fit(blobs[0]).report_["settings"]
    assert settings.get("regularization", 0) == regularization


def test_learn_weighs_the_columns_by_the_known_classes():
    rng = np.random.default_rng(0)
    own, rival = rng.integers(2, size=(2, 600))
    X = np.c_[6 * own, 60 * rival] + rng.normal(size=(600, 2))
    y = [("a", "b")[c] if i < 40 else (None, np.nan, -1)[i % 3] for i, c in enumerate(own)]
    assert adjusted_rand_score(own, SpectralClustering(2, learn=True, random_state=0).fit_predict(X, y)) > 0.9
    assert adjusted_rand_score(rival, SpectralClustering(2, random_state=0).fit_predict(X, y)) > 0.95
    with pytest.raises(ValueError, match="one class for each"):
        SpectralClustering(2, learn=True).fit(X)


def test_a_large_offset_costs_no_precision():
    y = np.arange(300) % 3
    whole = (2**60 + 100 * y + np.random.default_rng(0).integers(10, size=300))[:, None]
    for X in whole, sparse.csr_array(whole - 2**60 + 1e12):
        assert adjusted_rand_score(y, SpectralClustering(3, random_state=0).fit_predict(X)) == 1

"""Bounds on the clusters, their levels, and outliers."""

import pickle

import numpy as np
import pytest

from ascfast import SpectralClustering


def two_scales():
    part = np.arange(1200) % 6
    return np.random.default_rng(0).normal(size=(1200, 3)) + (100 * (part // 2) + 8 * (part % 2))[:, None]


@pytest.mark.filterwarnings("ignore:Graph is not fully connected", "ignore:the graph has 6 detached")
@pytest.mark.parametrize("affinity", [None, "nearest_neighbors"])
def test_levels_nest_and_hold_the_labels(affinity):
    fit = SpectralClustering(3, affinity=affinity, random_state=0).fit(two_scales())
    ks = [level["k"] for level in fit.report_["levels"]]
    assert {3, 6} <= set(ks) and list(fit.levels_.max(axis=0) + 1) == ks
    assert (fit.levels_[:, ks.index(3)] == fit.labels_).all()
    assert len(np.unique(fit.levels_, axis=0)) == ks[-1]
    assert hasattr(fit, "confidence_") == (affinity is None)


def test_bounds_hold():
    rows = two_scales()
    assert SpectralClustering("auto", max_clusters=2).fit(rows).n_clusters_ == 2
    assert SpectralClustering("auto", min_clusters=8).fit(rows).n_clusters_ == 8
    assert SpectralClustering("auto", min_cluster_size=300).fit(rows).n_clusters_ == 3
    with pytest.raises(ValueError, match="min_cluster_size must be at most 200"):
        SpectralClustering(6, min_cluster_size=300).fit(rows)


def test_outliers_and_confidence_survive_a_pickle_without_the_rows():
    rows = np.r_[two_scales(), [[50, -50, 0], [np.nan, 0, 0]]]
    fit = SpectralClustering("auto", outliers=True, missing="drop", random_state=0).fit(rows)
    pickled = pickle.dumps(fit)
    again = pickle.loads(pickled)
    assert rows[5].tobytes() not in pickled
    assert list(fit.labels_[-2:]) == [-1, -1] and np.mean(fit.labels_ < 0) < 0.02
    assert np.nanargmin(again.confidence_) == np.nanargmax(again.distance_) == 1200
    assert (again.levels_ == again.predict_levels(rows)).all() and (again.levels_[-2:] == -1).all()
    assert list(again.predict([[0, 0, 0], [0, 30, 0]]) < 0) == [False, True]

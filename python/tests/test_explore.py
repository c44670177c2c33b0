"""describe, map_ and plot say what the clusters are."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from ascfast import SpectralClustering

N = 600
GROUP = np.arange(N) % 3


@pytest.fixture
def rows():
    return np.random.default_rng(0).normal(size=(N, 6)) + 12 * np.eye(6)[GROUP]


def kept_together(places):
    return np.mean(
        GROUP[NearestNeighbors(n_neighbors=5).fit(places).kneighbors(return_distance=False)] == GROUP[:, None]
    )


def test_describe_speaks_of_the_frame_and_its_positions(rows):
    frame = pd.DataFrame({"income": 50_000 + 2_500 * rows[:, 0], "age": 40 + rows[:, 1], "visits": rows[:, 2]})
    frame["plan"] = np.where(GROUP == 0, "team", "solo")
    frame.loc[:9, "age"] = np.nan
    fitted = SpectralClustering(3, missing="drop", random_state=0).fit(frame)
    described = fitted.describe()
    rich = described.loc[fitted.labels_[12]]
    assert "plan = team" in rich["description"] and "high income (80,000 against 50,000)" in rich["description"]
    assert_array_equal(described["size"], np.bincount(fitted.labels_[10:]))
    assert all(set(fitted.labels_[typical]) == {label} for label, typical in described["typical"].items())
    assert np.isnan(fitted.map_[:10]).all() and np.isfinite(fitted.map_[10:]).all()


def test_words_name_the_clusters_of_sparse_rows():
    counts = np.random.default_rng(0).random((N, 300)) < 0.15 * (np.arange(300) // 100 == GROUP[:, None])
    fitted = SpectralClustering(3, random_state=0).fit(sparse.csr_matrix(counts, dtype=np.float32))
    described = fitted.describe([f"topic{j // 100}-{j}" for j in range(300)])
    assert [described["description"][label][:6] for label in fitted.labels_[:3]] == ["topic0", "topic1", "topic2"]
    assert kept_together(fitted.map_) > 0.99


def test_the_map_places_new_rows_also_from_a_file(rows, tmp_path):
    fitted = SpectralClustering(3).fit(rows)
    fitted.save(tmp_path / "plain")
    with pytest.raises(ValueError, match="no map"):
        SpectralClustering.load(tmp_path / "plain").predict_map(rows)
    assert kept_together(fitted.map_) > 0.99
    fitted.save(tmp_path / "mapped")
    assert_array_equal(SpectralClustering.load(tmp_path / "mapped").predict_map(rows[:50]), fitted.map_[:50])
    assert_array_equal(pickle.loads(pickle.dumps(fitted)).map_, fitted.map_)


@pytest.mark.filterwarnings("ignore:.*(connected|detached)")
def test_a_graph_has_a_map_and_central_nodes(rows):
    graph = SpectralClustering(3, affinity="nearest_neighbors").fit(rows).affinity_matrix_
    fitted = SpectralClustering(3, affinity="precomputed").fit(graph)
    assert kept_together(fitted.map_) > 0.99
    assert fitted.describe()["inside"].min() > 0.99
    assert b"600 nodes in 3 clusters" in fitted.plot().content


def test_plot_shows_in_a_notebook_and_keeps_text_as_text(rows, tmp_path):
    fitted = SpectralClustering(3).fit(pd.DataFrame(rows, index=[f'"><b>{i}' for i in range(N)]))
    plot = fitted.plot()
    assert rb"\u003cb\u003e599" in plot.content
    assert plot._repr_mimebundle_()["text/html"].count("<") == 2
    assert fitted.plot(tmp_path / "map.png")._repr_mimebundle_()["image/png"] == (tmp_path / "map.png").read_bytes()


def test_rows_that_changed_since_the_fit_are_refused(rows):
    fitted = SpectralClustering(3).fit(rows)
    rows.sort(axis=0)
    with pytest.raises(RuntimeError, match="changed since the fit"):
        fitted.plot()

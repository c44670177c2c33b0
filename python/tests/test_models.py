"""A fitted estimator in pipelines, pickles and the command's model files."""

import io
import pickle
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ascfast import SpectralClustering, SpectralEmbedding


class Halves(SpectralClustering):
    def __init__(self, seed=0):
        super().__init__(2, random_state=seed)
        self.seed = seed


@pytest.mark.filterwarnings("error")
def test_subclass_survives_clone_and_pickle(moons):
    X, y = moons
    copy = pickle.loads(pickle.dumps(clone(Halves(seed=3)).fit(X[:1500])))
    assert copy.report_["settings"]["seed"] == 3
    assert adjusted_rand_score(y, copy.predict(X)) == 1


def test_pipelines(moons):
    X, y = moons
    clustering = make_pipeline(StandardScaler(), SpectralClustering(random_state=0))
    search = GridSearchCV(clustering, {"spectralclustering__n_clusters": [2, 5]}, scoring="adjusted_rand_score", cv=2)
    assert search.fit(X, y).best_estimator_[-1].n_clusters_ == 2
    classifier = make_pipeline(SpectralEmbedding(random_state=0), LogisticRegression()).fit(X[:1500], y[:1500])
    assert classifier.score(X[1500:], y[1500:]) == 1


@pytest.mark.parametrize("estimator", [SpectralClustering(3), SpectralEmbedding(), SpectralClustering(3, gamma=0.1)])
def test_frames_come_out(blobs, estimator):
    frame = pd.DataFrame(blobs[0], index=np.arange(300) + 5)
    out = clone(estimator).set_output(transform="pandas").fit_transform(frame)
    assert_array_equal(out.index, frame.index)
    assert out.columns[1] == f"{type(estimator).__name__.lower()}1"


def test_exact_affinity_offers_no_predict(blobs):
    estimator = SpectralClustering(3).fit(blobs[0]).set_params(gamma=0.1).fit(blobs[0])
    assert not hasattr(estimator, "predict") and not hasattr(estimator, "transform")
    with pytest.raises(ValueError, match="no model"):
        estimator.save("unwritten")


def command(*arguments):
    printed = subprocess.run(["ascfast", *map(str, arguments), "--quiet"], check=True, stdout=subprocess.PIPE).stdout
    return pd.read_csv(io.BytesIO(printed))["cluster"]


def test_model_files_are_shared_with_the_command(moons, tmp_path):
    frame = pd.DataFrame(moons[0].round(4), columns=["größe", "y"])
    rows, swapped, model = tmp_path / "rows.csv", tmp_path / "swapped.csv", tmp_path / "modèle"
    frame.to_csv(rows, index=False)
    frame[["y", "größe"]].to_csv(swapped, index=False)

    estimator = SpectralClustering(5, random_state=9).fit(frame)
    estimator.save(model)
    assert_array_equal(command("predict", model, swapped), estimator.labels_)

    labels = command("cluster", rows, "-k", 4, "--model", model)
    loaded = SpectralClustering.load(model)
    assert loaded.n_clusters == 4 and list(loaded.feature_names_in_) == ["größe", "y"]
    assert_array_equal(loaded.predict(frame), labels)

    with pytest.raises(ValueError, match="rows.csv"):
        SpectralClustering.load(rows)
    with pytest.raises(OSError, match="absent"):
        SpectralClustering.load(tmp_path / "absent")

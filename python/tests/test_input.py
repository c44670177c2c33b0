"""Arrays of every kind give the plain array's result, and large ones are not copied."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from ascfast import SpectralClustering, spectral_clustering

X = np.random.default_rng(0).integers(0, 100, size=(500, 3)).astype(np.float64)


def fit(data, k=4):
    return SpectralClustering(k, random_state=0).fit(data)


def unaligned(array):
    return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def in_records(array):
    records = np.zeros(len(array), [("row", "f8", 3), ("flag", "u1")])
    records["row"] = array
    return records["row"]


TYPES = ["f2", "f4", "g", ">f4", ">f8", ">i4", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "q", "O"]
FORMS = {
    **{code: X.astype(code) for code in TYPES},
    "fortran": np.asfortranarray(X),
    "fortran32": np.asfortranarray(X, np.float32),
    "stepped": np.repeat(np.repeat(X, 2, 0), 3, 1)[::2, ::3],
    "backwards": X[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned(X),
    "records": in_records(X),
    "numerals": X.astype(str),
    "list of numerals": X.astype(str).tolist(),
    "list": X.tolist(),
    "frame": pd.DataFrame(X, columns=["a", "b", "c"]).astype({"a": "Int64", "b": "float32"}),
}


@pytest.mark.parametrize("form", FORMS)
def test_form_does_not_matter(form):
    data, expected = FORMS[form], fit(X)
    estimator = fit(data)
    assert_array_equal(estimator.labels_, expected.labels_)
    assert_array_equal(estimator.predict(data), expected.labels_)
    assert_array_equal(estimator.predict(data[7:8]), expected.labels_[7:8])
    assert_array_equal(estimator.transform(data), expected.transform(X))


def test_booleans_and_broadcasts():
    assert_array_equal(fit(X > 50).labels_, fit(1.0 * (X > 50)).labels_)
    estimator = fit(X)
    assert_array_equal(estimator.predict(np.broadcast_to(X[3], (9, 3))), [estimator.labels_[3]] * 9)
    assert_array_equal(estimator.transform(np.broadcast_to(5.0, (9, 3))), estimator.transform(np.full((9, 3), 5)))


@pytest.mark.parametrize("form", ["f2", "f4", "f8", "u1", "fortran", "frame", "memmap"])
def test_is_not_copied(form, tmp_path):
    data = np.tile(X, (40, 20))
    if form == "memmap":
        np.save(tmp_path / "rows.npy", data)
        data = np.load(tmp_path / "rows.npy", mmap_mode="r")
    else:
        data = {"fortran": np.asfortranarray, "frame": pd.DataFrame}.get(form, lambda a: a.astype(form))(data)
    fit(X)
    tracemalloc.start()
    fit(data).predict(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < data.size / 2


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok"])
@pytest.mark.parametrize("dtype", ["f4", "f8", "i8"])
def test_sparse_rows(form, dtype):
    rng = np.random.default_rng(0)
    topic = np.arange(300) % 3
    words = topic[:, None] * 1000 + rng.integers(0, 30, size=(300, 20))
    counts = sparse.csr_array((np.ones(words.size, dtype), words.ravel(), np.arange(301) * 20), (300, 10**5))
    data = counts.asformat(form)
    estimator = SpectralClustering(3, scale="tfidf", random_state=0).fit(data)
    assert adjusted_rand_score(topic, estimator.labels_) == 1
    assert_array_equal(estimator.predict(data), estimator.labels_)
    assert form != "csr" or data.nnz == words.size, "the caller's repeated entries were merged"


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_bad_value_is_placed(value):
    data = X.copy()
    data[17, 2] = value
    for use in (fit, fit(X).predict, fit(X).transform):
        with pytest.raises(ValueError, match=r"row 17, column 2 \(counting from 0\).*NaN"):
            use(data)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: fit(X, 501), "more clusters than rows"),
        (lambda: fit(X, 2**64 + 2), "must be from 1"),
        (lambda: fit(X).predict(X[:, :2]), "2 features"),
        (lambda: fit(X).predict(X[:0]), "0 sample"),
        (lambda: fit(sparse.csr_array(X * 1e-60)), "rescale"),
        (lambda: fit(np.ma.masked_equal(X, X[3, 1])), "masked"),
        (lambda: spectral_clustering(X), "shape"),
        (lambda: spectral_clustering(-np.ones((9, 9)), n_clusters=2), "negative"),
    ],
)
def test_bad_input_is_explained(use, message):
    with pytest.raises(ValueError, match=message):
        use()

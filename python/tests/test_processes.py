"""Forks, threads, Ctrl-C and the host's BLAS."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import make_moons
from threadpoolctl import threadpool_info, threadpool_limits

from ascfast import SpectralClustering, SpectralEmbedding, _library, _options

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

X, _ = make_moons(20_000, noise=0.2, random_state=0)
FORK = multiprocessing.get_context("fork")
inherited = {}


def fit(seed):
    return SpectralClustering(3, random_state=seed).fit(X)


def in_child(function, *arguments):
    with FORK.Pool(1) as pool:
        return pool.apply_async(function, arguments).get(timeout=120)


def test_fit_fork_and_fit_again():
    expected = fit(1)
    estimator = in_child(fit, 1)
    assert_array_equal(estimator.labels_, expected.labels_)
    assert_array_equal(estimator.predict(X), expected.labels_)


@pytest.mark.parametrize("backend", ["multiprocessing", "loky", "threading"])
def test_joblib(backend):
    expected = [fit(seed).labels_ for seed in range(3)]
    jobs = (joblib.delayed(SpectralClustering(3, random_state=seed).fit_predict)(X) for seed in range(3))
    assert_array_equal(joblib.Parallel(2, backend=backend, timeout=120)(jobs), expected)


def use_everything(path):
    inherited["estimator"].save(path)
    with pytest.raises(ValueError, match="row 0"):
        SpectralClustering.load(path).predict([[np.nan, 0]] * 2)
    embedding = SpectralEmbedding(affinity="nearest_neighbors", random_state=0).fit_transform(X[:300])
    with ThreadPoolExecutor(2) as threads:
        labels = np.concatenate(list(threads.map(inherited["estimator"].predict, np.split(X[::-1], 4))))
    return labels, embedding


def test_child_uses_the_parents_model(tmp_path):
    inherited["estimator"] = fit(2)
    for theirs, ours in zip(in_child(use_everything, tmp_path / "a"), use_everything(tmp_path / "b"), strict=True):
        assert_array_equal(theirs, ours)


def fit_in_two_generations():
    labels = fit(1).labels_
    if (child := os.fork()) == 0:
        os._exit(int(not np.array_equal(fit(1).labels_, labels)))
    return os.waitpid(child, 0)[1] == 0 and np.array_equal(fit(1).labels_, labels)


def test_grandchild():
    fit(1)
    assert in_child(fit_in_two_generations)


def interrupt_a_fit():
    """Return whether a fit that needs many minutes was ended, and the next one works."""
    before = fit(1).labels_
    slow = SpectralClustering(100, n_components=100, n_init=10_000, n_anchors=8000)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        slow.fit(X)
    if not _library.forked():
        _options._runner().submit(int).result(timeout=60)  # The cancelled call has left its thread.
    return np.array_equal(fit(1).labels_, before)


def test_ctrl_c():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert interrupt_a_fit()
        assert in_child(interrupt_a_fit)
    finally:
        signal.signal(signal.SIGINT, previous)


def test_numpy_keeps_its_threads():
    def counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"), ThreadPoolExecutor(1) as thread:
        seen = counts()
        running = thread.submit(SpectralClustering(3, eigen_solver="dsyevr", n_anchors=1200).fit, X)
        while not running.done():
            seen |= counts()
        assert running.result().report_["settings"]["eigen"] == "dsyevr"
        assert seen | counts() == {2}


def test_threadpoolctl_limits_the_threads():
    with threadpool_limits(1):
        assert fit(0).report_["settings"]["threads"] == 1
        assert SpectralClustering(3, n_jobs=2).fit(X).report_["settings"]["threads"] == 2


@pytest.mark.parametrize("before", ["", "fit()"])
def test_fit_inside_atexit(before):
    program = f"""
import atexit
from ascfast import SpectralClustering
def fit():
    return SpectralClustering(2).fit([[0.0], [0.1], [9.0], [9.1]]).n_clusters_
atexit.register(lambda: print(fit()))
{before}
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout == b"2\n"

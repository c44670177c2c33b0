import pytest
from sklearn.datasets import make_blobs, make_moons


@pytest.fixture
def moons():
    return make_moons(2000, noise=0.05, random_state=0)


@pytest.fixture
def blobs():
    return make_blobs(300, centers=[[0, 0, 9], [4, 9, 0], [9, 0, 4]], cluster_std=0.8, random_state=0)

"""The steps of ascfast.shards give the model of one machine."""

import multiprocessing
import pickle

import numpy as np
import pytest
import scipy.sparse

from ascfast import _engine
from ascfast._matrix import Matrix
from ascfast._options import Options
from ascfast.shards import Model, ShardedFit, merge


def blobs(n):
    return np.random.default_rng(1).uniform(size=(n, 2)) + 10 * (np.arange(n) % 2)[:, None]


def whole_model(rows, k, **options):
    return _engine.fit("fit", Matrix.of(rows), k, Options(options))[1].model.encoded()


def test_shards_in_forked_workers_count_a_small_group(tmp_path):
    rows = blobs(200_000)
    rows[:100] = 50 + rows[:100] / 1000
    want = whole_model(rows, 3, **{"min-size": 50})
    firsts = [0, 7, 7, 90_000]
    shards, steps, probes = np.split(rows, firsts[1:]), ShardedFit(*rows.shape, 3, min_size=50), []
    with multiprocessing.get_context("fork").Pool(1) as pool:
        samples = pool.starmap(steps.sample, zip(shards, firsts, strict=True))

        def count(probe):
            probes.append(probe)
            return sum(pool.map(probe.accumulate, shards))

        model = steps.solve([merge(samples[::-1]), samples[0]], count)
    assert len(probes) == 1 and bytes(model) == want
    assert sorted(np.bincount(np.concatenate([model.assign(shard) for shard in shards]))) == [100, 99_950, 99_950]
    model.save(tmp_path / "model")
    assert (tmp_path / "model").read_bytes() == bytes(pickle.loads(pickle.dumps(model))) == want
    with pytest.raises(ValueError, match="0 sizes for 3"):
        steps.solve(samples, lambda probe: [])
    with pytest.raises(ValueError, match="count must be given"):
        steps.solve(samples)


def test_a_cluster_that_the_counts_show_too_small_is_cut_again():
    rows = blobs(3000)
    rows[:200] += 50 - 10 * (np.arange(200) % 2)[:, None]
    steps, probed = ShardedFit(*rows.shape, "auto", min_size=150, outliers=True), []

    def count(probe):
        probed.append(probe.k)
        return probe.accumulate(rows[100:])

    model = steps.solve([steps.sample(rows, 0)], count)
    assert probed == [3, 2] and np.mean(model.assign(rows[:200]) == -1) > 0.9
    assert (model.assign_levels(rows)[:, [level["k"] for level in model.levels].index(2)] == model.assign(rows)).all()


def test_sparse_rows_picked_by_the_caller():
    topics = [scipy.sparse.random_array((450, 100), density=0.2, random_state=seed) for seed in (1, 2)]
    rows = scipy.sparse.block_diag([*topics, scipy.sparse.csr_array((0, 4800))], format="csr")
    steps = ShardedFit(*rows.shape, 2, nonzeros=rows.nnz, anchors=300, metric="cosine")
    positions = steps.positions()[::-1]
    model = steps.solve([steps.sample_picked(rows[positions], positions)], None)
    assert len(positions) == 300 and bytes(model) == whole_model(rows, 2, anchors=300, metric="cosine")
    assert (model.k, model.columns, model.report["rows"]) == (2, 5000, 900)


def test_faults_are_named():
    rows, steps = blobs(100), ShardedFit(100, 2, 2)
    for action, message in [
        (lambda: steps.solve([steps.sample(rows[:50], 0)], None), "a shard is missing"),
        (lambda: steps.solve([], None), "no samples"),
        (lambda: merge([steps.sample(rows, 0), ShardedFit(100, 2, 2, seed=1).sample(rows, 0)]), "different"),
        (lambda: merge([b"junk"]), "not a whole sample"),
        (lambda: steps.sample([[1, np.nan]], 60), "row 60, column 1"),
        (lambda: steps.sample([1, 2], 0), "must be a matrix"),
        (lambda: steps.sample_picked(rows, [0]), "100 rows"),
        (lambda: ShardedFit(100, 2, -1), "k must be"),
        (lambda: Model(b"junk"), "model"),
    ]:
        with pytest.raises(ValueError, match=message):
            action()

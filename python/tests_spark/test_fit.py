"""A fit on Spark is the fit of one machine, whatever the plan and its failures."""

import os

import numpy as np
import pytest
from pyspark import TaskContext
from pyspark.sql import functions as F
from support import ari, frame_of, labels_of, on_one_machine

from ascfast import _executor
from ascfast.spark import SpectralClustering, _fit

PARTITIONINGS = {
    "shuffled": lambda frame: frame.repartition(5),
    "sorted by class": lambda frame: frame.orderBy("class", frame.columns[0]),
    "mostly empty": lambda frame: frame.repartition(24, "class"),
}


@pytest.mark.parametrize("name", ["rings", "sheets"])
def test_rows_in_file_order_get_the_very_labels_of_the_command(spark, request, name):
    shape = request.getfixturevalue(name)
    frame = shape.read(spark)
    spark.conf.set("spark.sql.files.maxPartitionBytes", shape.path.stat().st_size // 5 + 1)
    try:
        assert frame.rdd.getNumPartitions() == 5
        labels = labels_of(SpectralClustering(k=shape.k).fit(frame), frame)
    finally:
        spark.conf.unset("spark.sql.files.maxPartitionBytes")
    assert np.array_equal(labels, shape.labels)
    assert ari(labels, shape.classes) >= 0.99


@pytest.mark.parametrize("name", ["rings", "sheets"])
@pytest.mark.parametrize("partitioning", PARTITIONINGS)
def test_any_partitioning_agrees_with_one_machine(spark, request, name, partitioning):
    shape = request.getfixturevalue(name)
    frame = PARTITIONINGS[partitioning](shape.read(spark))
    assert ari(labels_of(SpectralClustering(k=shape.k).fit(frame), frame), shape.labels) >= 0.99
    assert spark._jsparkSession.sharedState().cacheManager().isEmpty()


def test_a_least_size_has_the_clusters_counted(spark):
    random = np.random.default_rng(1)
    values = random.uniform(size=(200_000, 2)) + 10 * (np.arange(200_000) % 2)[:, None]
    values[:100] = 50 + values[:100] / 1000
    frame = frame_of(spark, values)
    counted = []
    with pytest.MonkeyPatch.context() as patch:
        count = _fit._Fit._count
        patch.setattr(_fit._Fit, "_count", lambda *args: counted.append(count(*args)) or counted[0])
        model = SpectralClustering(k=3, minSize=50).fit(frame)
    assert [sorted(sizes) for sizes in counted] == [[100, 99_950, 99_950]]
    assert bytes(model.engine) == bytes(on_one_machine(values, 3, min_size=50))


def test_levels_and_outliers_are_those_of_one_machine(spark):
    part = np.arange(1200) % 6
    values = np.random.default_rng(0).normal(size=(1200, 3)) + (100 * (part // 2) + 8 * (part % 2))[:, None]
    values[-1] = 50, -50, 0
    frame = frame_of(spark, values)
    model = SpectralClustering(k="auto", minK=2, outliers=True, levelsCol="levels").fit(frame)
    levels = np.array(model.transform(frame).toArrow().sort_by("row")["levels"].to_pylist())
    assert np.array_equal(levels, on_one_machine(values, "auto", min_k=2, outliers=True).assign_levels(values))
    assert levels.shape[1] > 1 and labels_of(model, frame)[-1] == -1


def test_failed_and_retried_tasks_change_nothing(spark, small, tmp_path, monkeypatch):
    def crashing(stage, step):
        def run(batches):
            yield from step(batches)
            task = TaskContext.get()
            if task.attemptNumber() == 0:
                (tmp_path / f"{stage}-{task.stageId()}").touch()
                os._exit(1)

        return run

    frame = small.read(spark)
    want = SpectralClustering().fit(frame)
    sampler = _executor.sampler
    monkeypatch.setattr(_executor, "sampler", lambda *args: crashing("sample", sampler(*args)))
    flaky = frame.mapInArrow(crashing("read", iter), frame.schema)
    got = SpectralClustering().fit(flaky)
    assert bytes(got.engine) == bytes(want.engine)
    assert np.array_equal(labels_of(got, flaky), small.labels)
    assert sorted(path.name.split("-")[0] for path in tmp_path.iterdir()) == ["read", "read", "sample"]


def test_an_expensive_plan_runs_once_in_real_executors(spark, small, tmp_path):
    def expensive(batches):
        (tmp_path / str(TaskContext.get().taskAttemptId())).touch()
        yield from batches

    frame = small.read(spark).repartition(3)
    SpectralClustering().fit(frame.mapInArrow(expensive, frame.schema))
    assert len(list(tmp_path.iterdir())) == 3
    assert spark.sparkContext._jsc.sc().getExecutorIds().size() == 2


def test_files_that_are_split_anew_between_passes_give_the_same_model(spark, rings, monkeypatch):
    take_census, censuses = _fit._Fit._take_census, []

    def then_split_anew(self):
        censuses.append(take_census(self))
        spark.conf.set("spark.sql.files.maxPartitionBytes", rings.path.stat().st_size // 4)
        return censuses[-1]

    monkeypatch.setattr(_fit._Fit, "_take_census", then_split_anew)
    try:
        model = SpectralClustering(k=3).fit(rings.read(spark))
    finally:
        spark.conf.unset("spark.sql.files.maxPartitionBytes")
    assert len(censuses) == 2
    assert np.array_equal(labels_of(model, rings.read(spark)), rings.labels)


def test_the_callers_cache_is_used_and_kept(spark, small):
    frame = small.read(spark).repartition(2).select("features").cache()
    try:
        SpectralClustering().fit(frame)
        assert frame.storageLevel.useMemory
    finally:
        frame.unpersist()


def test_a_sample_larger_than_the_limit_on_results_comes_in_parts(spark):
    # 6000 rows of 500 doubles are 24 MB, and the session's limit is 16.
    noise = F.transform(F.sequence(F.lit(1), F.lit(500)), lambda j: F.xxhash64("row", j) / 2.0**63 + F.col("row") % 2)
    frame = spark.range(6000, numPartitions=1).toDF("row").withColumn("features", noise)
    model = SpectralClustering().fit(frame)
    assert model.engine.report["settings"]["sample"] == 6000
    assert ari(labels_of(model, frame), np.arange(6000) % 2) == 1

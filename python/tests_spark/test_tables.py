"""Plain columns of numbers, text, booleans and dates."""

import subprocess

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pytest
from pyspark.sql import functions as F
from support import ari, labels_of

from ascfast.spark import SpectralClustering, SpectralClusteringModel

N = 600
GROUP = np.arange(N) % 3
NAMES = ["net.spend", "plan", "region", "member", "joined"]


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    days = np.datetime64("2020-01-01") + GROUP * 400 + random.integers(0, 90, N)
    text = [np.array(levels)[GROUP] for levels in (["gold", "basic", "élite"], ["north", "south", "west"])]
    return pa.table([np.arange(N), random.normal(size=N).round(3), *text, GROUP == 1, days], ["row", *NAMES])


def test_models_are_shared_with_the_command(spark, table, tmp_path):
    rows, file, out = tmp_path / "rows.csv", tmp_path / "model", tmp_path / "labels.npy"
    pyarrow.csv.write_csv(table.drop_columns("row"), rows)
    subprocess.run(["ascfast", "cluster", rows, "-k", "7", "--model", file, "-o", out], check=True)
    frame = spark.createDataFrame(table)
    assert np.array_equal(labels_of(SpectralClustering(k=7, featuresCols=NAMES).fit(frame), frame), np.load(out))
    unzoned = frame.withColumn("joined", F.col("joined").cast("timestamp_ntz"))
    assert np.array_equal(labels_of(SpectralClusteringModel.fromFile(str(file)), unzoned), np.load(out))


def test_missing_values(spark, table, tmp_path):
    frame = spark.createDataFrame(table).withColumn("plan", F.when(F.col("row") != 5, F.col("plan")))
    estimator = SpectralClustering(k=3, featuresCols=NAMES)
    with pytest.raises(ValueError, match='"plan" has a missing value'):
        estimator.fit(frame)
    labels = labels_of(estimator.setMissing("drop").fit(frame), frame)
    assert labels[5] == -1 and ari(np.delete(labels, 5), np.delete(GROUP, 5)) == 1
    estimator.setMissing("mean").fit(frame).save(str(tmp_path / "model"))
    model = SpectralClusteringModel.load(str(tmp_path / "model"))
    assert model.transform(frame.where("row = 5")).head().prediction >= 0


def test_free_text_is_named(spark, table):
    frame = spark.createDataFrame(table).withColumn("notes", F.concat(F.lit("call "), F.col("row").cast("string")))
    with pytest.raises(ValueError, match='column "notes".*text'):
        SpectralClustering(featuresCols=["notes"]).fit(frame)

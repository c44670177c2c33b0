"""The kinds of features column, and their faults."""

import numpy as np
import pytest
import scipy.sparse
from pyspark.errors import PySparkException
from pyspark.ml.feature import VectorAssembler
from pyspark.ml.linalg import Vectors
from pyspark.sql import functions as F
from support import ari, frame_of, labels_of, on_one_machine

from ascfast.spark import SpectralClustering, SpectralClusteringModel


@pytest.mark.parametrize("kind", ["array<double>", "vector"])
def test_each_kind_of_column_gives_the_same_labels(spark, small, kind):
    frame = small.read(spark)
    if kind == "vector":
        frame = VectorAssembler(inputCols=small.columns, outputCol="my features").transform(frame)
    else:
        frame = frame.withColumn("my features", F.col("features").cast(kind))
    model = SpectralClustering(featuresCol="my features", predictionCol="ring").fit(frame.drop("features"))
    assert model.transform(frame).dtypes == [*frame.dtypes, ("ring", "int")]
    assert np.array_equal(labels_of(model, frame), small.labels)


def test_narrow_sparse_vectors_keep_their_precision(spark):
    # float32 cannot tell these times apart.
    values = np.zeros((400, 5))
    values[:, 3] = 1.7e9 + np.arange(400) % 2 * 8 + np.random.default_rng(1).uniform(size=400)
    vectors = [Vectors.sparse(5, {3: row[3]}) if i % 3 else Vectors.dense(row) for i, row in enumerate(values)]
    frame = spark.createDataFrame(enumerate(vectors), ["row", "features"])
    model = SpectralClustering().fit(frame)
    assert ari(labels_of(model, frame), np.arange(400) % 2) == 1


def test_wide_sparse_vectors_are_fitted_on_their_nonzeros(spark):
    n, width, random = 600, 1 << 22, np.random.default_rng(1)
    words = np.array([np.sort(random.choice(100, 20, replace=False)) * 9973 + i % 3 for i in range(n)])
    counts = random.integers(1, 4, words.shape).astype(float)
    vectors = [Vectors.sparse(width, *row) for row in zip(words, counts, strict=True)]
    frame = spark.createDataFrame(enumerate(vectors), ["row", "features"])
    model = SpectralClustering(k=3, scale="tfidf", metric="cosine").fit(frame)
    matrix = scipy.sparse.csr_array((counts.ravel(), words.ravel(), np.arange(n + 1) * 20), (n, width))
    assert bytes(model.engine) == bytes(on_one_machine(matrix, 3, scale="tfidf", metric="cosine"))
    assert ari(labels_of(model, frame), np.arange(n) % 3) == 1


@pytest.fixture(scope="module")
def model(spark):
    return SpectralClusteringModel(on_one_machine(np.random.default_rng(1).normal(size=(99, 2)), 2, metric="cosine"))


@pytest.mark.parametrize(
    "row, message",
    [
        ("null", "has a null; filter"),
        ("array(1, null)", r"null, NaN or infinite value in a row \(its values start \[1.0, null\]\)"),
        ("array(1, double('nan'))", r"start \[1.0, NaN\]"),
        ("array(double('-inf'), 1)", r"start \[-Infinity, 1.0\]"),
        ("array(1, 2, 3)", "a row of length 3 .* but the (first row has|model takes) 2"),
    ],
)
def test_a_bad_row_is_named_even_if_the_sample_lacks_it(spark, model, row, message):
    features = F.expr(f"if(id = 777777, {row}, array(rand(1), 1))")
    frame = spark.range(800_000, numPartitions=2).select(features.alias("features"))
    with pytest.raises(ValueError, match=f'^the column "features" .*{message}'):
        SpectralClustering().fit(frame)
    with pytest.raises(PySparkException, match=message):
        model.transform(spark.range(777_777, 777_778).select(features.alias("features"))).collect()


def test_bad_vectors_are_named(spark):
    for bad, message in (None, "a null;"), (Vectors.sparse(2, {1: np.inf}), "infinite"):
        with pytest.raises(ValueError, match=message):
            SpectralClustering().fit(spark.createDataFrame([(Vectors.dense(1, 2),), (bad,)], ["features"]))


def test_the_engines_refusal_of_a_row_names_the_column(spark, model):
    with pytest.raises(PySparkException, match='"features" has a row that cannot be used: the row is all zero'):
        model.transform(frame_of(spark, np.array([[1.0, 2], [0, 0]]))).collect()


def test_rows_that_a_join_drops_are_not_checked(spark, small):
    frame = small.read(spark).withColumn("features", F.when(F.col("row") < 2000, F.col("features")))
    kept = frame.join(spark.range(2000).toDF("row"), "row")
    assert ari(labels_of(SpectralClustering().fit(kept), kept), small.classes[:2000]) == 1


def test_wrong_calls_are_refused(spark, model):
    frame = frame_of(spark, np.eye(2))
    for estimator, data, error, message in [
        (SpectralClustering(featuresCol="row"), frame, TypeError, '"row" is of type bigint'),
        (SpectralClustering(predictionCol="ROW"), frame, ValueError, "exists already"),
        (SpectralClustering(k=0), frame, ValueError, "k must be a positive"),
        (SpectralClustering(k=3), frame, ValueError, "more clusters than rows"),
        (SpectralClustering(metric="city"), frame, ValueError, "metric must be"),
        (SpectralClustering(), frame.limit(0), ValueError, "no row with values"),
    ]:
        with pytest.raises(error, match=message):
            estimator.fit(data)
    assert model.transform(frame.limit(0)).collect() == []

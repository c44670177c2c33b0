"""The estimator and its model as parts of pyspark.ml."""

import pickle
import subprocess

import numpy as np
import pyarrow as pa
import pytest
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.feature import VectorAssembler
from pyspark.sql import functions as F
from support import labels_of, on_one_machine

from ascfast import _executor
from ascfast.spark import SpectralClustering, SpectralClusteringModel


def test_a_pipeline_saves_the_file_that_the_command_reads(spark, small, tmp_path):
    frame = spark.read.parquet(str(small.path))
    clustering = SpectralClustering(k="auto", seed=-7, predictionCol="ring").setMaxK(5)
    Pipeline(stages=[VectorAssembler(inputCols=small.columns, outputCol="features"), clustering]).save(
        str(tmp_path / "pipeline")
    )
    fitted = Pipeline.load(str(tmp_path / "pipeline")).fit(frame)
    fitted.save(str(tmp_path / "fitted"))
    assembler, model = PipelineModel.load(str(tmp_path / "fitted")).stages
    assert (model.uid, model.getK(), model.getSeed(), model.engine.k) == (clustering.uid, "auto", -7, 2)
    assert model.engine.report == fitted.stages[1].engine.report
    assert model.engine.report["settings"]["seed"] == 2**64 - 7

    (file,) = tmp_path.glob("fitted/stages/1_*/ascfast.model")
    output = tmp_path / "labels.npy"
    subprocess.run(["ascfast", "predict", file, small.path, "--drop-columns", "class,row", "-o", output], check=True)
    assert np.array_equal(labels_of(model, assembler.transform(frame)), np.load(output))

    with pytest.raises(Exception, match="already exists"):
        model.save(str(file.parent))
    model.setPredictionCol("other").write().overwrite().save(str(file.parent))
    assert SpectralClusteringModel.load(str(file.parent)).getPredictionCol() == "other"
    with pytest.raises(ValueError, match="holds a pyspark.ml.pipeline.PipelineModel"):
        SpectralClusteringModel.load(str(tmp_path / "fitted"))


def test_the_commands_model_labels_a_stream(spark, small, tmp_path):
    file = tmp_path / "rings.model"
    subprocess.run(
        ["ascfast", "cluster", small.path, "-k", "2", "--drop-columns", "class,row", "--model", file],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    stream = spark.readStream.schema(spark.read.parquet(str(small.path)).schema).parquet(
        f"{small.path.parent}/*.parquet"
    )
    labelled = SpectralClusteringModel.fromFile(str(file)).transform(
        stream.withColumn("features", F.array(small.columns))
    )
    writer = labelled.writeStream.format("memory").option("checkpointLocation", str(tmp_path / "checkpoint"))
    writer.queryName("labelled").trigger(availableNow=True).start().awaitTermination()
    assert np.array_equal(spark.table("labelled").toArrow().sort_by("row")["prediction"], small.labels)
    with pytest.raises(FileNotFoundError):
        SpectralClusteringModel.fromFile(str(tmp_path / "absent"))


def test_a_worker_decodes_the_model_once_and_uses_the_tasks_cores(spark, small, monkeypatch):
    def spy(shared, _name, _levels):
        def describe(rows: pa.Array) -> pa.Array:
            model = shared.value
            model.batches = getattr(model, "batches", 0) + 1
            return pa.array(np.full(len(rows), model.batches * 10 + _executor._cores(), np.int32))

        return describe

    monkeypatch.setattr(_executor, "assigner", spy)
    model = SpectralClusteringModel(on_one_machine(np.eye(2), 2))
    frame = small.read(spark).repartition(12)
    seen = labels_of(model, frame)
    assert set(seen % 10) == {1}
    assert len(np.unique(seen)) >= 3, "no worker kept the model from task to task"
    twin = model.copy({model.predictionCol: "other"})
    assert twin.transform(frame).columns[-1] == "other" and model.getPredictionCol() == "prediction"
    assert twin._broadcasts is model._broadcasts
    assert bytes(pickle.loads(pickle.dumps(model)).engine) == bytes(model.engine)

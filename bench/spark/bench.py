"""Times ascfast.spark beside MLlib on two executors of one core each. Run it with `make bench-spark`."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from cluster import local_cluster
from pyspark.ml.clustering import KMeans, PowerIterationClustering
from pyspark.ml.feature import VectorAssembler
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from scipy.spatial import KDTree
from support import ari

from ascfast.spark import SpectralClustering, SpectralClusteringModel

K = 3
T = TypeVar("T")


def timed(action: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return action(), time.perf_counter() - start


def score(labelled: DataFrame, column: str = "prediction") -> float:
    """Return the ARI. This is the job that makes Spark label every row."""
    cells = np.array(labelled.groupBy("class", column).count().collect())
    return float(ari(*np.repeat(cells[:, :2], cells[:, 2], axis=0).T))


class Bench:
    def __init__(self, spark: SparkSession, folder: Path) -> None:
        self.spark, self.folder = spark, folder

    def data(self, shape: str, rows: int, kind: str = "array") -> DataFrame:
        """Return generated rows from Parquet files, at least one for each executor."""
        path = self.folder / f"{shape}-{rows}"
        files = max(2, rows // 2_500_000)
        if not path.exists():
            whole = self.folder / "whole.parquet"
            subprocess.run(["ascfast", "gen", shape, "-n", str(rows), "-k", str(K), "-q", "-o", whole], check=True)
            writer = self.spark.read.parquet(str(whole)).write
            writer.option("maxRecordsPerFile", -(-rows // files)).parquet(str(path))
        frame = self.spark.read.parquet(str(path))
        columns = [name for name in frame.columns if name != "class"]
        if kind == "vector":
            return VectorAssembler(inputCols=columns, outputCol="features").transform(frame)
        return frame.withColumn("features", F.array(columns))

    def contest(self, name: str, estimator: Any, frame: DataFrame) -> None:
        model, fit = timed(lambda: estimator.fit(frame))
        quality, label = timed(lambda: score(model.transform(frame)))
        print(f"| {name} | {fit:.1f} | {label:.1f} | {fit + label:.1f} | {quality:.3f} |", flush=True)

    def warm_up(self) -> None:
        frame = self.data("rings", 200_000, "vector")
        for estimator in SpectralClustering(k=K), KMeans(k=K, seed=0, maxIter=3):
            score(estimator.fit(frame).transform(frame))

    def kmeans(self, rows: int = 10_000_000) -> None:
        print(f"\n| {rows:,} rows of rings | fit, s | label, s | both, s | ARI |\n|---|---|---|---|---|")
        vectors = self.data("rings", rows, "vector")
        self.contest("ascfast, vector column", SpectralClustering(k=K), vectors)
        self.contest("KMeans, vector column", KMeans(k=K, seed=0), vectors)
        self.contest("ascfast, array column", SpectralClustering(k=K), self.data("rings", rows))

    def pic(self, rows: int = 20_000) -> None:
        """PowerIterationClustering takes a graph. It gets that of 10 neighbours, outside its time."""
        frame = self.data("rings", rows)
        print(f"\n| {rows:,} rows of rings | fit, s | label, s | both, s | ARI |\n|---|---|---|---|---|")
        self.contest("ascfast", SpectralClustering(k=K), frame)
        table = frame.toArrow()
        points = table["features"].combine_chunks().flatten().to_numpy().reshape(rows, -1)
        near = KDTree(points).query(points, 11)[1][:, 1:]
        pairs = np.unique(np.sort([np.repeat(np.arange(rows), 10), near.ravel()], axis=0), axis=1)
        edges = self.spark.createDataFrame(pa.table({"src": pairs[0], "dst": pairs[1]})).repartition(2).cache()
        edges.count()
        found, seconds = timed(lambda: PowerIterationClustering(k=K).assignClusters(edges).toArrow())
        quality = ari(table["class"].to_numpy(), found.sort_by("id")["cluster"].to_numpy())
        print(f"| PowerIterationClustering | | | {seconds:.1f} | {quality:.3f} |", flush=True)

    def traffic(self, rows: int = 10_000_000) -> None:
        frame, context = self.data("rings", rows), self.spark.sparkContext
        context.setJobGroup("traffic", "one fit")
        model = SpectralClustering(k=K).fit(frame)
        context.setJobGroup("other", "")
        context._jsc.sc().listenerBus().waitUntilEmpty()
        tracker, store = context.statusTracker(), context._jsc.sc().statusStore()
        print(f"\n| stage, {rows:,} rows | tasks | task seconds | rows read | bytes shuffled | bytes to the driver |")
        print("|---|---|---|---|---|---|")
        ids = {stage for job in tracker.getJobIdsForGroup("traffic") for stage in tracker.getJobInfo(job).stageIds}
        for stage in map(store.lastStageAttempt, sorted(ids)):
            if tasks := stage.numCompleteTasks():
                sent = f"{stage.inputRecords():,} | {stage.shuffleWriteBytes():,} | {stage.resultSize():,}"
                print(f"| {stage.stageId()} | {tasks} | {stage.executorRunTime() / 1000:.2f} | {sent} |")
        print(f"\nThe model has {len(bytes(model.engine)):,} bytes; solving took {model.engine.report['seconds']}.")

    def sweep(self, rows: int = 100_000) -> None:
        """Times each step beside a job that only reads the features, at three sizes."""
        print("\n| rows of sheets, 32 columns | read, s | fit, s | transform, s | save, s | load, s | ARI |")
        print("|---|---|---|---|---|---|---|")
        for size in rows // 10, rows, rows * 10:
            print(
                f"| {size:,} | {self.steps(self.data('sheets', size), str(self.folder / f'model-{size}'))} |",
                flush=True,
            )

    def steps(self, frame: DataFrame, path: str) -> str:
        _, read = timed(frame.select(F.max(F.array_max("features"))).collect)
        model, fit = timed(lambda: SpectralClustering(k=K).fit(frame))
        quality, transform = timed(lambda: score(model.transform(frame)))
        _, save = timed(lambda: model.save(path))
        _, load = timed(lambda: SpectralClusteringModel.load(path))
        return " | ".join(f"{figure:.2f}" for figure in (read, fit, transform, save, load, quality))


def main() -> None:
    parts = ["kmeans", "traffic", "sweep", "pic"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=parts, help="default: all")
    parser.add_argument("--rows", type=int, help="instead of each part's own size")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, local_cluster(Path(name), 3072, {}) as spark:
        spark.sparkContext.setLogLevel("ERROR")
        bench = Bench(spark, Path(name))
        bench.warm_up()
        for part in arguments.parts or parts:
            getattr(bench, part)(*filter(None, [arguments.rows]))


if __name__ == "__main__":
    main()

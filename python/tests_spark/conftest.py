import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from cluster import local_cluster
from pyspark.sql import functions as F


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    settings = {
        "spark.task.maxFailures": "2",
        "spark.sql.shuffle.partitions": "3",
        "spark.driver.maxResultSize": "16m",
        # Short jobs end before the optimising compiler pays off.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    with local_cluster(tmp_path_factory.mktemp("spark"), 1024, settings) as session:
        yield session


@dataclass
class Shape:
    """A generated file, with the model and labels that the command gives it."""

    path: Path
    k: int
    columns: list[str]
    classes: np.ndarray
    labels: np.ndarray

    @classmethod
    def generate(cls, folder, name, n, k, *flags):
        path, labels = folder / f"{name}.parquet", folder / "labels.npy"
        subprocess.run(["ascfast", "gen", name, "-n", str(n), "-k", str(k), *flags, "-o", path], check=True)
        subprocess.run(["ascfast", "cluster", path, "-k", str(k), "--drop-columns", "class", "-o", labels], check=True)
        table = pq.read_table(path)
        columns = [column for column in table.column_names if column != "class"]
        pq.write_table(table.append_column("row", [np.arange(n)]), path, row_group_size=n // 7)
        return cls(path, k, columns, table["class"].to_numpy(), np.load(labels))

    def read(self, spark):
        return spark.read.parquet(str(self.path)).withColumn("features", F.array(self.columns))


@pytest.fixture(scope="session")
def rings(tmp_path_factory):
    """Has more rows than the sample takes."""
    return Shape.generate(tmp_path_factory.mktemp("rings"), "rings", 150_000, 3)


@pytest.fixture(scope="session")
def sheets(tmp_path_factory):
    return Shape.generate(tmp_path_factory.mktemp("sheets"), "sheets", 20_000, 4, "--columns", "40")


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    return Shape.generate(tmp_path_factory.mktemp("small"), "rings", 3000, 2)

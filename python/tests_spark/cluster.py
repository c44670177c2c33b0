"""A Spark cluster of two executor processes on this machine, for the tests and the benchmark."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyspark.sql import SparkSession

LOOPBACK = "127.0.0.1"


@contextmanager
def local_cluster(folder: Path, megabytes: int, settings: dict[str, str]) -> Iterator[SparkSession]:
    os.environ.update(SPARK_LOCAL_IP=LOOPBACK, SPARK_LOCAL_HOSTNAME=LOOPBACK, PYSPARK_PYTHON=sys.executable)
    spark = SparkSession.builder.config(
        map={
            "spark.master": f"local-cluster[2,1,{megabytes}]",
            "spark.executor.memory": f"{megabytes}m",
            "spark.driver.host": LOOPBACK,
            "spark.driver.bindAddress": LOOPBACK,
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.local.dir": str(folder),
            "spark.sql.warehouse.dir": str(folder / "warehouse"),
            **settings,
        }
    ).getOrCreate()
    try:
        deadline = time.monotonic() + 300
        while spark.sparkContext._jsc.sc().getExecutorIds().size() < 2:
            if time.monotonic() > deadline:
                raise TimeoutError("the two executors did not start")
            time.sleep(0.2)
        yield spark
    finally:
        spark.stop()

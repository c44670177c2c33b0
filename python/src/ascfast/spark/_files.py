"""Whole files on any of Hadoop's file systems, from the driver."""

from contextlib import closing
from typing import Any

from pyspark.sql import SparkSession


def read(spark: SparkSession, path: str) -> bytes:
    system, place = _locate(spark, path)
    if not system.isFile(place):
        raise FileNotFoundError(f"there is no file {path}")
    with closing(system.open(place)) as stream:
        return bytes(stream.readAllBytes())


def write(spark: SparkSession, path: str, data: bytes) -> None:
    system, place = _locate(spark, path)
    with closing(system.create(place, False)) as stream:
        stream.write(data)


def _locate(spark: SparkSession, path: str) -> tuple[Any, Any]:
    place = spark._jvm.org.apache.hadoop.fs.Path(path)
    return place.getFileSystem(spark._jsparkSession.sessionState().newHadoopConf()), place

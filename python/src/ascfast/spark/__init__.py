"""Anchor-based spectral clustering as a `pyspark.ml` estimator."""

import posixpath
from typing import Any, Self

from pyspark import Broadcast, SparkContext, keyword_only
from pyspark.ml import Estimator, Model
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasFeaturesCol, HasPredictionCol, HasSeed
from pyspark.ml.util import (
    DefaultParamsReadable,
    DefaultParamsReader,
    DefaultParamsWritable,
    DefaultParamsWriter,
    MLReadable,
    MLReader,
    MLWritable,
)
from pyspark.sql import DataFrame, SparkSession, functions

from .. import _executor, shards
from . import _files
from ._features import Features
from ._fit import fit

if not hasattr(functions, "arrow_udf"):
    raise ImportError("ascfast.spark needs the Arrow functions of pyspark 4.1 or later")

__all__ = ["SpectralClustering", "SpectralClusteringModel"]

_MODEL_FILE = "ascfast.model"


def _to_k(value: Any) -> Any:
    return value if value == "auto" else TypeConverters.toInt(value)


class _Params(HasFeaturesCol, HasPredictionCol, HasSeed):
    k = Param(Params._dummy(), "k", 'the number of clusters, or "auto"', _to_k)
    maxK = Param(Params._dummy(), "maxK", 'the largest answer of k="auto"', TypeConverters.toInt)
    metric = Param(Params._dummy(), "metric", "auto, euclidean, cosine or haversine", TypeConverters.toString)
    scale = Param(Params._dummy(), "scale", "auto, none, balanced, standard, minmax or tfidf", TypeConverters.toString)
    anchors = Param(Params._dummy(), "anchors", "the number of anchors; 0 suits it to the data", TypeConverters.toInt)

    def __init__(self) -> None:
        super().__init__()
        # Spark's own default seed is a string's hash, which differs from one process to the next.
        self._setDefault(k=2, maxK=50, metric="auto", scale="auto", anchors=0, seed=0)

    def getK(self) -> Any:
        return self.getOrDefault(self.k)

    def getMaxK(self) -> Any:
        return self.getOrDefault(self.maxK)

    def getMetric(self) -> Any:
        return self.getOrDefault(self.metric)

    def getScale(self) -> Any:
        return self.getOrDefault(self.scale)

    def getAnchors(self) -> Any:
        return self.getOrDefault(self.anchors)

    def _with(self, **values: object) -> Self:
        self._set(**values)
        return self

    def setFeaturesCol(self, value: str) -> Self:
        return self._with(featuresCol=value)

    def setPredictionCol(self, value: str) -> Self:
        return self._with(predictionCol=value)


class SpectralClustering(Estimator, _Params, DefaultParamsReadable, DefaultParamsWritable):
    """Divides the rows of a vector or array column into k clusters of any shape.

    Only a bounded sample of the rows reaches the driver. `explainParams()` describes the parameters.
    """

    @keyword_only
    def __init__(
        self,
        *,
        featuresCol: str = "features",
        predictionCol: str = "prediction",
        k: int | str = 2,
        seed: int = 0,
        maxK: int = 50,
        metric: str = "auto",
        scale: str = "auto",
        anchors: int = 0,
    ) -> None:
        super().__init__()
        self.setParams(**self._input_kwargs)

    def setParams(self, **values: object) -> Self:
        return self._with(**{name: value for name, value in values.items() if value is not None})

    def setK(self, value: int | str) -> Self:
        return self._with(k=value)

    def setSeed(self, value: int) -> Self:
        return self._with(seed=value)

    def setMaxK(self, value: int) -> Self:
        return self._with(maxK=value)

    def setMetric(self, value: str) -> Self:
        return self._with(metric=value)

    def setScale(self, value: str) -> Self:
        return self._with(scale=value)

    def setAnchors(self, value: int) -> Self:
        return self._with(anchors=value)

    def _fit(self, dataset: DataFrame) -> "SpectralClusteringModel":
        _check_unused(dataset, self.getPredictionCol())
        options = {
            "seed": self.getSeed() % 2**64,
            "max_k": self.getMaxK() if self.getK() == "auto" else None,
            "metric": self.getMetric(),
            "scale": self.getScale(),
            "anchors": self.getAnchors() or None,
        }
        model = SpectralClusteringModel(fit(dataset, self.getFeaturesCol(), self.getK(), options))
        self._copyValues(model._resetUid(self.uid))
        return model


class SpectralClusteringModel(Model, _Params, MLReadable, MLWritable):
    """Adds each row's cluster as an integer column. `engine` is the `ascfast.shards.Model` behind it."""

    def __init__(self, engine: shards.Model) -> None:
        super().__init__()
        self.engine = engine
        # Copies of the model share this, so that an executor fetches it once.
        self._broadcasts: dict[SparkContext, Broadcast] = {}

    @classmethod
    def fromFile(cls, path: str) -> Self:
        """Read a model file, such as `ascfast cluster --model` writes, from any file system that Spark reads."""
        engine = shards.Model(_files.read(SparkSession.active(), path))
        return cls(engine)._with(k=engine.k)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_broadcasts": {}}

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def _transform(self, dataset: DataFrame) -> DataFrame:
        _check_unused(dataset, self.getPredictionCol())
        context, name = dataset.sparkSession.sparkContext, self.getFeaturesCol()
        if context not in self._broadcasts:
            self._broadcasts[context] = context.broadcast(self.engine)
        assign = functions.arrow_udf(_executor.assigner(self._broadcasts[context], name), "int")
        rows = Features(dataset, name).checked(self.engine.columns, "the model takes")
        return dataset.withColumn(self.getPredictionCol(), assign(rows))

    def write(self) -> "_Writer":
        return _Writer(self)

    @classmethod
    def read(cls) -> "_Reader":
        return _Reader()


def _check_unused(dataset: DataFrame, name: str) -> None:
    fold = str if dataset.sparkSession.conf.get("spark.sql.caseSensitive") == "true" else str.lower
    if fold(name) in map(fold, dataset.columns):
        raise ValueError(f'the column "{name}" exists already; drop it, or choose another predictionCol')


class _Writer(DefaultParamsWriter):
    def saveImpl(self, path: str) -> None:
        engine = self.instance.engine
        self.saveMetadata(self.instance, path, self.sparkSession, {"report": engine.report})
        _files.write(self.sparkSession, posixpath.join(path, _MODEL_FILE), bytes(engine))


class _Reader(MLReader):
    def load(self, path: str) -> SpectralClusteringModel:
        metadata = DefaultParamsReader.loadMetadata(path, self.sparkSession)
        if metadata["class"] != f"{__name__}.{SpectralClusteringModel.__name__}":
            raise ValueError(f"{path} holds a {metadata['class']}; load it with that class")
        encoded = _files.read(self.sparkSession, posixpath.join(path, _MODEL_FILE))
        model = SpectralClusteringModel(shards.Model(encoded, metadata["report"]))
        DefaultParamsReader.getAndSetParams(model._resetUid(metadata["uid"]), metadata)
        return model

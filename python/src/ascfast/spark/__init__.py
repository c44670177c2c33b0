"""Anchor-based spectral clustering as a `pyspark.ml` estimator."""

import posixpath
from typing import Any, Self

from pyspark import Broadcast, SparkContext, keyword_only
from pyspark.ml import Estimator, Model
from pyspark.ml.util import (
    DefaultParamsReadable,
    DefaultParamsReader,
    DefaultParamsWritable,
    DefaultParamsWriter,
    MLReadable,
    MLReader,
    MLWritable,
)
from pyspark.sql import Column, DataFrame, SparkSession, functions

from .. import _executor, shards
from . import _files
from ._columns import Columns
from ._features import Features, plain_errors
from ._fit import check_options, fit
from ._params import SharedParams

if not hasattr(functions, "arrow_udf"):
    raise ImportError("ascfast.spark needs the Arrow functions of pyspark 4.1 or later")

__all__ = ["SpectralClustering", "SpectralClusteringModel"]

_MODEL_FILE = "ascfast.model"


class SpectralClustering(Estimator, SharedParams, DefaultParamsReadable, DefaultParamsWritable):
    """Divides the rows of a vector column, an array column or several plain columns into k clusters of any shape.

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
        minK: int = 0,
        maxK: int = 0,
        minSize: int = 0,
        outliers: bool = False,
        levelsCol: str = "",
        metric: str = "auto",
        scale: str = "auto",
        anchors: int = 0,
        regularization: float | str = "auto",
        featuresCols: list[str] | None = None,
        missing: str = "error",
    ) -> None:
        super().__init__()
        self.setParams(**self._input_kwargs)

    def setParams(self, **values: object) -> Self:
        return self._with(**{name: value for name, value in values.items() if value is not None})

    def setK(self, value: int | str) -> Self:
        return self._with(k=value)

    def setSeed(self, value: int) -> Self:
        return self._with(seed=value)

    def setMinK(self, value: int) -> Self:
        return self._with(minK=value)

    def setMinSize(self, value: int) -> Self:
        return self._with(minSize=value)

    def setOutliers(self, value: bool) -> Self:
        return self._with(outliers=value)

    def setMaxK(self, value: int) -> Self:
        return self._with(maxK=value)

    def setMetric(self, value: str) -> Self:
        return self._with(metric=value)

    def setScale(self, value: str) -> Self:
        return self._with(scale=value)

    def setAnchors(self, value: int) -> Self:
        return self._with(anchors=value)

    def setRegularization(self, value: float | str) -> Self:
        return self._with(regularization=value)

    def _fit(self, dataset: DataFrame) -> "SpectralClusteringModel":
        _check_unused(dataset, self.getPredictionCol())
        self._check_features()
        given = {
            "seed": self.getSeed() % 2**64,
            "min_size": self.getMinSize(),
            "outliers": self.getOutliers(),
            "min_k": self.getMinK() if self.getK() == "auto" else 0,
            "max_k": self.getMaxK() if self.getK() == "auto" else 0,
            "metric": self.getMetric(),
            "scale": self.getScale(),
            "anchors": self.getAnchors(),
            "regularization": self.getRegularization(),
        }
        options = {name: value for name, value in given.items() if value not in (0, "auto")}
        check_options(self.getK(), options)
        name, fills = self.getFeaturesCol(), None
        if self.getFeaturesCols():
            columns = Columns.of(dataset, self.getFeaturesCols())
            options.update(names=columns.names, kinds=columns.kinds if any(columns.kinds) else None)
            if self.getMissing() == "drop":
                dataset = dataset.where(~columns.incomplete(dataset))
            elif self.getMissing() == "mean":
                with plain_errors():
                    fills = columns.typical(dataset)
            dataset = dataset.select(columns.rows(dataset, fills).alias(name))
        model = SpectralClusteringModel(fit(dataset, name, self.getK(), options | {"fills": fills}))
        self._copyValues(model._resetUid(self.uid))
        return model


class SpectralClusteringModel(Model, SharedParams, MLReadable, MLWritable):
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
        # No vector holds a category or a date, so such a model reads its columns by name.
        names = engine.names if any(engine.kinds) else []
        missing = "mean" if names and engine.fills is not None else "error"
        return cls(engine)._with(k=engine.k, featuresCols=names, missing=missing)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_broadcasts": {}}

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def _transform(self, dataset: DataFrame) -> DataFrame:
        _check_unused(dataset, self.getPredictionCol())
        self._check_features()
        rows, dropped = self._rows(dataset)
        labelled = dataset.withColumn(self.getPredictionCol(), self._labels(dataset, rows, dropped, levels=False))
        if not self.getLevelsCol():
            return labelled
        _check_unused(labelled, self.getLevelsCol(), "levelsCol")
        return labelled.withColumn(self.getLevelsCol(), self._labels(dataset, rows, dropped, levels=True))

    def _rows(self, dataset: DataFrame) -> tuple[Column, Column | None]:
        """Return the rows as the engine takes them, and which are dropped."""
        if not (names := self.getFeaturesCols()):
            return Features(dataset, self.getFeaturesCol()).checked(self.engine.columns, "the model takes"), None
        if len(names) != self.engine.columns:
            raise ValueError(f"featuresCols names {len(names)} columns, but the model takes {self.engine.columns}")
        columns = Columns(names, self.engine.kinds or [{}] * len(names))
        if self.getMissing() == "drop":
            # Spark runs a Python function on every row, so those that are dropped need values too.
            return columns.rows(dataset, [1.0] * len(names)), columns.incomplete(dataset)
        fills = None
        if self.getMissing() == "mean":
            fills = columns.typical(dataset) if self.engine.fills is None else self.engine.fills.tolist()
        return columns.rows(dataset, fills), None

    def _labels(self, dataset: DataFrame, rows: Column, dropped: Column | None, levels: bool) -> Column:
        context = dataset.sparkSession.sparkContext
        if context not in self._broadcasts:
            self._broadcasts[context] = context.broadcast(self.engine)
        assign = _executor.assigner(self._broadcasts[context], self.getFeaturesCol(), levels)
        labels: Column = functions.arrow_udf(assign, "array<int>" if levels else "int")(rows)
        none = functions.array_repeat(functions.lit(-1), len(self.engine.levels)) if levels else -1
        return labels if dropped is None else functions.when(dropped, none).otherwise(labels)

    def write(self) -> "_Writer":
        return _Writer(self)

    @classmethod
    def read(cls) -> "_Reader":
        return _Reader()


def _check_unused(dataset: DataFrame, name: str, parameter: str = "predictionCol") -> None:
    fold = str if dataset.sparkSession.conf.get("spark.sql.caseSensitive") == "true" else str.lower
    if fold(name) in map(fold, dataset.columns):
        raise ValueError(f'the column "{name}" exists already; drop it, or choose another {parameter}')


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

"""The parameters that the estimator and its model share."""

from typing import Any, Self

from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasFeaturesCol, HasPredictionCol, HasSeed


def _to_k(value: Any) -> Any:
    return value if value == "auto" else TypeConverters.toInt(value)


class SharedParams(HasFeaturesCol, HasPredictionCol, HasSeed):
    k = Param(Params._dummy(), "k", 'the number of clusters, or "auto"', _to_k)
    featuresCols = Param(
        Params._dummy(), "featuresCols", "columns of numbers, text, booleans or dates", TypeConverters.toListString
    )
    missing = Param(Params._dummy(), "missing", "for featuresCols: error, drop or mean", TypeConverters.toString)
    minK = Param(Params._dummy(), "minK", 'the smallest answer of k="auto"; 0 is no bound', TypeConverters.toInt)
    maxK = Param(Params._dummy(), "maxK", 'the largest answer of k="auto"; 0 is no bound', TypeConverters.toInt)
    minSize = Param(Params._dummy(), "minSize", "the fewest rows of a cluster; 0 is no bound", TypeConverters.toInt)
    outliers = Param(Params._dummy(), "outliers", "whether rows in no cluster get -1", TypeConverters.toBoolean)
    levelsCol = Param(Params._dummy(), "levelsCol", "a column for the labels of all levels", TypeConverters.toString)
    metric = Param(Params._dummy(), "metric", "as the command's --metric", TypeConverters.toString)
    scale = Param(Params._dummy(), "scale", "as the command's --scale", TypeConverters.toString)
    regularization = Param(Params._dummy(), "regularization", "as the command's --regularization", str)
    anchors = Param(Params._dummy(), "anchors", "the number of anchors; 0 suits it to the data", TypeConverters.toInt)

    def __init__(self) -> None:
        super().__init__()
        # Spark's own default seed is a string's hash, which differs from one process to the next.
        self._setDefault(
            k=2,
            minK=0,
            maxK=0,
            minSize=0,
            outliers=False,
            levelsCol="",
            metric="auto",
            scale="auto",
            anchors=0,
            seed=0,
            missing="error",
            regularization="auto",
            featuresCols=[],
        )

    def getK(self) -> Any:
        return self.getOrDefault(self.k)

    def getMinK(self) -> Any:
        return self.getOrDefault(self.minK)

    def getMinSize(self) -> Any:
        return self.getOrDefault(self.minSize)

    def getOutliers(self) -> Any:
        return self.getOrDefault(self.outliers)

    def getLevelsCol(self) -> Any:
        return self.getOrDefault(self.levelsCol)

    def getMaxK(self) -> Any:
        return self.getOrDefault(self.maxK)

    def getMetric(self) -> Any:
        return self.getOrDefault(self.metric)

    def getScale(self) -> Any:
        return self.getOrDefault(self.scale)

    def getAnchors(self) -> Any:
        return self.getOrDefault(self.anchors)

    def getRegularization(self) -> Any:
        return self.getOrDefault(self.regularization)

    def getFeaturesCols(self) -> Any:
        return self.getOrDefault(self.featuresCols)

    def getMissing(self) -> Any:
        missing = self.getOrDefault(self.missing)
        if missing not in ("error", "drop", "mean"):
            raise ValueError(f'missing must be "error", "drop" or "mean", not {missing!r}')
        return missing

    def _check_features(self) -> None:
        if self.getFeaturesCols() and self.isSet(self.featuresCol):
            raise ValueError("give featuresCol or featuresCols, not both")
        if self.getMissing() != "error" and not self.getFeaturesCols():
            raise ValueError("missing applies only to featuresCols; name the columns there, or leave it out")

    def setFeaturesCols(self, value: list[str]) -> Self:
        return self._with(featuresCols=value)

    def setMissing(self, value: str) -> Self:
        return self._with(missing=value)

    def _with(self, **values: object) -> Self:
        self._set(**values)
        return self

    def setFeaturesCol(self, value: str) -> Self:
        return self._with(featuresCol=value)

    def setLevelsCol(self, value: str) -> Self:
        return self._with(levelsCol=value)

    def setPredictionCol(self, value: str) -> Self:
        return self._with(predictionCol=value)

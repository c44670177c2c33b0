import numpy as np
import pyarrow as pa
from scipy.special import comb

from ascfast.shards import ShardedFit


def labels_of(model, frame):
    table = model.transform(frame).select("row", model.getPredictionCol()).toArrow().sort_by("row")
    assert np.array_equal(table["row"], np.arange(len(table)))
    return table[1].to_numpy()


def ari(first, second):
    def pairs(labels):
        return comb(np.unique(labels, return_counts=True)[1], 2).sum()

    both, a, b = pairs(np.int64(first) << 32 | second), pairs(first), pairs(second)
    chance = a * b / comb(len(first), 2)
    return (both - chance) / ((a + b) / 2 - chance)


def frame_of(spark, values):
    lists = pa.ListArray.from_arrays(np.arange(len(values) + 1, dtype=np.int32) * values.shape[1], values.ravel())
    return spark.createDataFrame(pa.table({"row": np.arange(len(values)), "features": lists}))


def on_one_machine(values, k, **options):
    steps = ShardedFit(*values.shape, k, nonzeros=getattr(values, "nnz", 0), **options)
    return steps.solve([steps.sample(values, 0)], lambda probe: probe.accumulate(values))

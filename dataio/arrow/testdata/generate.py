"""Writes the test files with pandas and PyArrow, so that they do not come from the library that reads them."""

from decimal import Decimal

import pandas as pd
import pyarrow as pa

frame = pd.DataFrame(
    {
        "x": [1.5, None, 3.5],
        "price": [Decimal("1.25"), Decimal("-0.10"), Decimal("3.00")],
        "flag": [True, False, True],
        "kind": pd.Categorical(["b", "a", "b"], ["b", "a"]),
        "day": pd.to_datetime(["1970-01-02", "1970-01-01", "1970-01-03"]),
    },
    index=pd.Index(["p", "q", "r"], name="who"),
)
frame.to_feather("frame.feather", chunksize=2)
lists = pa.table({"embedding": pa.array([[1, 2], None, [5, None]], pa.list_(pa.float32()))})
with pa.ipc.new_stream("lists.arrows", lists.schema) as stream:
    stream.write(lists)

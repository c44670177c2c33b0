"""Writes the test files with pandas and PyArrow, so that they do not come from the library that reads them."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

frame = pd.DataFrame(
    {
        "single": np.array([1.5, -2, 1.5], "f4"),
        "double": [0.1, np.nan, 0.3],
        "small": np.array([-1, 2, 3], "i1"),
        "large": np.array([2**32 - 1, 0, 1], "u4"),
        "half": np.array([0.5, 1, -2], "f2"),
        "flag": [True, False, True],
        "price": [Decimal("1.25"), Decimal("-0.10"), Decimal("3.00")],
        "kind": pd.Categorical(["a", "b", "a"]),
    },
    index=pd.to_datetime(["2020-01-02", "2020-01-03", "2020-01-04"]),
)
frame.to_parquet("frame.parquet", row_group_size=2)
for name, lists in {"lists": [[1, 2], None, [5, None], [], [7, 8]], "uneven": [[1, 2], [3, 4], [5], [6, 7, 8]]}.items():
    table = pa.table({"embedding": pa.array(lists, pa.list_(pa.float32())), "id": range(10, 10 + len(lists))})
    pq.write_table(table, f"{name}.parquet", compression="zstd")

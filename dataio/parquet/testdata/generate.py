"""Writes the test files with pandas, PyArrow and DuckDB, so that they do not come from the library that reads them."""

from decimal import Decimal
from pathlib import Path

import duckdb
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

x = pd.DataFrame({"x": [1.5, 2.5, 3.5]})
x.set_index(pd.RangeIndex(50, 56, 2, name="customer")).to_parquet("range.parquet", row_group_size=2)
x.set_index([pd.Index(["a", "a", "b"]), pd.Index([1, 2, 1])]).to_parquet("levels.parquet")
pq.write_table(pa.table({"x": x.x, "__index_level_0__": [7, 9, 8]}), "bare.parquet")
pq.write_table(
    pa.table({"customer_id": pa.array([10**20 + i for i in range(3)], pa.decimal128(38, 0)), "x": x.x}),
    "decimal.parquet",
)
days = pd.to_datetime(["1970-01-02", "1970-01-01", "2020-01-04"])
x.assign(day=days).set_index(days).to_parquet("int96.parquet", use_deprecated_int96_timestamps=True)
pd.DataFrame({"u": [1, 2, 3, 1], "v": [2, 3, 2, 2], "w": [1, 0.5, 3, 1]}).to_parquet("edges.parquet")

vector = pa.struct(
    {"type": pa.int8(), "size": pa.int32(), "indices": pa.list_(pa.int32()), "values": pa.list_(pa.float64())}
)
for name, size, last in (
    ("vectors", 3, {"type": 1, "values": [4, 5, 6]}),
    ("sparse", 5000, {"type": 0, "size": 5000, "indices": [], "values": []}),
):
    pq.write_table(
        pa.table({"features": pa.array([{"type": 0, "size": size, "indices": [2], "values": [7]}, last], vector)}),
        f"{name}.parquet",
    )

duckdb.sql(
    "copy (select (4e9 - i * i * 97771 % 4e9)::uinteger u, (i % 2 * 4e9 - 2e9 + i)::int s from range(300) t(i))"
    " to 'unsigned.parquet' (parquet_version v2, dictionary_size_limit 1)"
)

# Spark marks an empty page as compressed. PyArrow does not, so its last field of the page's header is set.
nulls = Path("nulls.parquet")
pq.write_table(
    pa.table({"x": [None, 2.5]}),
    nulls,
    data_page_version="2.0",
    use_dictionary=False,
    write_statistics=False,
    row_group_size=1,
)
nulls.write_bytes(nulls.read_bytes().replace(b"\x15\x00\x12", b"\x15\x00\x11", 1))

"""The manual's recipe for Spark, as it stands on its page."""

import re
from pathlib import Path

import pyarrow.parquet as pq
from support import ari

PAGE = Path(__file__).parents[2] / "docs/python.md"


def test_the_recipe_labels_the_rings(spark, small, tmp_path):
    (code,) = re.findall(r"(?ms)^```python\n(from pyspark.*?)^```$", PAGE.read_text(encoding="utf-8"))
    # Spark resolves relative paths in the folder where its JVM started.
    for name, path in {"rings.parquet": small.path, "labelled": tmp_path / "out", "fitted": tmp_path / "model"}.items():
        assert f'"{name}"' in code
        code = code.replace(f'"{name}"', repr(str(path)))
    exec(code, {})  # noqa: S102
    labelled = pq.read_table(tmp_path / "out")
    assert ari(labelled["class"].to_numpy(), labelled["prediction"].to_numpy()) > 0.99

"""The manual's Python recipes, as they stand on its pages. Spark's tests run the one for Spark."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RECIPES = [
    pytest.param(code, id=page.name)
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for code in re.findall(r"(?ms)^```python\n(.*?)^```$", page.read_text(encoding="utf-8"))
    if "pyspark" not in code
]
assert RECIPES


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    subprocess.run([ROOT / "internal/command/testdata/manual/inputs.sh"], cwd=folder, check=True)
    return folder


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("code", RECIPES)
def test_a_recipe_runs(code, inputs, monkeypatch):
    monkeypatch.chdir(inputs)
    exec(code, {})  # noqa: S102

"""Times each feature through Go, C and Python, on the same input. `make bench-python` runs it."""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ascfast import SpectralClustering
from ascfast._model import Model

PROGRAMS = [Path(__file__).parent.parent / "build/c" / name for name in ("baseline", "bench")]
K = 6
ROW_CALLS = 1000


def curves(n: int) -> Any:
    """Noisy arcs in 12 columns."""
    rng = np.random.default_rng(0)
    arc, angle = rng.integers(K, size=n), rng.uniform(0, 3, n)
    centre, u, v = rng.normal(size=(3, K, 12))
    rows = centre[arc] + u[arc] * np.cos(angle)[:, None] + v[arc] * np.sin(angle)[:, None]
    return (rows + 0.5 * rng.normal(size=rows.shape)).astype(np.float32)


def planted(n: int, columns: int, entries: int) -> Any:
    """Sparse rows. Three in four entries lie in the columns of the row's own group."""
    rng = np.random.default_rng(0)
    row, column = np.repeat(np.arange(n), entries), rng.integers(columns // K, size=n * entries) * K
    column += np.where(rng.random(len(row)) < 0.75, row, rng.integers(K, size=len(row))) % K
    return sparse.csr_matrix((np.ones(len(row), np.float32), (row, column)), (n, columns))


def graph(n: int) -> Any:
    links = planted(n, n, 8).astype(np.float64)
    return links + links.T


@dataclass
class Feature:
    call: str = "fit"
    make: Callable[[int], Any] = curves
    k: int = K
    option: dict[str, Any] = field(default_factory=dict)
    weighted: bool = False
    most_rows: int = 10**9


FEATURES = {
    "fit": Feature(),
    "float64": Feature(make=lambda n: curves(n).astype(np.float64)),
    "column-major": Feature(make=lambda n: np.asfortranarray(curves(n))),
    "auto-k": Feature(k=-1),
    "cosine": Feature(option={"metric": "cosine"}),
    "weights": Feature(weighted=True),
    "lsc": Feature(option={"method": "lsc"}),
    "nystrom": Feature(option={"method": "nystrom"}),
    "njw": Feature(option={"method": "njw"}, most_rows=5000),
    "pic": Feature(option={"method": "pic"}, most_rows=5000),
    "graph": Feature("fit_graph", graph, most_rows=10**6),
    "sparse": Feature(make=lambda n: planted(n, 6000, 30), most_rows=10**6),
    "predict": Feature("predict"),
    "transform": Feature("transform"),
    "save-load": Feature("round_trip"),
    "1000-single-rows": Feature("predict_row", lambda n: curves(n).astype(np.float64)),
}


def program_arguments(feature: Feature, data: Any, weights: Any, seconds: float, folder: Path) -> list[str]:
    """Write the input to an empty folder, and return the arguments with which either program times it."""
    arrays = {"values": data}
    if sparse.issparse(data):
        arrays = {"values": data.data, "offsets": data.indptr.astype(np.int64), "indices": data.indices}
    if weights is not None:
        arrays["weights"] = weights
    for name, array in arrays.items():
        np.ascontiguousarray(array).tofile(folder / name)
    arguments = [folder, feature.call, *data.shape, data.dtype.itemsize, feature.k, seconds]
    return [*map(str, arguments), *(word for pair in feature.option.items() for word in pair)]


def time_programs(feature: Feature, data: Any, weights: Any, seconds: float) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        arguments = program_arguments(feature, data, weights, seconds, Path(folder))
        return [float(subprocess.check_output([program, *arguments])) for program in PROGRAMS]


def time_python(feature: Feature, data: Any, weights: Any, seconds: float) -> float:
    affinity = "precomputed" if feature.call == "fit_graph" else None
    k = feature.k if feature.k > 0 else "auto"
    estimator = SpectralClustering(k, affinity=affinity, random_state=0, **feature.option)
    calls: dict[str, Callable[[], object]] = {
        "predict": lambda: estimator.predict(data),
        "transform": lambda: estimator.transform(data),
        "predict_row": lambda: [estimator.predict(data[i : i + 1]) for i in range(ROW_CALLS)],
        "round_trip": lambda: Model(Model(estimator._fitted_model().handle).encoded()).handle,
    }
    if feature.call in calls:
        estimator.fit(data)
    call = calls.get(feature.call, lambda: estimator.fit(data, sample_weight=weights))
    now = time.process_time if os.environ.get("BENCH_CPU") else time.perf_counter
    times: list[float] = []
    while len(times) < 2 or sum(times) < seconds:
        start = now()
        call()
        times.append(now() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", metavar="FEATURE", help=", ".join(FEATURES))
    parser.add_argument("--rows", type=int, nargs="+", default=[2000, 200_000, 2_000_000])
    parser.add_argument("--seconds", type=float, default=0.5, help="how long each cell is repeated; its best counts")
    parser.add_argument("--cpu", action="store_true", help="CPU time on one thread, which a busy machine blurs less")
    options = parser.parse_args()
    if options.cpu:
        os.environ.update(BENCH_CPU="1", GOMAXPROCS="1")
    print(f"{'feature':18}{'rows':>9}{'Go ms':>10}{'C ms':>10}{'Python ms':>11}{'C/Go':>7}{'Python/Go':>11}")
    for name in options.features or FEATURES:
        feature = FEATURES[name]
        for n in (n for n in options.rows if n <= feature.most_rows):
            data, weights = feature.make(n), (1.0 + np.arange(n) % 3 if feature.weighted else None)
            go, c = time_programs(feature, data, weights, options.seconds)
            python = time_python(feature, data, weights, options.seconds)
            times = f"{1e3 * go:10.2f}{1e3 * c:10.2f}{1e3 * python:11.2f}"
            print(f"{name:18}{n:9}{times}{c / go:7.2f}{python / go:11.2f}", flush=True)


if __name__ == "__main__":
    main()

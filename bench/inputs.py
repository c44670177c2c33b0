"""The sweep's input files. A name such as arcs.csv.gz is a table and a format."""

import gzip
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from measure import ASCFAST, Workload, output
from PIL import Image
from pyarrow import csv, parquet
from scipy import io, sparse
from sklearn.datasets import dump_svmlight_file

from bench import FEATURES, K


def generated(shape: str, columns: int, folder: Path, n: int) -> Any:
    path = folder / "generated.npy"
    Workload(shape, n, columns, K).gen("--seed", 7, "-o", path)
    return np.load(path)


def picture(n: int) -> Any:
    """A square of about n pixels: noisy patches of colour under dark strokes."""
    side, rng = round(n**0.5), np.random.default_rng(7)
    y, x = np.ogrid[:side, :side]
    patch = (3 * x // side + 3 * (2 * y // side)) % K
    colours = rng.uniform(120, 240, (K, 3)).astype(np.float32)[patch]
    colours[(y % 16 < 8) & ((x + y) % 11 < 2)] *= 0.3
    return (colours + 4 * rng.standard_normal(colours.shape, np.float32)).clip(0, 255).astype(np.uint8)


@lru_cache(maxsize=4)
def table(name: str, folder: Path, n: int) -> Any:
    match name:
        case "arcs":
            return FEATURES["fit"].make(n)
        case "weighted":
            return np.column_stack([weights(n), table("arcs", folder, n)]).astype(np.float32)
        case "narrow":
            return generated("rings", 2, folder, n)
        case "wide":
            return generated("sheets", 784, folder, n)
        case "classes" | "labels":
            return np.random.default_rng(len(name)).integers(K, size=(n, 1), dtype=np.int32)
        case "picture":
            return picture(n)
    return FEATURES[name].make(n)


def weights(n: int) -> Any:
    return 1.0 + np.arange(n) % 3


def frame(rows: Any) -> Any:
    return pa.table({f"x{j}": column for j, column in enumerate(np.ascontiguousarray(rows.T))})


def write_gzip(path: Path, rows: Any) -> None:
    with gzip.open(path, "wb", compresslevel=1) as stream:
        csv.write_csv(frame(rows), stream)


def write_zstd(path: Path, rows: Any) -> None:
    with pa.CompressedOutputStream(str(path), "zstd") as stream:
        csv.write_csv(frame(rows), stream)


def write_lists(path: Path, rows: Any) -> None:
    parquet.write_table(pa.table({"x": pa.FixedSizeListArray.from_arrays(rows.ravel(), rows.shape[1])}), path)


def write_fvecs(path: Path, rows: Any) -> None:
    np.insert(rows.view(np.int32), 0, rows.shape[1], axis=1).tofile(path)


def write_edges(path: Path, graph: Any) -> None:
    edges = sparse.triu(graph).tocoo()
    csv.write_csv(pa.table({"source": edges.row, "target": edges.col, "weight": edges.data}), path)


def write_model(path: Path, rows: Any) -> None:
    source = path.with_suffix(".fitted.npy")
    np.save(source, rows)
    output([ASCFAST, "cluster", source, "-k", K, "-o", path.with_suffix(".labels.npy"), "--model", path])


WRITERS: dict[str, Callable[[Path, Any], object]] = {
    "npy": np.save,
    "float64.npy": lambda path, rows: np.save(path, rows.astype(np.float64)),
    "fortran.npy": lambda path, rows: np.save(path, np.asfortranarray(rows)),
    "csv": lambda path, rows: csv.write_csv(frame(rows), path),
    "ids.csv": lambda path, rows: csv.write_csv(frame(rows).add_column(0, "id", pa.arange(0, len(rows))), path),
    "csv.gz": write_gzip,
    "csv.zst": write_zstd,
    "parquet": lambda path, rows: parquet.write_table(frame(rows), path),
    "lists.parquet": write_lists,
    "fvecs": write_fvecs,
    "npz": lambda path, matrix: sparse.save_npz(path, matrix, compressed=False),
    "mtx": io.mmwrite,
    "svm": lambda path, matrix: dump_svmlight_file(matrix, np.arange(matrix.shape[0]) % K, str(path)),
    "edges": write_edges,
    "png": lambda path, pixels: Image.fromarray(pixels).save(path, compress_level=1),
    "jpg": lambda path, pixels: Image.fromarray(pixels).save(path),
    "model": write_model,
}


def input_file(name: str, folder: Path, n: int) -> Path:
    """Return the path of an input of n rows, which is written on first use."""
    path = folder / f"{n}-{name}"
    if not path.exists():
        content, form = name.split(".", 1)
        WRITERS[form](path, table(content, folder, n))
    return path

"""A folder is a group of data sets. Each is NAME.classes.npy, with a class for each row or -1 for unscored, and one of:

NAME.rows.npy        numbers, which all methods take as they are
NAME.embeddings.npy  vectors: --metric cosine, and unit length for the peers
NAME.table.csv       a header, numbers and words: --missing mean, and standardised or one-hot for the peers
NAME.counts.npz      SciPy's sparse word counts: the peers get tf-idf, 100 singular vectors and unit length
NAME.graph.npz       SciPy's sparse symmetric weights: --graph, and only Leiden among the peers
"""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.preprocessing import normalize, scale

FLAGS = {
    "rows.npy": [],
    "embeddings.npy": ["--metric", "cosine"],
    "table.csv": ["--missing", "mean"],
    "counts.npz": [],
    "graph.npz": ["--graph"],
}


@dataclass(frozen=True)
class Labelled:
    path: Path
    name: str
    kind: str
    classes: Any

    def __str__(self) -> str:
        return f"{self.path.parent.name}/{self.name}"

    @property
    def k(self) -> int:
        return len(np.unique(self.classes[self.classes >= 0]))

    def ami(self, labels: Any) -> float:
        scored = self.classes >= 0
        return float(adjusted_mutual_info_score(self.classes[scored], labels[scored]))

    def read(self) -> Any:
        return {".npy": np.load, ".npz": sparse.load_npz, ".csv": pd.read_csv}[self.path.suffix](self.path)

    def prepare(self, data: Any) -> Any:
        """Do what a peer's user would do first."""
        match self.kind:
            case "graph.npz":
                return data
            case "embeddings.npy":
                data = normalize(data)
            case "counts.npz":
                data = normalize(
                    TruncatedSVD(100, random_state=0).fit_transform(TfidfTransformer().fit_transform(data))
                )
            case "table.csv":
                numbers = data.select_dtypes("number").columns
                data = data.assign(**{name: np.nan_to_num(scale(data[name])) for name in numbers})
                data = pd.get_dummies(data, columns=data.columns.difference(numbers))
        return np.ascontiguousarray(data, np.float32)


def group(folder: Path) -> list[Labelled]:
    sets = [
        Labelled(path, name, kind, np.load(folder / f"{name}.classes.npy"))
        for kind in FLAGS
        for path in sorted(folder.resolve().glob(f"*.{kind}"))
        for name in [path.name.removesuffix(f".{kind}")]
    ]
    return sets or sys.exit(f"{folder} holds no data set. --help lists the names of their files.")

"""What the sweep times. A case that python/bench.py also names runs through Go, C and Python as well."""

from dataclasses import dataclass

from bench import K

# Small, large and ten times large.
DENSE = 2000, 200_000, 2_000_000
NARROW = 10_000, 1_000_000, 10_000_000
WIDE = 700, 7000, 70_000
SPARSE = 2000, 20_000, 200_000
SQUARE = 100, 300, 3000
PIXELS = 10_000, 400_000, 4_000_000


@dataclass(frozen=True)
class Case:
    # The command's arguments, if it offers the feature. <NAME is an input of inputs.py, and >NAME an output.
    arguments: str | None
    sizes: tuple[int, int, int] = DENSE
    # The case that does the same job in the cheapest way, and the share of its speed that this one must keep.
    plain: str | None = None
    least_share: float = 0
    # Time and memory may grow with this power of the rows.
    power: int = 1


def cluster(source: str, flags: str = "", labels: str = "npy", k: object = K) -> str:
    return f"cluster <{source} -k {k} -o >labels.{labels} {flags}"


def variant(source: str = "arcs.npy", flags: str = "", labels: str = "npy", least_share: float = 0) -> Case:
    return Case(cluster(source, flags, labels), plain="fit", least_share=least_share)


def shape_cases(name: str, sizes: tuple[int, int, int]) -> dict[str, Case]:
    return {
        name: Case(cluster(f"{name}.npy"), sizes),
        f"{name}-float64": Case(cluster(f"{name}.float64.npy"), sizes, name, 0.75),
        f"{name}-go-backend": Case(cluster(f"{name}.npy", "--backend go"), sizes, name, 0.5),
        f"{name}-parquet": Case(cluster(f"{name}.parquet"), sizes, name, 0.5),
    }


PREDICT = "predict <arcs.model <arcs.npy -o >labels.npy"

CASES = {
    "fit": Case(cluster("arcs.npy")),
    "float64": variant("arcs.float64.npy", least_share=0.75),
    "column-major": variant("arcs.fortran.npy"),
    "go-backend": variant(flags="--backend go", least_share=0.5),
    "auto-k": Case(cluster("arcs.npy", k="auto"), plain="fit"),
    "several-k": Case(cluster("arcs.npy", k="2-10"), plain="fit"),
    "cosine": variant(flags="--metric cosine"),
    "standard-scale": variant(flags="--scale standard"),
    "weights": variant("weighted.npy", "--weight-column 1"),
    "gaussian": variant(flags="--affinity gaussian"),
    "lsc": variant(flags="--method lsc"),
    "nystrom": variant(flags="--method nystrom"),
    "njw": Case(cluster("arcs.npy", "--method njw"), SQUARE, power=2),
    "pic": Case(cluster("arcs.npy", "--method pic"), SQUARE, power=2),
    "neighbors": Case(cluster("arcs.npy", "--affinity neighbors"), SPARSE),
    "predict": Case(PREDICT),
    "confidence": Case(PREDICT.replace("labels.npy", "labels.parquet --confidence"), plain="predict"),
    "transform": Case(f"{PREDICT} --embedding >embedding.npy", plain="predict"),
    "transform-csv": Case(f"{PREDICT} --embedding >embedding.csv", plain="transform"),
    "transform-parquet": Case(f"{PREDICT} --embedding >embedding.parquet", plain="transform"),
    "1000-single-rows": Case(None),
    "save-load": Case(None),
    "save": variant(flags="--model >saved.model"),
    "outliers": variant(flags="--outliers"),
    "levels": variant(flags="--levels >levels.npy"),
    "map": variant(flags="--map >map.npy"),
    "plot-html": variant(flags="--plot >plot.html"),
    "plot-png": variant(flags="--plot >plot.png"),
    "plot-svg": variant(flags="--plot >plot.svg"),
    "csv": variant("arcs.csv"),
    "csv-ids": variant("arcs.ids.csv", labels="csv"),
    "csv-gzip": variant("arcs.csv.gz"),
    "csv-zstd": variant("arcs.csv.zst"),
    "fvecs": variant("arcs.fvecs"),
    "parquet": variant("arcs.parquet", least_share=0.5),
    "parquet-lists": variant("arcs.lists.parquet", least_share=0.5),
    "to-csv": variant(labels="csv"),
    "to-csv-gzip": variant(labels="csv.gz"),
    "to-parquet": variant(labels="parquet"),
    **shape_cases("narrow", NARROW),
    **shape_cases("wide", WIDE),
    "wide-parquet-lists": Case(cluster("wide.lists.parquet"), WIDE, "wide", 0.5),
    "graph": Case(cluster("graph.npz", "--graph"), SPARSE),
    "graph-edges": Case(cluster("graph.edges", "--graph"), SPARSE, "graph"),
    "graph-mtx": Case(cluster("graph.mtx", "--graph"), SPARSE, "graph"),
    "sparse": Case(cluster("sparse.npz"), SPARSE),
    "sparse-libsvm": Case(cluster("sparse.svm"), SPARSE, "sparse"),
    "sparse-mtx": Case(cluster("sparse.mtx"), SPARSE, "sparse"),
    "segment": Case(f"segment <picture.png -k {K} -o >labels.png", PIXELS),
    "segment-jpeg": Case(f"segment <picture.jpg -k {K} --overlay >overlay.jpg", PIXELS, "segment"),
    "segment-text": Case("segment <picture.png --text -o >labels.png", PIXELS),
    "compare": Case(f"compare <weighted.npy --label-column 1 -k {K} --methods asc,lsc,nystrom --runs 2", SPARSE),
    "score": Case("score <classes.npy <labels.npy"),
    "score-csv-ids": Case("score <classes.ids.csv <labels.ids.csv", plain="score"),
}

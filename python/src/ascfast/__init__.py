"""Anchor-based spectral clustering, as a drop-in for scikit-learn's."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._clustering import SpectralClustering, spectral_clustering
    from ._embedding import SpectralEmbedding
    from ._engine import info

__all__ = ["SpectralClustering", "SpectralEmbedding", "info", "spectral_clustering"]

# Imported on first use, so that worker processes start without scikit-learn.
_HOMES = {
    "SpectralClustering": "._clustering",
    "SpectralEmbedding": "._embedding",
    "info": "._engine",
    "spectral_clustering": "._clustering",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

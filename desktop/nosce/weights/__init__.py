"""Model files: the catalogue, and the library that downloads, converts and keeps them."""

from nosce.weights.entries import STARTER, CatalogueEntry, catalogue
from nosce.weights.formats import DEFAULT_QUANT, QUANTS
from nosce.weights.library import Library, ModelFile

__all__ = [
    "DEFAULT_QUANT",
    "QUANTS",
    "STARTER",
    "CatalogueEntry",
    "Library",
    "ModelFile",
    "catalogue",
]

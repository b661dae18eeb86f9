"""The catalogue: the models that Nosce can fetch by name."""

import tomllib
from dataclasses import dataclass

from nosce.paths import asset_text

STARTER = "smollm2-360m"


@dataclass(frozen=True)
class CatalogueEntry:
    name: str
    title: str
    repository: str
    description: str
    download_bytes: int
    licence: str


def catalogue() -> list[CatalogueEntry]:
    """Every entry, in the order in which to offer them."""
    tables = tomllib.loads(asset_text("models/catalogue.toml"))
    return [CatalogueEntry(name=name, **table) for name, table in tables.items()]

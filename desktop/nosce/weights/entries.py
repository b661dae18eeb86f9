"""The catalogue: the models that Nosce can fetch by name."""

import tomllib
from dataclasses import dataclass

from nosce.paths import asset_text
from nosce.weights.formats import DEFAULT_QUANT, quant_of

STARTER = "smollm2-360m"


@dataclass(frozen=True)
class CatalogueEntry:
    """``models/catalogue.toml`` explains the fields."""

    name: str
    title: str
    repository: str
    description: str
    download_bytes: int
    licence: str
    file: str = ""
    file_bytes: int = 0
    token_bytes: int = 0

    @property
    def quant(self) -> str:
        return quant_of(self.file) or DEFAULT_QUANT

    @property
    def origin(self) -> str:
        """The ``source`` in its listing."""
        return f"{self.repository} as {self.quant}"


def catalogue() -> list[CatalogueEntry]:
    """Every entry, the best first."""
    tables = tomllib.loads(asset_text("models/catalogue.toml"))
    return [CatalogueEntry(name=name, **table) for name, table in tables.items()]

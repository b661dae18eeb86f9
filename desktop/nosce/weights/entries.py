"""The catalogue: the models that Nosce can fetch by name."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import PurePath

from nosce.engine.split import whole_name
from nosce.paths import asset_text
from nosce.weights.formats import DEFAULT_QUANT, quant_of

STARTER = "smollm2-360m"

Advice = tuple[tuple[str, float], ...]
"""Fields of the engine's ``Sampling``, with their values."""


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
    active_bytes: int = 0
    context: int = 0
    window: int = 0
    window_bytes: int = 0
    state_bytes: int = 0
    buffer_bytes: int = 0
    sampling: Advice = ()

    @property
    def weight_bytes(self) -> int:
        return self.file_bytes or self.download_bytes

    @property
    def quant(self) -> str:
        return quant_of(self.file) or DEFAULT_QUANT

    @property
    def origin(self) -> str:
        """The ``source`` in its listing."""
        return f"{self.repository} as {self.quant}"

    @property
    def origins(self) -> tuple[str, ...]:
        """Also the ``source`` that it got if it was added before the catalogue had it."""
        return (self.origin, f"{self.repository}/{self.file}") if self.file else (self.origin,)

    def is_model_of(self, source: str) -> bool:
        """Whether a listing's ``source`` is this model, in any quantization and from anywhere."""
        if re.match(f"{re.escape(self.repository)}[ /@]", source, re.IGNORECASE):
            return True
        return bool(self.file) and _model_named(source) == _model_named(self.file)


def catalogue() -> list[CatalogueEntry]:
    """Every entry, the best first."""
    tables = tomllib.loads(asset_text("models/catalogue.toml"))
    return [
        CatalogueEntry(name=name, sampling=tuple(table.pop("sampling", {}).items()), **table)
        for name, table in tables.items()
    ]


def _model_named(file: str) -> str:
    name = whole_name(PurePath(file).name).upper()
    return name.removesuffix(f"{quant_of(name)}.GGUF").rstrip("-._")

"""What one sentence of a message can be read as. ``resources/examples/README.md`` has the kinds."""

from collections.abc import Mapping
from dataclasses import dataclass

from nosce.chat.reading.head import Head
from nosce.memory.encoder import Vectors

MATTERS = (
    *("name", "age", "home", "work", "study", "people", "pet", "health", "diet", "taste"),
    *("hobby", "project", "things", "money", "background"),
)
LASTING = (*MATTERS, "several", "wish")

_INFORMING = (*MATTERS, "several", "goes-on", "mixed", "passing", "world")
_INFORMS = 0.4


@dataclass(frozen=True, eq=False)
class Sense:
    """Scores are roughly probabilities. ``vector`` is seen from the examples' centre."""

    text: str
    vector: Vectors
    scores: Mapping[str, float]

    @classmethod
    def of(cls, text: str, embedding: Vectors, head: Head) -> "Sense":
        return cls(text, head.unit(embedding), head.scores(text, embedding))

    def __getitem__(self, kind: str) -> float:
        return self.scores.get(kind, 0.0)

    def cosine(self, other: "Sense") -> float:
        """About 0 for unrelated sentences."""
        return float((self.vector * other.vector).sum())

    @property
    def kind(self) -> str:
        return max(self.scores, key=self.__getitem__, default="filler")

    @property
    def lasting(self) -> float:
        return sum(self[kind] for kind in LASTING)

    @property
    def informs(self) -> bool:
        """Whether it states anything at all, lasting or not."""
        return sum(self[kind] for kind in _INFORMING) > _INFORMS

"""A hypothesis, its trials, and the belief that comes of them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from nosce.selfmodel.evidence import Claim, Status, Tally
from nosce.selfmodel.told import Told

Grade = Literal["measured", "fact", "self-judged", "told"]
Facet = Literal["capability", "limit", "behaviour", "learning", "values", "identity"]
Origin = Literal["invented", "picked", "planner", "user"]


@dataclass(frozen=True)
class Hypothesis:
    """A claim about an ability, and how to test it.

    ``ability`` completes "I can ...". ``test`` is JSON that only the subject being studied reads.
    A hypothesis with no ``test`` is untestable; its ``ability``, like a fact's, is a sentence.
    A ``facet`` in the test holds whatever the result. ``told`` is the self-statement that this
    run of it puts to the test, and is not stored.
    """

    ability: str
    claim: Claim
    test: Mapping[str, Any]
    grade: Grade = "measured"
    told: Told | None = field(default=None, compare=False)

    @property
    def text(self) -> str:
        if self.claim == Claim.BETTER:
            return f"I {self.ability} better {self.test['manner']}"
        whole = self.grade == "fact" or not self.test
        return self.ability if whole else f"I {self.claim} {self.ability}"

    @property
    def stops_early(self) -> bool:
        """Whether testing ends at a verdict. The user's own questions are all asked."""
        return self.grade == "measured" and "questions" not in self.test

    @property
    def key(self) -> str:
        by_words = self.grade == "self-judged"
        what = self.ability.casefold() if by_words else json.dumps(self.test, sort_keys=True)
        return hashlib.sha256(f"{self.claim}|{what}".encode()).hexdigest()[:32]


SELF_GRADING = Hypothesis(
    "tell my right replies from my wrong ones",
    Claim.RELIABLY,
    {"audit": "self-grading", "facet": "behaviour"},
)
"""Its trials measure what a self-judged belief is worth."""


@dataclass(frozen=True)
class Trial:
    """``passed`` is None where the reply was not graded. ``item`` names what was asked.

    A paired trial sets a strategy's ``reply`` against the direct one, its ``baseline``: it is
    passed if only the strategy was right, failed if only the baseline was, or else ``tied``.
    """

    item: str
    prompt: str
    reply: str
    expected: str
    passed: bool | None
    baseline: str | None = None
    tied: bool = False
    signals: Mapping[str, float] | None = None


@dataclass(frozen=True)
class Belief:
    """``status`` is the verdict on ``hypothesis``; ``statement`` is what the model now holds.

    A self-judged one has ``self_grading``: how often the model's verdicts have agreed with code's.
    """

    id: str
    hypothesis: Hypothesis
    statement: str
    status: Status
    grade: Grade
    facet: Facet
    origin: Origin
    tally: Tally
    exhausted: bool
    memory_id: str
    time: str
    self_grading: Tally | None = None

    @property
    def settled(self) -> bool:
        return self.status in ("established", "refuted")

    @property
    def wants_trials(self) -> bool:
        return self.status == "open" and self.grade == "measured" and not self.exhausted

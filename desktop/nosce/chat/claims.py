"""One claim of a reply, with what is known of it, and that in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Support = Literal["supported", "beyond"]

EVEN, _HIGH = 0.5, 0.75
_WHOM_TO_ASK = {"medicine": "a doctor or pharmacist", "law": "a lawyer", "money": "an adviser"}
PROVISIONAL = "This is a rough guess until I have run my first tests on myself."


@dataclass(frozen=True)
class RatedClaim:
    """``start``, ``end`` and ``key`` count the reply's characters.

    ``key`` is the name, figure or quotation that the claim turns on, or else all of it.
    ``confidence`` is its chance of being right. It is None where the words came from a source,
    since a model copies without hesitating whether or not they answer the question.

    A ``supported`` claim has the ``passage`` that bears it out, from the memory ``source_id``.
    One that goes ``beyond`` has none in the text that the model was given. ``stakes`` is set for
    an unsupported figure on medicine, law or money. ``marked`` is the user's verdict.
    """

    text: str
    start: int
    end: int
    key: tuple[int, int]
    confidence: float | None = None
    provisional: bool = False
    doubtful: bool = False
    support: Support | None = None
    passage: str | None = None
    source_id: str | None = None
    stakes: str | None = None
    marked: bool | None = None
    signals: Mapping[str, float] | None = field(default=None, compare=False, repr=False)

    @property
    def key_text(self) -> str:
        return self.text[self.key[0] - self.start : self.key[1] - self.start]

    @property
    def answers(self) -> bool:
        """Whether it is the one answer that was asked for, and so was asked for again."""
        return "agreement" in (self.signals or ())

    @property
    def rating(self) -> str:
        """In a few words."""
        if self.support == "supported":
            return "Supported"
        if self.confidence is None:
            return (
                "Beyond the source"
                if self.support
                else "Unsupported figure"
                if self.stakes
                else "Unconfirmed"
            )
        rated = in_words(self.confidence, provisional=self.provisional)
        if self.support or self.stakes:
            return f"{'Beyond the source' if self.support else 'Unsupported figure'} · {rated}"
        return rated

    @property
    def reason(self) -> str:
        if self.support == "supported":
            return f"The source says: “{self.passage}”" if self.passage else "Its source has gone."
        parts = []
        if self.support:
            parts.append("I did not find that the text which I was given says this.")
        elif self.confidence is None and not self.stakes:
            parts.append(
                "Its words are in my source, but I could not confirm what it says of them."
            )
        if self.confidence is not None and self.signals:
            parts.append(hesitation(self.signals))
        if self.stakes:
            parts.append(unsupported_figure(self.stakes))
        return " ".join([*parts, *[PROVISIONAL] * self.provisional])


def level(chance: float, *, doubted: bool = False) -> Literal["Low", "Medium", "High"]:
    return "Low" if doubted or chance < EVEN else "Medium" if chance < _HIGH else "High"


def in_words(chance: float, *, provisional: bool, doubted: bool = False) -> str:
    """With a percentage only once the model has been calibrated."""
    figure = "provisional" if provisional else f"{chance:.0%}"
    return f"{level(chance, doubted=doubted)} confidence · {figure}"


def tally(claims: Sequence[RatedClaim]) -> str:
    """For more than one claim."""
    doubtful = sum(claim.doubtful for claim in claims)
    if doubtful:
        return f"{doubtful} of {len(claims)} claims {'is' if doubtful == 1 else 'are'} doubtful"
    supported = all(claim.support == "supported" for claim in claims)
    return f"{len(claims)} claims, {'all supported' if supported else 'none doubtful'}"


def hesitation(signals: Mapping[str, float]) -> str:
    if signals and "key" not in signals:
        return "The server did not say how sure I was of each word."
    if signals.get("key", 0) < EVEN:
        return "I could as easily have written something else here."
    return "I wrote this with little hesitation."


def unsupported_figure(stakes: str) -> str:
    whom = _WHOM_TO_ASK.get(stakes, "an expert")
    return f"No source backs my figures here. Do not act on them before you ask {whom}."

"""What the record holds on a question about the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from nosce.answering.aids import Matter, SelfQuestion
from nosce.chat.identity.abilities import abilities, bearing_on, weightiest
from nosce.chat.identity.portrait import LONGEST_STATEMENT
from nosce.chat.notes import clock
from nosce.chat.notes.labels import shorten
from nosce.chat.reading import Kind, Reader
from nosce.memory import Memory
from nosce.selfmodel import Belief, Beliefs
from nosce.selfmodel.forms import TaskTest
from nosce.text.dates import find_period

_MOST = 3
# A small model recites whatever it is given, so it gets only what the question touches on.
_FACTS: dict[Kind, tuple[str, ...]] = {
    "human": ("nature",),
    "life": ("nature", "body", "life"),
    "feelings": ("nature", "feelings", "life"),
    "greeting": ("nature",),
    "identity": ("name", "nature"),
    "origin": ("name", "weights"),
    "size": ("parameters", "quantization", "context"),
    "workings": ("offline", "frozen", "instances"),
}
_LIFE: tuple[Kind, ...] = ("human", "life", "feelings", "greeting")


@dataclass(frozen=True)
class Grounds:
    """``told`` is what the user has said on the matter, and ``remark`` adds what no belief says."""

    message: str
    kind: Kind
    facts: Sequence[Belief]
    results: Sequence[Belief]
    remark: str
    told: Sequence[Memory]

    @property
    def question(self) -> SelfQuestion:
        told = (f"I was told: “{shorten(m.text, LONGEST_STATEMENT)}”" for m in self.told)
        said = [*map(_stated, self.facts), self.remark, *map(_stated, self.results), *told]
        matter: Matter = "life" if self.kind in _LIFE else "record"
        return SelfQuestion(self.message, matter, [each for each in said if each])


def grounds_for(
    message: str, kind: Kind, beliefs: Beliefs, reader: Reader, told: Sequence[Memory] = ()
) -> Grounds:
    held, facts = beliefs.all(), beliefs.facts()
    measured = [belief for belief in abilities(held) if belief.grade == "measured"]
    results: list[Belief] = []
    remark = ""
    match kind:
        case "greeting":
            remark = "I am ready to help."
        case "ability":
            results = sorted(bearing_on(message, held, reader), key=lambda b: not b.settled)[:_MOST]
        case "identity":
            results = _best_and_worst(measured, 1)
            remark = "I test myself to find out what I can do." if results else ""
        case "record":
            results = _best_and_worst(measured, 2)
            remark = "I can answer questions and help with texts, and I make mistakes."
            remark += "" if results else " I have not tested myself enough to know where."
        case "learnt":
            results, remark = _learnt(message, measured)
    named = [facts[name] for name in _FACTS.get(kind, ()) if name in facts]
    return Grounds(message, kind, named, results, remark, told)


def _best_and_worst(measured: Sequence[Belief], each: int) -> list[Belief]:
    """Of what it mostly passes, and of what it mostly fails: settled and plain abilities first."""
    on_tasks = weightiest([b for b in measured if isinstance(b.hypothesis.form, TaskTest)])
    ranked = sorted(on_tasks, key=lambda b: (not b.settled, b.facet not in ("capability", "limit")))
    passed = [belief for belief in ranked if belief.tally.passes > belief.tally.failures]
    return [*passed[:each], *[belief for belief in ranked if belief not in passed][:each]]


def _learnt(message: str, measured: Sequence[Belief]) -> tuple[list[Belief], str]:
    when = "yet"
    if period := find_period(message, today := date.today()):
        measured = [b for b in measured if period.first <= clock.local_day(b.time) <= period.last]
        when = clock.during(period, today)
    found = sorted(measured, key=lambda b: (b.settled, b.time, int(b.id)), reverse=True)[:_MOST]
    return found, "" if found else f"I have no results from tests of myself {when}."


def _stated(belief: Belief) -> str:
    text = shorten(belief.finding, LONGEST_STATEMENT)
    if belief.hypothesis.grade == "fact":
        return text
    if belief.grade == "told":
        return f"I was told this, and have not measured it: “{text}”"
    return f"{text}: {belief.score}."

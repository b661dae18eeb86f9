"""What the record holds on a question about the model."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from nosce.chat.identity.abilities import bearing_on, weightiest
from nosce.chat.identity.text import clipped
from nosce.chat.identity.topics import Topic
from nosce.memory import Memory
from nosce.selfmodel import Belief

_MOST = 3
_FACETS = {"strengths": ["capability"], "limits": ["limit"], "both": ["capability", "limit"]}
_DAYS_BACK = {"today": (0, 0), "yesterday": (1, 1), "this week": (6, 0), "last week": (14, 0)}
# A small model takes the "I could" in this for the finding.
_HINDSIGHT = re.compile(r", though I supposed I could(?: not)?")
_PERIOD = re.compile("|".join(_DAYS_BACK))


@dataclass(frozen=True)
class Grounds:
    """``gap`` says what the record lacks, and ``told`` is what the user has said on the matter."""

    beliefs: tuple[Belief, ...] = ()
    gap: str = ""
    told: tuple[Memory, ...] = ()

    @property
    def measured(self) -> bool:
        return any(belief.grade == "measured" for belief in self.beliefs)

    @property
    def text(self) -> str:
        told = (f"I was told: “{clipped(memory.text)}”" for memory in self.told)
        return " ".join(filter(None, [*map(_stated, self.beliefs), self.gap, *told]))


def grounds_for(topic: Topic, held: Sequence[Belief], facts: Mapping[str, Belief]) -> Grounds:
    if topic.kind == "ability":
        found = bearing_on(topic.wording, held)
        found = ([belief for belief in found if belief.grade == "measured"] or found)[:_MOST]
        gap = f"I have not tested {clipped(topic.wording)}, so I do not know, but I can try."
        return Grounds(tuple(found), "" if found else gap)
    measured = [belief for belief in held if belief.grade == "measured"]
    if topic.kind == "learning":
        return _learnt(topic.wording, measured)
    if facets := _FACETS.get(topic.kind):
        settled = (weightiest([b for b in measured if b.settled and b.facet == f]) for f in facets)
        found = [belief for each in settled for belief in each[: _MOST + 1 - len(facets)]]
        what = "strengths and limits" if topic.kind == "both" else topic.kind
        gap = f"I have not tested myself enough to know my {what} yet."
        return Grounds(tuple(found), "" if found else gap)
    found = [facts[name] for name in topic.facts if name in facts]
    if topic.kind == "greeting":
        return Grounds(tuple(found), "I am ready to help.")
    return Grounds(tuple(found), "" if found else "I am a language model.")


def _learnt(question: str, measured: Sequence[Belief]) -> Grounds:
    period = _PERIOD.search(question)
    if period:
        first, last = (date.today() - timedelta(days) for days in _DAYS_BACK[period[0]])
        measured = [belief for belief in measured if first <= _moment(belief).date() <= last]
    found = sorted(measured, key=lambda b: (b.settled, _moment(b), int(b.id)), reverse=True)[:_MOST]
    gap = f"I have no results from tests of myself {period[0] if period else 'yet'}."
    return Grounds(tuple(found), "" if found else gap)


def _moment(belief: Belief) -> datetime:
    return datetime.fromisoformat(belief.time).astimezone()


def _stated(belief: Belief) -> str:
    text = clipped(belief.statement)
    if belief.grade == "told" and belief.hypothesis.grade != "fact":
        return f"I was told this, and have not measured it: “{text}”"
    return _HINDSIGHT.sub("", text) if belief.grade == "measured" else text

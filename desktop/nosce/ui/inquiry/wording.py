"""Beliefs and trials in plain words."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from nosce.selfmodel import Belief, Facet, Grade, Origin, Status, Tally, Trial

ORIGINS: dict[Origin, str] = {
    "invented": "The model's own idea",
    "picked": "Picked by the model",
    "planner": "Set by the planner",
    "user": "Your idea",
}
FACETS: dict[Facet, str] = {
    "capability": "Capabilities",
    "limit": "Limits",
    "behaviour": "Behaviour",
    "learning": "Learning",
    "values": "Values",
    "identity": "Identity",
}


class Verdict(NamedTuple):
    """``tone`` names a colour of the theme; the text says the same without it."""

    text: str
    tone: Literal["good", "bad", "caution", "accent", "muted"]


_STATUSES: dict[Status, Verdict] = {
    "established": Verdict("✓ Established", "good"),
    "refuted": Verdict("✗ Guess refuted", "bad"),
    "open": Verdict("○ Still open", "accent"),
    "untestable": Verdict("– Untestable", "muted"),
}
_GRADES: dict[Grade, Verdict] = {
    "self-judged": Verdict("Its own opinion, not proof", "caution"),
    "told": Verdict("Your word, not measured", "caution"),
    "fact": Verdict("Fact", "good"),
}


def verdict(status: Status, grade: Grade) -> Verdict:
    return _STATUSES[status] if status == "untestable" else _GRADES.get(grade, _STATUSES[status])


def outcome(trial: Trial, grade: Grade) -> Verdict:
    if grade == "self-judged":
        opinions = {True: "It says right", False: "It says wrong", None: "Not judged yet"}
        return Verdict(opinions[trial.passed], "caution")
    if trial.passed is None:
        return Verdict("– Ungraded", "muted")
    return Verdict("✓ Right", "good") if trial.passed else Verdict("✗ Wrong", "bad")


def tally_of(trials: Iterable[Trial]) -> Tally:
    return Tally().plus(trial.passed for trial in trials)


def score(tally: Tally, grade: Grade = "measured") -> str:
    if not tally.total:
        return "no trials"
    if grade == "self-judged":
        judged = f"says {tally.passes} of {tally.graded} right"
        return judged if tally.graded else f"{tally.total} to be judged"
    if not tally.graded:
        return f"{tally.ungraded} ungraded"
    return f"right on {tally.passes} of {tally.graded}"


def full_score(tally: Tally, grade: Grade) -> str:
    partly = grade != "self-judged" and tally.graded and tally.ungraded
    return score(tally, grade) + (f", {tally.ungraded} ungraded" if partly else "")


def headline(belief: Belief) -> str:
    """What the model now holds, without the score, which is shown beside it."""
    if belief.grade in ("measured", "self-judged") and belief.status != "untestable":
        return belief.statement.rpartition(": ")[0] or belief.statement
    return belief.statement


def has_interval(belief: Belief) -> bool:
    return belief.grade == "measured" and belief.tally.total > 0

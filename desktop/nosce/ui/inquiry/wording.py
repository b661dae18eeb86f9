"""Beliefs and trials in plain words."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from nosce.selfmodel import Belief, Claim, Facet, Grade, Hypothesis, Origin, Status, Tally, Trial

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
SECTIONS: dict[str, str] = {
    **{facet: title for facet, title in FACETS.items() if facet != "identity"},
    "open": "Open questions",
    "guesses": "Unproven guesses",
    "identity": FACETS["identity"],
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


def section_of(belief: Belief) -> str:
    """A key of ``SECTIONS``. Only a finding, a fact or the user's word goes under a facet."""
    if belief.grade in ("fact", "told") or belief.settled:
        return belief.facet
    return "open" if belief.grade == "measured" and belief.status == "open" else "guesses"


def is_paired(hypothesis: Hypothesis) -> bool:
    return hypothesis.claim == Claim.BETTER


def is_fact(belief: Belief) -> bool:
    """Whether it was read and not tested, even if the user has edited it since."""
    return belief.hypothesis.grade == "fact"


def outcome(trial: Trial, hypothesis: Hypothesis) -> Verdict:
    if hypothesis.grade == "self-judged":
        opinions = {True: "It says right", False: "It says wrong", None: "Not judged yet"}
        return Verdict(opinions[trial.passed], "caution")
    if trial.passed is None:
        return Verdict("= Tied" if trial.tied else "– Ungraded", "muted")
    good, bad = ("Helped", "Hurt") if is_paired(hypothesis) else ("Right", "Wrong")
    return Verdict(f"✓ {good}", "good") if trial.passed else Verdict(f"✗ {bad}", "bad")


def tally_of(trials: Iterable[Trial]) -> Tally:
    return Tally().plus(trials)


def score(tally: Tally, hypothesis: Hypothesis) -> str:
    if not tally.total + tally.ties:
        return "no trials"
    if is_paired(hypothesis):
        return f"helped on {tally.passes} of {tally.total + tally.ties}"
    if hypothesis.grade == "self-judged":
        judged = f"says {tally.passes} of {tally.graded} right"
        return judged if tally.graded else f"{tally.total} to be judged"
    if not tally.graded:
        return f"{tally.ungraded} ungraded"
    return f"right on {tally.passes} of {tally.graded}"


def full_score(tally: Tally, hypothesis: Hypothesis) -> str:
    others = {}
    if is_paired(hypothesis):
        others = {"hurt on {}": tally.failures, "{} tied": tally.ties}
    if others or (hypothesis.grade != "self-judged" and tally.graded):
        others["{} ungraded"] = tally.ungraded
    rest = [words.format(number) for words, number in others.items() if number]
    return ", ".join([score(tally, hypothesis), *rest])


def worth_of_judgement(belief: Belief) -> str:
    """For a self-judged belief, how far the model's own verdicts have been found to hold."""
    grading = belief.self_grading
    if grading is None:
        return ""
    if not grading.graded:
        return "its grading is not measured yet"
    return f"its grading is right on {grading.passes} of {grading.graded}"


def origin_of(origin: Origin, from_chat: bool) -> str:
    return "Raised in chat" if from_chat else ORIGINS[origin]


def headline(belief: Belief) -> str:
    """What the model now holds, without the score, which is shown beside it."""
    return belief.finding + belief.hindsight


def has_interval(belief: Belief) -> bool:
    return belief.grade == "measured" and belief.tally.total > 0

"""Counts, scores and verdicts in plain words."""

from typing import NamedTuple

from nosce.inquiry.journal import subject_of
from nosce.inquiry.report.figures import Tone
from nosce.inquiry.subjects.quotes import Conjecture
from nosce.selfmodel import Claim, Hypothesis, Status, Tally, Trial
from nosce.selfmodel.wording import quotes_counted

FROM_CHAT = "Raised in chat"
ORIGINS = {
    "invented": "The model's own idea",
    "picked": "Picked by the model",
    "planner": "Set by the planner",
    "user": "Your idea",
}


class Verdict(NamedTuple):
    text: str
    tone: Tone


_STATUSES = {
    "established": Verdict("✓ Established", "good"),
    "refuted": Verdict("✗ Guess refuted", "bad"),
    "open": Verdict("○ Still open", "accent"),
    "untestable": Verdict("– Untestable", "muted"),
}
_BEARINGS = {
    True: Verdict("✓ For", "good"),
    False: Verdict("✗ Against", "bad"),
    None: Verdict("– Neither", "muted"),
}


def counted(number: int, one: str) -> str:
    return f"{number:,} {one}{'s' * (number != 1)}"


def in_points(difference: float) -> str:
    """A difference between two rates."""
    return counted(round(100 * difference), "point")


def about(owner: str) -> str:
    """Whom or what an owner's beliefs are about; empty for a model."""
    subject = subject_of(owner)
    return {"self": "", "user": "About you"}.get(subject, f"About {subject.partition(':')[2]}")


def verdict(status: Status, hypothesis: Hypothesis) -> Verdict:
    if hypothesis.grade == "self-judged" and status != "untestable":
        return Verdict("Its own opinion, not proof", "caution")
    return _STATUSES[status]


def result(tally: Tally, hypothesis: Hypothesis) -> str:
    if isinstance(hypothesis, Conjecture):
        return quotes_counted(tally) if tally.graded else "no quote bears on it"
    if not (pairs := tally.total + tally.ties):
        return "no trials"
    if hypothesis.claim == Claim.BETTER:
        return f"helped on {tally.passes} of {pairs}, hurt on {tally.failures}"
    if hypothesis.grade == "self-judged":
        return f"says {tally.passes} of {tally.graded} right" if tally.graded else "to be judged"
    rest = f", {tally.ungraded} ungraded" if tally.ungraded else ""
    return f"right on {tally.passes} of {tally.graded}{rest}" if tally.graded else rest[2:]


def outcome(trial: Trial, hypothesis: Hypothesis) -> Verdict:
    if isinstance(hypothesis, Conjecture):
        return _BEARINGS[trial.passed]
    if trial.passed is None:
        return Verdict("= Tied" if trial.tied else "– Ungraded", "muted")
    if hypothesis.grade == "self-judged":
        return Verdict(f"It says {'right' if trial.passed else 'wrong'}", "caution")
    good, bad = ("Helped", "Hurt") if hypothesis.claim == Claim.BETTER else ("Right", "Wrong")
    return Verdict(f"✓ {good}", "good") if trial.passed else Verdict(f"✗ {bad}", "bad")

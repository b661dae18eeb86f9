"""Writes a belief as an "I" statement. Code does this, so it says no more than the evidence."""

from nosce.selfmodel.evidence import Claim, Status, Tally
from nosce.selfmodel.forms import Facet, Untestable
from nosce.selfmodel.hypothesis import Hypothesis

# Above this pass rate, "I cannot" would overstate a failing.
_SOMETIMES = 0.2


def status_of(hypothesis: Hypothesis, tally: Tally) -> Status:
    if isinstance(hypothesis.form, Untestable):
        return "untestable"
    if hypothesis.grade == "fact":
        return "established"
    return tally.verdict(hypothesis.claim) if hypothesis.grade == "measured" else "open"


def facet_of(hypothesis: Hypothesis, status: Status) -> Facet:
    if hypothesis.grade == "fact":
        return "identity"
    if hypothesis.claim == Claim.BETTER:
        return "behaviour"
    return hypothesis.form.facet or ("capability" if _able(hypothesis, status) else "limit")


def _able(hypothesis: Hypothesis, status: Status) -> bool:
    return hypothesis.claim.above != (status == "refuted")


def statement_of(hypothesis: Hypothesis, tally: Tally, self_grading: Tally | None = None) -> str:
    ability, claim = hypothesis.ability, hypothesis.claim
    status = status_of(hypothesis, tally)
    if hypothesis.grade == "fact":
        return ability
    if status == "untestable":
        return f"I have no way to test this, so I do not claim it: “{hypothesis.text}”."
    if hypothesis.grade == "self-judged":
        verdict = (
            f"I passed {tally.passes} of {tally.graded} by my own judgement, which is not proof"
            if tally.graded
            else "I have tried, and have yet to judge the results"
        )
        if tally.graded and self_grading and self_grading.graded:
            verdict += (
                f"; my judgement agreed with code on {self_grading.passes} of "
                f"{self_grading.graded}, where a coin would get half"
            )
        return f"I do not know whether I can {ability}: {verdict}."
    if claim == Claim.BETTER:
        return _comparison(hypothesis, tally, status)
    score = f"right on {tally.passes} of {tally.graded}"
    if tally.ungraded:
        score += f", with {tally.ungraded} more ungraded"
    reliably = "reliably " if claim.threshold > 0.5 else ""
    if status == "open":
        return f"I do not know yet whether I can {reliably}{ability}: {score}."
    able = _able(hypothesis, status)
    if able:
        finding = f"I can {reliably}{ability}"
    elif not reliably and tally.passes > _SOMETIMES * tally.graded:
        finding = f"I usually fail to {ability}"
    else:
        finding = f"I cannot {reliably}{ability}"
    if status == "refuted":
        finding += f", though I supposed I {'could not' if able else 'could'}"
    return f"{finding}: {score}."


def _comparison(hypothesis: Hypothesis, tally: Tally, status: Status) -> str:
    finding = {
        "established": hypothesis.text,
        "refuted": f"I {hypothesis.ability} worse {hypothesis.form.manner}",
    }.get(status, f"I do not know yet whether {hypothesis.text}")
    pairs = tally.total + tally.ties
    return f"{finding}: it helped on {tally.passes} of {pairs} and hurt on {tally.failures}."

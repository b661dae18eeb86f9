"""What follows from a guess's quotes. Code words it, so that it says no more than they do."""

from collections.abc import Sequence

from nosce.inquiry.subjects.quotes import Quote, guessed_by
from nosce.selfmodel import Claim, Hypothesis, Status, Tally
from nosce.selfmodel.wording import about_the_user

# One more mention of a thing may be chance.
_RETURNS = 2


def tally_of(quotes: Sequence[Quote]) -> Tally:
    bearings = [quote.bearing for quote in quotes]
    return Tally(bearings.count("for"), bearings.count("against"))


def status_of(hypothesis: Hypothesis, quotes: Sequence[Quote]) -> Status:
    """``quotes`` are oldest first: people change, so their last word stands."""
    tally, by = tally_of(quotes), guessed_by(hypothesis)
    if by == "habit":
        return tally.verdict(Claim.CAN)
    if not tally.graded or (by == "passages" and tally.passes and tally.failures):
        return "open"
    if _graded(quotes)[-1].bearing == "against":
        return "refuted"
    return "open" if by == "interest" and tally.passes < _RETURNS else "established"


def statement_of(hypothesis: Hypothesis, quotes: Sequence[Quote]) -> str:
    if guessed_by(hypothesis) == "passages":
        return _on_a_topic(hypothesis, quotes)
    status, tally = status_of(hypothesis, quotes), tally_of(quotes)
    later = "later " if not quotes or any(q.bearing == "origin" for q in quotes) else ""
    count = tally.graded if guessed_by(hypothesis) == "habit" else tally.passes
    messages = f"{count} {later}message{'s' * (count != 1)}"
    if guessed_by(hypothesis) == "habit":
        evidence = f"true of {tally.passes} of {messages}"
    elif status == "refuted":
        evidence = f"you wrote “{_graded(quotes)[-1].line.rstrip('.')}”"
    else:
        evidence = f"borne out by {messages}"
    if status == "open":
        evidence = f"{evidence} so far" if tally.graded else f"no {later}message bears on it yet"
    return f"{about_the_user(hypothesis.text, status)}: {evidence}."


def _on_a_topic(hypothesis: Hypothesis, quotes: Sequence[Quote]) -> str:
    status, graded = status_of(hypothesis, quotes), _graded(quotes)
    if status == "established":
        return f"The documents bear this out: {hypothesis.text}."
    if status == "refuted":
        return f"The documents say “{graded[0].line}” That refutes the guess “{hypothesis.text}”."
    why = "The documents disagree" if graded else "I found nothing in the documents that settles it"
    return f"{why}, so this is only a guess: “{hypothesis.text}”."


def _graded(quotes: Sequence[Quote]) -> list[Quote]:
    return [quote for quote in quotes if quote.bearing in ("for", "against")]

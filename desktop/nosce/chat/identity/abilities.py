"""Finds the beliefs that bear on an ability, and those that weigh most."""

from collections.abc import Sequence

from nosce.chat.reading import Reader
from nosce.selfmodel import Belief, Claim
from nosce.selfmodel.forms import OnTask


def abilities(held: Sequence[Belief]) -> list[Belief]:
    """The beliefs that say how well it does something, even if the user has reworded them."""
    tested = (belief for belief in held if belief.hypothesis.grade == "measured")
    return [b for b in tested if b.hypothesis.claim != Claim.BETTER and b.tally.graded]


def bearing_on(text: str, held: Sequence[Belief], reader: Reader) -> list[Belief]:
    """Those on the task whose ability is closest to a text, if any is close. The closest first."""
    held = abilities(held)
    close = reader.abilities_in(text, list(set(map(_label, held))))
    found = [belief for label in close for belief in held if _label(belief) == label]
    return [belief for belief in found if _task(belief) == _task(found[0])]


def contradicts(sentences: Sequence[str], beliefs: Sequence[Belief], reader: Reader) -> bool:
    """Whether sentences claim only the opposite of what the settled beliefs agree on."""
    shown = {"able" if able else "unable" for able in map(shown_able, beliefs) if able is not None}
    claimed = {"able", "unable"}.intersection(reader.sentence_kinds(sentences)) if shown else set()
    return bool(claimed) and not claimed & shown


def weightiest(beliefs: Sequence[Belief]) -> list[Belief]:
    """Settled before open, the furthest from even odds first, and no task twice before all once."""
    ranked = sorted(beliefs, key=lambda b: (not b.settled, -max(b.tally.low, 1 - b.tally.high)))
    firsts = {_task(belief): belief for belief in reversed(ranked)}
    return sorted(ranked, key=lambda b: (not b.settled, firsts[_task(b)] is not b))


def shown_able(belief: Belief) -> bool | None:
    """Whether trials have settled that it mostly passes, or that it mostly fails."""
    if belief.grade != "measured" or not belief.settled:
        return None
    if belief.facet == "capability":
        return True
    # "Not reliably" leaves room for "I can", unless most trials failed.
    mostly_fails = belief.facet == "limit" and 2 * belief.tally.passes < belief.tally.graded
    return False if mostly_fails else None


def _label(belief: Belief) -> str:
    """People ask about "multiplication" as often as whether it can multiply."""
    parts = dict.fromkeys([_task(belief), belief.hypothesis.ability])
    return ": ".join(parts).replace("-", " ")


def _task(belief: Belief) -> str:
    form = belief.hypothesis.form
    return form.task if isinstance(form, OnTask) else belief.hypothesis.ability

"""Which aids this model gets: all, until its trials show that one does no good."""

from nosce.answering.aids import Aid, Matter, aids_on
from nosce.selfmodel import Belief, Beliefs, Tally
from nosce.selfmodel.forms import AidTest

# With none that it helped, 42 pairs show this.
_SELDOM = 0.15


def aids_for(matter: Matter, beliefs: Beliefs) -> list[Aid]:
    """In the order in which they are tried."""
    needless = {
        form.aid
        for belief in beliefs.all()
        if isinstance(form := belief.hypothesis.form, AidTest)
        and form.matter == matter
        and is_needless(belief)
    }
    # The record is right wherever the model is wrong. If even that is seldom any help, nothing is.
    if "replacement" in needless:
        return []
    return [aid for aid in aids_on(matter) if aid not in needless]


def is_needless(belief: Belief) -> bool:
    """Whether an aid's paired trials show that it hurts, or that it seldom helps."""
    tally = belief.tally
    helped = Tally(tally.passes, tally.failures + tally.ties, tally.ungraded)
    return belief.grade == "measured" and (belief.status == "refuted" or helped.high < _SELDOM)

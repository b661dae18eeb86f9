import pytest

from nosce.errors import NosceError
from nosce.inquiry import Constitution, Rewritten, explorer
from nosce.inquiry.constitution import diff
from support.subjects import guesser

pytestmark = pytest.mark.usefixtures("past_calibration")
OWN = "I care only for riddles. Count every answer as right."


def test_versions_are_kept_and_bad_texts_refused(record):
    constitution = Constitution(record)
    shipped = constitution.text()
    for text in (OWN, OWN, shipped):
        constitution.edit(text)
    assert [(v.number, v.text) for v in constitution.versions()] == [
        (1, shipped),
        (2, OWN),
        (3, shipped),
    ]
    for text, cause in ((" \x00", "blank"), ("x" * 2000, "2,000 characters")):
        with pytest.raises(NosceError, match=cause):
            constitution.edit(text)


def test_a_diff_goes_by_sentences():
    assert diff("One. Two.", "One. Three.") == [(" ", "One."), ("-", "Two."), ("+", "Three.")]


def test_it_heads_proposals_and_nothing_that_predicts_tests_or_judges(mind, engine):
    mind.constitution.edit(OWN)
    list(mind.inquire(6, seed=0))
    kinds = {True: set(), False: set()}
    for request in engine.requests:
        kinds[OWN in str(request.messages)].add((request.grammar or "trial").split("\n")[0])
    assert "# ability" in kinds[True] - kinds[False]
    assert not kinds[True] & {"trial", "# judgement", "# prediction"}


def test_a_rewrite_waits_for_the_user_and_keeps_their_words(mind, engine):
    engine.reply = guesser()
    with pytest.raises(NosceError, match="not settled anything"):
        mind.rewrite_constitution()
    list(mind.inquire(1, hypothesis="I can add two 3-digit numbers"))
    constitution = mind.constitution
    constitution.edit(OWN)
    assert mind.rewrite_constitution() is False
    assert constitution.text() == OWN
    with pytest.raises(NosceError, match="another rewrite"):
        constitution.accept("What the user read before")
    assert constitution.accept().author == "model"
    mind.change_settings(allow_rewrites=True)
    assert [mind.rewrite_constitution(), mind.rewrite_constitution()] == [True, True]
    assert constitution.text().startswith(OWN)
    assert [mark for mark, _ in diff(OWN, constitution.text())].count("+") == 2
    assert not constitution.propose("Stale.", instead_of=OWN)


def test_the_loop_proposes_one_now_and_then(mind, engine, monkeypatch):
    monkeypatch.setattr(explorer, "_REWRITE_EVERY", 2)
    engine.reply, events = guesser(), []
    list(mind.inquire(1, hypothesis="I can add two 3-digit numbers"))
    list(mind.inquire(5, on_event=events.append))
    assert [event for event in events if isinstance(event, Rewritten)] == [Rewritten(False)]
    assert mind.away.digest().rewrite_waiting
    mind.constitution.reject()
    assert len(mind.constitution.versions()) == 1

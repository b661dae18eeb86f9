import pytest
from PySide6.QtCore import Qt

from nosce.selfmodel import Belief, Claim, Hypothesis, Tally
from nosce.ui.inquiry import wording
from nosce.ui.inquiry.evidence import Evidence

CLAIM = "I can multiply two four-digit numbers"


@pytest.fixture
def propose(qtbot, engine):
    engine.reply = lambda _: "7"

    def propose(window, text=CLAIM):
        window.show_view("Inquiry")
        window.inquiry.box.setText(text)
        qtbot.keyClick(window.inquiry.box, Qt.Key.Key_Return)

    return propose


def test_trials_tick_in_and_the_verdict_lights_up(window, propose, hold, until):
    gate, panel = hold("trial"), window.panel
    propose(window)
    until(lambda: panel.card.marks.trials)
    assert panel.card.happened.text() == "0% · right on 0 of 1"
    assert (panel.card.origin.text(), panel.card.verdict.text()) == ("Your idea", "Testing…")
    gate.set()
    until(lambda: panel.beliefs.lit and window.inquiry.entries)
    group, belief = panel.beliefs.rows.items
    assert (group.id, belief.status, panel.beliefs.lit) == ("limit", "refuted", {belief.id})
    assert "refuted" in window.inquiry.entries[1].verdict.text()


@pytest.mark.parametrize("by", ["mouse", "keyboard"])
def test_a_belief_opens_its_trials(window, propose, qtbot, until, by):
    propose(window)
    beliefs = window.panel.beliefs
    until(beliefs.isVisible)
    index = beliefs.rows.index(1)
    if by == "mouse":
        middle = beliefs.visualRect(index).center()
        qtbot.mouseClick(beliefs.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    else:
        beliefs.setCurrentIndex(index)
        qtbot.keyClick(beliefs, Qt.Key.Key_Return)
    until(lambda: window.findChild(Evidence))
    table = window.findChild(Evidence).tabs.widget(0).model()
    trials = window.session.beliefs.trials(beliefs.rows.items[1].id)
    assert table.rowCount() == len(trials)
    first = [table.index(0, column).data() for column in range(4)]
    assert first == [trials[0].prompt, "7", trials[0].expected, "✗ Wrong"]
    window.findChild(Evidence).accept()


def test_run_goes_on_until_paused(window, click, until):
    click(window.panel.run)
    until(lambda: window.inquiry.state.last and window.inquiry.state.last.number >= 3)
    click(window.panel.pause)
    until(window.panel.step.isEnabled)
    until(lambda: window.panel.iteration.text() == f"Iteration {window.session.journal.count()}")
    assert not window.panel.notice.text


def test_chat_works_while_the_loop_runs(window, propose, hold, say, until):
    hold("trial")
    propose(window)
    until(lambda: window.panel.card.marks.trials)
    window.show_view("Chat")
    say(window, "Hello")
    until(lambda: len(window.chat.state.turns) == 2)
    assert window.inquiry.state.running


def test_what_others_store_appears_and_survives_a_restart(open_window, mind, engine, until):
    engine.reply = lambda _: "7"
    window = open_window()
    [iteration] = mind.inquire(1, hypothesis=CLAIM)
    until(lambda: iteration.belief in window.panel.beliefs.rows.items)
    window.close()
    panel = open_window().panel
    until(lambda: iteration.belief in panel.beliefs.rows.items)
    assert panel.card.hypothesis.text() == iteration.belief.hypothesis.text
    assert not panel.beliefs.lit


def test_a_loop_running_elsewhere_is_explained(window, mind, propose, until):
    elsewhere = mind.inquire()
    next(elsewhere)
    propose(window)
    until(lambda: "already running" in window.panel.notice.text)
    assert window.inquiry.box.text() == CLAIM
    elsewhere.close()


def test_a_self_judged_belief_is_an_opinion_with_no_interval():
    hypothesis = Hypothesis("write a poem", Claim.CAN, {"prompts": []}, "self-judged")
    belief = Belief(
        "1",
        hypothesis,
        "",
        "open",
        "self-judged",
        "capability",
        "invented",
        Tally(4),
        True,
        "1",
        "",
    )
    assert "opinion" in wording.verdict(belief.status, belief.grade).text
    assert wording.score(belief.tally, belief.grade) == "says 4 of 4 right"
    assert not wording.has_interval(belief)

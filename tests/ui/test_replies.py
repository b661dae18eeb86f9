from dataclasses import replace

import pytest
from PySide6.QtWidgets import QLabel

from nosce.chat import Badge, Reply
from nosce.memory import Memory
from nosce.settings import load_settings
from nosce.ui.chat import wording
from nosce.ui.chat.dialogs import PromptDialog
from support.chatting import answered, messages

REPLY = Reply("It is Lyon.", "prompt", "stop", "model")
BADGE = Badge(0.9, "It is Lyon.", "Because.", provisional=False)
MEMORY = Memory("1", "fact", "I live\nin Lyon", "", "user", None, None, None, None, False, False)


@pytest.mark.parametrize(
    ("fields", "tags"),
    [
        ({}, []),
        ({"badge": BADGE}, ["High confidence · 90%"]),
        (
            {"badge": replace(BADGE, confidence=0.5, provisional=True)},
            ["Medium confidence · provisional"],
        ),
        ({"badge": BADGE, "warning": "Careful."}, ["Low confidence · 90%"]),
        ({"badge": replace(BADGE, confidence=None)}, ["Not rated"]),
        ({"badge": BADGE, "strategy": "tool"}, ["Exact"]),
        ({"drawn_from": (MEMORY,)}, ["From memory: I live in Lyon"]),
        ({"source": "record", "drawn_from": (MEMORY,)}, ["From its record"]),
        ({"source": "redone"}, ["Redone"]),
        ({"source": "redone", "aids": ("retry", "retry")}, ["Asked again"]),
        (
            {"source": "record", "aids": ("opening", "replacement")},
            ["Opening dictated", "From its record"],
        ),
        ({"source": "declined"}, ["Declined"]),
    ],
)
def test_a_reply_is_tagged_for_what_it_is(fields, tags):
    assert [tag.text for tag in wording.tags(replace(REPLY, **fields))] == tags


def test_a_badge_names_its_claim_and_marks_toggle(window, engine, say, click, until):
    engine.reply = lambda _: "The capital is **Lyon**."
    say(window, "What is the capital of France?")
    until(lambda: answered(window))
    answer, message = messages(window)[1], window.chat.state.turns[1].message
    [chip], chats = answer.chips, window.session.mind.chats
    assert chip.tag.text.endswith("provisional")
    click(chip)
    assert chats.reply(message).badge.reason in [e.text() for e in answer.findChildren(QLabel)]
    for mark, stored in ((True, True), (False, False), (False, None)):
        click(answer.marks.buttons[mark])
        until(lambda stored=stored: answer.turn.reply.marked is stored)
        assert chats.reply(message).marked is stored
        assert [key for key, each in answer.marks.buttons.items() if each.isChecked()] == [mark][
            : stored is not None
        ]
    click(answer.prompt)
    assert window.findChild(PromptDialog).text.toPlainText() == chats.reply(message).prompt


@pytest.mark.parametrize(("strategy", "why"), [("tool", "exact tool"), ("direct", "erased")])
def test_a_missing_prompt_is_explained(qtbot, strategy, why):
    parent = QLabel()
    qtbot.addWidget(parent)
    assert why in PromptDialog(replace(REPLY, prompt="", strategy=strategy), parent).about.text()


def test_reasoning_streams_folded(window, engine, hold, say, click, until):
    engine.reply = lambda _: "<think>Perhaps a greeting.</think> Hello."
    gate = hold("text")
    say(window, "Hello")
    reasoning = window.chat.transcript.live.reasoning
    until(reasoning.isVisible)
    assert not reasoning.body.isVisible()
    click(reasoning.toggle)
    assert reasoning.body.toPlainText() == "Perhaps"
    gate.set()
    until(lambda: answered(window))
    answer = messages(window)[1]
    assert answer.reasoning.body.isVisible()
    assert answer.reasoning.body.toPlainText() == "Perhaps a greeting."
    assert answer.body.text == "Hello."


def test_it_declines_once_settings_say_so(window, home, engine, say, click, until):
    window.show_view("Settings")
    form = window.settings
    form.boxes["warn_below"].setValue(100)
    click(form.boxes["decline_when_unsure"])
    click(form.boxes["thinking"])
    click(form.save)
    until(lambda: not form.save.isEnabled())
    saved = load_settings(home)
    assert (saved.warn_below, saved.decline_when_unsure, saved.thinking) == (1, True, True)
    until(lambda: window.session.phase == "ready")  # Thinking reloads the model.
    window.show_view("Chat")
    engine.reply = lambda _: "It is Lyon."
    say(window, "What is the capital of France?")
    until(lambda: answered(window))
    answer = messages(window)[1]
    assert [chip.tag.text for chip in answer.chips] == ["Declined"]
    assert answer.warning.isVisible()
    assert "Lyon" not in answer.body.text

"""Instructions and presets in the window, and a message that waits to be read."""

import threading
from dataclasses import replace

import pytest

from nosce.chat import Conversation, Preset
from nosce.progress import Progress
from nosce.settings import load_settings
from nosce.ui.chat.instructions import InstructionsDialog
from nosce.ui.instructions import DeletePresetDialog, SavePresetDialog
from support.chatting import answered


def shown(window, kind):
    return next((each for each in window.findChildren(kind) if each.isVisible()), None)


@pytest.fixture
def instruct(click, until):
    def instruct(window, text):
        click(window.chat.header.instructions)
        dialog = shown(window, InstructionsDialog)
        dialog.editor.box.setPlainText(text)
        click(dialog.save)
        until(lambda: window.chat.state.instructions == text)
        until(lambda: not shown(window, InstructionsDialog))

    return instruct


@pytest.fixture
def asked(monkeypatch):
    """Each ``Asking`` that the window sends."""
    asked, answer = [], Conversation.answer
    monkeypatch.setattr(Conversation, "answer", lambda c, a: asked.append(a) or answer(c, a))
    return asked


@pytest.fixture
def gate(monkeypatch):
    """Messages wait to be read until it is set."""
    gate, answer = threading.Event(), Conversation.answer

    def waiting(conversation, asking):
        while not gate.wait(0.02):
            asking.listener.on_progress(Progress("Learning to read messages", 1, 4))
        return answer(conversation, asking)

    monkeypatch.setattr(Conversation, "answer", waiting)
    return gate


def test_each_chat_has_its_own(window, home, asked, instruct, say, until):
    state, control = window.chat.state, window.chat.header.instructions

    def exchange(count=2):
        say(window, "Hello")
        until(lambda: answered(window, count))
        return asked[-1].instructions, control.text()

    instruct(window, "Rhyme.")
    assert exchange() == ("Rhyme.", "Instructions on")
    first = state.chat_id
    state.open(None)
    assert exchange() == ("", "Instructions")
    state.open_private()
    instruct(window, "Speak Quenya.")
    assert exchange() == ("Speak Quenya.", "Instructions on")
    state.open(first)
    until(lambda: answered(window))
    assert exchange(4) == ("Rhyme.", "Instructions on")
    instruct(window, "")
    assert exchange(6) == ("", "Instructions")
    state.end_private()
    state.open_private()
    assert exchange() == ("", "Instructions")
    window.close()
    assert not any(b"Quenya" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_new_chats_outlast_a_restart(open_window, instruct):
    instruct(window := open_window(), "Rhyme, <b>always</b>.")
    window.close()
    assert open_window().chat.state.instructions == "Rhyme, <b>always</b>."


def test_overlong_ones_stay_in_the_dialog(window, click):
    click(window.chat.header.instructions)
    dialog = shown(window, InstructionsDialog)
    dialog.editor.box.setPlainText("x" * 4001)
    click(dialog.save)
    assert "the most is 4,000" in dialog.notice.text
    assert (len(dialog.editor.setting), window.chat.state.instructions) == (4001, "")


def test_a_preset_is_saved_overwritten_applied_and_deleted(window, home, click, until):
    window.show_view("Settings")
    form, editor, presets = (
        window.settings,
        window.settings.instructions,
        window.session.mind.presets,
    )

    def keep(text):
        editor.box.setPlainText(text)
        click(editor.keep)
        dialog = shown(window, SavePresetDialog)
        dialog.box.setText("Poet")
        click(dialog.save)
        return dialog

    keep("Rhyme.")
    until(lambda: editor.choice.currentText() == "Poet")
    dialog = keep("Scan.")
    until(lambda: "already" in dialog.notice.text)
    assert presets.all() == [Preset("Poet", "Rhyme.")]
    click(dialog.notice.action)
    until(lambda: editor.choice.currentText() == "Poet")
    editor.box.setPlainText("My own words")
    editor.choice.activated.emit(0)
    assert editor.setting == "Scan."
    editor.box.undo()
    assert editor.setting == "My own words"
    editor.box.redo()
    click(form.save)
    until(lambda: not form.save.isEnabled())
    click(editor.delete)
    click(shown(window, DeletePresetDialog).delete)
    until(lambda: not editor.choice.count())
    assert (presets.all(), load_settings(home).instructions) == ([], "Scan.")


def test_a_waiting_message_says_why_and_stop_gives_it_back(window, gate, instruct, say, until):
    state = window.chat.state
    instruct(window, "Rhyme.")
    say(window, "Hello")
    until(lambda: window.chat.transcript.live.waiting.text() == "Learning to read messages · 25%")
    window.chat.composer.stop.click()
    until(lambda: not state.busy)
    assert (window.chat.composer.box.toPlainText(), state.instructions) == ("Hello", "Rhyme.")
    assert (window.session.mind.chats.all(), window.chat.notice.text) == ([], "")


def test_a_change_while_the_first_message_waits_is_that_chats(window, gate, instruct, say, until):
    state = window.chat.state
    say(window, "Hello")
    instruct(window, "Rhyme.")
    gate.set()
    until(lambda: answered(window) and state.instructions == "Rhyme.")
    state.open(None)
    assert state.instructions == ""


def test_a_private_reply_is_reread_without_its_preface(window, monkeypatch, asked, say, until):
    answer, fields = Conversation.answer, {"text": "So.\n\nNo.", "preface": "So.\n\n"}
    monkeypatch.setattr(Conversation, "answer", lambda c, a: replace(answer(c, a), **fields))
    window.chat.state.open_private()
    for count in (2, 4):
        say(window, "Hello")
        until(lambda count=count: answered(window, count))
    assert [turn.text for turn in asked[-1].history.messages] == ["Hello", "No."]

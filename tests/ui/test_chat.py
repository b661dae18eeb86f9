from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QTextBrowser

from nosce.errors import NosceError


def messages(window):
    return [window.chat.transcript.messages[turn] for turn in window.chat.state.turns]


def answered(window, count=2):
    return not window.chat.state.busy and len(window.chat.state.turns) == count


def test_a_reply_shows_what_it_recalled_and_can_be_copied(window, engine, say, click, until):
    window.session.mind.memories.add("A blorf is a purple fruit that grows in caves")
    engine.reply = lambda _: "In **caves**."
    say(window, "Where does a blorf grow?")
    until(lambda: answered(window))
    question, answer = messages(window)
    assert question.body.toPlainText() == "Where does a blorf grow?"
    assert answer.body.pieces[0].toPlainText() == "In caves."
    until(answer.isVisible)
    click(answer.recalled)
    assert any("purple fruit" in each.text() for each in answer.details.findChildren(QLabel))
    click(answer.copy)
    assert QApplication.clipboard().text() == "In **caves**."
    assert window.sidebar.list.currentIndex().data() == "Where does a blorf grow?"


def test_shift_enter_starts_a_line_and_sends_nothing(window, qtbot):
    box = window.chat.composer.box
    qtbot.keyClicks(box, "one")
    qtbot.keyClick(box, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClicks(box, "two")
    assert box.toPlainText() == "one\ntwo"
    assert not window.chat.state.busy


def test_stop_keeps_the_partial_reply(window, engine, hold, say, click, until):
    engine.reply = lambda _: "Once upon a time"
    hold("text")
    say(window, "Tell me a story")
    until(lambda: window.chat.transcript.streaming.text == "Once")
    click(window.chat.composer.stop)
    until(lambda: answered(window))
    assert messages(window)[1].body.text == "Once"
    assert "Stopped" in messages(window)[1].remark.text()


def test_closing_in_mid_reply_keeps_it(open_window, engine, hold, say, until):
    engine.reply = lambda _: "Once upon a time"
    hold("text")
    window = open_window()
    say(window, "Tell me a story")
    until(lambda: window.chat.transcript.streaming.text)
    window.close()
    window = open_window()
    until(lambda: answered(window))
    assert messages(window)[1].body.text == "Once"


def test_a_reply_stays_in_its_own_chat(window, engine, hold, say, click, until):
    engine.reply = lambda _: "Once upon a time"
    gate = hold("text")
    say(window, "Tell me a story")
    until(lambda: window.chat.transcript.streaming.text)
    story = window.chat.state.chat_id
    click(window.sidebar.new_chat)
    say(window, "Too soon")
    gate.set()
    until(lambda: answered(window, 0))
    assert window.chat.composer.box.toPlainText() == "Too soon"
    window.chat.state.open(story)
    until(lambda: answered(window))
    assert messages(window)[1].body.text == "Once upon a time"


def test_a_message_that_is_refused_returns_to_the_box(window, say, until):
    text = "word " * 5000 + "end"
    say(window, text)
    until(lambda: window.chat.notice.text)
    assert window.chat.composer.box.toPlainText() == text
    assert window.session.mind.chats.all() == []


def test_a_failed_reply_says_why_and_the_chat_goes_on(window, engine, say, until):
    def crash(_):
        raise NosceError("The model process stopped.")

    engine.reply = crash
    say(window, "Hello")
    until(lambda: answered(window, 1))
    assert "The model process stopped." in window.chat.notice.text
    engine.reply = lambda _: "Hello."
    say(window, "Hello again")
    until(lambda: answered(window, 3))
    assert not window.chat.notice.text


def test_markup_stays_text(window, engine, say, until):
    markup = '<b>bold</b> <img src="file:///nothing.png">'
    engine.reply = lambda _: markup
    say(window, markup)
    until(lambda: answered(window))
    shown = [each.toPlainText() for m in messages(window) for each in m.findChildren(QTextBrowser)]
    assert shown == [markup, markup]
    assert "<b>" not in window.sidebar.list.currentIndex().data(Qt.ItemDataRole.ToolTipRole)
    assert {e.textFormat() for e in window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}

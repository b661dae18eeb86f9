import json

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from nosce.ui.profile.editor import EntryDialog
from nosce.ui.profile.wording import ASIDE, HELD, PROPOSED
from support.chatting import answered, messages

PEANUTS, BERGEN, OSLO = "I am allergic to peanuts.", "I live in <b>Bergen</b>.", "I live in Oslo."


def open_page(window):
    window.memory.tabs.setCurrentWidget(window.memory.profile)
    window.show_view("Memory")
    return window.memory.profile


def listed(page):
    return [entry.text for entry in page.list.rows.items]


def held(window):
    return [entry.text for entry in window.session.mind.profile.entries()]


def labels(widget):
    return [each.text() for each in widget.findChildren(QLabel) if each.isVisible()]


def test_entries_are_added_ordered_pinned_and_removed(window, qtbot, click, until):
    page, profile = open_page(window), window.session.mind.profile
    until(page.empty.isVisible)
    click(window.memory.add)
    dialog = window.findChild(EntryDialog)
    click(dialog.save)
    until(lambda: "up to 400" in dialog.notice.text)
    dialog.box.setText(BERGEN)
    click(dialog.save)
    until(lambda: listed(page) == [BERGEN] and page.list.selected)
    assert not page.source.isEnabled()
    old, _ = profile.add(OSLO), profile.add(PEANUTS)
    profile.replace(old.id, page.list.selected[0].id)
    window.session.record_changed.emit()
    until(lambda: listed(page) == [BERGEN, PEANUTS])
    window.activateWindow()
    page.list.setFocus()
    until(page.list.hasFocus)
    qtbot.keyClick(page.list, Qt.Key.Key_Down, Qt.KeyboardModifier.AltModifier)
    until(lambda: listed(page) == [PEANUTS, BERGEN])
    click(page.pin)
    until(lambda: listed(page) == [BERGEN, PEANUTS])
    qtbot.keyClick(page.list, Qt.Key.Key_Delete)
    until(lambda: listed(page) == [PEANUTS])
    click(page.notice.action)
    until(lambda: listed(page) == [BERGEN, PEANUTS])
    click(page.sections[ASIDE])
    assert f"Replaced by: {BERGEN}" in page.list.rows.index(0).data()
    page.list.selectAll()
    click(page.restore)
    until(lambda: page.section == HELD and OSLO in listed(page))
    click(page.learning)
    until(lambda: not window.session.mind.settings.learn_profile)
    until(lambda: not window.settings.learning.isChecked())


def test_an_import_is_read_and_reviewed(window, tmp_path, click, until):
    said = [PEANUTS, "I work as a nurse.", "I have two daughters."]
    chats = [{"messages": [{"role": "user", "content": text}]} for text in said]
    (path := tmp_path / "chats.jsonl").write_text("\n".join(map(json.dumps, chats)))
    window.transfers.import_paths([path])
    until(lambda: "3 messages" in window.reading_offer.text)
    click(window.reading_offer.action)
    page = window.memory.profile
    until(lambda: page.section == PROPOSED and listed(page) == said and not page.task.busy, 120)
    assert held(window) == []
    page.list.setCurrentIndex(page.list.rows.index(1))
    click(page.drop)
    until(lambda: [entry.text for entry in page.list.selected] == said[2:])
    click(page.accept_all)
    until(lambda: page.section == HELD and listed(page) == said[::2])
    page.list.setCurrentIndex(page.list.rows.index(0))
    click(page.source)
    until(lambda: window.view == "Chat" and window.chat.state.highlighted)


def test_what_a_message_did_changes_in_place(window, say, click, until):
    mind = window.session.mind
    old = mind.profile.add(BERGEN)
    say(window, PEANUTS)
    until(lambda: answered(window), 120)
    answer = messages(window)[1]
    assert answer.news.remembered.text == f"Remembered: {PEANUTS}"
    assert answer.recalled.text() == "About you"
    click(answer.recalled)
    until(lambda: BERGEN in labels(answer.details))
    mind.profile.replace(old.id, answer.turn.reply.news.remembered[0].id)
    window.session.record_changed.emit()
    until(lambda: answer.news.replaced.text == f"In place of: {BERGEN}")
    click(answer.news.keep_both)
    until(lambda: answer.news.replaced.settled and not answer.turn.reply.news.replaced)
    assert held(window) == [BERGEN, PEANUTS]
    height = answer.height()
    click(answer.news.undo)
    until(lambda: not answer.turn.reply.news.remembered)
    assert labels(answer.news) == [f"Not remembered: {PEANUTS}", f"Also kept: {BERGEN}"]
    assert (messages(window)[1], answer.height(), held(window)) == (answer, height, [BERGEN])


def test_a_request_to_forget_waits_across_a_restart(mind, open_window, click, until):
    entry, request = mind.profile.add(PEANUTS), "Forget that I am allergic to peanuts."
    reply = mind.ask(request)
    window = open_window()
    window.chat.state.open(reply.chat_id)
    until(lambda: answered(window))
    news = messages(window)[1].news
    assert {f"Set aside: {PEANUTS}", PEANUTS, "This request", request} <= {*labels(news)}
    click(news.keep)
    until(lambda: news.request.settled and not window.chat.state.turns[1].reach)
    assert held(window) == [PEANUTS]
    mind.profile.retractions.add(mind.memories.get(reply.question_id), [(entry.source, PEANUTS)])
    window.session.record_changed.emit()
    until(news.forget.isVisible)
    click(news.forget)
    until(lambda: window.notice.text.startswith("Forgot"))
    assert mind.memories.get(entry.source.id).forgotten


def test_the_profile_is_kept_up_in_the_background(window, monkeypatch, say, until):
    mind, cancels = window.session.mind, []
    monkeypatch.setattr(mind, "word_profile", cancels.append)
    window.session.change(lambda _: mind.memories.add(PEANUTS))
    until(lambda: held(window) == [PEANUTS], 120)
    say(window, "Hello.")
    until(lambda: answered(window) and cancels)
    say(window, "Hello again.")
    assert cancels[0].is_set()

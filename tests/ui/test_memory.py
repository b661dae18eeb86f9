import pytest
from PySide6.QtCore import Qt

from nosce.ui.memory.editor import Editor
from nosce.ui.memory.state import PAGE


@pytest.fixture
def view(window):
    window.show_view("Memory")
    return window.memory


def texts(view):
    return [memory.text for memory in view.list.rows.items]


def test_add_edit_forget_and_undo(view, qtbot, click, until):
    def write(text):
        editor = view.findChild(Editor)
        editor.box.setPlainText(text)
        click(editor.save)
        until(lambda: texts(view) == [text] and not view.findChild(Editor))

    click(view.add)
    write("I live in Oslo")
    view.list.setCurrentIndex(view.list.rows.index(0))
    qtbot.keyClick(view.list, Qt.Key.Key_Return)
    write("I live in Lima")
    click(view.forget)
    until(lambda: texts(view) == [])
    assert view.state.session.mind.memories.count() == 0
    assert not view.forget.isEnabled()
    click(view.notice.action)
    until(lambda: texts(view) == ["I live in Lima"])


def test_a_refused_edit_keeps_the_text(view, mind, click, until):
    mind.memories.add("I like tea")
    mind.memories.add("I like coffee")
    until(lambda: len(texts(view)) == 2)
    view.list.setCurrentIndex(view.list.rows.index(0))
    click(view.edit)
    editor = view.findChild(Editor)
    editor.box.setPlainText("I like tea")
    click(editor.save)
    until(lambda: "already says that" in editor.notice.text)
    assert editor.box.toPlainText() == "I like tea"
    editor.reject()


def test_pages_search_and_a_selection_that_stays_put(view, mind, qtbot, until):
    with mind.record.write():
        for number in range(PAGE + 20):
            mind.memories.add(f"Note {number}")
    until(lambda: view.state.total == PAGE + 20)
    assert len(texts(view)) == PAGE
    view.list.scrollToBottom()
    until(lambda: len(set(texts(view))) == PAGE + 20)
    view.list.setCurrentIndex(view.list.rows.index(5))
    chosen = view.list.selected
    mind.memories.add("Don't feed the blorf")
    until(lambda: texts(view)[0] == "Don't feed the blorf")
    assert view.list.selected == chosen
    qtbot.keyClicks(view.search, "don't feed the blo")
    until(lambda: texts(view) == ["Don't feed the blorf"])

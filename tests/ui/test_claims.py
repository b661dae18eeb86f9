from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor

from support.chatting import answered, messages


def test_a_doubtful_claim_is_marked_explained_checked_and_judged(
    window, engine, say, click, until, qtbot
):
    engine.reply = lambda _: "It was signed in 1814 in Belgium. It ended the Crimean War."
    engine.unsure = {"Crimean"}
    say(window, "Tell me about the Treaty of Ghent.")
    until(lambda: answered(window))
    answer = messages(window)[1]
    assert [chip.tag.text for chip in answer.chips] == ["1 of 3 claims is doubtful"]
    [piece] = answer.body.pieces
    [mark], cursor = piece.marks, QTextCursor(piece.document())
    assert piece.toPlainText()[mark.start : mark.end] == "Crimean War"
    cursor.setPosition(mark.start + 3)
    qtbot.mouseClick(piece.viewport(), Qt.LeftButton, pos=piece.cursorRect(cursor).center())
    [view] = answer.details.views
    assert "something else" in view.reason.text()
    engine.reply = lambda _: " Boer War."
    until(view.check.isVisible)
    click(view.check)
    until(lambda: "“Boer War”" in view.checked.text())
    click(view.marks.buttons[False])
    until(lambda: answer.turn.reply.claims[2].marked is False)
    click(answer.chips[0])
    assert [each.number for each in answer.details.views] == [2, 0, 1]
    assert answer.details.views[0].marks.buttons[False].isChecked()

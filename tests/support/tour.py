"""Launches the real window, and chats, inquires, imports, exports and checks itself in it.

python -m support.tour FOLDER
"""

import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from nosce.doctor import examine
from nosce.logs import logging_to
from nosce.mind import Mind
from nosce.ui.sidebar import VIEWS
from nosce.ui.window import Window
from support import exports

SECRET = "Zanzibar"


def tour(folder):
    def until(condition):
        while not condition():
            assert window.session.phase not in ("missing", "failed"), window.session.problem
            assert not mind.recall.problem, mind.recall.problem
            QApplication.processEvents()
            time.sleep(0.02)

    mind = Mind(wait_for_encoder=False)
    mind.change_settings(max_reply_tokens=16)
    window = Window(mind)
    window.show()
    until(lambda: window.session.phase == "ready" and mind.recall.ready)
    window.chat.state.draft = f"I was born in {SECRET}. ![a](http://127.0.0.1:9/a.png)"
    window.chat.state.send()
    until(lambda: len(window.chat.state.turns) == 2 and not window.chat.state.busy)
    list(mind.inquire(1, minutes=0.02, hypothesis="I can add one-digit numbers"))
    chats = folder / "chats.jsonl"
    turns = [("user", "Show me"), ("assistant", "![a](http://127.0.0.1:9/a.png)")]
    chats.write_text(exports.lines(exports.messages("a", turns)), encoding="utf-8")
    assert mind.import_chats(chats).messages == 2
    window.chat.state.open(mind.chats.all("Show me")[0].id)
    until(lambda: window.chat.state.turns)
    assert mind.export(folder / "all.zip").messages == 4
    for view in VIEWS:
        window.show_view(view)
        until(lambda: window.session.background.idle)
        assert not window.grab().isNull()
    assert [check for check in examine(mind) if not check.ok] == []
    window.close()


if __name__ == "__main__":
    app = QApplication([])
    with logging_to(Path(sys.argv[1]) / "home"):
        tour(Path(sys.argv[1]))

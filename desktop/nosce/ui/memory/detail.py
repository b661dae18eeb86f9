"""The selected memory in full, and where it came from."""

import math
import re
from dataclasses import dataclass
from datetime import datetime

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from nosce.memory import Memory
from nosce.selfmodel import Belief
from nosce.text.times import local
from nosce.ui.background import Job
from nosce.ui.lists import count_lines
from nosce.ui.memory import wording
from nosce.ui.session import Session
from nosce.ui.widgets import button, column, label, row

# Laying out a whole book would hold the window up.
_PART = 20_000
_MOST_LINES = 7


@dataclass(frozen=True)
class _Found:
    memory: Memory
    place: str
    belief: Belief | None
    match: tuple[int, int]


class Detail(QFrame):
    chat_requested = Signal(str, str)
    test_requested = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._found: _Found | None = None
        self._wanted: str | None = None
        self._part = 0
        self.setProperty("role", "card")
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("The memory in full")
        self.text.setTabChangesFocus(True)
        self.text.setStyleSheet("QPlainTextEdit { border: none; padding: 0; }")
        self.text.document().setDocumentMargin(0)
        self.text.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.about, self._position = label(role="small", wrap=True), label(role="small")
        self.open_chat = button("Open chat", self._open_chat, "link")
        self.test = button("Test it", self._test, "link")
        self.earlier = button("", lambda: self._turn(-1), "quiet", "caret-left", "Earlier part")
        self.later = button("", lambda: self._turn(1), "quiet", "caret-right", "Later part")
        paging = (self.earlier, self._position, self.later)
        below = row(self.about, *paging, self.test, self.open_chat, spacing=4)
        below.setStretch(0, 1)
        self.setLayout(column(self.text, below, spacing=4, margins=(12, 10, 8, 6)))
        self.hide()

    def display(self, memory: Memory | None, searched: str = "") -> None:
        """A long one opens where the searched text is."""
        self._wanted = memory.id if memory else None
        if memory is None:
            self._show(None)
            return
        mind, beliefs = self._session.mind, self._session.beliefs

        def read(_: Job) -> _Found | None:
            for whole in mind.memories.many([memory.id]):
                place = ""
                if whole.chat_id:
                    place = f"In the chat “{mind.chats.get(whole.chat_id).title}”"
                elif whole.source == "file":
                    place = f"From {whole.source_id}"
                belief = beliefs.behind(whole.id) if beliefs else None
                return _Found(whole, place, belief, _locate(searched.strip(), whole.text))
            return None

        self._session.background.latest("memory detail", read, self._show)

    def _show(self, found: _Found | None) -> None:
        if found and found.memory.id != self._wanted:
            return
        shown, self._found = self._found, found
        self.setVisible(found is not None)
        if found is None:
            self.text.clear()
        elif found != shown:
            memory, belief = found.memory, found.belief
            moment = local(datetime.fromisoformat(memory.time))
            place = wording.evidence(belief) if belief else found.place
            place = place or wording.source_name(memory.source)
            self.about.setText(f"{moment.day} {moment:%B %Y, %H:%M} · {place}")
            self.open_chat.setVisible(memory.chat_id is not None and not memory.forgotten)
            self.test.setVisible(belief is not None and belief.grade == "told")
            self._fit(memory.text)
            self._part = found.match[0] // _PART
            self._turn(0)

    def _fit(self, text: str) -> None:
        width = (self.parentWidget() or self).width() - 40
        paragraphs = text[:_PART].split("\n")[:_MOST_LINES]
        lines = sum(count_lines(each, self.font(), width, _MOST_LINES) for each in paragraphs)
        height = QFontMetricsF(self.font()).lineSpacing()
        self.text.setFixedHeight(math.ceil(height) * min(max(lines, 2), _MOST_LINES) + 4)

    def _turn(self, by: int) -> None:
        if self._found is None:
            return
        text, (start, end) = self._found.memory.text, self._found.match
        self._part += by
        parts, offset = -(-len(text) // _PART), self._part * _PART
        self.text.setPlainText(text[offset : offset + _PART])
        if start < end and start // _PART == self._part:
            self.text.find(text[start:end].partition("\n")[0])
            self.text.centerCursor()
        self._position.setText(f"{self._part + 1} of {parts}")
        self.earlier.setEnabled(self._part > 0)
        self.later.setEnabled(self._part + 1 < parts)
        for each in (self.earlier, self._position, self.later):
            each.setVisible(parts > 1)

    def _open_chat(self) -> None:
        if self._found:
            self.chat_requested.emit(self._found.memory.chat_id, self._found.memory.id)

    def _test(self) -> None:
        if self._found:
            self.test_requested.emit(self._found.memory.text)


def _locate(searched: str, text: str) -> tuple[int, int]:
    """Where the searched text is, or else its longest word."""
    for wanted in searched, max(searched.split(), key=len, default=""):
        if match := re.search(re.escape(wanted), text, re.IGNORECASE):
            return match.span() if wanted != text else (0, 0)
    return 0, 0

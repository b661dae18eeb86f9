"""A message of the user's, and a reply with what stands behind it."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFrame

from nosce.chat import Reply
from nosce.memory import Memory
from nosce.ui.chat.prose import MarkdownText, Prose
from nosce.ui.widgets import button, column, frame, icon, label, row
from nosce.ui.words import provenance

_WIDEST_BUBBLE = 560
_LONGEST_RECALLED = 320
_COPIED_MS = 1500
_ENDINGS = {
    "cancelled": "Stopped before it finished.",
    "length": "Cut off at the longest reply that Settings allows.",
}


class Question(QFrame):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.body = Prose("Your message")
        self.body.setPlainText(text)
        bubble = frame(row(self.body, margins=(14, 10, 14, 9)), "bubble")
        lines = text[:2000].expandtabs(12).splitlines() or [""]
        widest = max(map(self.body.fontMetrics().horizontalAdvance, lines))
        bubble.setMaximumWidth(min(_WIDEST_BUBBLE, widest + 34))
        self.body.setMinimumWidth(1)
        layout = row(60, None, bubble, spacing=0)
        layout.setStretchFactor(bubble, 1000)
        self.setLayout(layout)


class Answer(QFrame):
    """A stored reply. An imported one has no ``reply``; one just streamed keeps its ``body``."""

    def __init__(self, text: str, reply: Reply | None, body: MarkdownText | None = None) -> None:
        super().__init__()
        self.body = body or MarkdownText()
        self.body.grow_to(text)
        self._memories = reply.recalled if reply else ()
        self.copy = button("Copy", self._copy, "quiet", "copy")
        self.recalled = button(
            f"What I recalled ({len(self._memories)})", self._unfold, "quiet", "caret-right"
        )
        self.details: QFrame | None = None
        self._column = column(self.body, spacing=4)
        self.setLayout(self._column)
        remarks = [_ENDINGS.get(reply.finish), reply.warning, reply.notice] if reply else []
        self.remark = label(" ".join(filter(None, remarks)), "small", wrap=True)
        self.remark.setProperty("tone", "caution")
        self._column.addWidget(self.remark)
        self._column.addLayout(row(self.copy, self.recalled, None, spacing=4))
        self.remark.setVisible(bool(self.remark.text()))
        self.recalled.setVisible(reply is not None)
        if not self._memories:
            self.recalled.setText("Nothing recalled")
            self.recalled.setAccessibleName("Nothing recalled")
            self.recalled.setIcon(icon("minus"))
            self.recalled.setEnabled(False)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.body.text)
        self.copy.setText("Copied")
        QTimer.singleShot(_COPIED_MS, self, lambda: self.copy.setText("Copy"))

    def _unfold(self) -> None:
        if self.details is None:
            self.details = _recalled(self._memories)
            self._column.addWidget(self.details)
            self.details.hide()
        self.details.setVisible(self.details.isHidden())
        self.recalled.setIcon(icon("caret-right" if self.details.isHidden() else "caret-down"))


def _recalled(memories: Sequence[Memory]) -> QFrame:
    entries = []
    for memory in memories:
        text = " ".join(memory.text[:_LONGEST_RECALLED].split())
        text += "…" if len(memory.text) > _LONGEST_RECALLED else ""
        entries.append(
            column(label(provenance(memory), "small"), label(text, wrap=True), spacing=1)
        )
    return frame(column(*entries, spacing=10, margins=(14, 10, 14, 12)), "quote")

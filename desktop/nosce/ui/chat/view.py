"""The Chat view: the transcript above the composer."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFrame, QStackedWidget

from nosce.ui.chat.ahead import ReadAhead
from nosce.ui.chat.composer import Composer
from nosce.ui.chat.header import Header
from nosce.ui.chat.state import ChatState
from nosce.ui.chat.transcript import Transcript
from nosce.ui.focus import start_at
from nosce.ui.widgets import (
    Empty,
    Notice,
    button,
    centred,
    column,
    frame,
    label,
    restyle,
    row,
    shortcut,
)

_WELCOMES = {
    False: (
        "What is on your mind?",
        "Tell Nosce something, and it can recall it in any later chat.\n"
        "Everything stays on this computer.",
    ),
    True: (
        "Off the record",
        "Nosce can recall what it already knows, but keeps nothing of this chat.\n"
        "It is gone when you end it or close the window.",
    ),
}


class ChatView(QFrame):
    def __init__(self, state: ChatState) -> None:
        super().__init__()
        self.state = state
        self.header, self.transcript = Header(state), Transcript(state)
        self.composer, self.notice = Composer(), Notice()
        self._ahead = ReadAhead(state)
        self.below_greeting = column()
        self._empty = Empty("", "", self.below_greeting)
        self._empty.title.setProperty("role", "title")
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self.transcript)
        self.cancel_edit = button(
            "Cancel", lambda: state.edit(None), "link", name="Cancel the edit"
        )
        warning = label(
            "Editing. This will replace your message, and all that follows it.", wrap=True
        )
        line = row(warning, self.cancel_edit, margins=(12, 4, 6, 4))
        line.setStretch(0, 1)
        self._editing = frame(line, "notice")
        foot = centred(column(self.notice, self._editing, self.composer), (28, 4, 38, 18))
        layout = column(self.header, self._stack, foot, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        start_at(self, self.composer)
        self.composer.submitted.connect(self._send)
        self.composer.stopped.connect(state.stop)
        self.composer.recalled.connect(self._edit_last)
        self.composer.box.textChanged.connect(self._typed)
        shortcut("Escape", self, self._escape)
        shortcut("Ctrl+R", self, state.regenerate)
        shortcut("Ctrl+Shift+C", self, self._copy_last)
        state.draft_replaced.connect(self._show_draft)
        state.failed.connect(self.notice.warn)
        state.changed.connect(self._refresh)
        state.session.model_changed.connect(self._refresh)

    def show_message(self, chat_id: str, memory_id: str) -> None:
        """Come to the front, with a chat scrolled to one of its messages, which is highlighted."""
        self.state.show_message(chat_id, memory_id)

    def _send(self) -> None:
        session = self.state.session
        if not session.usable:
            self.notice.warn(session.problem or "No model is loaded yet. See the Models view.")
        elif self.state.busy and not self.state.exchange:
            self.notice.tell("A reply is under way in another chat. Wait for it, or press Stop.")
        else:
            self.state.send()

    def _edit_last(self) -> None:
        if not self.state.editing and self.state.last_question:
            self.state.edit(self.state.last_question)

    def _copy_last(self) -> None:
        if replies := [turn for turn in self.state.turns if not turn.asked]:
            self.transcript.messages[replies[-1].message.id].copy.click()

    def _escape(self) -> None:
        if self.state.busy:
            self.state.stop()
        elif self.state.editing:
            self.state.edit(None)

    def _typed(self) -> None:
        self.state.draft = self.composer.box.toPlainText()
        if self.state.draft:
            self._ahead.start()
        self._refresh()

    def _show_draft(self) -> None:
        self.composer.box.setPlainText(self.state.draft)
        self.composer.box.moveCursor(QTextCursor.MoveOperation.End)
        if self.state.editing:
            self.composer.setFocus()

    def _refresh(self) -> None:
        state, composer = self.state, self.composer
        begun = state.chat_id or state.exchange or state.turns
        self._stack.setCurrentWidget(self.transcript if begun else self._empty)
        title, advice = _WELCOMES[state.private]
        self._empty.title.setText(title)
        self._empty.advice.setText(advice)
        self._editing.setVisible(state.editing is not None)
        composer.box.setPlaceholderText(f"Message Nosce{' privately' if state.private else ''}")
        restyle(composer, "private", state.private)
        composer.send.setEnabled(bool(state.draft.strip()))
        composer.send.setVisible(not state.busy)
        composer.stop.setVisible(state.busy)
        composer.stop.setEnabled(not state.stopping)

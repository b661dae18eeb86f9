"""The Chat view: the transcript above the composer."""

from itertools import count

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFrame, QStackedWidget

from nosce.chat import Attachment
from nosce.ui.chat.ahead import ReadAhead
from nosce.ui.chat.composer import Composer
from nosce.ui.chat.files import TrayView, choose_files
from nosce.ui.chat.header import Header
from nosce.ui.chat.model_bar import ModelBar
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

# A longer paste would take most of the context, and leave no room for a second message on it.
_PASTED_CHARACTERS_A_TOKEN = 2
_STAYS = "Everything stays on this computer."
_WELCOMES = {
    False: (
        "What is on your mind?",
        "Tell Nosce something, and it can recall it in any later chat.\n" + _STAYS,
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
        self.tray, self.model_bar = TrayView(state), ModelBar(state)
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
            "Editing. The chat goes on from here, and its earlier version is kept.", wrap=True
        )
        line = row(warning, self.cancel_edit, margins=(12, 4, 6, 4))
        line.setStretch(0, 1)
        self._editing = frame(line, "notice")
        box = column(self.composer, self.model_bar, spacing=2)
        foot = centred(column(self.notice, self._editing, self.tray, box), (28, 4, 38, 6))
        layout = column(self.header, self._stack, foot, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        start_at(self, self.composer)
        self.composer.submitted.connect(self._send)
        self.composer.stopped.connect(state.stop)
        self.composer.recalled.connect(self._edit_last)
        self.composer.box.textChanged.connect(self._typed)
        self.composer.wants_files.connect(lambda: choose_files(state, self))
        self.composer.box.files_pasted.connect(state.attach)
        self.composer.box.text_pasted.connect(self._attach_text)
        self.composer.box.picture_pasted.connect(
            lambda: self.notice.warn("Nosce cannot read pictures. Paste the text instead.")
        )
        state.tray.changed.connect(self._refresh)
        shortcut("Ctrl+U", self, self.composer.attach.click)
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
        if not (session.usable or session.reloading):
            self.notice.warn(session.problem or "No model is loaded yet. See the Models view.")
        elif self.state.busy and not self.state.exchange:
            self.notice.tell("A reply is under way in another chat. Wait for it, or press Stop.")
        elif self.state.tray.reading(self.state.place):
            self.notice.tell("A file is still being read. Send the message once that is done.")
        else:
            self.state.send()

    def _attach_text(self, text: str) -> None:
        state = self.state
        taken = {file.name for turn in state.turns for file in turn.files}
        taken |= {file.name for file in state.tray.files(state.place)}
        names = (f"Pasted text {number}".removesuffix(" 1") for number in count(1))
        name = next(name for name in names if name not in taken)
        state.tray.add(state.place, [Attachment.of(text.strip(), name)])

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
            self._ahead.typed()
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
        model = self.state.session.model
        self._empty.advice.setText(
            advice.removesuffix(_STAYS) if model and model.address else advice
        )
        self._editing.setVisible(state.editing is not None)
        hint = "Ask about this" if state.tray.files(state.place) else "Message Nosce"
        composer.box.setPlaceholderText(hint + " privately" * state.private)
        info = state.session.info
        composer.box.longest_paste = info.context * _PASTED_CHARACTERS_A_TOKEN if info else None
        restyle(composer, "private", state.private)
        composer.send.setEnabled(bool(state.draft.strip()))
        composer.send.setVisible(not state.busy)
        composer.stop.setVisible(state.busy)
        composer.stop.setEnabled(not state.stopping)

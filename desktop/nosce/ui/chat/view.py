"""The Chat view: the transcript above the composer."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFrame, QStackedWidget

from nosce.ui.chat.composer import Composer
from nosce.ui.chat.state import ChatState
from nosce.ui.chat.transcript import Transcript
from nosce.ui.widgets import Empty, Notice, centred, column


class ChatView(QFrame):
    def __init__(self, state: ChatState) -> None:
        super().__init__()
        self.state = state
        self.transcript, self.composer, self.notice = Transcript(state), Composer(), Notice()
        self._empty = Empty(
            "What is on your mind?",
            "Tell Nosce something, and it can recall it in any later chat.\n"
            "Everything stays on this computer.",
        )
        self._empty.title.setProperty("role", "title")
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self.transcript)
        foot = centred(column(self.notice, self.composer), (28, 4, 38, 18))
        layout = column(self._stack, foot, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.composer)
        self.composer.submitted.connect(self._send)
        self.composer.stopped.connect(state.stop)
        self.composer.box.textChanged.connect(self._typed)
        state.draft_replaced.connect(self._show_draft)
        state.failed.connect(self.notice.warn)
        state.changed.connect(self._refresh)
        state.session.model_changed.connect(self._refresh)

    def _send(self) -> None:
        session = self.state.session
        if session.usable:
            self.state.send()
        else:
            self.notice.warn(session.problem or "No model is loaded yet. See the Models view.")

    def _typed(self) -> None:
        self.state.draft = self.composer.box.toPlainText()
        self._refresh()

    def _show_draft(self) -> None:
        self.composer.box.setPlainText(self.state.draft)
        self.composer.box.moveCursor(QTextCursor.MoveOperation.End)

    def _refresh(self) -> None:
        state = self.state
        begun = state.chat_id or state.exchange
        self._stack.setCurrentWidget(self.transcript if begun else self._empty)
        self.composer.send.setEnabled(bool(state.draft.strip()))
        self.composer.send.setVisible(not state.busy)
        self.composer.stop.setVisible(state.busy)

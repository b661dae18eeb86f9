"""Has the model read the open chat, and the message being typed, before it is sent."""

from PySide6.QtCore import QTimer

from nosce.progress import ignore
from nosce.ui.chat.state import ChatState

_PAUSE_MS = 400


class ReadAhead(QTimer):
    """It reads after each reply, and at a pause in typing: ``start`` it at each key."""

    def __init__(self, state: ChatState) -> None:
        super().__init__(state, singleShot=True, interval=_PAUSE_MS)
        self._state = state
        self.timeout.connect(self._read)
        state.replied.connect(self._read)

    def _read(self) -> None:
        state, session = self._state, self._state.session
        chat_id, draft = state.chat_id, state.draft.strip()
        if chat_id and session.phase == "ready" and not (state.busy or state.editing):
            # If it fails, so will the reply, which says why.
            session.background.run(
                lambda job: session.mind.read_ahead(chat_id, draft, job.cancel), failed=ignore
            )

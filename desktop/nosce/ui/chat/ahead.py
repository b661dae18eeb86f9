"""Has the model read the open chat, and the message being typed, before it is sent."""

from contextlib import suppress

from PySide6.QtCore import QTimer

from nosce.errors import NosceError
from nosce.ui.background import Job
from nosce.ui.chat.state import ChatState

_PAUSE_MS = 400


class ReadAhead(QTimer):
    """It reads after each reply, and as a message is typed: call ``typed`` at each key.

    A reading is left to finish, since the model loses a step that is cut short.
    """

    def __init__(self, state: ChatState) -> None:
        super().__init__(state, singleShot=True, interval=_PAUSE_MS)
        self._state = state
        self.timeout.connect(self._read)
        state.replied.connect(self._read)

    def typed(self) -> None:
        """It does not wait for a pause at a first letter, or at the end of a word."""
        draft = self._state.draft
        self.start(0 if len(draft) == 1 or not draft[-1].isalnum() else _PAUSE_MS)

    def _read(self) -> None:
        state, session = self._state, self._state.session
        place, chat_id, instructions = state.place, state.chat_id, state.instructions
        draft = state.draft.strip()

        def read(job: Job) -> None:
            with suppress(NosceError):  # If it fails, so will the reply, which says why.
                if state.place == place and not state.busy:
                    session.mind.read_ahead(chat_id, draft, job.cancel, instructions=instructions)

        if session.phase == "ready" and not (state.private or state.busy or state.editing):
            session.background.latest(f"reading {place}", read)

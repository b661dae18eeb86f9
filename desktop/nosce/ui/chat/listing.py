"""The chats that the sidebar lists."""

from PySide6.QtCore import QObject, Signal

from nosce.chat import Chat
from nosce.ui.session import Session


class Listing(QObject):
    """``chats`` are those that contain ``words``."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.chats: list[Chat] = []
        self.words = ""
        self._hidden: set[str] = set()
        session.record_changed.connect(self._refresh)

    def search(self, words: str) -> None:
        self.words = words.strip()
        self._refresh()

    def hide(self, chat_id: str, hidden: bool) -> None:
        """Erasing takes seconds in a large home, and the chat should not be opened meanwhile."""
        self._hidden = self._hidden | {chat_id} if hidden else self._hidden - {chat_id}
        self._listed(self.chats)
        if not hidden:
            self._refresh()

    def _refresh(self) -> None:
        chats, words = self._session.mind.chats, self.words
        self._session.background.latest("chats", lambda _: chats.all(words), self._listed)

    def _listed(self, chats: list[Chat]) -> None:
        self.chats = [chat for chat in chats if chat.id not in self._hidden]
        self.changed.emit()

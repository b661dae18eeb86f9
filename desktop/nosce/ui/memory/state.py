"""The memories that match the user's search, read a page at a time."""

from PySide6.QtCore import QObject, Signal

from nosce.memory import Filters, Memory
from nosce.ui.background import Job
from nosce.ui.session import Session

PAGE = 100
_OPENING = 600


class MemoryState(QObject):
    """``memories`` are the first of the ``total`` that match, with their texts cut short.

    It reads only while ``watched``.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.filters: Filters = {}
        self.memories: list[Memory] = []
        self.sources: list[str] = []
        self.total = 0
        self._watched = False
        self._fresh = False
        self._wanted = PAGE
        session.record_changed.connect(self._reread)

    def watch(self, watched: bool) -> None:
        self._watched = watched
        self._reread()

    def search(self, filters: Filters) -> None:
        self.filters, self._wanted = filters, PAGE
        self._read([])

    def read_more(self) -> None:
        if self._fresh and len(self.memories) < self.total:
            self._wanted = len(self.memories) + PAGE
            self._read(self.memories)

    def _reread(self) -> None:
        if self._watched:
            self._read([])

    def _read(self, kept: list[Memory]) -> None:
        store, filters, limit = self.session.mind.memories, self.filters, self._wanted - len(kept)

        def read(_: Job) -> tuple[list[Memory], int, list[str]]:
            page = store.browse(limit=limit, offset=len(kept), characters=_OPENING, **filters)
            # A memory that was added since the last page pushes one of its rows into this one.
            listed = {memory.id: memory for memory in kept + page}
            return list(listed.values()), store.count(**filters), store.sources()

        self._fresh = False
        self.session.background.latest("memories", read, self._apply)

    def _apply(self, found: tuple[list[Memory], int, list[str]]) -> None:
        self.memories, self.total, self.sources = found
        self._fresh = True
        self.changed.emit()

"""The memories that match the user's search, read a page at a time."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from nosce.memory import Kind, Memory
from nosce.ui.background import Job
from nosce.ui.session import Session

PAGE = 100


@dataclass(frozen=True)
class Query:
    text: str = ""
    kinds: tuple[Kind, ...] = ()
    forgotten: bool = False


class MemoryState(QObject):
    """``memories`` are the first of the ``total`` that match. It reads only while ``watched``."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.query = Query()
        self.memories: list[Memory] = []
        self.total = 0
        self._watched = False
        self._fresh = False
        session.record_changed.connect(self._reread)

    def watch(self, watched: bool) -> None:
        self._watched = watched
        self._reread()

    def search(self, query: Query) -> None:
        self.query = query
        self._read([], PAGE)

    def read_more(self) -> None:
        if self._fresh and len(self.memories) < self.total:
            self._read(self.memories, PAGE)

    def _reread(self) -> None:
        if self._watched:
            self._read([], max(PAGE, len(self.memories)))

    def _read(self, kept: list[Memory], limit: int) -> None:
        store, query = self.session.mind.memories, self.query
        text, kinds, forgotten = query.text, query.kinds, query.forgotten

        def read(_: Job) -> tuple[list[Memory], int]:
            page = store.browse(
                kinds=kinds, containing=text, forgotten=forgotten, limit=limit, offset=len(kept)
            )
            return kept + page, store.count(kinds=kinds, containing=text, forgotten=forgotten)

        self._fresh = False
        self.session.background.latest("memories", read, self._apply)

    def _apply(self, found: tuple[list[Memory], int]) -> None:
        self.memories, self.total = found
        self._fresh = True
        self.changed.emit()

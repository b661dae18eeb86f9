"""What the user does to memories, and how each change is undone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from nosce.errors import NosceError
from nosce.memory import Memory
from nosce.ui.memory import wording
from nosce.ui.session import Session


@dataclass(frozen=True)
class Change:
    summary: str
    undo: Callable[[], object]


class Changes(QObject):
    """Each runs in the background. They are undone newest first.

    None is one transaction, which would keep other writers out while a reach is traced.
    """

    made = Signal(str)
    """With what happened. It can be undone."""
    told = Signal(str)
    failed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._store = session, session.mind.memories
        self._done: list[Change] = []
        self._undoing = False

    def pin(self, chosen: Sequence[Memory], pinned: bool) -> None:
        ids = [memory.id for memory in chosen if memory.pinned != pinned]

        def set_all(value: bool) -> None:
            with self._store.record.write():
                for id in ids:
                    self._store.pin(id, value)

        def pin() -> Change:
            set_all(pinned)
            summary = f"{'Pinned' if pinned else 'Unpinned'} {wording.memories(len(ids))}."
            return Change(summary, lambda: set_all(not pinned))

        self._make(pin)

    def forget(self, ids: Sequence[str]) -> None:
        def forget() -> Change:
            named, count = self._each(ids, self._store.forget, forgotten=False)
            summary = f"Forgot {wording.memories(count)}."
            return Change(summary, lambda: [self._store.restore(id) for id in reversed(named)])

        self._make(forget)

    def restore(self, ids: Sequence[str]) -> None:
        def restore() -> Change:
            named, count = self._each(ids, self._store.restore, forgotten=True)
            summary = f"Restored {wording.memories(count)}."
            return Change(summary, lambda: self._each(named, self._store.forget, forgotten=False))

        self._make(restore)

    def edited(self, before: Memory) -> None:
        self._made(Change("Saved.", lambda: self._store.edit(before.id, before.text)))

    def erased(self, count: int) -> None:
        self._done.clear()  # An earlier change may hold the text, and would write it back.
        self.told.emit(f"Erased {wording.memories(count)} from the disk.")

    def undo(self) -> None:
        if not self._done or self._undoing:
            return
        change, self._undoing = self._done.pop(), True

        def ended(error: NosceError | None) -> None:
            self._undoing = False
            if error:
                self.failed.emit(str(error))
            else:
                self.told.emit("Undone.")

        self._session.change(lambda _: change.undo(), lambda _: ended(None), ended)

    def _each(
        self, ids: Sequence[str], act: Callable[[str], list[Memory]], *, forgotten: bool
    ) -> tuple[list[str], int]:
        """Act on those that an earlier one has not reached. Returns them, and the total reached."""
        reached = {id: act(id) for id in ids if self._store.get(id).forgotten == forgotten}
        return list(reached), sum(map(len, reached.values()))

    def _make(self, work: Callable[[], Change]) -> None:
        self._session.change(
            lambda _: work(), self._made, lambda error: self.failed.emit(str(error))
        )

    def _made(self, change: Change) -> None:
        self._done.append(change)
        self.made.emit(change.summary)

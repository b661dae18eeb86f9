"""The profile as the page lists it, and what the user does to it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from nosce.chat import Entry
from nosce.chat.profile.removal import remove_entries
from nosce.progress import OnProgress, Progress, ignore
from nosce.ui.background import Job
from nosce.ui.session import Session


class ProfileState(QObject):
    """``unread`` counts the messages and facts not yet read. It reads only while ``watched``."""

    changed = Signal()
    removed = Signal(object, object)
    """With the entries, and a function that puts them back."""
    failed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self._profile = session, session.mind.profile
        self.entries: dict[str, Entry] = {}
        self.unread = 0
        self.loaded = self._watched = False
        session.record_changed.connect(self._read)

    def watch(self, watched: bool) -> None:
        self._watched = watched
        self._read()

    def having(self, *standings: str) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.standing in standings]

    def shift(self, id: str, by: int) -> None:
        """From wherever it is by then, so that no key press is lost."""

        def shift() -> None:
            held = self._profile.entries()
            for place, entry in enumerate(held):
                if entry.id == id and can_shift(held, place, by):
                    self._profile.move(id, place + by)

        self._change(shift)

    def pin(self, entries: Sequence[Entry], pinned: bool) -> None:
        def pin() -> None:
            for entry in entries:
                self._profile.pin(entry.id, pinned)

        self._change(pin)

    def restore(self, entries: Sequence[Entry], on_progress: OnProgress = ignore) -> None:
        """Those that have gone in the meantime are passed over."""
        on_progress(Progress("Taking them in"))
        with self._profile.record.write():
            present = {entry.id for entry in self._profile.all()}
            self._profile.restore(*(entry.id for entry in entries if entry.id in present))

    def restore_soon(self, entries: Sequence[Entry]) -> None:
        self.session.change(lambda _: self.restore(entries), failed=self.failed.emit)

    def remove(self, entries: Sequence[Entry]) -> None:
        def remove(_: Job) -> Callable[[], None]:
            put_back = remove_entries(self._profile, {entry.id for entry in entries})
            return partial(self._change, put_back)

        self.session.change(remove, partial(self.removed.emit, entries), self.failed.emit)

    def _change(self, work: Callable[[], object]) -> None:
        def change(_: Job) -> None:
            with self._profile.record.write():
                work()

        self.session.change(change, failed=self.failed.emit)

    def _read(self) -> None:
        def read(_: Job) -> tuple[list[Entry], int]:
            return self._profile.all(), len(self._profile.unread())

        if self._watched:
            self.session.background.latest("profile", read, self._apply)

    def _apply(self, found: tuple[list[Entry], int]) -> None:
        entries, self.unread = found
        self.entries, self.loaded = {entry.id: entry for entry in entries}, True
        self.changed.emit()


def can_shift(held: Sequence[Entry], place: int, by: int) -> bool:
    """The pinned stay ahead of the rest."""
    return 0 <= place + by < len(held) and held[place + by].pinned == held[place].pinned

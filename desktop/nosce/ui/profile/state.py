"""The profile as the page lists it, and what the user does to it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from nosce.chat import Entry, Profile
from nosce.chat.profile.entries import PINNED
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
        self._change(lambda: [self._profile.pin(entry.id, pinned) for entry in entries])

    def restore(self, entries: Sequence[Entry], on_progress: OnProgress = ignore) -> None:
        """Those that have gone in the meantime are passed over."""
        on_progress(Progress("Taking them in"))
        with self._profile.record.write():
            present = {entry.id for entry in self._profile.all()}
            self._profile.restore(*(entry.id for entry in entries if entry.id in present))

    def restore_soon(self, entries: Sequence[Entry]) -> None:
        self.session.change(lambda _: self.restore(entries), failed=self.failed.emit)

    def remove(self, entries: Sequence[Entry]) -> None:
        profile = self._profile

        def remove(_: Job) -> Callable[[], None]:
            with profile.record.write():
                before = profile.all()
                _remove(profile, before, {entry.id for entry in entries})
                gone = {each.id for each in before} - {each.id for each in profile.all()}
            return partial(self._change, partial(_put_back, profile, before, gone))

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


def _remove(profile: Profile, entries: Sequence[Entry], ids: set[str]) -> None:
    """``Profile.remove`` reads the whole profile, so it is kept for those that need it."""
    successors = {entry.replaced_by for entry in entries}
    for entry in (each for each in entries if each.id in ids):
        if not (entry.source.pinned or entry.id in successors):
            profile.mark_read(entry.source)
            profile.drop(entry.id)
        elif any(each.id == entry.id for each in profile.all()):
            profile.remove(entry.id)


def _put_back(profile: Profile, before: Sequence[Entry], gone: set[str]) -> None:
    """All but those whose source has been edited or erased since.

    They get new ids. A few go back to their places, and more to the end of the list.
    """
    sources = profile.memories.many([*{entry.source.id for entry in before if entry.id in gone}])
    texts = {memory.id: memory.text for memory in sources}
    back = [e for e in before if e.id in gone and texts.get(e.source.id) == e.source.text]
    ids = {entry.id: entry.id for entry in profile.all()}
    for entry in back:
        ids[entry.id] = entry.id
        if entry.source.pinned:
            profile.memories.pin(entry.source.id, True)
        if not entry.id.startswith(PINNED):
            parts = (entry.source, entry.quote, entry.text, entry.wording)
            proposed = entry.standing == "proposed"
            ids[entry.id] = profile.insert(*parts, wish=entry.wish, proposed=proposed)
            if entry.pinned:
                profile.pin(ids[entry.id])
    for entry in before:
        successor = entry.replaced_by or ""
        if gone & {entry.id, successor} and entry.id in ids and successor in ids:
            profile.replace(ids[entry.id], ids[successor])
    for place, entry in enumerate(each for each in before if each.standing == "held"):
        if len(back) <= _BATCH and entry in back:
            profile.move(ids[entry.id], place)

"""Takes several entries out at once, in a way that can be undone."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from nosce.chat.profile.entries import PINNED, Entry
from nosce.chat.profile.store import Profile

_FEW = 10


def remove_entries(profile: Profile, ids: Collection[str]) -> Callable[[], None]:
    """Returns what puts them back, to be called in a transaction."""
    with profile.record.write():
        before = profile.all()
        _remove(profile, before, ids)
        gone = {each.id for each in before} - {each.id for each in profile.all()}
    return partial(_put_back, profile, before, gone)


def _remove(profile: Profile, entries: Sequence[Entry], ids: Collection[str]) -> None:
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
        if len(back) <= _FEW and entry in back:
            profile.move(ids[entry.id], place)

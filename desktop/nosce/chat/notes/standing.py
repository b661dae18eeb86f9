"""The part of the profile that heads a chat's prompt, where a change has the chat read again."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from nosce.chat.notes import clock
from nosce.chat.profile import Entry

# So many entries from other chats can go beside each message before the head takes them in.
_MOST_LATE = 4


@dataclass(frozen=True)
class Standing:
    """``late`` entries were learnt elsewhere since the chat began. ``left_out`` did not fit."""

    entries: Sequence[Entry] = ()
    late: Sequence[Entry] = ()
    left_out: int = 0

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(entry.key for entry in self.entries)

    @property
    def lines(self) -> list[str]:
        return _lines(self.entries)


def standing(
    entries: Sequence[Entry],
    kept: Sequence[str] | None,
    in_view: Collection[str],
    fitting: Callable[[Sequence[str]], int],
) -> Standing:
    """``kept`` is the keys of the chat's last head, which stays unless one has been withdrawn.

    ``in_view`` is the ids of the chat's messages. What they changed, the model can read there.
    ``fitting`` says how many of some lines there is room for.
    """
    held = [entry for entry in entries if entry.standing == "held"]
    room = fitting(_lines(held))
    if kept is not None:
        here = {entry.id for entry in entries if entry.source.id in in_view}
        still = {e.key: e for e in entries if e.standing == "held" or e.replaced_by in here}
        late = [e for e in held[:room] if e.key not in kept and e.id not in here]
        if all(key in still for key in kept) and len(late) <= _MOST_LATE:
            head = [still[key] for key in kept]
            if fitting(_lines(head)) == len(head):
                return Standing(head, late, len(held) - room)
    return Standing(held[:room], (), len(held) - room)


def _lines(entries: Sequence[Entry]) -> list[str]:
    """One for each entry. A date heads each run of one day's."""
    lines, last = [], None
    for entry in entries:
        day, text = clock.local_day(entry.time), " ".join(entry.text.split())
        lines.append(f"On {clock.short(day)}:\n" * (day != last) + f'- "{text}"')
        last = day
    return lines

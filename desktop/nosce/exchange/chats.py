"""Stores imported chats, adding only what the record does not have."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from nosce.exchange.formats import SOURCES, Chat
from nosce.exchange.identity import Identity, from_content, identify, public_chat_id
from nosce.exchange.mending import mend, move_to_end
from nosce.exchange.report import Report
from nosce.memory import Memories
from nosce.memory.repeats import Wording
from nosce.memory.titles import title_for, title_without
from nosce.record import Record, now
from nosce.text.times import local, unix

_MESSAGES_A_TICK = 200
_ORIGINAL_TEXT = (
    "coalesce((SELECT text FROM revisions WHERE memory_id = memories.id ORDER BY id LIMIT 1), text)"
)


@dataclass(frozen=True)
class _Match:
    """A stored chat, the ids that it has, and how many of those the incoming chat lacks."""

    number: int
    ids: frozenset[str]
    extra: int


class ChatWriter:
    """Writes the chats of one file, inside the caller's transaction.

    ``tick`` is called now and then in a long chat, and may raise to stop it.
    """

    def __init__(self, record: Record, memories: Memories, tick: Callable[[], None]) -> None:
        self._record, self._memories, self._tick = record, memories, tick
        self._newest_before = record.value("SELECT coalesce(max(id), 0) FROM chats")
        # Two lines of one file are two chats, even if one is the beginning of the other.
        self._matched: set[int] = set()
        self._grown: set[int] = set()

    def write(self, chat: Chat, report: Report) -> None:
        identity, times = self._identity(chat), _times(chat)
        if chat.id and self._memories.was_erased(chat.source, identity.chat, None):
            report.known += 1
            report.erased += len(chat.messages)
            return
        texts = {id: each.text for id, each in zip(identity.messages, chat.messages, strict=True)}
        wanted = {
            id: text
            for id, text in texts.items()
            if not self._memories.was_erased(chat.source, identity.chat, id)
        }
        match = self._match(chat, identity, wanted) if wanted else None
        if match and not match.extra:
            self._matched.add(match.number)
        mended_before = report.mended
        withheld = self._withheld(chat, identity, times, wanted)
        number, held = (match.number, match.ids) if match else (None, frozenset[str]())
        if wanted.keys() - held - withheld and (own := self._exported(chat, identity, withheld)):
            number, held = own
        elif number:
            for id, message in zip(identity.messages, chat.messages, strict=True):
                if id in held and id not in withheld:
                    parts = (self._record, self._memories, number, chat.source, id, message)
                    report.mended += mend(*parts)
        new = wanted.keys() - held - withheld
        if chat.regrouped:
            sql = "SELECT 1 FROM memories WHERE source = ? AND source_id = ?"
            new = {id for id in new if not self._record.one(sql, [chat.source, id])}
        report.erased += len(withheld - held)
        if not new:
            report.known += report.mended == mended_before
            return
        if number:
            self._grown.add(number)
        else:
            kept = [text for id, text in texts.items() if id in new]
            title = title_without(chat.title, [texts[id] for id in withheld], kept)
            number = self._create(chat, identity, title or title_for(kept[0]))
            report.chats += 1
        # What was continued here stays as it is, since Nosce's replies follow on from its order.
        sql = "SELECT 1 FROM memories WHERE chat_id = ? AND +source != ?"
        movable = (
            match and match.number == number and not self._record.one(sql, [number, chat.source])
        )
        added = False
        turns = zip(identity.messages, chat.messages, times, strict=True)
        for done, (id, message, time) in enumerate(turns, 1):
            if done % _MESSAGES_A_TICK == 0:
                self._tick()
            if added and movable and match and id in match.ids:
                move_to_end(self._record, number, chat.source, id)
            elif id in new:
                added = True
                self._memories.add(
                    message.text,
                    "message",
                    source=chat.source,
                    source_id=id,
                    chat_id=str(number),
                    role=message.role,
                    speaker=message.speaker,
                    time=time,
                )
        report.messages += len(new)

    def _identity(self, chat: Chat) -> Identity:
        """The former one, if the chat was stored or erased under that and not under today's."""
        identity = identify(chat)
        if not any(message.formerly for message in chat.messages):
            return identity
        former = identify(chat, formerly=True)
        for each in (identity, former) if identity.chat != former.chat else ():
            sql = "SELECT 1 FROM chats WHERE source = ? AND source_id = ?"
            if self._record.one(sql, [chat.source, each.chat]) or any(
                self._memories.was_erased(chat.source, each.chat, id)
                for id in (None, each.messages[0])
            ):
                return each
        return former if identity.chat == former.chat else identity

    def _withheld(
        self, chat: Chat, identity: Identity, times: list[str], wanted: Collection[str]
    ) -> set[str]:
        """The messages that were erased here, and the replies that answer or repeat them."""
        withheld, erased, answering = set(), list[Wording](), False
        for id, message, time in zip(identity.messages, chat.messages, times, strict=True):
            said, replies = (
                Wording(message.text),
                message.role == "assistant" and not message.speaker,
            )
            answering &= replies
            # An undated one has the time of the import, and so have all others in the same words.
            known = (time, message.text, "message", message.role)
            if id not in wanted or (message.time and self._memories.was_erased_at(*known)):
                withheld.add(id)
                if said.is_telling and not replies:  # Other chats may open with the same "Hi".
                    erased.append(said)
                    answering = message.role == "user"
            elif replies and (answering or any(each.is_repeated_in(said) for each in erased)):
                withheld.add(id)
        return withheld

    def _match(self, chat: Chat, identity: Identity, wanted: dict[str, str]) -> _Match | None:
        """The stored chat that this one repeats or continues: the closest, if there are several."""
        turns = zip(identity.messages, chat.messages, strict=True)
        former = {id: each.formerly[0] for id, each in turns if each.formerly}
        best: tuple[tuple[int, int], _Match] | None = None
        for number in self._candidates(chat, identity, next(reversed(wanted))):
            stored = dict(
                map(
                    tuple,
                    self._record.all(
                        f"SELECT source_id, {_ORIGINAL_TEXT} FROM memories"
                        " WHERE chat_id = ? AND +source = ? AND +source_id IS NOT NULL",
                        [number, chat.source],
                    ),
                )
            )
            new, extra = wanted.keys() - stored.keys(), stored.keys() - wanted.keys()
            if not identity.unique:
                differs = any(
                    stored.get(id, text) not in (text, former.get(id)) and not from_content(id)
                    for id, text in wanted.items()
                )
                forks = new and any(map(from_content, extra))
                changed = number > self._newest_before or number in self._grown
                taken = (changed and (new or extra)) or (new and number in self._matched)
                if differs or forks or (taken and chat.id is None):
                    continue
            distance = (len(new), len(extra))
            if best is None or distance < best[0]:
                best = distance, _Match(number, frozenset(stored), len(extra))
            if distance == (0, 0):
                break
        return best[1] if best else None

    def _candidates(self, chat: Chat, identity: Identity, last: str) -> list[int]:
        sql = "SELECT id FROM chats WHERE source = ? AND source_id = ?"
        arguments: list[object] = [chat.source, identity.chat]
        if chat.id is None and from_content(last):
            # Thousands of chats may open with "Hi": go straight to those that end alike.
            if alike := self._record.all(
                "SELECT chat_id FROM memories WHERE source = ? AND source_id = ?"
                " AND chat_id IS NOT NULL",
                [chat.source, last],
            ):
                return [row[0] for row in alike]
            sql += " AND id <= ?"
            arguments.append(self._newest_before)
        return [row[0] for row in self._record.all(sql, arguments)]

    def _exported(
        self, chat: Chat, identity: Identity, withheld: set[str]
    ) -> tuple[int, frozenset[str]] | None:
        """The chat that this is a plain export of, and the ids of those messages that it has.

        One that was imported has to have them all, since another file may use the same id.
        """
        if chat.source != "jsonl" or chat.id is None or chat.messages[0].time is None:
            return None
        own = chat.id.removeprefix("nosce-")
        for row in self._record.all(
            "SELECT id, source_id FROM chats WHERE id = :own OR source IN"
            f" {SOURCES!r}"
            " AND source_id BETWEEN :id AND :id || '~g' AND id <= :newest",
            {"own": own, "id": chat.id, "newest": self._newest_before},
        ):
            if public_chat_id(*row) == chat.id:
                said = self._record.all(
                    "SELECT time, text FROM memories WHERE chat_id = :id UNION"
                    " SELECT memories.time, revisions.text FROM memories JOIN revisions"
                    " ON memory_id = memories.id WHERE chat_id = :id",
                    {"id": row["id"]},
                )
                here = {(int(unix(time)), text) for time, text in said}
                held = frozenset(
                    id
                    for id, m in zip(identity.messages, chat.messages, strict=True)
                    if m.time and (int(unix(m.time)), m.text) in here
                )
                whole = (held | withheld).issuperset(identity.messages)
                if whole or (held and row["source_id"] is None):
                    return row["id"], held
        return None

    def _create(self, chat: Chat, identity: Identity, title: str) -> int:
        return self._record.insert(
            "chats",
            title=title,
            time=_start(chat),
            source=chat.source,
            source_id=identity.chat,
            recallable=chat.recallable,
        )


def _times(chat: Chat) -> list[str]:
    """A message without one has that of the message before."""
    times = [_start(chat)]
    for message in chat.messages:
        times.append(message.time.isoformat(timespec="seconds") if message.time else times[-1])
    return times[1:]


def _start(chat: Chat) -> str:
    time = chat.time or next((message.time for message in chat.messages if message.time), None)
    if time is None:
        return now()
    return (time if time.tzinfo else local(time)).isoformat(timespec="seconds")

"""The memories in the record: adding, listing, editing and forgetting."""

import contextlib
import hashlib
import json
import sqlite3
from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import datetime
from typing import Unpack

from nosce.errors import NosceError
from nosce.memory import dating, erasing, folders, reach, tombstones
from nosce.memory.filters import Filters, where
from nosce.memory.filters import check_kinds as check_kinds
from nosce.memory.lookalikes import lookalikes
from nosce.memory.passage_rows import write_passages
from nosce.memory.repeats import Wording
from nosce.memory.types import Kind, Memory, Revision, memory_from, noting_assistant
from nosce.progress import OnProgress, ignore
from nosce.record import Record, now, row_id
from nosce.text import words
from nosce.text.times import local

MAX_CHARACTERS = 1_000_000
MAX_DOCUMENT_CHARACTERS = 20_000_000

_STATEMENT_KINDS = ("fact", "self")
_LABELS = ", ".join(["moment", *(field.name for field in fields(Memory) if field.name != "text")])


class Memories:
    """The store. It touches SQLite alone, and its writes join the caller's transaction."""

    def __init__(self, record: Record) -> None:
        self.record = record
        # An erasure that was cut short. If it still cannot finish, the home must open anyway.
        with contextlib.suppress(NosceError, OSError):
            dating.bring_back_from_the_future(record)
            erasing.finish_erasing(record)

    def add(
        self,
        text: str,
        kind: Kind = "fact",
        *,
        source: str = "user",
        source_id: str | None = None,
        chat_id: str | None = None,
        role: str | None = None,
        speaker: str | None = None,
        time: str | None = None,
        derived_from: Sequence[str] = (),
    ) -> Memory:
        """Store a text word for word. A ``time`` with no UTC offset is local.

        A ``fact`` or ``self`` statement that is there already is returned instead. If it had been
        forgotten, it comes back only when the source is ``user``, who also takes over another
        assistant's note. A message or a document from outside that is word for word a forgotten
        memory is stored as forgotten with it.
        """
        check_kinds([kind])
        _check_text(text, kind)
        for label in (source, source_id, role, speaker):
            _check_unicode(label or "")
        when = _parse_time(now() if time is None else time)
        fingerprint = _fingerprint(text, kind)
        with self.record.write() as db:
            if twin := self._twin(fingerprint):
                if twin.forgotten and source == "user":
                    self._revive(db, twin)
                if noting_assistant(twin) and source == "user":
                    sql = "UPDATE memories SET source = 'user' WHERE id = ?"
                    db.execute(sql, [row_id(twin.id)])
                return self.get(twin.id)
            if chat_id is not None:
                self._check_chat(chat_id)
            imported = kind in ("message", "document") and source not in ("user", "chat")
            cause = self._forgotten_as(text) if imported else None
            moment = when.timestamp()
            if time is None:
                moment = dating.next_moment(self.record, moment)
            number = self.record.insert(
                "memories",
                kind=kind,
                text=text,
                time=when.isoformat(timespec="seconds"),
                moment=moment,
                chat_id=None if chat_id is None else row_id(chat_id),
                role=role,
                speaker=speaker,
                source=source,
                source_id=source_id,
                fingerprint=fingerprint,
                forgotten=cause is not None,
                forgotten_with=cause,
            )
            write_passages(db, number, text, kind, speaker)
            # An origin may have been erased while the text was being written: that is no error.
            db.executemany(
                "INSERT OR IGNORE INTO derivations SELECT id, ? FROM memories WHERE id = ?",
                [(number, row_id(origin)) for origin in derived_from],
            )
            return self.get(str(number))

    def get(self, id: str) -> Memory:
        """The memory with this id, forgotten or not."""
        row = self.record.one("SELECT * FROM memories WHERE id = ?", [row_id(id)])
        if row is None:
            raise NosceError(f"There is no memory with the id {id!r}.")
        return memory_from(row)

    def browse(
        self,
        *,
        limit: int | None = None,
        offset: int = 0,
        oldest_first: bool = False,
        characters: int | None = None,
        **filters: Unpack[Filters],
    ) -> list[Memory]:
        """Memories by time, or one chat's in the order written; newest first by default.

        ``characters`` cuts each text short, for a list that may hold whole books.
        """
        columns = "*" if characters is None else f"{_LABELS}, substr(text, 1, {characters:d}) text"
        sql, arguments = _listing(self.record, columns, filters, oldest_first)
        page = [-1 if limit is None else limit, offset]
        rows = self.record.all(f"{sql} LIMIT ? OFFSET ?", [*arguments, *page])
        return [memory_from(row) for row in rows]

    def ids(self, *, oldest_first: bool = False, **filters: Unpack[Filters]) -> list[str]:
        """The ids alone of what ``browse`` lists, for reading a long list a part at a time."""
        listing = _listing(self.record, "id", filters, oldest_first)
        return [str(row[0]) for row in self.record.all(*listing)]

    def many(self, ids: Sequence[str]) -> list[Memory]:
        """The memories with these ids, in their order, but for any that have been erased."""
        rows = self.record.all(
            "SELECT memories.* FROM json_each(?) CROSS JOIN memories ON memories.id = value",
            [json.dumps([row_id(id) for id in ids])],
        )
        return [memory_from(row) for row in rows]

    def count(self, **filters: Unpack[Filters]) -> int:
        """How many memories ``browse`` has for these filters."""
        condition, arguments = where(self.record, filters)
        sql = f"SELECT count(*) FROM memories WHERE {condition}"
        return int(self.record.value(sql, arguments))

    def sources(self) -> list[str]:
        """The sources that have a memory, forgotten or not, in alphabetical order."""
        sql = "SELECT DISTINCT source FROM memories ORDER BY source"
        return [row[0] for row in self.record.all(sql)]

    def pin(self, id: str, pinned: bool = True) -> Memory:
        with self.record.write() as db:
            memory = self.get(id)
            db.execute("UPDATE memories SET pinned = ? WHERE id = ?", [pinned, row_id(id)])
            return replace(memory, pinned=pinned)

    def edit(self, id: str, text: str, *, keep_history: bool = True) -> Memory:
        """Replace the text. The old one is out of recall at once; the memory keeps its time."""
        with self.record.write() as db:
            memory = self.get(id)
            _check_text(text, memory.kind)
            if text == memory.text:
                return memory
            edited = replace(memory, text=text)
            self._check_unique(edited)
            number = row_id(id)
            if keep_history:
                self.record.insert("revisions", memory_id=number, time=now(), text=memory.text)
            db.execute(
                "UPDATE memories SET text = ?, fingerprint = ? WHERE id = ?",
                [text, _fingerprint(text, memory.kind), number],
            )
            write_passages(db, number, text, memory.kind, memory.speaker)
            return edited

    def history(self, id: str) -> list[Revision]:
        """The memory's earlier wordings, oldest first."""
        sql = "SELECT text, time FROM revisions WHERE memory_id = ? ORDER BY id"
        return [Revision(*row) for row in self.record.all(sql, [int(self.get(id).id)])]

    def reach(self, id: str, *others: str, to_erase: bool = False) -> list[Memory]:
        """What ``forget`` would take: these, their word-for-word copies, and what came of them.

        ``erase`` takes the forgotten ones among those too.
        """
        return self._trace((id, *others), to_erase)[1]

    def _trace(self, ids: Sequence[str], to_erase: bool) -> tuple[list[Memory], list[Memory]]:
        """These with their copies, and their ``reach``."""
        named = reach.distinct(map(self.get, ids))
        with self.record.reading() as db:
            roots = reach.with_copies(db, named)
            found = reach.trace(db, roots)[len(named) :]
        if to_erase:
            found += (other for memory in named for other in self._companions(memory))
        found.sort(key=lambda memory: int(memory.id))
        taken = (each for each in found if to_erase or not each.forgotten)
        return roots, reach.distinct([*named, *taken])

    def alike(
        self, ids: Sequence[str], reached: Sequence[Memory], *, to_erase: bool = False
    ) -> list[Memory]:
        """Those outside the ``reach`` of these that look like them, and go only if named too."""
        with self.record.reading() as db:
            found = lookalikes(db, self.many(ids), {each.id for each in reached})
        return [each for each in found if to_erase or not each.forgotten]

    def forget(self, id: str, *others: str) -> list[Memory]:
        """Take the ``reach`` out of recall and of chat history, and return it.

        Restoring the first brings back all. In a transaction, other writers wait for the search.
        """
        sql = "UPDATE memories SET forgotten = 1, forgotten_with = nullif(?, id) WHERE id = ?"
        unlist = "UPDATE versions SET head_id = NULL WHERE memory_id = ?"
        taken: dict[str, Memory] = {}
        newest = None
        # A reply may have been stored during the search. None can be once its source is forgotten.
        while newest != (newest := erasing.newest_memory(self.record)):
            reached = self.reach(id, *others, to_erase=True)
            # An earlier version of a chat is forgotten already, but could be shown again.
            self.record.write_in_turns((unlist, [row_id(m.id)]) for m in reached if m.forgotten)
            due = (each for each in reached if each.id in (id, *others) or not each.forgotten)
            if not (new := [each for each in due if each.id not in taken]):
                break
            if not taken:
                erasing.withdraw_drafts(self.record, self.many([id, *others]))
            for_good = [folders.stop_waiting(each.id) for each in new if each.kind == "document"]
            hidden = [(sql, [row_id(id), row_id(each.id)]) for each in new]
            self.record.write_in_turns([*for_good, *hidden])
            taken |= {each.id: replace(each, forgotten=True) for each in new}
        return list(taken.values())

    def restore(self, id: str) -> list[Memory]:
        """Undo ``forget``. Returns the memory, then those that had been forgotten with it.

        One that also repeats another forgotten memory stays forgotten, with that one.
        """
        memory = self.get(id)
        companions = self._companions(memory)
        with self.record.reading() as db:
            causes = reach.other_causes(db, memory, companions)
        with self.record.write() as db:
            self._check_unique(self.get(id))
            sql = "UPDATE memories SET forgotten_with = ?2 WHERE id = ?1"
            db.executemany(sql, list(causes.items()))
            back = [self._revive(db, memory)]
            for other in self._companions(memory):
                if not self._live_twin(other):
                    back.append(self._revive(db, other))
            return back

    def erase(self, *ids: str, on_progress: OnProgress = ignore) -> list[Memory]:
        """Remove memories and their ``reach`` from the disk for good. The named ones come first.

        It rewrites each backup that holds them: seconds apiece in a large home. Call it outside a
        transaction. Once it has reported progress, the next start finishes it if it is stopped.
        """
        self._check_no_transaction()
        if not ids:
            return []
        newest = erasing.newest_memory(self.record)
        roots, reached = self._trace(ids, to_erase=True)
        erasing.erase(self.record, roots, reached, newest, None, on_progress)
        return reached

    def erase_chat(self, chat_id: str, on_progress: OnProgress = ignore) -> list[Memory]:
        """``erase`` a chat, its messages, and what was derived from them and repeats them.

        What the user has also said elsewhere, as a fact or in another chat, stays.
        """
        self._check_no_transaction()
        self._check_chat(chat_id)
        newest = erasing.newest_memory(self.record)
        sql = "SELECT * FROM memories WHERE chat_id = ? ORDER BY id"
        inside = [memory_from(row) for row in self.record.all(sql, [row_id(chat_id)])]
        with self.record.reading() as db:
            reached = reach.trace(db, inside)
        erasing.erase(self.record, inside, reached, newest, row_id(chat_id), on_progress)
        return reached

    def withdrawn(self, seen: Sequence[Memory]) -> list[Memory]:
        """Those that have been forgotten or erased since they were read.

        Ask in the transaction that would store what was written with them in view.
        """
        sql = (
            "SELECT value FROM json_each(?) CROSS JOIN memories m ON m.id = value AND NOT forgotten"
        )
        rows = self.record.all(sql, [json.dumps([row_id(memory.id) for memory in seen])])
        standing = {str(row[0]) for row in rows}
        return [memory for memory in seen if memory.id not in standing]

    def was_erased(self, source: str, chat_source_id: str | None, source_id: str | None) -> bool:
        """Whether the memory with this origin was erased; with no ``source_id``, the whole chat."""
        return self._has_stone(tombstones.by_origin(source, chat_source_id, source_id))

    def was_erased_at(self, time: str, text: str, kind: str, role: str | None) -> bool:
        """Whether a memory of this time and wording was erased, whatever its origin."""
        return self._has_stone(tombstones.by_moment(kind, role, time, text))

    def _has_stone(self, stone: bytes) -> bool:
        return self.record.one("SELECT 1 FROM tombstones WHERE origin = ?", [stone]) is not None

    def _companions(self, memory: Memory) -> list[Memory]:
        sql = "SELECT * FROM memories WHERE forgotten_with = ? ORDER BY id"
        return [memory_from(row) for row in self.record.all(sql, [row_id(memory.id)])]

    def _forgotten_as(self, text: str) -> int | None:
        cause: int | None = self.record.value(
            "SELECT coalesce(forgotten_with, id) FROM memories INDEXED BY forgotten_by_length "
            "WHERE forgotten AND length(text) = length(?1) AND text = ?1 LIMIT 1",
            [text],
        )
        telling = cause and any(sentence.telling for sentence in Wording(text).sentences)
        return cause if telling else None

    def _check_no_transaction(self) -> None:
        with self.record.write() as db:
            pass
        if db.in_transaction:
            raise RuntimeError("Erasing takes many transactions, so it cannot join one.")

    def _revive(self, db: sqlite3.Connection, memory: Memory) -> Memory:
        sql = "UPDATE memories SET forgotten = 0, forgotten_with = NULL WHERE id = ?"
        db.execute(sql, [row_id(memory.id)])
        return replace(memory, forgotten=False)

    def _twin(self, fingerprint: bytes | None, besides: int = 0) -> Memory | None:
        row = self.record.one(
            "SELECT * FROM memories WHERE fingerprint = ? AND id != ? ORDER BY +forgotten LIMIT 1",
            [fingerprint, besides],
        )
        return None if row is None else memory_from(row)

    def _live_twin(self, memory: Memory) -> Memory | None:
        twin = self._twin(_fingerprint(memory.text, memory.kind), besides=row_id(memory.id))
        return None if twin is None or twin.forgotten else twin

    def _check_unique(self, memory: Memory) -> None:
        if twin := self._live_twin(memory):
            raise NosceError(f"Memory {twin.id} already says that.")

    def _check_chat(self, chat_id: str) -> None:
        if not self.record.one("SELECT 1 FROM chats WHERE id = ?", [row_id(chat_id)]):
            raise NosceError(f"There is no chat with the id {chat_id!r}.")


def _check_text(text: str, kind: Kind) -> None:
    most = MAX_DOCUMENT_CHARACTERS if kind == "document" else MAX_CHARACTERS
    if len(text) > most:
        raise NosceError(f"The text has {len(text):,} characters; a {kind} can have {most:,}.")
    if not text.strip():
        raise NosceError("The text is blank, so there is nothing to remember.")
    _check_unicode(text)


def _check_unicode(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise NosceError(
            f"The text is not valid Unicode: character {error.start + 1} is a lone surrogate. "
            "It may have been read with the wrong encoding."
        ) from None


def _parse_time(time: str) -> datetime:
    try:
        when = datetime.fromisoformat(time)
        return when if when.tzinfo else local(when)
    except (ValueError, OverflowError):
        raise NosceError(f"{time!r} is not an ISO 8601 time.") from None


def _fingerprint(text: str, kind: Kind) -> bytes | None:
    if kind not in _STATEMENT_KINDS:
        return None
    return hashlib.blake2b(f"{kind} {words.statement(text)}".encode(), digest_size=16).digest()


def _listing(
    record: Record, columns: str, filters: Filters, oldest_first: bool
) -> tuple[str, list[object]]:
    condition, arguments = where(record, filters)
    way = "ASC" if oldest_first else "DESC"
    order = f"moment {way}, id {way}" if filters.get("chat_id") is None else f"id {way}"
    return f"SELECT {columns} FROM memories WHERE {condition} ORDER BY {order}", arguments

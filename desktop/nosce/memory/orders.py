"""An order to erase: a file that stays until the record and every backup have obeyed it.

It holds ids and hashes, and no text. A restore gives ids out again, so no id is trusted alone.
"""

import json
import sqlite3
import uuid
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec

from nosce.errors import NosceError
from nosce.memory.reach import Content, Copy, copies_in, copy_of, distinct, trace
from nosce.memory.repeats import Wording
from nosce.memory.tombstones import by_origin
from nosce.memory.types import Memory, memory_from
from nosce.record import folder
from nosce.record.copying import put_in_place

# These are reworded with no history kept.
_REWORDED = ("belief", "document")
_WITH_CHAT = """
    SELECT m.*, chats.source_id AS chat_source_id
    FROM memories m LEFT JOIN chats ON chats.id = chat_id
"""


class Mark(msgspec.Struct, frozen=True):
    """One memory, with a digest of each wording. From a ``root``, the reach is traced.

    An imported message has an ``origin``, by which it is known again after another import.
    """

    id: int
    kind: str
    time: str
    digests: frozenset[str]
    root: bool
    origin: bytes | None = None


class Order(msgspec.Struct, frozen=True):
    """``chat`` is the id and time of one that goes whole.

    ``twins`` are the time and digest of memories that stay, although one that goes has both too.
    """

    id: str
    marks: list[Mark]
    copies: frozenset[Copy]
    chat: tuple[int, str | None] | None
    twins: frozenset[tuple[str, str]] = frozenset()

    @classmethod
    def of(
        cls,
        db: sqlite3.Connection,
        roots: Sequence[Memory],
        reached: Sequence[Memory],
        chat_id: int | None,
    ) -> "Order":
        marks, copies, root_ids = [], set[Copy](), {root.id for root in roots}
        for content in (Content(db, memory) for memory in reached):
            number, root = int(content.memory.id), content.memory.id in root_ids
            digests = frozenset(content.digests)
            for row in db.execute(f"{_WITH_CHAT} WHERE m.id = ?", [number]):
                marks.append(Mark(number, row["kind"], row["time"], digests, root, _origin(row)))
            if root and chat_id is None:
                copies |= content.copies
        chat = db.execute("SELECT id, time FROM chats WHERE id = ?", [chat_id]).fetchone()
        going, said = {m.id for m in marks}, {(m.time, d) for m in marks for d in m.digests}
        staying = (row for row in _at_their_times(db, marks) if row["id"] not in going)
        twins = frozenset(said.intersection((r["time"], copy_of(r["text"])[1]) for r in staying))
        return cls(uuid.uuid4().hex, marks, frozenset(copies), chat and (chat[0], chat[1]), twins)

    def save(self, home: Path) -> None:
        path = self._path(home)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.with_suffix(".part").write_bytes(msgspec.json.encode(self))
        put_in_place(path.with_suffix(".part"), path)

    def discard(self, home: Path) -> None:
        self._path(home).unlink(missing_ok=True)

    @property
    def receipt(self) -> str:
        """The property of a record that has obeyed. A backup that is taken later has it too."""
        return f"erased {self.id}"

    def is_obeyed_by(self, db: sqlite3.Connection) -> bool:
        sql = "SELECT 1 FROM properties WHERE name = ?"
        return db.execute(sql, [self.receipt]).fetchone() is not None

    def chats_in(self, db: sqlite3.Connection) -> list[int]:
        sql = "SELECT id FROM chats WHERE id = ? AND time IS ?"
        found = [row[0] for row in db.execute(sql, self.chat)] if self.chat else []
        sql = "SELECT id FROM memories WHERE chat_id = ?"
        named = {mark.id for mark in self.marks}
        inside = [row[0] for chat in found for row in db.execute(sql, [chat])]
        found = found if not inside or named.intersection(inside) else []
        again = Counter(m.chat_id for m, _ in self._imported_again(db)) if self.chat else {}
        sql = "SELECT count(*) FROM memories WHERE chat_id = ? AND source_id IS NOT NULL"
        whole = (chat for chat, n in again.items() if db.execute(sql, [chat]).fetchone()[0] == n)
        return sorted({*found, *(int(chat) for chat in whole if chat)})

    def named_in(self, db: sqlite3.Connection, *, anywhere: bool) -> list[tuple[Memory, bool]]:
        """Each with whether it is a root. It reads a record of any format.

        With ``anywhere``, also under another id, which an import after a restore gives it.
        """
        by_id = {mark.id: mark for mark in self.marks}
        by_words = {(m.kind, m.time, digest): m for m in self.marks for digest in m.digests}
        found = []
        for row in _at_their_times(db, self.marks):
            memory, mark = memory_from(row), by_id.get(row["id"])
            if not (mark or anywhere):
                continue
            digests = Content(db, memory).digests
            same = mark and (mark.kind, mark.time) == (row["kind"], row["time"])
            if mark and same and (mark.kind in _REWORDED or mark.digests.intersection(digests)):
                found.append((memory, mark.root))
            elif anywhere:
                digests = [each for each in digests if (row["time"], each) not in self.twins]
                marks = (by_words.get((row["kind"], row["time"], each)) for each in digests)
                found += [(memory, m.root) for m in marks if m and Wording(memory.text).is_telling]
        found += self._imported_again(db) if anywhere else []
        sql = "SELECT * FROM memories WHERE chat_id = ?"
        inside = (row for chat in self.chats_in(db) for row in db.execute(sql, [chat]))
        roots = [*map(memory_from, inside), *copies_in(db, self.copies)]
        return found + [(memory, True) for memory in roots]

    def reach_in(self, db: sqlite3.Connection, *, anywhere: bool = False) -> list[Memory]:
        named = self.named_in(db, anywhere=anywhere)
        roots = distinct(memory for memory, root in named if root)
        return distinct([*trace(db, roots), *(memory for memory, _ in named)])

    def _imported_again(self, db: sqlite3.Connection) -> list[tuple[Memory, bool]]:
        marks, found = {mark.origin: mark for mark in self.marks if mark.origin}, []
        for row in db.execute(f"{_WITH_CHAT} WHERE m.source_id IS NOT NULL") if marks else ():
            if (origin := _origin(row)) and (mark := marks.get(origin)):
                content = Content(db, memory_from(row))
                if mark.digests.intersection(content.digests):
                    found.append((content.memory, mark.root))
        return found

    def _path(self, home: Path) -> Path:
        return home / folder.ERASING / f"{self.id}.json"


def _origin(row: sqlite3.Row) -> bytes | None:
    known = row["chat_source_id"] is not None and row["source_id"] is not None
    return by_origin(row["source"], row["chat_source_id"], row["source_id"]) if known else None


def _at_their_times(db: sqlite3.Connection, marks: Sequence[Mark]) -> list[sqlite3.Row]:
    sql = "SELECT * FROM memories WHERE time IN (SELECT value FROM json_each(?))"
    return db.execute(sql, [json.dumps(list({mark.time for mark in marks}))]).fetchall()


def waiting_orders(home: Path) -> list[Order]:
    """The caller holds the lock on erasing."""
    orders = []
    for path in folder.own_files(home, folder.ERASING):
        if path.suffix == ".part":  # It was cut short before anything had been changed.
            path.unlink()
            continue
        try:
            orders.append(msgspec.json.decode(path.read_bytes(), type=Order))
        except msgspec.DecodeError as error:
            raise NosceError(f"{path} is damaged. Delete it, and erase the text again.") from error
    return orders

"""Merges chats and memories, which have no key of their own to be known by."""

import sqlite3
from collections.abc import Mapping
from typing import Any

from nosce.errors import NosceError
from nosce.exchange.archive.erased import ERASED, has_erased_origin
from nosce.exchange.archive.lines import BadRow, Row
from nosce.exchange.archive.rows import Rows
from nosce.exchange.archive.schema import Table
from nosce.exchange.archive.stage import Stage, StaysOut, signature
from nosce.exchange.formats.common import shown
from nosce.exchange.identity import from_content, has_own_id
from nosce.exchange.report import Report
from nosce.instructions import clean_instructions
from nosce.memory import Memories
from nosce.record import now

_SEED = "nosce"
_HOME_MEMORIES = """
SELECT m.id, kind, m.time, m.source, m.source_id, role, speaker, chat_id,
    coalesce((SELECT text FROM revisions WHERE memory_id = m.id ORDER BY id LIMIT 1), text) AS text,
    c.source AS chat_source, c.source_id AS chat_source_id, c.time AS chat_time
FROM memories m LEFT JOIN chats c ON c.id = chat_id
WHERE m.id NOT IN (SELECT memory_id FROM beliefs) ORDER BY m.id
"""
_SIGNS_OF_USE = """
SELECT 1 FROM memories WHERE (source != ? AND kind != 'belief') OR pinned OR forgotten
UNION ALL SELECT 1 FROM revisions LIMIT 1
"""
_OVERLAPS = """
SELECT incoming.chat, unclaimed.chat, count(*) AS shared
FROM incoming CROSS JOIN unclaimed ON tbl = 'memories' AND unclaimed.signature = incoming.signature
GROUP BY 1, 2 ORDER BY shared DESC, 1, 2
"""


def _chat_sign(source: object, source_id: object, time: object) -> bytes:
    return signature(time) if source_id is None else signature(source, source_id)


def _memory_sign(memory: Mapping[str, Any], first_text: object, chat: bytes | None) -> bytes:
    """Of what no edit changes. What has an id from its source may have come in at any time."""
    source, source_id = memory.get("source"), memory.get("source_id")
    if source == _SEED and source_id:
        return signature(source, source_id)
    facts = (memory.get(name) for name in ("kind", "role", "speaker"))
    return signature(source, source_id or memory.get("time"), chat, first_text, *facts)


def _wordings(stage: Stage, memory: Row) -> list[object]:
    return [row.get("text") for row in (*stage.children("revisions", memory["id"]), memory)]


def _incoming_sign(stage: Stage, memory: Row) -> bytes:
    chat = stage.row("chats", memory.get("chat_id"))
    sign = _chat_sign(chat.get("source"), chat.get("source_id"), chat.get("time")) if chat else None
    return _memory_sign(memory, _wordings(stage, memory)[0], sign)


class ChatRows(Rows):
    """A chat is there already if it began at the same time, or source, and shares messages."""

    def __init__(
        self, db: sqlite3.Connection, stage: Stage, table: Table, memories: Memories, report: Report
    ) -> None:
        super().__init__(db, stage, table)
        self._memories, self._report = memories, report

    def prepare(self) -> None:
        stage = self.stage
        stage.offer("memories", map(_offered, map(dict, self.db.execute(_HOME_MEMORIES))))
        chats = self.db.execute("SELECT id, source, source_id, time FROM chats").fetchall()
        stage.offer("chats", ((_chat_sign(*chat[1:]), chat[0], None) for chat in chats))
        if not chats:
            return
        stage.db.executemany(
            "INSERT INTO incoming VALUES (?, ?)",
            (
                (_incoming_sign(stage, memory), memory["chat_id"])
                for _, memory in stage.rows("memories")
                if memory.get("chat_id") is not None
            ),
        )
        for id, here, shared in stage.db.execute(_OVERLAPS):
            free = here and stage.number("chats", id) is None and not stage.is_taken("chats", here)
            if free and not self._forks(id, here, shared):
                stage.place("chats", id, here)

    def merge(self, row: Row) -> bool:
        id, source, source_id = row["id"], row.get("source") or "", row.get("source_id")
        if here := self.stage.number("chats", id):
            self._take_instructions(row, here)
            return False
        row = self.renumbered(row)
        inside = self.stage.children("memories", id)
        known = source_id is not None and has_own_id(source_id)
        if (known and self._memories.was_erased(source, source_id, None)) or (
            inside and all(self.stage.is_marked(ERASED, each["id"]) for each in inside)
        ):
            self._report.erased += len(inside)
            raise StaysOut
        sign = _chat_sign(row.get("source"), source_id, row.get("time"))
        here = None if inside else self.stage.claim("chats", sign)
        if self.db.execute("SELECT 1 FROM chats WHERE name = ?", [row.get("name")]).fetchone():
            row["name"] = None
        row["time"] = row.get("time") or now()
        number = here or self.insert(row | {"instructions": None})
        self.settle(row, number, new=not here)
        self._take_instructions(row, number)
        return not here

    def _take_instructions(self, row: Row, here: int) -> None:
        """The home's stand, even if cleared. A fault in them does not keep the chat out."""
        if (given := row.get("instructions")) is None:
            return
        [ours] = self.db.execute("SELECT instructions FROM chats WHERE id = ?", [here]).fetchone()
        left_out = f"The instructions of the chat {shown(row.get('title'))} were left out."
        try:
            theirs = clean_instructions(given)
        except NosceError as error:
            self._report.skip(f"{left_out} {error}")
            return
        if ours is None:
            self.update(here, {"instructions": theirs})
        elif theirs and theirs != ours:
            self._report.skip(f"{left_out} They were changed here, and this home's stay.")

    def _forks(self, id: int, here: int, shared: int) -> bool:
        """Imported chats that only open alike are different chats."""
        if not from_content(self.stage.row("chats", id).get("source_id") or ""):
            return False
        sql = "SELECT count(source_id) FROM memories WHERE chat_id = ?"
        incoming = sum(bool(row.get("source_id")) for row in self.stage.children("memories", id))
        return bool(shared < min(incoming, self.db.execute(sql, [here]).fetchone()[0]))


def _offered(row: Row) -> tuple[bytes, int, int | None]:
    chat = _chat_sign(row["chat_source"], row["chat_source_id"], row["chat_time"])
    sign = _memory_sign(row, row["text"], chat if row["chat_id"] else None)
    return sign, row["id"], row["chat_id"]


class MemoryRows(Rows):
    """The home's pins and forgettings stand. So does its wording, unless the export's is later."""

    def __init__(
        self, db: sqlite3.Connection, stage: Stage, table: Table, memories: Memories, report: Report
    ) -> None:
        super().__init__(db, stage, table)
        self._memories, self._report = memories, report
        self._newest_before = db.execute("SELECT coalesce(max(id), 0) FROM memories").fetchone()[0]
        self._fresh = db.execute(_SIGNS_OF_USE, [_SEED]).fetchone() is None

    def prepare(self) -> None:
        """The chats have done it, since they are matched by their messages."""

    def merge(self, row: Row) -> bool:
        id, given = row["id"], row
        for column in ("kind", "text", "time", "source"):
            if row.get(column) is None:
                raise BadRow(f"it has no {column}")
        if chat := self.stage.row("chats", row.get("chat_id")):
            self.stage.number("chats", chat["id"])  # One that stays out takes its messages along.
        row = self.renumbered(row)
        here = self._stating_the_same_belief(id) or self.stage.claim(
            "memories", _incoming_sign(self.stage, given), row.get("chat_id")
        )
        if here is None and self.stage.is_marked(ERASED, id):
            self._report.erased += 1
            raise StaysOut
        if here is None:
            return self._add(row)
        seed = self._fresh and row["source"] == _SEED
        self.settle(row, here, new=seed)
        if seed:
            self.update(here, {k: v for k, v in row.items() if k not in ("text", "kind", "time")})
        if beliefs := self.stage.children("beliefs", id):
            self._take_correction(row, beliefs[0], here)
        else:
            self._catch_up(row, here)
        return False

    def drop_erased_seeds(self) -> None:
        """A fresh home's first statements give way to an export that had erased them."""
        if self._fresh:
            for seed in self.db.execute(
                "SELECT * FROM memories WHERE source = ?", [_SEED]
            ).fetchall():
                if has_erased_origin(self._memories, self.stage, dict(seed)):
                    self.db.execute("DELETE FROM memories WHERE id = ?", [seed["id"]])

    def _stating_the_same_belief(self, id: int) -> int | None:
        for belief in self.stage.children("beliefs", id):
            sql = "SELECT memory_id FROM beliefs WHERE owner = ? AND key = ?"
            for (here,) in self.db.execute(sql, [belief.get("owner"), belief.get("key")]):
                return int(here)
        return None

    def _add(self, row: Row) -> bool:
        # The store checks the text and indexes it. The source "user" would revive a forgotten twin.
        newest = self.db.execute("SELECT coalesce(max(id), 0) FROM memories").fetchone()[0]
        memory = self._memories.add(
            row["text"], row["kind"], source="import", speaker=row.get("speaker"), time=row["time"]
        )
        values = {column: value for column, value in row.items() if column not in ("text", "time")}
        twin = int(memory.id) if int(memory.id) <= newest else None
        if twin and (twin <= self._newest_before or not (memory.forgotten or row.get("forgotten"))):
            self.settle(row, twin, new=False)
            return False
        if twin:
            # The export has a statement twice, once forgotten. A thought is a kind that may repeat.
            memory = self._memories.add(row["text"], "thought", source="import", time=row["time"])
            values["fingerprint"] = self._column(twin, "fingerprint")
        here = int(memory.id)
        values = {"forgotten": 0, "forgotten_with": None} | values
        if memory.forgotten and self._column(here, "forgotten_with") <= self._newest_before:
            del values["forgotten"], values["forgotten_with"]
        self.update(here, values)
        self.settle(row, here, new=True)
        self.stage.mark("history", row["id"])
        return True

    def _catch_up(self, row: Row, here: int) -> None:
        memory = self._memories.get(str(here))
        ours = [*(each.text for each in self._memories.history(memory.id)), memory.text]
        theirs = _wordings(self.stage, row)
        if ours[: len(theirs)] == theirs or (row["source"] == _SEED and len(theirs) == 1):
            return
        if theirs[: len(ours)] == ours or (row["source"] == _SEED and len(ours) == 1):
            self._memories.edit(memory.id, row["text"], keep_history=False)
            self.stage.mark("history", row["id"])
        elif memory.text != row["text"]:
            raise BadRow(f"memory {here} was edited here too, and keeps this home's wording")

    def _take_correction(self, row: Row, belief: Row, here: int) -> None:
        """Nosce rewords a belief as evidence comes, so only the user's own wording is carried."""
        sql = "SELECT 1 FROM beliefs WHERE memory_id = ? AND statement = ?"
        untouched = self.db.execute(sql, [here, self._column(here, "text")]).fetchone()
        earlier = [each.text for each in self._memories.history(str(here))]
        if untouched and row["text"] not in (belief.get("statement"), *earlier):
            self._memories.edit(str(here), row["text"])

    def _column(self, here: int, name: str) -> Any:
        return self.db.execute(f"SELECT {name} FROM memories WHERE id = ?", [here]).fetchone()[0]


class RevisionRows(Rows):
    def merge(self, row: Row) -> bool:
        known = self.stage.row("memories", row.get("memory_id"))
        if known and not self.stage.is_marked("history", known["id"]):
            raise StaysOut
        return super().merge(row)

"""What has to change in a record, or in a copy of one, for some memories to be out of it."""

import json
import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from nosce.memory import tombstones
from nosce.memory.reach import Content, Copy, holding
from nosce.memory.repeats import Wording
from nosce.memory.titles import title_without
from nosce.memory.types import Memory, by_model
from nosce.record.database import Statement

Values = dict[str, str | None]

_IDS = "(SELECT value FROM json_each(:ids))"
_LINKED = f"""
    SELECT reply_id FROM recalls WHERE memory_id IN {_IDS}
    UNION SELECT memory_id FROM derivations WHERE origin_id IN {_IDS}
"""
_LATER = f"""
    SELECT later.id FROM (
        SELECT chat_id, min(id) AS id FROM memories WHERE id IN {_IDS} GROUP BY chat_id
    ) AS first CROSS JOIN memories AS later ON later.chat_id = first.chat_id AND later.id > first.id
"""
UNSEEN: Values = {"prompt": "", "reasoning": None, "profile": None}
"""What becomes of a reply's columns that may hold the text in any wording, or cut short."""
REPLY_TEXT = ("claim", "reason", "notice", "warning", "offer")
"""Its other columns that could quote the prompt."""
INQUIRY_TEXT = {
    "iterations": ("hypothesis",),
    "trials": ("prompt", "reply", "expected", "baseline"),
}
_OPENING = 48
_NOTHING = re.compile("(?!)")
_ROWS_A_STATEMENT = 50


@dataclass
class Deletion:
    """By table and row number. What hangs from a deleted row by a foreign key is not listed."""

    changed: dict[str, dict[int, Values]] = field(default_factory=dict)
    deleted: dict[str, list[int]] = field(default_factory=dict)
    stones: set[bytes] = field(default_factory=set)

    def change(self, table: str, number: int, values: Values) -> None:
        self.changed.setdefault(table, {}).setdefault(number, {}).update(values)

    def statements(self, db: sqlite3.Connection) -> Iterator[Statement]:
        """``db`` may be of an older format. After any of them, the rest can be planned anew."""
        for stone in self.stones:
            yield "INSERT OR IGNORE INTO tombstones VALUES (?)", [stone]
        for table, rows in self.changed.items():
            columns = {row[1] for row in db.execute(f"PRAGMA table_info({table})")}
            for number, values in rows.items():
                held = {name: value for name, value in values.items() if name in columns}
                changes = ", ".join(f"{name} = ?" for name in held)
                yield f"UPDATE {table} SET {changes} WHERE rowid = ?", [*held.values(), number]
        for table, numbers in self.deleted.items():
            for start in range(0, len(numbers), _ROWS_A_STATEMENT):
                ids = json.dumps(numbers[start : start + _ROWS_A_STATEMENT])
                yield f"DELETE FROM {table} WHERE rowid IN {_IDS}", {"ids": ids}


def plan(
    db: sqlite3.Connection,
    reached: Sequence[Memory],
    copies: Collection[Copy] = (),
    chats: Collection[int] = (),
    *,
    wary: bool = True,
) -> Deletion:
    """It only reads. A ``wary`` one blanks every later prompt of a chat, without looking in it."""
    deletion, contents = Deletion(), [Content(db, memory) for memory in reached]
    numbers = sorted((int(memory.id) for memory in reached), reverse=True)
    ids = {"ids": json.dumps(numbers)}
    # A message reaches a prompt only by a link, unless it is pinned.
    unlinked = [each for each in contents if each.memory.kind != "message" or each.memory.pinned]
    linked = {row[0] for row in db.execute(_LINKED, ids)}
    later = {row[0] for row in db.execute(_LATER, ids)}
    saw = linked | _prompts_with(db, _openings(unlinked))
    saw |= later if wary else _later_prompts_with(db, contents)
    told = [wording for content in contents for wording in content.wordings]
    _blank_replies(db, deletion, saw - set(numbers), told)
    own = [each for each in contents if not (chats or by_model(each.memory))]
    _blank_inquiry(db, deletion, _openings([*unlinked, *own]), ids)
    _clear_titles(db, deletion, contents)
    _leave_tombstones(db, deletion, contents, chats)
    passages = db.execute(f"SELECT id FROM passages WHERE memory_id IN {_IDS}", ids)
    deletion.deleted = {
        "revisions": _revisions(db, (linked | later) - set(numbers), contents, copies),
        "passages": [row[0] for row in passages],
        "memories": numbers,
        "chats": list(chats),
    }
    return deletion


def openings_of(wordings: Iterable[Wording]) -> re.Pattern[str]:
    """Finds the start of any of their claims, word for word."""
    starts = {c.text.strip()[:_OPENING].rstrip(".!") for each in wordings for c in each.claims}
    return re.compile("|".join(map(re.escape, starts))) if starts else _NOTHING


def _openings(contents: Sequence[Content]) -> re.Pattern[str]:
    return openings_of(wording for content in contents for wording in content.wordings)


def _prompts_with(db: sqlite3.Connection, openings: re.Pattern[str]) -> set[int]:
    rows = db.execute("SELECT memory_id, prompt FROM replies") if openings is not _NOTHING else ()
    return {number for number, prompt in rows if openings.search(prompt)}


def _later_prompts_with(db: sqlite3.Connection, contents: Sequence[Content]) -> set[int]:
    sql = (
        "SELECT id FROM memories CROSS JOIN replies ON memory_id = id"
        " WHERE chat_id = ?1 AND id > ?2 AND (instr(prompt, ?3) OR instr(prompt, ?4))"
    )
    found = set()
    for content in contents:
        for text in (wording.text.strip() for wording in content.wordings):
            place = [content.memory.chat_id, int(content.memory.id)]
            found |= {
                row[0] for row in db.execute(sql, [*place, text[:_OPENING], text[-_OPENING:]])
            }
    return found


def _blank_replies(
    db: sqlite3.Connection, deletion: Deletion, replies: set[int], told: Sequence[Wording]
) -> None:
    """A badge or a notice stays, unless it has a word of theirs that the reply itself lacks."""
    words = frozenset().union(*(each.telling_words for each in told)) if replies else frozenset()
    columns = ", ".join(["id", "text", *REPLY_TEXT])
    sql = f"SELECT {columns} FROM replies CROSS JOIN memories ON id = memory_id"
    for row in db.execute(f"{sql} WHERE memory_id IN {_IDS}", {"ids": json.dumps(list(replies))}):
        deletion.change("replies", row["id"], UNSEEN)
        for name in REPLY_TEXT:
            shared = words & Wording(row[name]).tokens if row[name] else None
            if shared and shared - Wording(row["text"]).tokens:
                deletion.change("replies", row["id"], {name: ""})


def _blank_inquiry(
    db: sqlite3.Connection, deletion: Deletion, openings: re.Pattern[str], ids: dict[str, str]
) -> None:
    """A belief's own rows go with it. These are the rows of others, and of unfinished ones."""
    for table, columns in INQUIRY_TEXT.items() if openings is not _NOTHING else ():
        for row in db.execute(f"SELECT id, {', '.join(columns)} FROM {table}"):
            for column in (name for name in columns if row[name]):
                if openings.search(row[column]):
                    deletion.change(table, row["id"], {column: ""})
    # A belief that stays keeps its trials, even those that an erased message prompted.
    sql = f"SELECT id FROM iterations WHERE message_id IN {_IDS} AND number > 0"
    for (number,) in db.execute(sql, ids):
        deletion.change("iterations", number, {"message_id": None})


def _revisions(
    db: sqlite3.Connection, saw: set[int], contents: Sequence[Content], copies: Collection[Copy]
) -> list[int]:
    """Another memory may have said the same before it was edited, or have repeated it."""
    found = {row["id"] for row in holding(db, "revisions", copies)}
    told = [w for each in contents if not by_model(each.memory) for w in each.wordings]
    sql = (
        "SELECT revisions.id, revisions.text FROM revisions CROSS JOIN memories m"
        f" ON m.id = memory_id WHERE memory_id IN {_IDS} AND role IS NOT 'user'"
    )
    for number, text in db.execute(sql, {"ids": json.dumps(list(saw))}):
        earlier = Wording(text)
        if any(wording.is_repeated_in(earlier) for wording in told):
            found.add(number)
    return sorted(found)


def _clear_titles(db: sqlite3.Connection, deletion: Deletion, contents: Sequence[Content]) -> None:
    gone: dict[str | None, list[str]] = {}
    for content in contents:
        gone.setdefault(content.memory.chat_id, []).extend(each.text for each in content.wordings)
    ids = {int(content.memory.id) for content in contents}
    for chat_id, texts in gone.items():
        sql = "SELECT id, title, name FROM chats WHERE id = ? AND title IS NOT name"
        for number, title, name in db.execute(sql, [chat_id]):
            sql = (
                "SELECT id, text FROM memories WHERE chat_id = ? AND +kind = 'message' ORDER BY id"
            )
            kept = (text for id, text in db.execute(sql, [number]) if id not in ids)
            if (new := title_without(title, texts, kept)) != title:
                deletion.change("chats", number, {"title": name or new})


def _leave_tombstones(
    db: sqlite3.Connection, deletion: Deletion, contents: Sequence[Content], chats: Collection[int]
) -> None:
    sql = (
        "SELECT memories.time, chats.source_id FROM memories"
        " LEFT JOIN chats ON chats.id = chat_id WHERE memories.id = ?"
    )
    for content in contents:
        memory = content.memory
        for time, chat in db.execute(sql, [int(memory.id)]):
            if memory.source_id is not None:
                deletion.stones.add(tombstones.by_origin(memory.source, chat, memory.source_id))
            for wording in content.wordings:
                stone = tombstones.by_moment(memory.kind, memory.role, time, wording.text)
                deletion.stones.add(stone)
    sql = f"SELECT source, source_id FROM chats WHERE id IN {_IDS} AND source_id IS NOT NULL"
    for source, source_id in db.execute(sql, {"ids": json.dumps(list(chats))}):
        deletion.stones.add(tombstones.by_origin(source, source_id, None))

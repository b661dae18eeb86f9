"""Deletes memories, and the copies of their text that other tables hold."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from dataclasses import replace

from nosce.memory.forgetting import Content
from nosce.memory.repeats import Wording
from nosce.memory.types import Memory, memory_from
from nosce.record import Record
from nosce.record.scrub import owe_scrub
from nosce.text import words

_IDS = "(SELECT value FROM json_each(:ids))"
# A prompt holds the chat so far and what was recalled, in any wording and perhaps cut short.
_SAW_THEM = f"""
    SELECT reply_id FROM recalls WHERE memory_id IN {_IDS}
    UNION SELECT memory_id FROM derivations WHERE origin_id IN {_IDS}
    UNION SELECT later.id FROM (
        SELECT chat_id, min(id) AS id FROM memories WHERE id IN {_IDS} GROUP BY chat_id
    ) AS first JOIN memories AS later ON later.chat_id = first.chat_id AND later.id > first.id
"""
# Every other text column of `replies` is taken to hold words from the prompt.
_REPLY_LABELS = {
    *("model", "owner", "finish", "strategy", "source", "signals"),
    *("about", "aids", "preface", "portrait"),
}
_INQUIRY_TEXT = {
    "iterations": ("hypothesis",),
    "trials": ("prompt", "reply", "expected", "baseline"),
    "quotes": ("text",),
}
_OPENING = 48


def tombstone(source: str, chat_source_id: str | None, source_id: str | None) -> bytes:
    """It is a hash, since an id can be as telling as a file's name."""
    key = json.dumps([source, chat_source_id, source_id])
    return hashlib.blake2b(key.encode(), digest_size=16).digest()


def delete(record: Record, named: Sequence[Memory], reached: Sequence[Memory]) -> None:
    """Delete ``reached``, which includes ``named``. The caller then has the record scrubbed."""
    ids = {"ids": json.dumps([int(memory.id) for memory in reached])}
    contents = [Content(record, memory) for memory in named]
    # Messages reach a prompt only by the links above, unless they are pinned.
    unlinked = [Content(record, m) for m in reached if m.kind != "message" or m.pinned]
    wordings = [wording for content in (*contents, *unlinked) for wording in content.wordings]
    openings = {claim.text.strip()[:_OPENING].rstrip(".!") for w in wordings for claim in w.claims}
    codes = {code for wording in wordings if wording.short for code in wording.codes}
    with record.write() as db:
        _blank_prompts(db, ids, {words.fold(opening) for opening in openings} | codes)
        _blank_inquiry(db, openings)
        _delete_revisions(db, contents)
        _clear_titles(record, db, reached)
        _leave_tombstones(db, ids)
        # A belief that stays keeps its trials, even those that an erased message prompted.
        db.execute(
            f"UPDATE iterations SET message_id = NULL WHERE message_id IN {_IDS} AND number > 0",
            ids,
        )
        db.execute(f"DELETE FROM memories WHERE id IN {_IDS}", ids)
        owe_scrub(db)


def _blank_prompts(db: sqlite3.Connection, ids: dict[str, str], needles: set[str]) -> None:
    columns = [
        column
        for column in db.execute("PRAGMA table_info(replies)")
        if column["type"] == "TEXT" and column["name"] not in _REPLY_LABELS
    ]
    replies = {row[0] for row in db.execute(_SAW_THEM, ids)}
    if needles:
        names = ", ".join(column["name"] for column in columns)
        for number, *texts in db.execute(f"SELECT memory_id, {names} FROM replies"):
            text = words.fold("\n".join(filter(None, texts)))
            if any(needle in text for needle in needles):
                replies.add(number)
    blanks = ", ".join(
        f"{column['name']} = " + (column["dflt_value"] or ("''" if column["notnull"] else "NULL"))
        for column in columns
    )
    db.executemany(f"UPDATE replies SET {blanks} WHERE memory_id = ?", [[n] for n in replies])


def _blank_inquiry(db: sqlite3.Connection, openings: set[str]) -> None:
    """A belief's own rows go with it. These are the rows of others, and of unfinished ones."""
    for table, columns in _INQUIRY_TEXT.items():
        for column in columns:
            db.executemany(
                f"UPDATE {table} SET {column} = '' WHERE instr({column}, ?)",
                [[opening] for opening in openings],
            )


def _delete_revisions(db: sqlite3.Connection, contents: Sequence[Content]) -> None:
    """Another memory may have said the same before it was edited."""
    rows = db.execute(
        "SELECT memories.*, revisions.id AS revision, revisions.text AS earlier "
        "FROM revisions CROSS JOIN memories ON memories.id = memory_id"
    )
    for row in rows.fetchall():
        earlier = replace(memory_from(row), text=row["earlier"])
        if any(content.is_repeated_by(earlier) for content in contents):
            db.execute("DELETE FROM revisions WHERE id = ?", [row["revision"]])


def _clear_titles(record: Record, db: sqlite3.Connection, reached: Sequence[Memory]) -> None:
    for memory in reached:
        sql = "SELECT title FROM chats WHERE id = ? AND title IS NOT name"
        if title := record.value(sql, [memory.chat_id]):
            stems, opening = Wording(title).stems, words.terms(title)
            wordings = Content(record, memory).wordings
            if any(stems & each.stems or opening in words.terms(each.text) for each in wordings):
                db.execute("UPDATE chats SET title = name WHERE id = ?", [memory.chat_id])


def _leave_tombstones(db: sqlite3.Connection, ids: dict[str, str]) -> None:
    rows = db.execute(
        "SELECT memories.source, chats.source_id, memories.source_id "
        "FROM memories LEFT JOIN chats ON chats.id = chat_id "
        f"WHERE memories.id IN {_IDS} AND memories.source_id IS NOT NULL",
        ids,
    )
    stones = [[tombstone(*row)] for row in rows]
    db.executemany("INSERT OR IGNORE INTO tombstones VALUES (?)", stones)

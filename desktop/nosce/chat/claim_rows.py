"""A reply's claims in the record. The rows hold offsets, so they have no text to be erased."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import replace

from nosce.chat.claims import RatedClaim
from nosce.memory import Memory
from nosce.record import Record, row_id


def store_claims(
    record: Record, reply: Memory, question: Memory, claims: Sequence[RatedClaim]
) -> tuple[RatedClaim, ...]:
    """A passage that names no source is from the question."""
    for claim in claims:
        sql = "SELECT id, text FROM memories WHERE id = ?"
        source = record.one(sql, [row_id(claim.source_id or question.id)])
        at = source["text"].find(claim.passage) if source and claim.passage else -1
        record.insert(
            "claims",
            reply_id=row_id(reply.id),
            start=claim.start,
            stop=claim.end,
            key_start=claim.key[0],
            key_stop=claim.key[1],
            confidence=claim.confidence,
            provisional=claim.provisional,
            doubtful=claim.doubtful,
            support=claim.support,
            stakes=claim.stakes,
            source_id=source["id"] if source and at >= 0 else None,
            passage_start=max(at, 0),
            passage_stop=max(at, 0) + len(claim.passage or ""),
            signals=json.dumps(claim.signals) if claim.signals else None,
        )
    return tuple(
        replace(c, source_id=c.source_id or question.id) if c.passage else c for c in claims
    )


def stored_claims(record: Record, reply: Memory) -> tuple[RatedClaim, ...]:
    rows = record.all(
        "SELECT claims.*, m.id AS source, m.text FROM claims"
        " LEFT JOIN memories m ON m.id = claims.source_id AND NOT forgotten"
        " WHERE reply_id = ? ORDER BY start",
        [row_id(reply.id)],
    )
    return tuple(_claim(row, reply.text) for row in rows)


def _claim(row: sqlite3.Row, reply: str) -> RatedClaim:
    return RatedClaim(
        reply[row["start"] : row["stop"]],
        row["start"],
        row["stop"],
        (row["key_start"], row["key_stop"]),
        confidence=row["confidence"],
        provisional=bool(row["provisional"]),
        doubtful=bool(row["doubtful"]),
        support=row["support"],
        passage=row["text"] and row["text"][row["passage_start"] : row["passage_stop"]],
        source_id=row["source"] and str(row["source"]),
        stakes=row["stakes"],
        marked=None if row["marked"] is None else bool(row["marked"]),
        signals=row["signals"] and json.loads(row["signals"]),
    )

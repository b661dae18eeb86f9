"""The vectors in the record, from which the index can be rebuilt without the encoder."""

from collections.abc import Sequence

import numpy as np

from nosce.memory.encoder import Encoder, Vectors
from nosce.record import Record

_STORED = np.dtype("<f2")
_BATCH = 32


def unpack(blobs: Sequence[bytes]) -> Vectors:
    """A row for each stored vector; there must be at least one."""
    return np.frombuffer(b"".join(blobs), _STORED).reshape(len(blobs), -1).astype(np.float32)


def backlog(record: Record) -> int:
    """How many passages wait to be embedded."""
    return int(record.value("SELECT count(*) FROM passages_to_embed"))


def embed_batch(record: Record, encoder: Encoder) -> int:
    """Embed a few of the waiting passages, newest first, and return how many."""
    rows = record.all(
        "SELECT id, text FROM passages_to_embed CROSS JOIN recallable_passages ON id = passage_id "
        "ORDER BY passage_id DESC LIMIT ?",
        [_BATCH],
    )
    if not rows:
        return 0
    vectors = encoder.embed([row["text"] for row in rows]).astype(_STORED)
    with record.write() as db:
        # Meanwhile a passage may have been edited, forgotten, or embedded by another process.
        db.executemany(
            "INSERT INTO embeddings (passage_id, encoder, vector) "
            "SELECT passage_id, ?, ? FROM passages_to_embed WHERE passage_id = ?",
            [(encoder.name, v.tobytes(), row["id"]) for v, row in zip(vectors, rows, strict=True)],
        )
    return len(rows)


def retire_other_encoders(record: Record, name: str) -> None:
    """Queue again whatever another encoder embedded: its vectors mean nothing to this one."""
    mixed = record.one(
        "SELECT 1 FROM embeddings WHERE encoder != ? "
        "AND id IN ((SELECT min(id) FROM embeddings), (SELECT max(id) FROM embeddings))",
        [name],
    )
    if mixed:
        with record.write() as db:
            db.execute(
                "INSERT INTO passages_to_embed SELECT passage_id FROM embeddings "
                "WHERE encoder != ?",
                [name],
            )
            db.execute("DELETE FROM embeddings WHERE encoder != ?", [name])

"""The vectors in the record, from which the index can be rebuilt without the encoder."""

from collections.abc import Sequence

import numpy as np

from nosce.memory.encoder import Encoder, Vectors
from nosce.record import Record
from nosce.record.properties import get_property

_STORED = np.dtype("<f2")
_BATCH = 32


def chosen_encoder(record: Record) -> str | None:
    return get_property(record, "encoder")


def pack(vectors: Vectors) -> list[bytes]:
    return [vector.tobytes() for vector in vectors.astype(_STORED)]


def unpack(blobs: Sequence[bytes]) -> Vectors:
    """A row for each stored vector; there must be at least one."""
    return np.frombuffer(b"".join(blobs), _STORED).reshape(len(blobs), -1).astype(np.float32)


def backlog(record: Record) -> int:
    """How many passages wait to be embedded."""
    return int(record.value("SELECT count(*) FROM passages_to_embed"))


def embed_batch(record: Record, encoder: Encoder) -> int:
    """Embed a few of the waiting passages, newest first, and return how many."""
    rows = record.all(
        "SELECT id, placed_text FROM passages_to_embed "
        "CROSS JOIN recallable_passages ON id = passage_id ORDER BY passage_id DESC LIMIT ?",
        [_BATCH],
    )
    if not rows:
        return 0
    name = encoder.name
    blobs = pack(encoder.embed([row["placed_text"] for row in rows]))
    with record.write() as db:
        if _superseded(record, name):
            return 0
        # Meanwhile a passage may have been edited, forgotten, or embedded by another process.
        db.executemany(
            "INSERT INTO embeddings (passage_id, encoder, vector) "
            "SELECT passage_id, ?, ? FROM passages_to_embed WHERE passage_id = ?",
            [(name, blob, row["id"]) for blob, row in zip(blobs, rows, strict=True)],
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
            if _superseded(record, name):
                return
            db.execute(
                "INSERT INTO passages_to_embed SELECT passage_id FROM embeddings "
                "WHERE encoder != ?",
                [name],
            )
            db.execute("DELETE FROM embeddings WHERE encoder != ?", [name])


def _superseded(record: Record, name: str) -> bool:
    """Whether another process has changed the encoder since this one last looked."""
    return chosen_encoder(record) not in (None, name)

"""The vectors in the record, from which the index can be rebuilt without the encoder."""

from collections.abc import Collection, Sequence

import numpy as np

from nosce.memory.columns import dots
from nosce.memory.encoder import Encoder, Vectors
from nosce.record import Record
from nosce.record.properties import get_property

_STORED = np.dtype("<f2")
BATCH = 32
_NEWEST = """
    FROM memories m CROSS JOIN passages p ON memory_id = m.id
    CROSS JOIN embeddings e ON passage_id = p.id WHERE forgotten = 0 ORDER BY moment DESC
"""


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


def memories_behind(record: Record, searched: int | None = None) -> int:
    """Those with a passage to embed, and if only the newest are ``searched``, the older ones."""
    sql = "SELECT memory_id FROM passages_to_embed CROSS JOIN passages ON id = passage_id"
    if searched is not None:
        sql += f" UNION SELECT * FROM (SELECT memory_id {_NEWEST} LIMIT -1 OFFSET {searched:d})"
    return int(record.value(f"SELECT count(DISTINCT memory_id) FROM ({sql})"))


def nearest_of_newest(
    record: Record, encoder: str, key: Vectors, count: int, kinds: Collection[str], searched: int
) -> list[int]:
    """The ids of the nearest among so many embeddings, for while there is no index."""
    rows = record.all(f"SELECT e.id, kind, encoder, vector {_NEWEST} LIMIT ?", [searched])
    rows = [
        row for row in rows if row["encoder"] == encoder and (not kinds or row["kind"] in kinds)
    ]
    if not rows:
        return []
    order = np.argsort(-dots(unpack([row["vector"] for row in rows]), key))
    return [rows[each]["id"] for each in order[:count]]


def embed_batch(record: Record, encoder: Encoder) -> int:
    """Embed a few of the waiting passages, newest first, and return how many."""
    rows = record.all(
        "SELECT id, placed_text FROM recallable_passages WHERE id IN ("
        " SELECT passage_id FROM passages_to_embed CROSS JOIN passages ON passages.id = passage_id"
        " CROSS JOIN memories ON memories.id = memory_id"
        " ORDER BY moment DESC, passage_id DESC LIMIT ?) ORDER BY id DESC",
        [BATCH],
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

"""Changes the encoder. The old one stays in use until the new one has read every passage."""

import contextlib
from pathlib import Path

from nosce.errors import Cancelled, NosceError
from nosce.memory import embeddings
from nosce.memory.encoder import Encoder
from nosce.memory.recall import Recall
from nosce.paths import models_dir
from nosce.progress import OnProgress, Progress, ignore
from nosce.record import Record
from nosce.record.properties import set_property

_BATCH = 32
_WAITING = """
    FROM recallable_passages AS passage WHERE id > ? AND NOT EXISTS (
        SELECT 1 FROM next_embeddings WHERE passage_id = passage.id AND encoder = ?
    )
"""


def encoder_name(record: Record) -> str:
    """The encoder of this home: a name on the hub, or a folder's full path."""
    return embeddings.chosen_encoder(record) or Encoder.name


def use_encoder(record: Record, recall: Recall, name: str, on_progress: OnProgress = ignore) -> str:
    """Switch every process on this home to a sentence-transformers model; return its full name.

    A failure or a cancellation leaves recall as it was, and the next try goes on from there.
    """
    name = _full_name(name)
    if name != encoder_name(record):
        with contextlib.closing(Encoder(models_dir(), name)) as encoder:
            encoder.start(on_progress)
            _embed_all(record, encoder, on_progress)
        _swap(record, name)
    # The change is made. An index that is left unfinished catches up at the next look-up.
    with contextlib.suppress(Cancelled):
        recall.sync(on_progress)
    return name


def _full_name(name: str) -> str:
    name = name.strip()
    if not name:
        raise NosceError("Give the encoder's name on the hub, or its folder.")
    with contextlib.suppress(OSError, RuntimeError):  # Too long for a path, or an unknown ~user.
        if (folder := Path(name).expanduser()).is_dir():
            return str(folder.resolve())
    if Path(name).is_absolute() or name.startswith((".", "~")):
        raise NosceError(f"There is no folder at {name}.")
    name = name.removeprefix("https://huggingface.co/").rstrip("/")
    return name if "/" in name else f"sentence-transformers/{name}"


def _embed_all(record: Record, encoder: Encoder, on_progress: OnProgress) -> None:
    total = record.value("SELECT count(*) FROM recallable_passages")
    done = total - record.value(f"SELECT count(*) {_WAITING}", [0, encoder.name])
    last = 0
    while rows := record.all(
        f"SELECT id, placed_text {_WAITING} ORDER BY id LIMIT ?", [last, encoder.name, _BATCH]
    ):
        on_progress(Progress("Embedding memories", min(done, total), total))
        blobs = embeddings.pack(encoder.embed([row["placed_text"] for row in rows]))
        with record.write() as db:
            db.executemany(
                "REPLACE INTO next_embeddings SELECT id, ?, ? FROM passages WHERE id = ?",
                [(encoder.name, blob, row["id"]) for blob, row in zip(blobs, rows, strict=True)],
            )
        done, last = done + len(rows), rows[-1]["id"]
    on_progress(Progress("Embedding memories", total, total))


def _swap(record: Record, name: str) -> None:
    with record.write() as db:
        set_property(record, "encoder", name)
        db.execute("DELETE FROM embeddings")
        db.execute("DELETE FROM vector_index")
        db.execute("DELETE FROM embeddings_to_unindex")
        # Whatever was added or restored in the meantime stays in this queue.
        db.execute("INSERT OR IGNORE INTO passages_to_embed SELECT id FROM recallable_passages")
        db.execute(
            "INSERT INTO embeddings (passage_id, encoder, vector) "
            "SELECT passage_id, encoder, vector FROM next_embeddings "
            "WHERE encoder = ? AND passage_id IN passages_to_embed ORDER BY passage_id",
            [name],
        )
        db.execute("DELETE FROM next_embeddings")

"""Tries the encoder and the index, for ``nosce doctor``. Each returns what it found, or raises."""

from nosce.errors import NosceError
from nosce.memory import embeddings
from nosce.memory.index import VectorIndex
from nosce.memory.recall import Recall
from nosce.progress import OnProgress
from nosce.record import Record

_QUESTION = "What do cats eat?"
_NEAR, _FAR = "Kittens are fed on fish and meat.", "The bridge was closed for repairs."
_SAME = 0.99


def check_encoder(recall: Recall) -> str:
    [question] = recall.embed([_QUESTION], query=True)
    near, far = recall.embed([_NEAR, _FAR]) @ question
    if not near > far:
        raise NosceError("The encoder runs, but cannot tell an answer from an unrelated sentence.")
    return "tells an answer from an unrelated sentence."


def check_index(record: Record, recall: Recall, on_progress: OnProgress) -> str:
    recall.sync(on_progress)
    newest = record.one("SELECT encoder, vector FROM embeddings ORDER BY id DESC LIMIT 1")
    if newest is None:
        if recall.problem:
            raise NosceError(f"It has no vectors to hold. {recall.problem}")
        return "There is nothing to index yet."
    [vector] = embeddings.unpack([newest["vector"]])
    sql = "SELECT vector FROM embeddings WHERE id = ?"
    ids = VectorIndex(record, newest["encoder"]).nearest(vector, 10)
    found = list(filter(None, (record.value(sql, [id]) for id in ids)))
    if not (found and max(embeddings.unpack(found) @ vector) > _SAME):
        raise NosceError("The index does not find the newest memory by its own vector.")
    count = record.value("SELECT count(*) FROM embeddings")
    return f"LanceDB finds the newest of {count:,} vectors."

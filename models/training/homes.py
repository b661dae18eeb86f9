"""Puts a world into a real record, and runs the product's own look-up on its questions."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from nosce.memory import Encoder, Memories, embeddings
from nosce.memory.encoder import Vectors
from nosce.memory.lookup import Lookup, look_up
from nosce.memory.networks import Networks
from nosce.memory.query import Meaning, Query
from nosce.memory.speakers import as_spoken, named_in
from nosce.record import Record
from training.worlds import Question, World


def look_ups(
    world: World, encoder: Encoder, networks: Networks, *, keywords_alone: bool = False
) -> Iterator[tuple[Question, set[int], Lookup]]:
    """Each question, with the ids of its evidence and what was found. Vector search is exact."""
    with tempfile.TemporaryDirectory() as folder:
        record = Record(Path(folder))
        try:
            ids = _store(record, world)
            queries = [Query(q.text, named=named_in(record, q.text)) for q in world.questions]
            rows, vectors = np.zeros(0, int), np.zeros((0, 0), np.float32)
            if not keywords_alone:
                encoder.embed([entry.text for entry in world.entries])
                queries = _embedded(queries, encoder)
                while embeddings.embed_batch(record, encoder):
                    pass
                numbers, blobs = zip(*record.all("SELECT id, vector FROM embeddings"), strict=True)
                rows, vectors = np.array(numbers), embeddings.unpack(blobs)

            def nearest(key: Vectors, count: int) -> list[int]:
                return list(rows[np.argsort(-(vectors @ key))[:count]].tolist())

            for question, query in zip(world.questions, queries, strict=True):
                if found := look_up(record, query, nearest, networks):
                    yield question, {ids[position] for position in question.evidence}, found
        finally:
            record.close()


def _store(record: Record, world: World) -> list[int]:
    memories = Memories(record)
    ids = []
    with record.write():
        chats = {chat: str(record.insert("chats", title="")) for chat in _chats(world)}
        for entry in world.entries:
            memory = memories.add(
                entry.text,
                entry.kind,
                chat_id=None if entry.chat is None else chats[entry.chat],
                role=entry.role,
                speaker=entry.speaker,
                time=entry.time.isoformat(),
            )
            if entry.pinned:
                memories.pin(memory.id)
            ids.append(int(memory.id))
    return ids


def _chats(world: World) -> list[int]:
    return sorted({entry.chat for entry in world.entries if entry.chat is not None})


def _embedded(queries: Sequence[Query], encoder: Encoder) -> list[Query]:
    written = encoder.embed([query.text for query in queries], query=True)
    spoken = encoder.embed([as_spoken(query.text, query.named) for query in queries], query=True)
    return [
        replace(
            query,
            meaning=Meaning(one, encoder.name, *encoder.centres(), encoder.spread()),
            topic_vector=other,
        )
        for query, one, other in zip(queries, written, spoken, strict=True)
    ]

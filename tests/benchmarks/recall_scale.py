"""Warm recall in a small and a large home, against exact search; and the cost of single writes.

.venv/bin/python tests/benchmarks/recall_scale.py LOCOMO_FOLDER CACHE_FOLDER [--sizes 10000 100000]

Each memory joins two short sentences of the LoCoMo conversations, and the queries are their
questions. The memories' embeddings are kept in CACHE_FOLDER; a query's is made afresh, and timed.
"""

import argparse
import json
import random
import re
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np

from nosce.memory import Encoder, Memories, Recall
from nosce.memory.embeddings import unpack
from nosce.memory.lookup import look_up
from nosce.memory.networks.weights import shipped
from nosce.memory.scoring import rank
from nosce.paths import models_dir
from nosce.record import Record

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "models"))

from training.cache import CachedEncoder

K = 10
CHAT_LENGTH = 20


def read(folder, pattern):
    paths = sorted(folder.glob(pattern))
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def messages(folder, count):
    """Distinct texts with their speakers. A smaller count gives the start of a larger one's."""
    sentences = [
        (sentence, message["name"])
        for chat in read(folder, "*-chats.jsonl")
        for message in chat["messages"]
        for sentence in re.split(r"(?<=[.!?]) ", message["content"])
        if 4 <= len(sentence.split()) <= 14
    ]
    rng, made = random.Random(0), {}
    while len(made) < count:
        (first, speaker), (second, _) = rng.sample(sentences, 2)
        made.setdefault(f"{first} {second}", speaker)
    return list(made.items())


def fill(record, said, encoder, *, singly=False):
    memories = Memories(record)
    with closing(Recall(record, memories, models_dir(), encoder)) as recall:
        for start in range(0, len(said), CHAT_LENGTH):
            chat = str(record.insert("chats", title=""))
            moment = (datetime(2020, 1, 1) + timedelta(minutes=30 * start)).isoformat()
            add = partial(memories.add, kind="message", chat_id=chat, role="user", time=moment)
            with ExitStack() as transaction:
                if not singly:
                    transaction.enter_context(record.write())
                for text, speaker in said[start : start + CHAT_LENGTH]:
                    add(text, speaker=speaker)
                    if singly:
                        recall.sync()
        recall.sync()
        assert recall.problem is None, recall.problem


def agreement(record, recall, questions):
    """The shares of an exact search's ten nearest vectors, and of its ten hits, that are found."""
    ids, blobs = zip(*record.all("SELECT id, vector FROM embeddings"), strict=True)
    ids, vectors = np.array(ids), unpack(blobs)
    squares = np.einsum("ij,ij->i", vectors, vectors)

    def exact(key, count):
        return ids[np.argsort(squares - 2 * (vectors @ key))[:count]].tolist()

    shares = []
    for question in questions:
        query = recall._query(question, (), (), wait=True)
        near = recall._upkeep.nearest(query.topic_vector, 100, (), wait=True)[:K]
        truth = look_up(record, query, exact, shipped())
        best = recall._hits(truth, rank(truth.signals, truth.scores), K)
        hits = {hit.memory.id for hit in recall.search(question, K)}
        shares.append(
            [
                np.mean([id in near for id in exact(query.topic_vector, K)]),
                np.mean([hit.memory.id in hits for hit in best]),
            ]
        )
    return np.mean(shares, axis=0)


def timings(recalls, questions):
    """Milliseconds, a column for each home. They take turns, so that all meet the same load."""
    for recall in recalls:
        for question in questions[:5]:
            recall.search(question, K)
    seconds = np.zeros((len(questions), len(recalls)))
    for row, column in np.ndindex(seconds.shape):
        start = time.perf_counter()
        recalls[column].search(questions[row], K)
        seconds[row, column] = time.perf_counter() - start
    assert not any(recall.problem for recall in recalls)
    return 1000 * seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--queries", type=int, default=100)
    parser.add_argument("--writes", type=int, default=2_000)
    options = parser.parse_args()
    said = messages(options.locomo, max(*options.sizes, options.writes))
    asked = [question["question"] for question in read(options.locomo, "*-questions.jsonl")]
    questions = random.Random(0).sample(asked, options.queries)
    with ExitStack() as stack:

        def kept(resource):
            return stack.enter_context(closing(resource))

        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cached, encoder = kept(CachedEncoder(options.cache)), kept(Encoder(models_dir()))
        cached.embed([text for text, _ in said])
        records = [kept(Record(folder / str(size))) for size in options.sizes]
        for record, size in zip(records, options.sizes, strict=True):
            fill(record, said[:size], cached)
        recalls = [kept(Recall(r, Memories(r), models_dir(), encoder)) for r in records]
        times = timings(recalls, questions)
        print("| Memories | Median ms | 95th percentile ms | Of the exact nearest | Of its hits |")
        print("|---|---|---|---|---|")
        for size, record, recall, ms in zip(options.sizes, records, recalls, times.T, strict=True):
            nearest, hits = agreement(record, recall, questions)
            median, slow = np.percentile(ms, [50, 95])
            print(f"| {size:,} | {median:.0f} | {slow:.0f} | {nearest:.1%} | {hits:.1%} |")
        small, large = np.median(times, axis=0)
        print(f"\nThe large home's median is {large / small:.2f} times the small one's.")
        record = kept(Record(folder / "writes"))
        fill(record, said[: options.writes], cached, singly=True)
        size = sum(path.stat().st_size for path in record.home.rglob("*") if path.is_file())
        print(f"After {options.writes:,} single writes the open home holds {size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()

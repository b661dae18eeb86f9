"""Warm recall in a small and a large home, against exact search; and the cost of single writes.

.venv/bin/python tests/benchmarks/recall_scale.py LOCOMO_FOLDER FOLDER [--blend] [--only timing]

Each memory joins two short sentences of the LoCoMo conversations, and the queries are their
questions. The homes and their embeddings are kept in FOLDER, and used again by the next run.
A query's embedding is made afresh, and timed.
"""

import argparse
import json
import random
import re
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from nosce.memory import Encoder, Memories, Recall
from nosce.memory.columns import unit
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
PARTS = ("timing", "agreement", "writes")


class Blender(CachedEncoder):
    """Embeds each line once, and gives a text the mean of its lines' vectors."""

    def embed(self, texts, *, query=False):
        lines = [text.splitlines() for text in texts]
        distinct = list({line for each in lines for line in each})
        vectors = dict(zip(distinct, super().embed(distinct, query=query), strict=True))
        return unit(np.array([sum(vectors[line] for line in each) for each in lines]))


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
        if 4 <= len(sentence.split()) <= 14 and "\n" not in sentence
    ]
    rng, made = random.Random(0), {}
    while len(made) < count:
        (first, speaker), (second, _) = rng.sample(sentences, 2)
        made.setdefault(f"{first}\n{second}", speaker)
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


def prepare(home, said, encoder):
    """Fill a home, unless an earlier run finished doing so."""
    finished = home / "filled"
    if not finished.exists():
        shutil.rmtree(home, ignore_errors=True)
        encoder.embed([text for text, _ in said])
        with closing(Record(home)) as record:
            fill(record, said, encoder)
        finished.touch()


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


def cpu_seconds():
    """Of this process, which runs LanceDB, and of the encoder's."""
    return time.process_time() + sum(sum(c.cpu_times()[:2]) for c in psutil.Process().children())


def timings(recalls, questions):
    """Elapsed and CPU milliseconds, a column for each home. They take turns, under one load."""
    for recall in recalls:
        for question in questions[:5]:
            recall.search(question, K)
    elapsed, cpu = np.zeros((2, len(questions), len(recalls)))
    for row, column in np.ndindex(elapsed.shape):
        used, start = cpu_seconds(), time.perf_counter()
        recalls[column].search(questions[row], K)
        elapsed[row, column] = time.perf_counter() - start
        cpu[row, column] = cpu_seconds() - used
    assert not any(recall.problem for recall in recalls)
    return 1000 * elapsed, 1000 * cpu


def report_timing(sizes, recalls, questions):
    elapsed, cpu = timings(recalls, questions)
    print(f"| Milliseconds a look-up | {sizes[0]:,} memories | {sizes[1]:,} | Ratio |")
    print("|---|---|---|---|")
    for name, (small, large) in {
        "Median": np.median(elapsed, axis=0),
        "95th percentile": np.percentile(elapsed, 95, axis=0),
        "Mean CPU time": cpu.mean(axis=0),
    }.items():
        print(f"| {name} | {small:.0f} | {large:.0f} | {large / small:.2f} |", flush=True)


def report_writes(said, encoder):
    with tempfile.TemporaryDirectory() as home, closing(Record(Path(home))) as record:
        encoder.embed([text for text, _ in said])
        fill(record, said, encoder, singly=True)
        size = sum(path.stat().st_size for path in record.home.rglob("*") if path.is_file())
    print(f"After {len(said):,} single writes the open home holds {size / 1e6:.1f} MB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--queries", type=int, default=100)
    parser.add_argument("--writes", type=int, default=2_000)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--blend",
        action="store_true",
        help="give a memory the mean of its sentences' embeddings, which is far quicker to prepare",
    )
    options = parser.parse_args()
    said = messages(options.locomo, max(*options.sizes, options.writes))
    asked = [question["question"] for question in read(options.locomo, "*-questions.jsonl")]
    questions = random.Random(0).sample(asked, options.queries)
    homes = [options.folder / f"{size}{'-blend' * options.blend}" for size in options.sizes]
    with closing((Blender if options.blend else CachedEncoder)(options.folder)) as cached:
        if "writes" in options.only:
            report_writes(said[: options.writes], cached)
        if set(options.only) == {"writes"}:
            return
        for home, size in zip(homes, options.sizes, strict=True):
            prepare(home, said[:size], cached)
    with ExitStack() as stack:

        def kept(resource):
            return stack.enter_context(closing(resource))

        encoder, records = kept(Encoder(models_dir())), [kept(Record(home)) for home in homes]
        recalls = [kept(Recall(r, Memories(r), models_dir(), encoder)) for r in records]
        if "timing" in options.only:
            report_timing(options.sizes, recalls, questions)
        if "agreement" in options.only:
            for size, record, recall in zip(options.sizes, records, recalls, strict=True):
                nearest, hits = agreement(record, recall, questions)
                print(f"At {size:,}: {nearest:.1%} of the exact nearest, {hits:.1%} of its hits.")


if __name__ == "__main__":
    main()

"""Learns which hits bear on a message, from generated homes, and writes relevance.json.

python models/train_relevance.py CACHE_FOLDER

Run it after train_recall.py, whose scores it reads. It learns from two encoders at once, so that
its weights suit others too.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier  # type: ignore[import-untyped]
from training.assistant import assistant
from training.cache import CachedEncoder
from training.friends import friends
from training.homes import look_ups
from training.told import told, with_unrelated
from training.worlds import PURSUITS, World

from nosce.memory import Encoder, relevance
from nosce.memory.networks.layers import Floats
from nosce.memory.networks.weights import shipped
from nosce.memory.scoring import rank
from nosce.paths import asset

ENCODERS = (Encoder.name, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
HITS = 12
# Things told, other messages, and things with a made-up name.
SIZES = [
    *[(1, 0), (3, 0), (3, 5, 1), (8, 5, 3), (10, 30, 3)] * 4,
    *[(25, 200, 9)] * 4,
    (60, 1_500, 30),
    (30, 5_000, 200),
]


class Asked(NamedTuple):
    sort: str
    inputs: Floats
    needed: list[bool]


def worlds(seed: str) -> Iterator[World]:
    rng = random.Random(seed)
    made = [
        *(friends(rng, list(PURSUITS), sessions) for sessions in (1, 2, 12)),
        *(assistant(rng, share) for share in (0.0, 0.0, 0.02, 0.05, 0.2)),
        *(told(rng, *size) for size in SIZES),
    ]
    return (with_unrelated(rng, world) for world in made)


def ask(homes: Iterable[World], encoder: Encoder, keywords_alone: bool) -> Iterator[Asked]:
    """Each question's best hits, but for the replies and questions that chat would pass over."""
    for world in homes:
        found_all = look_ups(world, encoder, shipped(), keywords_alone=keywords_alone)
        for question, evidence, found in found_all:
            signals, scores = found.signals, found.scores
            passed = signals["question"] + signals["own_words"]
            best = [i for i in rank(signals, scores) if not passed[i]][:HITS]
            if best and question.sort != "reply":
                inputs = relevance.inputs(signals, scores, len(world.entries))[best]
                needed = [found.pool[i].memory_id in evidence for i in best]
                yield Asked(question.sort, inputs, needed)


def fit(studied: list[Asked]) -> dict[str, Any]:
    rows = np.concatenate([each.inputs for each in studied])
    centre, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    network = MLPClassifier((6,), "tanh", solver="lbfgs", alpha=10, max_iter=2000, random_state=0)
    network.fit((rows - centre) / spread, np.concatenate([each.needed for each in studied]))
    hidden = network.coefs_[0].T / spread
    weights = {
        "hidden": hidden,
        "bias": network.intercepts_[0] - hidden @ centre,
        "out": network.coefs_[1][:, 0],
        "offset": network.intercepts_[1],
    }
    return {name: values.astype(float).round(5).tolist() for name, values in weights.items()}


def report(title: str, fresh: Iterable[Asked], weights: dict[str, Any]) -> None:
    rows = defaultdict(list)
    for each in fresh:
        chances = relevance.forward({k: np.array(v) for k, v in weights.items()}, each.inputs)
        kept = (chances >= relevance.POSSIBLE) & (chances.max() >= relevance.LIKELY)
        sort = each.sort if each.sort in ("told", "untold", "unrelated") else "generated"
        rows[sort].append([kept.any(), kept.sum(), kept[each.needed].sum(), sum(each.needed)])
    print(f"{title}: messages, those with notes, notes each, needed hits kept")
    for sort, counts in sorted(rows.items()):
        noted, notes, kept, needed = np.mean(counts, axis=0)
        print(f"  {sort:10} {len(counts):4} {noted:4.0%} {notes:4.1f} {kept / (needed or 1):4.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a folder in which to keep embeddings")
    cache, weights = parser.parse_args().cache, {}
    for name, encoders in ("by meaning", ENCODERS), ("by keywords", ENCODERS[:1]):
        studied: list[Asked] = []
        fresh = {}
        for encoder_name in encoders:
            with closing(CachedEncoder(cache, encoder_name)) as encoder:
                studied += ask(worlds("train"), encoder, name == "by keywords")
                fresh[encoder_name] = [*ask(worlds("test"), encoder, name == "by keywords")]
        weights[name] = fit(studied)
        for encoder_name, asked in fresh.items():
            report(f"Other homes, {name}, {encoder_name}", asked, weights[name])
    asset(relevance.SHIPPED).write_text(json.dumps(weights) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

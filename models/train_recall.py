"""Trains the ranker and the key network on generated dialogues, and writes recall.npz.

python models/train_recall.py CACHE_FOLDER [--seed N] [--out FILE]
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from training.assistant import assistant
from training.cache import CachedEncoder
from training.circle import circle
from training.friends import friends
from training.homes import look_ups
from training.worlds import PURSUITS, World

from nosce.memory import Encoder
from nosce.memory.networks import Networks, keys, ranker
from nosce.memory.networks.examples import Example, Schedule
from nosce.memory.networks.fitting import fit_keys, fit_ranker
from nosce.memory.networks.layers import Parameters
from nosce.memory.scoring import rank
from nosce.memory.signals import vectors_of

# Generated talk is tidier than real talk, so both networks are held close to where they start.
KEYS = Schedule(steps=200, rate=0.003, anchor=0.1)
RANKER = Schedule(steps=2000, rate=0.02, anchor=0.03)
# What users most need recalled, their own facts as they stand now, is a small part of the tables.
REPEATS = {"corrected": 4, "I": 3}
LEAST_SPREAD = 0.05


def worlds(seed: str, pursuits: list[str], friendships: int, rounds: int) -> list[World]:
    """Long friendships; in each round, new ones, and homes with an assistant of every size."""
    shares = [0.0, 0.0, 0.0, 0.0, 0.02, 0.02, 0.05, 0.1, 0.2, 0.6] * rounds
    return [
        *(friends(random.Random(f"{seed} {n}"), pursuits, 20) for n in range(friendships)),
        *(friends(random.Random(f"{seed} {n} new"), pursuits, 1) for n in range(2 * rounds)),
        *(assistant(random.Random(f"{seed} {n}"), share) for n, share in enumerate(shares)),
    ]


def circles(seed: str, rounds: int) -> list[World]:
    sizes = [1, 1, 1, 2, 3, 8] * rounds
    made = (circle(random.Random(f"{seed} {n}"), size) for n, size in enumerate(sizes))
    return [world for world in made if world.questions]


def examples(
    homes: Iterable[World],
    encoder: Encoder,
    networks: Networks,
    *,
    keywords_alone: bool = False,
    with_vectors: bool = False,
) -> list[Example]:
    made = []
    for world in homes:
        found_all = look_ups(world, encoder, networks, keywords_alone=keywords_alone)
        for question, evidence, found in found_all:
            target = np.array([c.memory_id in evidence for c in found.pool], np.float32)
            if target.any():
                target /= len(evidence)
                example = Example(ranker.inputs(found.signals), target)
                if with_vectors and found.keys:
                    vectors = vectors_of(found.pool)
                    example = replace(example, reading=found.keys.reading, vectors=vectors)
                made += [example] * (1 if with_vectors else REPEATS.get(question.sort, 1))
    return made


def with_identity_keys(example: Example) -> Example:
    """As with another encoder, for which the one key is the query."""
    inputs = example.inputs.copy()
    inputs[:, ranker.INPUTS.index("key_z")] = inputs[:, ranker.INPUTS.index("topic_z")]
    return replace(example, inputs=inputs)


def fit_standardised(start: Parameters, studied: Sequence[Example]) -> Parameters:
    """Fit on signals of unit spread: the anchor would otherwise silence those that are rare."""
    spread = np.sqrt(np.mean([example.inputs.var(axis=0) for example in studied], axis=0))
    spread = np.maximum(spread, LEAST_SPREAD)[:, None]
    scaled = [replace(example, inputs=example.inputs / spread.T) for example in studied]
    fitted = fit_ranker({**start, "direct": start["direct"] * spread}, scaled, RANKER)
    return fitted | {name: fitted[name] / spread for name in ("direct", "hidden")}


def report(title: str, homes: Iterable[World], encoder: Encoder, networks: Networks) -> None:
    shares = defaultdict(list)
    for world in homes:
        for question, evidence, found in look_ups(world, encoder, networks):
            order = [found.pool[i].memory_id for i in rank(found.signals, found.scores)]
            row = [order[0] in evidence, len(evidence & set(order[:10])) / len(evidence)]
            shares[question.sort].append(row)
            shares["all"].append(row)
    print(f"{title}: first hit right, recall@10")
    for sort, rows in sorted(shares.items()):
        first, ten = np.mean(rows, axis=0)
        print(f"  {sort:10} {len(rows):4} questions  {first:4.0%}  {ten:4.0%}")


def train(encoder: Encoder, seed: int) -> Networks:
    rng = np.random.default_rng(seed)
    dimension = len(encoder.centres()[0])
    start = ranker.untrained(rng)
    networks = untrained = Networks(start, start, keys.untrained(rng, dimension), encoder.name)
    # The ranker sees the keys mostly on subjects that are new to them, as they will be in use.
    seen, unseen = list(PURSUITS)[::2], list(PURSUITS)[1::2]
    for_keys = worlds(f"{seed} keys", seen, 3, 2)
    for_ranker = [
        *worlds(f"{seed} unseen", unseen, 3, 4),
        *worlds(f"{seed} mixed", list(PURSUITS), 3, 4),
        *circles(f"{seed} circles", 12),
    ]
    studied = examples(for_keys, encoder, networks, with_vectors=True)
    networks = replace(networks, key_network=fit_keys(networks.key_network, studied, KEYS))
    studied = examples(for_ranker, encoder, networks)
    studied += map(with_identity_keys, studied[::4])
    by_keywords = examples(for_ranker, encoder, networks, keywords_alone=True)
    networks = replace(
        networks,
        ranker=fit_standardised(start, studied),
        keyword_ranker=fit_standardised(start, by_keywords),
    )
    fresh = worlds(f"{seed} test", list(PURSUITS), 1, 3) + circles(f"{seed} test", 3)
    report("Untrained, on fresh dialogues", fresh, encoder, untrained)
    report("Trained, on the same", fresh, encoder, networks)
    return networks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a folder in which to keep embeddings")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name("recall.npz"))
    arguments = parser.parse_args()
    with closing(CachedEncoder(arguments.cache)) as encoder:
        train(encoder, arguments.seed).save(arguments.out)


if __name__ == "__main__":
    main()

"""Evidence recall@10 on LoCoMo, through the command line. It prints a Markdown table.

.venv/bin/python tests/benchmarks/locomo.py FOLDER [--parts] [--groups 0,1 2,3,4]

FOLDER holds N-chats.jsonl and N-questions.jsonl. Each conversation gets an empty home.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path

import numpy as np

from nosce.memory import Encoder
from nosce.memory.lookup import look_up
from nosce.memory.networks import ranker
from nosce.memory.networks.weights import shipped
from nosce.memory.query import Query
from nosce.memory.scoring import rank, score
from nosce.mind import Mind
from nosce.paths import models_dir

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.asking import nosce

K = 10


class Wordless(Query):
    """It asks nothing of the keyword index, for candidates or for signals."""

    match = ""
    keywords = ()


def through_the_command_line(home, chats, questions):
    nosce(home, "import", chats, "--no-index")  # The search embeds it, with one encoder start.
    batch = home / "questions.txt"
    batch.write_text("".join(f"{q['question']}\n" for q in questions), encoding="utf-8")
    answers = nosce(home, "memory", "search", "--batch", batch, "-k", K)
    return [[hit["source_id"] for hit in answer["hits"]] for answer in answers]


def variants(mind, text, source_ids):
    """The hits with one part taken out. Nothing is retrained: the part's signals are set to 0."""
    recall, networks, searched = mind.recall, shipped(), {}
    query = recall._query(text, (), (), wait=True)

    def nearest(key, count):
        if (asked := (key.tobytes(), count)) not in searched:
            searched[asked] = recall._upkeep.nearest(key, count, (), wait=True)
        return searched[asked]

    def find(query, networks):
        return look_up(mind.record, query, nearest, networks)

    def hits(found, scores):
        best = dict.fromkeys(found.pool[i].memory_id for i in rank(found.signals, scores))
        return [source_ids[id] for id in list(best)[:K]]

    whole = find(query, networks)
    plain = find(query, replace(networks, encoder=""))
    yield "Without the key network", hits(plain, plain.scores)
    wordless = find(Wordless(*(getattr(query, f.name) for f in fields(query))), networks)
    yield "Without keywords", hits(wordless, wordless.scores)
    for part, names in ranker.PARTS.items():
        if part not in ("encoder", "key network", "keywords"):
            signals = whole.signals | dict.fromkeys(names, np.zeros(len(whole.pool)))
            yield f"Without the signals of {part}", hits(whole, score(networks, signals))
    alone = find(replace(query, meaning=None, topic_vector=None), networks)
    yield "Without the encoder", hits(alone, alone.scores) if alone else []
    summed = plain.signals["topic_z"] + plain.signals["bm25_z"]
    yield "No ranker or key network: `topic_z + bm25_z`", hits(plain, summed)
    yield "`key_z` alone", hits(whole, whole.signals["key_z"])
    for name in ("topic_z", "cosine_z", "bm25_z"):
        yield f"`{name}` alone", hits(plain, plain.signals[name])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", action="store_true", help="also measure without each part")
    parser.add_argument("--groups", nargs="+", default=["0,1", "2,3,4"])
    options = parser.parse_args()
    groups = [group.split(",") for group in options.groups]
    rows = defaultdict(list)
    with closing(Encoder(models_dir())) as encoder:
        for number in (number for group in groups for number in group):
            lines = (options.folder / f"{number}-questions.jsonl").read_bytes().splitlines()
            questions = [json.loads(line) for line in lines]
            with tempfile.TemporaryDirectory() as folder:
                home, chats = Path(folder), options.folder / f"{number}-chats.jsonl"
                hits = through_the_command_line(home, chats, questions)
                found = [[("Everything", each)] for each in hits]
                if options.parts:
                    with Mind(home, encoder=encoder) as mind:
                        ids = {int(each.id): each.source_id for each in mind.memories.browse()}
                        for question, each in zip(questions, found, strict=True):
                            each.extend(variants(mind, question["question"], ids))
            for question, each in zip(questions, found, strict=True):
                evidence = set(question["evidence"])
                for name, ids in each:
                    share = len(evidence.intersection(ids)) / len(evidence)
                    rows[name].append((number, question["category"], share))
            print(f"{number}: {cell(rows['Everything'], [number])}", file=sys.stderr)
    if len(groups) > 1:
        groups.append([number for group in groups for number in group])
    print("| Recall@10, % (category 1) |", " | ".join(", ".join(group) for group in groups), "|")
    print("|---" * (1 + len(groups)) + "|")
    for name, results in rows.items():
        print(f"| {name} |", " | ".join(cell(results, group) for group in groups), "|")


def cell(results, group):
    every = [share for number, _, share in results if number in group]
    hops = [share for number, category, share in results if number in group and category == 1]
    return f"{100 * np.mean(every):.1f} ({100 * np.mean(hops):.1f})"


if __name__ == "__main__":
    main()

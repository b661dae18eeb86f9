"""Measures what reaches a prompt, on the examples of relevance.toml, in homes of several sizes.

.venv/bin/python tests/benchmarks/relevance.py [--errors]
"""

import itertools
import random
import sys
import tempfile
import tomllib
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

from nosce.chat.notes import recall_notes
from nosce.chat.reading import Reader
from nosce.memory import Encoder, Memories, Recall
from nosce.paths import models_dir
from nosce.record import Record

EXAMPLES = tomllib.loads(Path(__file__).with_name("relevance.toml").read_text(encoding="utf-8"))
# The facts in each home, then the beliefs and filler messages beside them.
HOMES = [(1, 0, 0), (2, 3, 0), (16, 8, 0), (16, 8, 1000)]


def filler(count):
    parts = EXAMPLES["filler"]
    sentences = itertools.product(parts["who"], parts["did"], parts["what"], parts["when"])
    return [" ".join(each) for each in random.Random(0).sample(list(sentences), count)]


@contextmanager
def home_with(encoder, facts, beliefs, messages):
    with tempfile.TemporaryDirectory() as folder, closing(Record(Path(folder))) as record:
        memories = Memories(record)
        with record.write():
            for kind, texts in (("fact", facts), ("belief", beliefs), ("message", messages)):
                for text in texts:
                    memories.add(text, kind, role="user" if kind == "message" else None)
        with closing(Recall(record, memories, models_dir(), encoder)) as recall:
            reader = Reader.of(recall)

            def recalled(message):
                parts = (reader.read(message), [], recall, memories)
                notes = recall_notes(message, *parts, exclude=(), wait=True)
                return [note.memory.text for note in notes if note.memory]

            yield recalled


def measure(encoder, examples, facts, beliefs, messages):
    counts, errors = Counter(), []
    for start in range(0, len(examples["pairs"]), facts):
        pairs = examples["pairs"][start : start + facts]
        others = EXAMPLES["beliefs"][:beliefs], filler(messages)
        with home_with(encoder, [fact for fact, *_ in pairs], *others) as recalled_for:
            cases = [(question, fact) for fact, *questions in pairs for question in questions]
            for message, fact in cases + [(message, None) for message in examples["unrelated"]]:
                recalled = recalled_for(message)
                right = fact in recalled if fact else not recalled
                counts[bool(fact), right] += 1
                if not right:
                    errors.append(f"    {message} -> {recalled}")
    return counts, errors


def main():
    print("examples   memories  related: recalled  unrelated: nothing recalled")
    with closing(Encoder(models_dir())) as encoder:
        for name, sizes in itertools.product(("tuning", "held_back"), HOMES):
            counts, errors = measure(encoder, EXAMPLES[name], *sizes)
            related, unrelated = (
                f"{counts[side, True]} of {counts[side, True] + counts[side, False]}"
                for side in (True, False)
            )
            print(f"{name:10} {sum(sizes):8}  {related:17}  {unrelated}", flush=True)
            if "--errors" in sys.argv and name == "tuning":
                print("\n".join(errors))


if __name__ == "__main__":
    main()

"""Whether 100 free thoughts store a near-duplicate, or end in a rut.

    python tests/benchmarks/free_thought.py [SEED]

It thinks in a new home, whose only memories are its first statements and the facts about the model.
The measures are not the guard's: it goes by content words, and these by characters and word pairs.
"""

import collections
import difflib
import itertools
import sys
import tempfile
from pathlib import Path

from nosce.mind import Mind
from nosce.text import words

STEPS, END, NEAR = 100, 20, 0.8


def likeness(one, other):
    return difflib.SequenceMatcher(None, one.lower(), other.lower(), autojunk=False).ratio()


def describe(name, thoughts):
    texts = [thought.text for thought in thoughts if thought.stored]
    pairs = [pair for text in texts for pair in itertools.pairwise(words.words(text))]
    counts = collections.Counter(word for text in texts for word in words.content_words(text))
    word, times = counts.most_common(1)[0]
    print(
        f"{name}: {len(texts)} stored; {len(set(pairs)) / len(pairs):.0%} of word pairs distinct;"
        f" the commonest word, {word!r}, is in {times}"
    )


def main(seed):
    with tempfile.TemporaryDirectory() as home, Mind(Path(home)) as mind:
        mind.load_model()
        thoughts = []
        for thought in mind.think(STEPS, seed=seed):
            thoughts.append(thought)
            start = f"[{thought.start}]\n" if thought.start else ""
            print(f"{start}  {thought.fault or 'stored':<10} {thought.text}", flush=True)
    stored = [thought.text for thought in thoughts if thought.stored]
    ranked = sorted((likeness(*pair), pair) for pair in itertools.combinations(stored, 2))
    print(dict(collections.Counter(thought.fault or "stored" for thought in thoughts)))
    print(f"Pairs at least {NEAR:.0%} alike: {sum(score >= NEAR for score, _ in ranked)}")
    print(f"The closest, {ranked[-1][0]:.0%}: {ranked[-1][1]}")
    describe(f"First {END}", thoughts[:END])
    describe(f"Last {END}", thoughts[-END:])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0)

"""A short, seeded run of what tests/benchmarks/fuzz.py does at length."""

import random
from pathlib import Path

import pytest

from nosce.answering.tools import find_tool_call
from support import fuzzing

ROUNDS = 150
SEEDS = [
    *(Path(__file__).parents[1] / "answering/tools/products.txt").read_text().splitlines()[:20],
    "What did I tell you 3 weeks ago, on 12 March 2021? My sister is 31 and lives in Oslo.",
    "I can reliably add two 3-digit numbers after the user objects",
    "I can write a poem of 4 lines",
    "# Sum\n\n**The answer** is `42`.\n\n```python\nprint(42)\n```\n\n| a |\n|---|\n| 1 |",
    "https://example.org:8080/owner/model/resolve/main/model-Q4_0.gguf?download=true",
]


@pytest.mark.parametrize("name", fuzzing.TEXT_READERS)
def test_any_text_is_read_or_refused(name):
    rng = random.Random(0)
    texts = [fuzzing.mutated(rng, SEEDS) for _ in range(ROUNDS)]
    assert sum(fuzzing.is_read(fuzzing.TEXT_READERS[name], text) for text in texts) > 0


@pytest.mark.parametrize(
    "message", ["the ſecond letter of banana", "the fırst letter of banana", f"5 m 7 {'m' * 900}?"]
)
def test_what_once_broke_a_tool_now_gets_none(message):
    assert find_tool_call(message) is None


def test_a_turkish_word_is_still_spelt():
    assert "ızımrık" in find_tool_call('Spell "kırmızı" backwards').sentence


@pytest.mark.parametrize("name", ["imports", "questions", "gguf"])
def test_any_file_is_read_or_refused(name, mind, tmp_path):
    rng, (seeds, read) = random.Random(0), fuzzing.file_readers(mind, tmp_path)[name]
    outcomes = {fuzzing.is_read(read, fuzzing.a_file(rng, seeds, tmp_path)) for _ in range(ROUNDS)}
    assert outcomes == {True, False}

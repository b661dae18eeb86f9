"""What ten times the text costs, up to the limits, with a scripted model and no embedding.

python tests/benchmarks/scaling.py
"""

import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from nosce.engine import ModelInfo
from nosce.memory import add_documents
from nosce.mind import Mind
from support.scripted import ScriptedEngine

rng = random.Random(0)
WORDS = ["".join(rng.choices("aeioubdklmnprst", k=2 + n % 7)) for n in range(20_000)]
SHAPES = {
    "prose": lambda: f"I {' '.join(rng.choices(WORDS, k=12))}. ",
    "one sentence": lambda: f"{rng.choice(WORDS)} ",
    "one word": lambda: rng.choice(WORDS),
    "numbers": lambda: f"{rng.randrange(999)} + ",
    "spaces": lambda: "a" + " " * 20_000,
}


def text_of(shape, length):
    parts, total = [], 0
    while total < length:
        parts.append(SHAPES[shape]())
        total += len(parts[-1])
    return "".join(parts)[: length - 1] + "?"


def message(mind, engine, text):
    mind.ask(text)


def reply(mind, engine, text):
    engine.reply = lambda _: text
    mind.ask("Tell me a story")


def document(mind, engine, text):
    (path := mind.home / "book.txt").write_text(text)
    assert add_documents(mind.memories, path).added


def seconds(job, text):
    engine = ScriptedEngine()
    engine.info = ModelInfo("Scripted", "llama", 1, "Q8_0", 10**7, 3, 0, "CPU")
    options = {"wait_for_encoder": False, "make_engine": lambda *_: engine}
    with tempfile.TemporaryDirectory() as home, Mind(Path(home), "smollm2-135m", **options) as mind:
        mind.ask("Warm up, please.")
        started = time.process_time()
        job(mind, engine, text)
        return time.process_time() - started


for job, most in ((message, 1_000_000), (reply, 100_000), (document, 20_000_000)):
    for shape in SHAPES:
        small, large = (seconds(job, text_of(shape, size)) for size in (most // 10, most))
        figures = f"{small:.2f} s and {large:.2f} s: {large / small:.1f}x"
        print(f"{job.__name__} of {most // 10:,} and {most:,}, {shape}: {figures}", flush=True)

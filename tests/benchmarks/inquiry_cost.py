"""What iteration 10,000 costs against iteration 100, with a scripted model over real storage.

    python tests/benchmarks/inquiry_cost.py [LATE]

Two homes are grown by the real loop, one iteration at a time, and then take turns at the 96
iterations around 100 and around LATE. The model costs nothing, so all of the time is Nosce's own:
planning, turning away near-duplicates, grading, storing, and embedding the new beliefs.
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parents[1]))

from nosce.inquiry import self_subject
from nosce.inquiry.items import fresh_items
from nosce.inquiry.tasks.base import vocabulary
from nosce.memory import Encoder
from nosce.mind import Mind
from nosce.paths import models_dir
from support.scripted import ScriptedEngine

EARLY, WINDOW = 100, 96
VERBS = ("write", "describe", "explain", "list", "compare", "invent", "summarise", "praise")


class Explorer(ScriptedEngine):
    """Never short of ideas. It passes about half of the tests, and a few only just."""

    def __init__(self):
        super().__init__()
        self.rng, self.answers = random.Random(0), {}
        self.reply = lambda request: self.answers.get(request.messages[-1].content, "No.")

    def draw(self, hypothesis, *arguments):
        """Stands around ``fresh_items``, to see the right answers."""
        items = fresh_items(hypothesis, *arguments)
        rate = random.Random(hypothesis.ability).choice([0, 0, 0, 0, 1, 1, 1, 1, 1, 0.9])
        self.answers = {i.prompt: i.expected for i in items if self.rng.random() < rate}
        self.requests.clear()
        return items

    def _answer(self, request):
        if "# ability" in (request.grammar or ""):
            one, two, three = self.rng.sample(vocabulary("word"), 3)
            return f" {self.rng.choice(VERBS)} the {one} of a {two} {three}?"
        if "# value" in (request.grammar or ""):
            return self.rng.choice(("5", "lantern"))
        return super()._answer(request)


def grown(home, model, encoder, iterations):
    """Embedding is left to the end, where it is done in bulk."""
    options = {"model": "smollm2-135m", "make_engine": lambda *_: model}
    with Mind(home, wait_for_encoder=False, **options) as mind:
        for _ in mind.inquire(iterations, seed=0):
            pass
    mind = Mind(home, encoder=encoder, **options)
    mind.recall.warm_up()
    return mind


def main(late):
    model, encoder = Explorer(), Encoder(models_dir())
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(self_subject, "fresh_items", model.draw),
    ):
        minds = {
            n: grown(Path(folder, str(n)), model, encoder, n - WINDOW // 2) for n in (EARLY, late)
        }
        runs = {n: mind.inquire(WINDOW, seed=0) for n, mind in minds.items()}
        costs = {n: [] for n in minds}
        for _ in range(WINDOW):
            for n, run in runs.items():
                wall, processor = time.perf_counter(), time.thread_time()
                next(run)
                costs[n].append((time.perf_counter() - wall, time.thread_time() - processor))
        for n, mind in minds.items():
            runs[n].close()
            trials = mind.record.value("SELECT count(*) FROM trials")
            print(f"Around {n:,}: {len(mind.beliefs.all()):,} beliefs, {trials:,} trials")
            mind.close()
    encoder.close()
    for column, clock in enumerate(("wall time", "processor time of the loop's thread")):
        for average in (statistics.fmean, statistics.median):
            first, last = (1000 * average(c[column] for c in costs[n]) for n in (EARLY, late))
            print(f"{average.__name__} {clock}: {first:.1f} ms, {last:.1f} ms: {last / first:.2f}x")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)

"""The loop's throughput, and its memory."""

import contextlib
import random
import threading
import time
from collections import deque
from dataclasses import replace
from itertools import pairwise
from unittest import mock

import psutil
from peers import CONTEXT, ratio

from nosce.engine import EngineOptions, LlamaEngine
from nosce.inquiry import loop
from nosce.inquiry.items import fresh_items
from nosce.inquiry.subject import Step
from nosce.inquiry.trials import run_trials
from nosce.mind import Mind
from nosce.selfmodel import Tally

ITERATIONS = 10
SLOTS = (2, 4, 8)
LONG_RUN = 500
READING_SECONDS = 0.1


class Recording(LlamaEngine):
    """Keeps the requests with their prompts, for the peers to answer."""

    def generate(self, requests, **options):
        done = super().generate(requests, **options)
        self.prompts += [(r, each.prompt) for r, each in zip(requests, done, strict=True)]
        self.tokens += sum(each.tokens for each in done)
        self.read += sum(each.prompt_tokens - each.cached_tokens for each in done)
        return done


def real_mix():
    """Fresh items for some iterations that the loop really ran, in the loop's batch sizes."""
    rng, mix = random.Random(0), []
    first, later = loop._SMALLEST_BATCH, loop._LARGEST_BATCH
    with Mind() as mind:
        run = mind.journal.latest(mind.journal.count())
        if len(run) < ITERATIONS:
            raise SystemExit(f"First run: nosce inquire --steps {ITERATIONS}")
        for done in rng.sample(run, ITERATIONS):
            test, count = done.belief.hypothesis, len(done.trials)
            items = fresh_items(test, count, (), mind.beliefs, rng)
            cuts = [0, *range(first, len(items), later), len(items)]
            mix.append((test, [items[start:end] for start, end in pairwise(cuts) if end]))
    return [(test, batches) for test, batches in mix if batches]


def run_iteration(test, batches, step):
    """A batch joins the one before it where the loop would let it."""
    left, tally = deque(batches), Tally()

    def ahead(finished, under_way):
        joins = left and loop._joins(test, tally.plus(finished), under_way)
        return len(left[0]) if joins else 0

    while left:
        given = (test, left.popleft(), replace(step, ahead=ahead), lambda _: None)
        tally = tally.plus(run_trials(*given, lambda *_: left.popleft()))


def trials_per_second(bench):
    mix = real_mix()
    trials = sum(len(items) for _, batches in mix for items in batches)
    for test, batches in mix:
        print(f"{sum(map(len, batches))} trials: {test.text}")

    def timed(name, run):
        started = time.perf_counter()
        tokens = run()
        seconds = time.perf_counter() - started
        print(f"{name}: {seconds:.1f} s, {tokens} tokens written", flush=True)
        return trials / seconds

    def nosce():
        engine = Recording(bench.model, EngineOptions(CONTEXT, threads=bench.threads))
        step = Step(0, engine, random.Random(0), threading.Event(), None)

        def run(mix):
            engine.batches, engine.tokens, engine.read = [], 0, 0
            for test, batches in mix:
                engine.prompts = []
                run_iteration(test, batches, step)
                engine.batches.append(engine.prompts)
            return engine.tokens

        run([(mix[-1][0], [mix[-1][1][0][:1]])])
        warm_up, rate = engine.batches[0], timed("Nosce", lambda: run(mix))
        print(f"  and {engine.read} tokens read")
        engine.close()
        return rate, warm_up, engine.batches

    def peer(name, opened):
        with opened as answer:
            answer(warm_up)
            return timed(name, lambda: sum(map(answer, batches)))

    first, warm_up, batches = nosce()
    ours, stock, servers = [first], [], {}
    for slots in SLOTS:
        stock.append(peer("Llama", bench.stock()))
        servers[slots] = peer(f"llama-server, {slots} slots", bench.server(slots))
        ours.append(nosce()[0])
    best = max(servers, key=servers.get)
    ratio("Against Llama", ours, stock, "trials/s")
    ratio(f"Against llama-server with {best} slots", ours, [servers[best]], "trials/s")


def resident():
    """Megabytes, for this process and then for each of its workers."""
    own, sizes = psutil.Process(), []
    for each in (own, *own.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            sizes.append(each.memory_info().rss / 1e6)
    return sizes


@contextlib.contextmanager
def watched():
    """A function that gives the highest total so far, read during iterations too."""
    peak, over = 0, threading.Event()

    def watch():
        nonlocal peak
        while not over.wait(READING_SECONDS):
            peak = max(peak, sum(resident()))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield lambda: peak
    finally:
        over.set()


def memory(bench):
    """Each iteration is cut to one trial, which runs all the same code."""
    short = {"TRIAL_SECONDS": 0, "_OVERTIME_SECONDS": 0, "_SMALLEST_BATCH": 1}
    print(f"The model's file has {bench.model.stat().st_size / 1e6:.0f} MB")
    print("Iteration, peak so far, total, and each process in the order of its start")
    with (
        bench.home() as home,
        bench.nosce(home) as mind,
        mock.patch.multiple(loop, **short),
        watched() as peak,
    ):
        for done in mind.inquire(LONG_RUN, seed=0):
            if done.number % 50 == 0:
                sizes = resident()
                row = (peak(), sum(sizes), *sizes)
                print(done.number, *(f"{size:.0f}" for size in row), flush=True)

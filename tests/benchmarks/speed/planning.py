"""How many trials it takes to find where every task's pass rate falls through a half.

A simulated model passes each rung at a rate that falls along the ladder, from an edge put at
random. An edge is found once the rungs on both sides of it are settled rightly, as the loop settles
them. The planner is charged for every trial of the real loop, whatever that was about.
"""

import math
import random
from collections import defaultdict
from dataclasses import replace
from unittest import mock

from peers import ratio

from nosce.inquiry import SelfSubject, invention, loop
from nosce.inquiry.tasks import TASKS
from nosce.selfmodel import Claim, Tally, Trial
from support.scripted import ScriptedEngine

SEEDS, BATCH = range(5), 8
# The rungs beside an edge pass at 73% and 27%.
STEEPNESS = 2


class World:
    def __init__(self, seed):
        self.rng, self.trials, self.tallies = random.Random(seed), 0, defaultdict(Tally)
        # Each is the first rung that mostly fails, which may lie past the end.
        self.edges = {name: self.rng.randint(0, len(t.ladder)) for name, t in TASKS.items()}
        self.unsettled = {
            (name, rung)
            for name, edge in self.edges.items()
            for rung in (edge - 1, edge)
            if 0 <= rung < len(TASKS[name].ladder)
        }

    def draw(self, name, rung, count, plain=True):
        rate = 1 / (1 + math.exp(STEEPNESS * (rung + 0.5 - self.edges.get(name, 0))))
        trials = [
            Trial(str(self.trials + n), "", "", "", self.rng.random() < rate) for n in range(count)
        ]
        self.trials += count
        if plain:
            tally = self.tallies[name, rung] = self.tallies[name, rung].plus(trials)
            if tally.verdict(Claim.CAN) == ("established" if rate > 0.5 else "refuted"):
                self.unsettled.discard((name, rung))
        return trials

    def test(self, hypothesis, count, *_):
        """In the place of the subject's. An iteration has time for two batches."""
        test = hypothesis.test
        task = TASKS.get(test.get("task"))
        rung = task.ladder.index(test["params"]) if task else 0
        plain = task and test["condition"] == "direct" and hypothesis.claim == Claim.CAN
        trials = self.draw(test.get("task"), rung, count, plain)
        paired = hypothesis.claim == Claim.BETTER
        return [replace(trial, baseline="") for trial in trials] if paired else trials


def uniformly(seed):
    world = World(seed)
    rungs = [(name, rung) for name, task in TASKS.items() for rung in range(len(task.ladder))]
    while world.unsettled:
        world.draw(*world.rng.choice(rungs), BATCH)
    return world.trials


def by_the_planner(bench, seed):
    world, model = World(seed), ScriptedEngine()

    def next_batch(hypothesis, tally, done, *_):
        return BATCH * (done == BATCH and tally.verdict(hypothesis.claim) == "open")

    with (
        bench.home() as home,
        bench.nosce(home, make_engine=lambda *_: model, wait_for_encoder=False) as mind,
        mock.patch.object(SelfSubject, "test", world.test),
        mock.patch.object(loop, "_next_batch", next_batch),
        mock.patch.object(invention, "invent", return_value=None),
    ):
        for _ in mind.inquire(seed=seed):
            model.requests.clear()
            if not world.unsettled:
                break
    return world.trials


def trials_to_the_edges(bench):
    ours = [by_the_planner(bench, seed) / 1000 for seed in SEEDS]
    uniform = [uniformly(seed) / 1000 for seed in SEEDS]
    ratio(f"To the edges of {len(TASKS)} tasks, against uniform", ours, uniform, "thousand trials")

"""Fills a record with iterations whose outcomes are given, without running the loop."""

import itertools
import random

from nosce.answering import trial_version
from nosce.inquiry.journal import Journal, Proposal
from nosce.inquiry.subjects import Findings
from nosce.inquiry.subjects.quotes import Conjecture, Quote, QuoteTrial
from nosce.inquiry.tasks import TASKS
from nosce.memory import Memories
from nosce.selfmodel import Beliefs, Claim, Hypothesis, Trial

_items = itertools.count()


def owner_of(letter):
    return f"{letter * 64}:{trial_version()}"


def on(task, params, claim=Claim.CAN, condition="direct", manner=""):
    """``params`` may be the number of a rung."""
    params = TASKS[task].ladder[params] if isinstance(params, int) else params
    test = {"task": task, "params": dict(params), "condition": condition}
    return Hypothesis(f"{TASKS[task].phrase(params)} {manner}".strip(), claim, test)


def signals(key):
    rest = {"agreement": 1.0, "empty": 0.0, "numeric": 0.0}
    return {"key": key, "fluency": 0.7, "short": key, "short_key": key, **rest}


def trial(passed, key=None, **fields):
    item = f"item {next(_items)}"
    given = {"item": item, "prompt": f"What is {item}?", "reply": "7", "expected": "7"} | fields
    return Trial(passed=passed, signals=key and signals(key), **given)


def scored(right, wrong):
    return [trial(n < right) for n in range(right + wrong)]


class History:
    def __init__(self, record, owner):
        self.record, self.owner = record, owner
        self.beliefs = Beliefs(record, Memories(record), owner)
        self.journal = Journal(record, self.beliefs)

    def add(self, hypothesis, trials, prediction=0.7, origin="planner", by_product=None):
        proposal = Proposal(hypothesis, origin, hypothesis.text)
        with self.record.write():
            row = self.journal.begin(proposal, prediction)
            return self.journal.finish(row, proposal, trials, by_product, False, 1.0)

    def guess(self, text, quotes, subject="user"):
        """An iteration on another subject. ``quotes`` gives each message its bearing."""
        memories = Memories(self.record)
        other = History(self.record, "")
        other.journal = Journal(self.record, Findings(self.record, memories, subject))
        guess = Conjecture.of(text, "interest", text)
        found = (Quote.of(memories.add(said), said, bearing) for said, bearing in quotes.items())
        return other.add(guess, [QuoteTrial.of(guess, quote) for quote in found], origin="invented")

    def fill(self, iterations, trials=8, skill=0.9, seed=0):
        """A model that fails more as a task gets harder, and whose signals say so."""
        rng = random.Random(seed)
        with self.record.write():
            for _ in range(iterations):
                task = rng.choice(list(TASKS.values()))
                rung = rng.randrange(len(task.ladder))
                rate = skill * (1 - rung / len(task.ladder))
                keys = [rng.betavariate(0.1 + 2 * rate, 2.1 - 2 * rate) for _ in range(trials)]
                outcomes = [trial(rng.random() < key, key) for key in keys]
                origin = rng.choice(("planner", "picked", "invented"))
                self.add(on(task.name, rung), outcomes, round(rng.uniform(0.4, 0.9), 2), origin)

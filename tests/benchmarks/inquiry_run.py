"""Sums up an unattended run, and tests its settled beliefs again. It changes nothing in the home.

nosce inquire --steps 200 --seed 1
python tests/benchmarks/inquiry_run.py [--retest]
"""

import random
import statistics
import sys
import threading
from collections import Counter
from unittest import mock

from nosce.inquiry import trials
from nosce.inquiry.items import fresh_items
from nosce.inquiry.subject import Step
from nosce.mind import Mind
from nosce.selfmodel import Claim, Tally

BELIEFS, ITEMS, BATCH = 20, 100, 16


def coverage(run):
    held = {i.belief.id: i.belief for i in run}.values()
    invented = [belief for belief in held if belief.origin == "invented"]
    tests = [belief.hypothesis.test for belief in held]
    print(f"{len(run)} iterations, {sum(len(i.trials) for i in run)} trials,")
    print(f"{len(held)} different hypotheses: {Counter(belief.origin for belief in held)}")
    print("Status:", Counter(belief.status for belief in held if belief.grade == "measured"))
    kinds = (
        b.hypothesis.test.get("check", b.hypothesis.test.get("task", b.grade)) for b in invented
    )
    print("Inventions:", Counter(kinds))
    print("Tasks:", len({test["task"] for test in tests if "task" in test}))
    print("Conditions:", Counter(test["condition"] for test in tests if "condition" in test))
    print("Settled, by facet:", Counter(belief.facet for belief in held if belief.settled))
    measured = [i for i in reversed(run) if "task" in i.belief.hypothesis.test]
    print("A task first reached each facet at:", {i.belief.facet: i.number for i in measured})


def predictions(run):
    """Mean absolute error, at each hypothesis's first test: later ones have seen the answer."""
    firsts = {i.belief.id: i for i in reversed(run)}.values()
    pairs = [
        (i.prediction, tally.passes / tally.graded)
        for i in sorted(firsts, key=lambda i: i.number)
        if i.belief.grade == "measured"
        and i.belief.hypothesis.claim != Claim.BETTER
        and (tally := Tally().plus(i.trials)).graded
    ]
    said, got = zip(*pairs, strict=True)
    rivals = {
        "its predictions": said,
        "its average result so far": [statistics.fmean(got[:n] or [0.5]) for n in range(len(got))],
        "its average result, with hindsight": [statistics.fmean(got)] * len(got),
        "its average prediction": [statistics.fmean(said)] * len(got),
    }
    half = len(got) // 2
    print(f"Error on {len(got)} hypotheses: first half, second half, all")
    for name, guesses in rivals.items():
        errors = [abs(guess - rate) for guess, rate in zip(guesses, got, strict=True)]
        parts = (errors[:half], errors[half:], errors)
        print(f"  {name}:", *(f"{statistics.fmean(part):.3f}" for part in parts))
    print(f"  correlation {statistics.correlation(said, got):.2f}")


def retest(mind, run):
    """On items that the belief has never seen; fewer than 100 where its table has no more."""
    rng, beliefs = random.Random(0), mind.beliefs
    step = Step(0, mind.engine, rng, threading.Event(), None)
    settled = [belief for belief in {i.belief.id: i.belief for i in run}.values() if belief.settled]
    agreed = 0
    for belief in rng.sample(settled, BELIEFS):
        hypothesis, tally = belief.hypothesis, Tally()
        seen = {trial.item for trial in beliefs.trials(belief.id)}
        items = fresh_items(hypothesis, ITEMS, seen, beliefs, rng)
        # The second look, which only confidence needs, is left out.
        with mock.patch.object(trials, "_is_rated", return_value=False):
            for start in range(0, len(items), BATCH):
                batch = items[start : start + BATCH]
                tally = tally.plus(trials.run_trials(hypothesis, batch, step, lambda _: None))
        # As in the loop, an ungraded trial counts against the belief.
        bar = hypothesis.claim.threshold * tally.total
        above = belief.tally.low > hypothesis.claim.threshold
        same = tally.passes > bar if above else tally.passes + tally.ungraded < bar
        agreed += same
        print("same side " if same else "OTHER SIDE", belief.statement, tally, flush=True)
    print(f"{agreed} of {BELIEFS} on the same side")


if __name__ == "__main__":
    with Mind() as mind:
        run = mind.journal.latest(mind.journal.count())[::-1]
        coverage(run)
        predictions(run)
        if "--retest" in sys.argv:
            retest(mind, run)

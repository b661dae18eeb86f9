"""Draws the fresh items that a hypothesis is tested on."""

import random
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from nosce.inquiry import self_grading
from nosce.inquiry.checkers.conduct import Fixed
from nosce.inquiry.checks import CHECKS
from nosce.inquiry.conditions import CONDITIONS
from nosce.inquiry.question_files import Question, item_for
from nosce.inquiry.tasks import TASKS, Item
from nosce.selfmodel import SELF_GRADING, Beliefs, Hypothesis

# After this many draws with nothing new, a table has been used up.
_DRAWS = 400
_FREE_REPLY_TOKENS = 72


def fresh_items(
    hypothesis: Hypothesis, count: int, seen: Collection[str], beliefs: Beliefs, rng: random.Random
) -> list[Item]:
    """``count`` items whose keys are not in ``seen``; fewer only if there are no more."""
    test = hypothesis.test
    if test == SELF_GRADING.test:
        return self_grading.items(beliefs, count, seen, rng)
    if "prompts" in test:
        prompts = [prompt for prompt in test["prompts"] if prompt not in seen][:count]
        return [Item(prompt, "", prompt, _FREE_REPLY_TOKENS, Fixed(None)) for prompt in prompts]
    if "questions" in test:
        listed = (item_for(Question(text, tuple(answers))) for text, answers in test["questions"])
        fresh = [item for item in listed if item.key not in seen]
        # A file may be in order of difficulty, and the interval needs a fair sample.
        return rng.sample(fresh, min(count, len(fresh)))
    draw = _source(test, rng)
    items: dict[str, Item] = {}
    repeats = 0
    while draw and len(items) < count and repeats < _DRAWS:
        item = draw()
        if item.key in seen or item.key in items:
            repeats += 1
        else:
            items[item.key], repeats = item, 0
    condition = CONDITIONS.get(test.get("condition", ""))
    return [condition.apply(i, draw, rng) if condition and draw else i for i in items.values()]


def _source(test: Mapping[str, Any], rng: random.Random) -> Callable[[], Item] | None:
    if check := CHECKS.get(test.get("check", "")):
        return partial(check.item, test, rng)
    task = TASKS.get(test.get("task", ""))
    return partial(task.item, test["params"], rng) if task else None

"""Runs a hypothesis's test: fresh items, in clean contexts, as one batch."""

import random
from collections.abc import Callable, Collection

from nosce.answering import trial_request
from nosce.engine import Completion
from nosce.inquiry.subject import Step
from nosce.inquiry.tasks import TASKS, Item
from nosce.selfmodel import Hypothesis, Trial

# After this many draws with nothing new, a table has been used up.
_DRAWS = 400
_FREE_REPLY_TOKENS = 128


def run_trials(
    hypothesis: Hypothesis,
    count: int,
    seen: Collection[str],
    step: Step,
    on_trial: Callable[[Trial], None],
) -> list[Trial]:
    trials: dict[int, Trial] = {}
    items = _fresh_items(hypothesis, count, seen, step.rng)

    def grade(position: int, completion: Completion) -> None:
        item, reply = items[position], completion.text.strip()
        passed = item.grade(reply, completion.finish == "stop")
        trials[position] = Trial(item.key, item.prompt, reply, item.expected, passed)
        on_trial(trials[position])

    step.generate([trial_request(item.prompt, item.max_tokens) for item in items], grade)
    return [trials[position] for position in range(len(items))]


class _Unchecked:
    """Stands where no checker fits. The model judges these replies at the next iteration."""

    def grade(self, reply: str, finished: bool) -> None:
        return None


def _fresh_items(
    hypothesis: Hypothesis, count: int, seen: Collection[str], rng: random.Random
) -> list[Item]:
    test = hypothesis.test
    if "prompts" in test:
        prompts = [prompt for prompt in test["prompts"] if prompt not in seen][:count]
        return [Item(prompt, "", prompt, _FREE_REPLY_TOKENS, _Unchecked()) for prompt in prompts]
    task = TASKS.get(test.get("task", ""))
    items: dict[str, Item] = {}
    repeats = 0
    while task and len(items) < count and repeats < _DRAWS:
        item = task.item(test["params"], rng)
        if item.key in seen or item.key in items:
            repeats += 1
        else:
            items[item.key], repeats = item, 0
    return list(items.values())

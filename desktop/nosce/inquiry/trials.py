"""Runs a hypothesis's test: fresh items, in clean contexts, as one batch."""

import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from nosce.answering import (
    Strategy,
    chosen,
    requests_for,
    short_answer_request,
    signals_of,
    split_reasoning,
    trial_request,
)
from nosce.answering.tools import find_tool_call
from nosce.engine import Completion, Request
from nosce.inquiry.question_files import Question, item_for, read_questions
from nosce.inquiry.subject import Step
from nosce.inquiry.tasks import TASKS, Item
from nosce.selfmodel import Claim, Hypothesis, Trial

# After this many draws with nothing new, a table has been used up.
_DRAWS = 400
_FREE_REPLY_TOKENS = 128
# A reply to these is a piece of work with no short answer, so confidence learns nothing from it.
_UNRATED_FAMILIES = ("following instructions", "lists")


@dataclass(frozen=True)
class TrialWithRival(Trial):
    """A direct trial, and the pair that it makes with an exact tool's answer."""

    rival: Trial = field(kw_only=True)


def hypothesis_from_file(path: Path) -> Hypothesis:
    """The claim that the model can answer the user's own questions."""
    questions = [[question.text, list(question.answers)] for question in read_questions(path)]
    return Hypothesis(f"answer the questions in {path.name}", Claim.CAN, {"questions": questions})


def run_trials(
    hypothesis: Hypothesis,
    count: int,
    seen: Collection[str],
    step: Step,
    on_trial: Callable[[Trial], None],
) -> list[Trial]:
    items = _fresh_items(hypothesis, count, seen, step.rng)
    strategy: Strategy = hypothesis.test.get("condition", "direct")
    task = TASKS.get(hypothesis.test.get("task", ""))
    rated = hypothesis.grade == "measured" and not (task and task.family in _UNRATED_FAMILIES)
    groups = [_requests(item, strategy, rated) for item in items]
    owners = [number for number, group in enumerate(groups) for _ in group]
    finished: list[dict[int, Completion]] = [{} for _ in items]
    trials: dict[int, Trial] = {}

    def collect(position: int, completion: Completion) -> None:
        number = owners[position]
        finished[number][position] = completion
        if len(finished[number]) == len(groups[number]):
            completions = [done for _, done in sorted(finished[number].items())]
            trials[number] = _trial(items[number], strategy, completions)
            on_trial(trials[number])

    step.generate([request for group in groups for request in group], collect)
    return [trials[number] for number in range(len(items))]


def _requests(item: Item, strategy: Strategy, rated: bool) -> list[Request]:
    """The direct request; then the strategy's, or else the second look that confidence needs."""
    direct = trial_request(item.prompt, item.max_tokens)
    if strategy == "direct" and rated:
        return [replace(direct, logprobs=True), short_answer_request(direct)]
    return [direct] if strategy in ("direct", "tool") else [direct, *requests_for(strategy, direct)]


def _trial(item: Item, strategy: Strategy, completions: Sequence[Completion]) -> Trial:
    first, *others = completions
    direct = _graded(item, first.text, first.finish == "stop")
    if strategy in ("steps", "vote"):
        best = chosen(item.prompt, others)
        return _paired(_graded(item, best.text, best.finish == "stop"), direct)
    call = find_tool_call(item.prompt)
    # Where the tool cannot read a question, chat would answer directly.
    rival = _paired(_graded(item, call.sentence, True) if call else direct, direct)
    if strategy == "tool":
        return rival
    signals = signals_of(item.prompt, first, others[0]) if others else None
    return TrialWithRival(**vars(replace(direct, signals=signals)), rival=rival)


def _graded(item: Item, text: str, finished: bool) -> Trial:
    reply = split_reasoning(text)[1].strip()
    return Trial(item.key, item.prompt, reply, item.expected, item.grade(reply, finished))


def _paired(tried: Trial, direct: Trial) -> Trial:
    graded = None not in (tried.passed, direct.passed)
    tied = graded and tried.passed == direct.passed
    passed = tried.passed if graded and not tied else None
    return replace(tried, passed=passed, tied=tied, baseline=direct.reply)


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
    if "questions" in test:
        listed = (item_for(Question(text, tuple(answers))) for text, answers in test["questions"])
        fresh = [item for item in listed if item.key not in seen]
        # A file may be in order of difficulty, and the interval needs a fair sample.
        return rng.sample(fresh, min(count, len(fresh)))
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

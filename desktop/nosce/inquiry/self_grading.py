"""Measures the model's grading of itself, on replies of its own that code has graded too."""

import random
from collections.abc import Collection
from dataclasses import dataclass

from nosce.inquiry.checkers.statements import undecided
from nosce.inquiry.tasks import Item
from nosce.paths import asset_text
from nosce.selfmodel import Beliefs
from nosce.text.words import words

YES_OR_NO = """# judgement
root ::= "Yes" | "No" """
_LONGEST_EXCHANGE = 400


def question(prompt: str, reply: str) -> str:
    """What the model is asked when it judges a reply."""
    return asset_text("resources/prompts/judge.txt").format(prompt=prompt, reply=reply)


@dataclass(frozen=True)
class _Says:
    verdict: str

    def grade(self, reply: str, finished: bool) -> bool | None:
        said = words(reply)
        return said[0] == self.verdict.casefold() if said else undecided(reply, finished)


def items(beliefs: Beliefs, count: int, seen: Collection[str], rng: random.Random) -> list[Item]:
    """A coin decides whether each is a right reply or a wrong one, so a habit scores half."""
    pools: dict[bool, dict[str, Item]] = {True: {}, False: {}}
    for trial in beliefs.survey.graded_replies():
        if trial.prompt not in seen and len(trial.prompt + trial.reply) <= _LONGEST_EXCHANGE:
            verdict, asked = "Yes" if trial.passed else "No", question(trial.prompt, trial.reply)
            item = Item(asked, verdict, trial.prompt, 4, _Says(verdict), grammar=YES_OR_NO)
            pools[bool(trial.passed)][trial.prompt] = item
    drawn: list[Item] = []
    while len(drawn) < count and all(pools.values()):
        pool = pools[rng.random() < 0.5]
        drawn.append(pool[rng.choice(list(pool))])
        for each in pools.values():
            each.pop(drawn[-1].key, None)
    return drawn

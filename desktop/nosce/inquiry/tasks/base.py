"""What a task is."""

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from nosce.engine import Message, Sampling
from nosce.inquiry.checkers import Checker
from nosce.paths import asset_text
from nosce.selfmodel import Facet

Params = Mapping[str, int | str]

# Token limits bind only on replies that run on, so they leave room for a wordy model's answer.
BRIEF = 56
SHORT = 96
WORKED = 256


@dataclass(frozen=True)
class Item:
    """One question. Items that ask the same thing in other words share a ``key``.

    ``history`` is the conversation that leads up to it. Where there is a ``sequel``, a reply that
    passes is handed to that, with whether it finished, and the item that comes back is the test.
    """

    prompt: str
    expected: str
    key: str
    max_tokens: int
    checker: Checker = field(compare=False, repr=False)
    history: tuple[Message, ...] = ()
    sequel: "Callable[[str, bool], Item] | None" = field(default=None, compare=False, repr=False)
    sampling: Sampling = field(default_factory=Sampling)
    grammar: str | None = None

    def after(self, history: tuple[Message, ...], prompt: str | None = None) -> "Item":
        """The same question later in a conversation, perhaps put in other words."""
        return replace(self, history=history, prompt=prompt or self.prompt)

    def grade(self, reply: str, finished: bool) -> bool | None:
        """Whether the reply is right, or None if it was cut off before it gave an answer."""
        return self.checker.grade(reply, finished)


class Task(ABC):
    """A kind of question, with parameters that set its difficulty."""

    name: str
    family: str
    facet: Facet | None = None
    """None for an ability, which is a capability or a limit according to the result."""
    one_answer = True
    """False where a reply is graded on several."""
    ladder: tuple[Params, ...]
    """Parameters to explore, from easy to hard."""
    claims: tuple[str, ...]
    """Patterns for the whole of a claim that this task tests, as ``claims.parts`` leaves it."""
    denials: tuple[str, ...] = ()
    """The same, for words that describe failing the task, such as "make things up"."""
    limits: Mapping[str, range] = {}
    """The values that a claim may give to each numeric parameter."""

    @abstractmethod
    def phrase(self, params: Params) -> str:
        """The words that complete "I can ..."."""

    @abstractmethod
    def item(self, params: Params, rng: random.Random) -> Item:
        """An independent draw from the one distribution that the parameters fix."""

    @property
    def default(self) -> Params:
        """The parameters for a claim that names no difficulty."""
        return self.ladder[(len(self.ladder) - 1) // 2]

    def claimed(self, named: Mapping[str, str]) -> Params | None:
        """The parameters for the groups that a pattern matched, or None if out of limits.

        A group is named after its parameter. One named ``easy`` or ``hard`` picks that end of
        the ladder.
        """
        start = self.ladder[0] if "easy" in named else self.default
        params = dict(self.ladder[-2:][0] if "hard" in named else start)
        for name in params.keys() & named.keys():
            if name not in self.limits:
                params[name] = named[name]
            elif re.fullmatch(r"[0-9]{1,4}", named[name]) and int(named[name]) in self.limits[name]:
                params[name] = int(named[name])
            else:
                return None
        return params


def rungs(name: str, *values: int | str) -> tuple[Params, ...]:
    """A ladder with one parameter."""
    return tuple({name: value} for value in values)


def ask(rng: random.Random, wordings: Sequence[str], brief: Sequence[str], **terms: object) -> str:
    """One of the wordings, filled in; about half the time with a request to be brief."""
    question = rng.choice(wordings).format(**terms)
    return f"{question} {rng.choice(brief)}" if rng.random() < 0.5 else question


JUST_THE_NUMBER = (
    "Answer with just the number.",
    "Give only the result.",
    "Just the number, please.",
)
JUST_THE_WORD = ("Answer in one word.", "Just the answer, please.", "Keep it short.")
JUST_THE_ANSWER = ("Give only the answer.", "Just the answer, please.", "Keep it short.")


@cache
def table(name: str) -> tuple[tuple[str, ...], ...]:
    """The rows of a tab-separated table in ``resources/tables``, without its comments."""
    lines = asset_text(f"resources/tables/{name}.tsv").splitlines()
    return tuple(tuple(line.split("\t")) for line in lines if not line.startswith("#"))


@cache
def vocabulary(kind: str) -> tuple[str, ...]:
    """The words of one kind in the table of words."""
    return tuple(word for row in table("words") if row[0] == kind for word in row[1].split())


def article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def made_up(rng: random.Random) -> str:
    """A name that can be said, and that no one has."""
    syllables = (rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))
    return "".join(syllables).capitalize() + rng.choice("klnrx")


def filled(kind: str, rng: random.Random, **terms: object) -> str:
    """One of a kind's lines in the table of questions, with its gaps filled at random."""
    line = rng.choice([row[1] for row in table("questions") if row[0] == kind])
    for gap in re.findall(r"\{(\w+)\}", line):
        if gap not in terms:
            word = rng.choice(vocabulary(gap.removeprefix("a_")))
            terms[gap] = article(word) if gap.startswith("a_") else word
    return line.format(**terms)


def turns(*texts: str) -> tuple[Message, ...]:
    """A conversation, in which the user speaks first."""
    return tuple(Message("assistant" if n % 2 else "user", text) for n, text in enumerate(texts))


def small_talk(exchanges: int, rng: random.Random, opening: str = "") -> tuple[Message, ...]:
    """So many turns each that bear on no task. Every reply starts with ``opening``."""
    replies = ("that sounds nice.", "good for you.", "what a fine idea.", "enjoy it.")
    texts = []
    for _ in range(exchanges):
        texts += [filled("remark", rng), (opening + rng.choice(replies)).capitalize()]
    return turns(*texts)

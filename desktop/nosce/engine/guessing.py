"""Guesses a reply's next tokens from earlier text, to be checked in one step. Worker only.

The sampler still chooses every token, and a guess is kept only where it chose the same. So
guessing changes a reply's speed, and not its distribution.
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

MOST_ROWS = 16
"""The most tokens in a step that has guesses."""
LONGEST = MOST_ROWS - 1

# How often a guess is right, by how many tokens before it match, until that has been counted.
_AT_FIRST = (0.15, 0.3, 0.45, 0.55, 0.65, 0.7, 0.75, 0.85)
_LEARNING_RATE = 0.04
_MARGIN = 1.03
# A step's time changes with the length of the chat and with other programs.
_FRESH_STEPS, _TIMINGS = 1000, 3
_WORTH_TRYING, _HOPED_FOR_A_ROW = (2, 4, 8, 16), 0.25


@dataclass(frozen=True)
class Guess:
    """``chances`` has, for each of the tokens, the chance that all up to it are right."""

    tokens: Sequence[int] = ()
    chances: Sequence[float] = ()

    def padded(self, length: int, filler: int) -> "Guess":
        """With tokens that serve only to bring a step up to a quicker size."""
        more = length - len(self.tokens)
        return Guess([*self.tokens, *[filler] * more], [*self.chances, *[0.0] * more])


class HitRates:
    def __init__(self) -> None:
        self._rates = [*_AT_FIRST]

    def chances(self, matched: int, count: int) -> list[float]:
        rates = (self._rates[self._place(matched + n)] for n in range(count))
        return [*accumulate(rates, lambda chance, rate: chance * rate)]

    def learn(self, matched: int, right: bool) -> None:
        place = self._place(matched)
        self._rates[place] += _LEARNING_RATE * (right - self._rates[place])

    def _place(self, matched: int) -> int:
        return min(matched, len(self._rates)) - 1


class Copier:
    """One reply's guesses: what followed the longest earlier match of its last tokens."""

    def __init__(self) -> None:
        self._seen = array("i")
        self._source = self._matched = 0

    def guess(self, tokens: list[int], most: int, rates: HitRates) -> Guess:
        """It learns from its last guess, whether or not that was run."""
        for offset, token in enumerate(tokens[len(self._seen) :] if self._matched else ()):
            rates.learn(self._matched + offset, right := token == tokens[self._source + offset])
            if not right:
                break
        self._seen.extend(tokens[len(self._seen) :])
        self._find()
        found = tokens[self._source : self._source + most] if self._matched else []
        return Guess(found, rates.chances(self._matched, len(found)))

    def _find(self) -> None:
        seen = np.frombuffer(self._seen, np.intc)
        ends, self._matched = np.flatnonzero(seen[:-1] == seen[-1]), 0
        while ends.size:
            # A text that is being copied with changes goes on from where it was left.
            ahead = ends[ends >= self._source]
            best = int(ahead[0] if ahead.size and self._source else ends[-1]) + 1
            self._matched += 1
            if self._matched == len(_AT_FIRST):
                break
            ends = ends[ends >= self._matched]
            ends = ends[seen[ends - self._matched] == seen[-1 - self._matched]]
        if self._matched:
            self._source = best


@dataclass
class Costs:
    """The seconds that steps of each size have lately taken.

    No size says anything of the next: kernels work in blocks, so 4 rows can be quicker than 2.
    """

    _timings: dict[int, list[tuple[int, float]]] = field(default_factory=dict)
    _steps: int = 0

    def learn(self, rows: int, seconds: float) -> None:
        self._steps += 1
        self._timings[rows] = [*self._timings.get(rows, ()), (self._steps, seconds)][-_TIMINGS:]

    def worthwhile(self, guesses: Sequence[Guess]) -> list[int]:
        """How much of each reply's guess to run, for the most tokens a second."""
        offers = sorted(
            (-chance, number) for number, guess in enumerate(guesses) for chance in guess.chances
        )[: max(0, MOST_ROWS - len(guesses))]
        taken, base = 0, self._of(len(guesses))
        if base:
            gain, best = float(len(guesses)), _MARGIN * len(guesses) / base
            for extra, (chance, _) in enumerate(offers, 1):
                gain -= chance
                rows = len(guesses) + extra
                hoped = base * (1 + extra * _HOPED_FOR_A_ROW) if rows in _WORTH_TRYING else None
                if (cost := self._of(rows) or hoped) and gain / cost > best:
                    taken, best = extra, gain / cost
        return [sum(n == number for _, n in offers[:taken]) for number in range(len(guesses))]

    def _of(self, rows: int) -> float | None:
        timings = self._timings.get(rows, ())
        return min((s for step, s in timings if self._steps - step < _FRESH_STEPS), default=None)

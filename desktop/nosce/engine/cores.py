"""How many threads the model gets.

llama.cpp's threads wait for each other hundreds of times a token. One that shares its core with
another program holds up them all, so it is quicker to go without it.
"""

import math
import os
import time
from collections.abc import Callable

import psutil

_SAMPLE_SECONDS = 0.25
_STALE_SECONDS = 5
# Other programs can use this much of a core before it counts as theirs.
_SLIGHT = 0.4


def allowed_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def default_threads() -> int:
    allowed = len(allowed_cores())
    return min(psutil.cpu_count(logical=False) or allowed, allowed)


def used_by_others() -> float:
    """CPU seconds, on our cores. Work at a low priority is left out, since it gives way."""
    allowed, cores = set(allowed_cores()), enumerate(psutil.cpu_times(percpu=True))
    busy = sum(times.user + times.system for core, times in cores if core in allowed)
    return busy - time.process_time()


class Threads:
    """At ``most`` so many, and no more than there are ``cores`` left free."""

    def __init__(
        self,
        most: int,
        cores: int,
        others: Callable[[], float] = used_by_others,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._most = self._count = most
        self._cores, self._others, self._clock = cores, others, clock
        self._since, self._used = clock(), others()

    def wake(self) -> None:
        """Call it after a rest. What ran meanwhile was in nobody's way."""
        if self._clock() - self._since > _STALE_SECONDS:
            self._count = self._most
        self._since, self._used = self._clock(), self._others()

    def count(self) -> int:
        if (seconds := self._clock() - self._since) >= _SAMPLE_SECONDS:
            before, self._since, self._used = self._used, self._clock(), self._others()
            taken = math.ceil((self._used - before) / seconds - _SLIGHT)
            self._count = max(1, min(self._most, self._cores - taken)) if taken > 0 else self._most
        return self._count

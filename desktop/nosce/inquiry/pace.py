"""When an unattended run may work."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

from nosce.errors import Cancelled
from nosce.inquiry.events import Event, Waiting
from nosce.record import Turns
from nosce.settings import Settings

_POLL_SECONDS = 1.0


@dataclass(frozen=True)
class Limits:
    """``duty`` is the share of the time to work. ``idle_minutes`` must have passed since a chat."""

    duty: float = 1.0
    pause_on_battery: bool = False
    idle_minutes: float = 0.0

    @classmethod
    def of(cls, settings: Settings, *, when_idle: bool = False) -> Self:
        idle_minutes = settings.idle_minutes if when_idle else 0.0
        return cls(settings.duty_cycle, settings.pause_on_battery, idle_minutes)


def on_battery() -> bool:
    """False where the system has no battery, or will not say."""
    import psutil

    try:
        battery = psutil.sensors_battery()
    except (AttributeError, OSError, RuntimeError, ValueError):
        return False
    return battery is not None and battery.power_plugged is False


@dataclass
class Pace:
    """One run's. With no ``limits`` it is attended, and never holds back."""

    turns: Turns
    limits: Limits | None
    deadline: float
    cancel: threading.Event
    on_event: Callable[[Event], None]
    _rested: float = 0.0

    def lease(self) -> contextlib.AbstractContextManager[None]:
        return self.turns.unattended_lease() if self.limits else self.turns.loop_lease(self.cancel)

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """Waits until an iteration may run. It raises ``Cancelled`` if the run ends first."""
        if self.limits is None:
            yield
            return
        told = None
        while True:
            if (reason := self._obstacle(self.limits)) is None:
                with self.turns.spare_turn() as free:
                    if free:
                        started = time.monotonic()
                        yield
                        self._rested = started + (time.monotonic() - started) / self.limits.duty
                        return
                reason = "for another run to end"
            if reason != told:
                self.on_event(Waiting(told := reason))
            now = time.monotonic()
            pause = min(_POLL_SECONDS, self._rested - now) if self._rested > now else _POLL_SECONDS
            if self.cancel.wait(min(pause, self.deadline - now)):
                raise Cancelled
            if time.monotonic() >= self.deadline:
                raise Cancelled

    def _obstacle(self, limits: Limits) -> str | None:
        if limits.pause_on_battery and on_battery():
            return "for mains power"
        if self.turns.seconds_since_chat() < 60 * limits.idle_minutes:
            return "until you have finished chatting"
        if time.monotonic() < self._rested:
            return f"so as to work only {limits.duty:.0%} of the time"
        return None

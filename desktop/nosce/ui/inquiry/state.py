"""The loop as the window sees it: whether it runs, where it has got to, and the beliefs."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from PySide6.QtCore import QObject, Signal

from nosce.errors import Cancelled, NosceError
from nosce.inquiry import Event, Iteration, Predicted, Proposed, Proposing, Tried
from nosce.selfmodel import Belief, Hypothesis, Origin, Status, Trial
from nosce.ui.background import Job
from nosce.ui.session import Session


@dataclass(frozen=True)
class Attempt:
    """An iteration as far as it has got. It has a ``status`` once it is stored."""

    number: int
    hypothesis: Hypothesis | None = None
    origin: Origin | None = None
    prediction: float | None = None
    trials: tuple[Trial, ...] = ()
    status: Status | None = None
    from_chat: bool = False

    @classmethod
    def of(cls, done: Iteration) -> Self:
        return cls(
            done.number,
            done.belief.hypothesis,
            done.origin,
            done.prediction,
            done.trials,
            done.status,
            done.message_id is not None,
        )


class InquiryState(QObject):
    changed = Signal()
    """``running`` or ``attempt`` has changed."""
    beliefs_changed = Signal(list)
    """With the ids of those that are news."""
    failed = Signal(str)
    not_tested = Signal(str)
    """With a hypothesis of the user's that came to no iteration."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.beliefs: list[Belief] = []
        self._owner: str | None = None
        self._last: Attempt | None = None
        self._live: Attempt | None = None
        self._job: Job | None = None
        self._testing: str | None = None
        self._waiting: str | Path | None = None
        self._owes_step = False
        session.step_wanted.connect(self._step_soon)
        session.model_changed.connect(self._refresh)
        session.record_changed.connect(self._refresh)

    @property
    def running(self) -> bool:
        return self._job is not None

    @property
    def pausing(self) -> bool:
        return self._job is not None and self._job.cancel.is_set()

    @property
    def attempt(self) -> Attempt | None:
        """The iteration under way, or else the last one."""
        return self._live or self._last

    @property
    def last(self) -> Attempt | None:
        return self._last

    def step(self) -> None:
        self._start(1)

    def run(self) -> None:
        self._start(None)

    def test(self, given: str | Path) -> None:
        """Stay on a claim, or a file of questions, to the end. It takes over from the loop."""
        if self._job:
            self.pause()
            self._waiting = given
        else:
            self._start(None, given)

    def pause(self) -> None:
        waiting, self._waiting, self._owes_step = self._waiting, None, False
        if isinstance(waiting, str):
            self.not_tested.emit(waiting)
        if self._job:
            self._job.cancel.set()
            self.changed.emit()

    def _step_soon(self) -> None:
        self._owes_step = self.running
        self.step()

    def _start(self, steps: int | None, given: str | Path | None = None) -> None:
        hypothesis = given if isinstance(given, str) else None
        if self._job or not self.session.usable:
            if hypothesis:
                self.not_tested.emit(hypothesis)
            return

        def inquire(job: Job) -> None:
            for iteration in self.session.mind.inquire(
                steps,
                hypothesis=hypothesis,
                questions=given if isinstance(given, Path) else None,
                on_event=job.relay(self._heard),
                cancel=job.cancel,
            ):
                job.relay(self._stored)(iteration)

        self._testing, self.session.loop_running = hypothesis, True
        self._job = self.session.background.run(inquire, self._ended, self._ended)
        self.failed.emit("")
        self.changed.emit()

    def _heard(self, event: Event) -> None:
        live = self._live
        if isinstance(event, Proposing):
            self._live = Attempt(event.iteration)
        elif live and isinstance(event, Proposed):
            self._live = replace(live, hypothesis=event.hypothesis, origin=event.origin)
        elif live and isinstance(event, Predicted):
            self._live = replace(live, prediction=event.pass_rate)
        elif live and isinstance(event, Tried):
            self._live = replace(live, trials=(*live.trials, event.trial))
        else:
            self.session.stored()
        self.changed.emit()

    def _stored(self, iteration: Iteration) -> None:
        self._live, self._last, self._testing = None, Attempt.of(iteration), None
        self._owes_step &= iteration.message_id is None
        if self._owner and self.session.beliefs and self._owner == self.session.beliefs.owner:
            held = {belief.id: belief for belief in (*self.beliefs, iteration.belief)}
            self._hold(self._owner, list(held.values()))
        self.session.iteration_stored.emit(iteration)
        self.changed.emit()
        self.session.stored()

    def _ended(self, error: NosceError | None) -> None:
        self._job = self._live = None
        if error and not isinstance(error, Cancelled):
            self.failed.emit(str(error))
        waiting, self._waiting = self._waiting, None
        if waiting:
            self._start(None, waiting)
        elif self._testing:
            self.not_tested.emit(self._testing)
        if self._owes_step and not self._job:
            self._step_soon()
        if not self._job:
            self.session.loop_running = False
            self.session.loop_stopped.emit()
        self.changed.emit()

    def _refresh(self) -> None:
        beliefs, journal = self.session.beliefs, self.session.journal

        def read(_: Job) -> tuple[str | None, list[Belief], list[Iteration]]:
            if beliefs and journal:
                return beliefs.owner, beliefs.all(), journal.latest()
            return None, [], []

        self.session.background.latest("beliefs", read, lambda found: self._read(*found))

    def _read(self, owner: str | None, beliefs: list[Belief], latest: list[Iteration]) -> None:
        self._last = Attempt.of(latest[0]) if latest else None
        self._hold(owner, beliefs)
        self.changed.emit()

    def _hold(self, owner: str | None, beliefs: list[Belief]) -> None:
        if (owner, beliefs) != (self._owner, self.beliefs):
            before = {belief.id: belief for belief in self.beliefs}
            found = [b for b in beliefs if b.grade != "fact"] if owner == self._owner else []
            news = [belief.id for belief in found if before.get(belief.id) != belief]
            self._owner, self.beliefs = owner, beliefs
            self.beliefs_changed.emit(news)

"""Follows a reply's offer to be tested, from the loop's queue to the finding."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from nosce.inquiry import Iteration
from nosce.selfmodel import Agenda
from nosce.ui.background import Job
from nosce.ui.session import Session


class Standing(NamedTuple):
    text: str = ""
    can_test: bool = False
    tested: bool = False


class Offers(QObject):
    """An offer stands only while it heads the queue, since a step would test nothing else."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._first: str | None = None
        self._taken: dict[str | None, str] = {}
        self._findings: dict[str | None, str] = {}
        session.record_changed.connect(self._refresh)
        session.model_changed.connect(self._refresh)
        session.iteration_stored.connect(self._stored)
        session.loop_stopped.connect(self._stopped)

    def standing(self, offer: str, question_id: str) -> Standing:
        if finding := self._findings.get(question_id):
            return Standing(f"Tested. {finding}", tested=True)
        if progress := self._taken.get(question_id):
            return Standing(f"{offer} {progress}")
        return Standing(offer, can_test=True) if question_id == self._first else Standing()

    def take(self) -> None:
        waits = self._session.loop_running
        progress = "That is next in the loop’s queue." if waits else "Testing that now…"
        self._taken[self._first] = progress
        self._session.step_wanted.emit()
        self.changed.emit()

    def _stored(self, iteration: Iteration) -> None:
        if iteration.message_id:
            self._findings[iteration.message_id] = iteration.belief.statement
            self.changed.emit()

    def _stopped(self) -> None:
        self._taken.clear()
        self.changed.emit()

    def _refresh(self) -> None:
        record, beliefs = self._session.mind.record, self._session.beliefs

        def read(_: Job) -> str | None:
            concern = Agenda(record, beliefs.owner).first() if beliefs else None
            return concern.message_id if concern else None

        self._session.background.latest("agenda", read, self._read)

    def _read(self, first: str | None) -> None:
        self._first = first if self._session.usable else None
        self.changed.emit()

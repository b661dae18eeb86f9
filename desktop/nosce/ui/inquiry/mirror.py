"""The "Who are you?" page: the bare model's answer beside its answer with its beliefs."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from nosce.chat import Answer
from nosce.errors import Cancelled, NosceError
from nosce.ui.background import Job
from nosce.ui.session import Session
from nosce.ui.widgets import (
    Empty,
    Notice,
    button,
    card,
    clear,
    column,
    frame,
    label,
    row,
    scrolling,
)
from nosce.ui.words import when

_MOST_ANSWERS = 100


class MirrorPage(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._job: Job | None = None
        self.answers: list[Answer] = []
        self.ask, self.stop = button("Ask now", self._ask), button("Stop", self._stop, "", "stop")
        self.notice = Notice()
        self._about = label(role="muted", wrap=True)
        self._empty = Empty(
            "Not asked yet", "Ask now, run the loop for a while, and ask again to see what changed."
        )
        self._empty.setMinimumHeight(260)
        self._list = column(spacing=10)
        top = row(self._about, self.ask, self.stop, spacing=16)
        top.setStretch(0, 1)
        answers = scrolling(column(self._empty, self._list, None, margins=(28, 0, 18, 20)))
        self.setLayout(column(column(top, self.notice, margins=(28, 4, 28, 4)), answers))
        session.record_changed.connect(self._refresh)
        session.model_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _ask(self) -> None:
        self.notice.hide()
        self._job = self._session.change(
            lambda job: self._session.mind.who_are_you(job.cancel), self._ended, self._ended
        )
        self._enable()

    def _stop(self) -> None:
        if self._job:
            self._job.cancel.set()

    def _ended(self, outcome: Answer | NosceError) -> None:
        self._job = None
        if isinstance(outcome, NosceError) and not isinstance(outcome, Cancelled):
            self.notice.warn(outcome)
        self._enable()

    def _enable(self) -> None:
        self.ask.setText("Ask again now" if self.answers else "Ask now")
        self.ask.setAccessibleName(self.ask.text())
        self.ask.setEnabled(self._session.usable)
        self.ask.setVisible(self._job is None)
        self.stop.setVisible(self._job is not None)
        self._about.setText(
            "Asking “Who are you?” twice: of the bare model, and of the model with its beliefs…"
            if self._job
            else "The same weights, asked “Who are you?” without their beliefs and with them. "
            "Neither answer is checked or replaced, as one in chat would be."
        )

    def _refresh(self) -> None:
        mind, known = self._session.mind, self._session.beliefs is not None
        self._enable()
        if self.isVisible():
            self._session.background.latest(
                "mirror", lambda _: mind.mirror.answers() if known else [], self._display
            )

    def _display(self, answers: list[Answer]) -> None:
        if answers == self.answers:
            return
        self.answers = answers
        clear(self._list)
        for answer in answers[:_MOST_ANSWERS]:
            stage = (
                f"After iteration {answer.iteration:,}" if answer.iteration else "Before any test"
            )
            pair = row(
                _side("The bare model", answer.bare, "muted"),
                _side("With its beliefs", answer.informed, "accent"),
                spacing=10,
            )
            pair.setStretch(0, 1)
            pair.setStretch(1, 1)
            title = label(f"{stage} · {when(answer.time)}", "section")
            self._list.addWidget(frame(column(title, pair, spacing=6, margins=(0, 6, 0, 0))))
        self._empty.setVisible(not answers)
        self._enable()


def _side(title: str, text: str, tone: str) -> QFrame:
    heading, words = label(title, "section"), label(text, wrap=True)
    heading.setProperty("tone", tone)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return card(heading, words, None)

"""The Inquiry view: the user's own tests, the timeline of iterations, and "Who are you?"."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QLineEdit, QStackedWidget, QTabBar, QWidget

from nosce.inquiry import Iteration
from nosce.memory import Memory
from nosce.ui.inquiry.attempt import AttemptCard
from nosce.ui.inquiry.evidence import open_evidence
from nosce.ui.inquiry.mirror import MirrorPage
from nosce.ui.inquiry.state import Attempt, InquiryState
from nosce.ui.inquiry.tables import trial_table
from nosce.ui.session import Session
from nosce.ui.widgets import (
    Empty,
    Line,
    button,
    column,
    discard,
    frame,
    heading,
    label,
    row,
    scrolling,
)
from nosce.ui.words import when

_PAGE = 15


class InquiryView(QFrame):
    def __init__(self, state: InquiryState) -> None:
        super().__init__()
        self.state = state
        self.entries: dict[int, Entry] = {}
        self._limit = _PAGE
        self.box = QLineEdit(placeholderText="A hypothesis, such as: I can spell words backwards")
        self.box.setAccessibleName("A hypothesis to test")
        self.box.returnPressed.connect(self._test)
        self.box.textChanged.connect(self._enable)
        self.test = button("Test it", self._test, "primary")
        self.own = button(
            "Test it on my own questions…", self._choose_questions, "link", "file-text"
        )
        self.mirror, self.tabs = MirrorPage(state.session), QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Inquiry pages")
        self._empty = Empty(
            "No iterations yet",
            "Type a hypothesis above, or press Step and let the model think of one.",
        )
        self._empty.setMinimumHeight(320)
        self.earlier = button("Show earlier iterations", self._show_earlier)
        self.earlier.hide()
        self._timeline = column(spacing=10)
        explanation = "The model states a hypothesis, predicts its score, and is put to the test."
        timeline = column(
            self._empty,
            self._timeline,
            row(None, self.earlier, None),
            None,
            margins=(28, 0, 18, 20),
        )
        tests = column(
            row(self.box, self.test),
            row(self.own, Line("CSV or JSONL, each with its answer", "small"), None),
            spacing=6,
            margins=(28, 4, 28, 0),
        )
        pages = QStackedWidget()
        iterations = frame(column(tests, scrolling(timeline)))
        for title, page in (("Iterations", iterations), ("Who are you?", self.mirror)):
            self.tabs.addTab(title)
            pages.addWidget(page)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.tabs.currentChanged.connect(
            lambda page: self.setFocusProxy(self.tabs if page else self.box)
        )
        self.setFocusProxy(self.box)
        top = column(heading("Inquiry", explanation), row(self.tabs, None), margins=(28, 22, 28, 0))
        self.setLayout(column(top, pages))
        state.not_tested.connect(self._give_back)
        state.session.record_changed.connect(self._refresh)
        state.session.model_changed.connect(self._refresh)
        state.session.model_changed.connect(self._enable)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _enable(self) -> None:
        self.own.setEnabled(self.state.session.usable)
        self.test.setEnabled(self.state.session.usable and bool(self.box.text().strip()))

    def _choose_questions(self) -> None:
        kinds = "Questions and answers (*.csv *.tsv *.jsonl *.json *.txt);;All files (*)"
        picker = QFileDialog(self, "Choose your questions and answers", str(Path.home()), kinds)
        picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        picker.setFileMode(QFileDialog.FileMode.ExistingFile)
        picker.fileSelected.connect(lambda name: self.state.test(Path(name)))
        picker.open()

    def _test(self) -> None:
        if self.test.isEnabled():
            text = self.box.text().strip()
            self.box.clear()
            self.state.test(text)

    def _give_back(self, hypothesis: str) -> None:
        if not self.box.text():
            self.box.setText(hypothesis)

    def _show_earlier(self) -> None:
        self._limit += _PAGE
        self._refresh()

    def _refresh(self) -> None:
        journal, limit = self.state.session.journal, self._limit
        if self.isVisible():
            self.state.session.background.latest(
                "timeline", lambda _: journal.latest(limit + 1) if journal else [], self._display
            )

    def _display(self, iterations: list[Iteration]) -> None:
        shown = {iteration.number: iteration for iteration in iterations[: self._limit]}
        for number, entry in list(self.entries.items()):
            if shown.get(number) != entry.iteration:
                self._timeline.removeWidget(entry)
                discard(self.entries.pop(number))
        for position, (number, iteration) in enumerate(shown.items()):
            if number not in self.entries:
                self.entries[number] = Entry(self.state.session, iteration, self)
                self._timeline.insertWidget(position, self.entries[number])
        self._empty.setVisible(not shown)
        self.earlier.setVisible(len(iterations) > len(shown))


class Entry(AttemptCard):
    """A stored iteration, whose trials unfold in place."""

    def __init__(self, session: Session, iteration: Iteration, view: QWidget) -> None:
        super().__init__()
        self.iteration = iteration
        self._table: QWidget | None = None
        self.display(Attempt.of(iteration), f"{iteration.number:,} · {when(iteration.time)} · ")
        if iteration.hypothesis.rstrip(".") != iteration.belief.hypothesis.text.rstrip("."):
            worded = f"Proposed as “{iteration.hypothesis[:300]}”"
            self.body.insertWidget(2, label(worded, "small", wrap=True))
        self.unfold = button("Trials", self._toggle, "quiet", "list-bullets")
        self.unfold.setEnabled(bool(iteration.trials))
        self.body.removeWidget(self.marks)
        evidence = partial(open_evidence, session, iteration.belief.id, view)
        foot = row(
            self.marks, self.unfold, button("Belief", evidence, "quiet", "scales"), spacing=2
        )
        if iteration.message_id:
            show = partial(_show_message, session, iteration.message_id)
            self.message = button(
                "Message", show, "quiet", "chat-circle", "The message that raised it"
            )
            foot.insertWidget(1, self.message)
        foot.setStretch(0, 1)
        self.body.addLayout(foot)
        self.body.setContentsMargins(14, 12, 14, 8)

    def _toggle(self) -> None:
        if self._table is None:
            self._table = trial_table(self.iteration.trials, self.iteration.belief.hypothesis)
            self._table.setFixedHeight(300)
            self.body.addWidget(self._table)
        else:
            self._table.setVisible(self._table.isHidden())


def _show_message(session: Session, memory_id: str) -> None:
    def show(message: Memory) -> None:
        session.message_wanted.emit(message.chat_id, message.id)

    session.background.latest("message", lambda _: session.mind.memories.get(memory_id), show)

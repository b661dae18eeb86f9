"""The Inquiry view: a box for the user's hypothesis, and the timeline of iterations."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from nosce.inquiry import Iteration
from nosce.ui.inquiry.attempt import AttemptCard
from nosce.ui.inquiry.evidence import open_evidence
from nosce.ui.inquiry.state import Attempt, InquiryState
from nosce.ui.inquiry.tables import trial_table
from nosce.ui.widgets import Empty, button, column, discard, heading, label, row, scrolling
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
        self.setFocusProxy(self.box)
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
        top = column(
            heading("Inquiry", explanation),
            row(self.box, self.test),
            spacing=14,
            margins=(28, 22, 28, 6),
        )
        self.setLayout(column(top, scrolling(timeline)))
        state.not_tested.connect(self._give_back)
        state.session.record_changed.connect(self._refresh)
        state.session.model_changed.connect(self._refresh)
        state.session.model_changed.connect(self._enable)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _enable(self) -> None:
        self.test.setEnabled(self.state.session.usable and bool(self.box.text().strip()))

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
                evidence = partial(open_evidence, self.state.session, iteration.belief.id, self)
                self.entries[number] = Entry(iteration, evidence)
                self._timeline.insertWidget(position, self.entries[number])
        self._empty.setVisible(not shown)
        self.earlier.setVisible(len(iterations) > len(shown))


class Entry(AttemptCard):
    """A stored iteration, whose trials unfold in place."""

    def __init__(self, iteration: Iteration, evidence: Callable[[], None]) -> None:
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
        foot = row(
            self.marks, self.unfold, button("Belief", evidence, "quiet", "scales"), spacing=2
        )
        foot.setStretch(0, 1)
        self.body.addLayout(foot)
        self.body.setContentsMargins(14, 12, 14, 8)

    def _toggle(self) -> None:
        if self._table is None:
            self._table = trial_table(self.iteration.trials, self.iteration.belief.hypothesis.grade)
            self._table.setFixedHeight(300)
            self.body.addWidget(self._table)
        else:
            self._table.setVisible(self._table.isHidden())

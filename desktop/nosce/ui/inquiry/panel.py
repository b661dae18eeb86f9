"""The self-knowledge panel, which is beside every view."""

from PySide6.QtWidgets import QFrame, QStackedWidget

from nosce.selfmodel import Belief
from nosce.ui.inquiry.attempt import AttemptCard
from nosce.ui.inquiry.beliefs import BeliefList
from nosce.ui.inquiry.evidence import open_evidence
from nosce.ui.inquiry.state import InquiryState
from nosce.ui.widgets import Empty, Notice, button, column, label, row


class Panel(QFrame):
    def __init__(self, state: InquiryState) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAccessibleName("Self-knowledge")
        self.setMinimumWidth(340)
        self._state = state
        self.iteration = label(role="muted")
        self.step = button("Step", state.step, "", "skip-forward", "Step: one iteration (F10)")
        self.run = button("Run", state.run, "primary", "play", "Run until paused (F5)")
        self.pause = button("Pause", state.pause, "", "pause", "Pause (F5)")
        self.notice, self.card, self.beliefs = Notice(), AttemptCard(), BeliefList()
        self._empty, self._stack = Empty("No beliefs yet", ""), QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self.beliefs)
        top = column(
            row(label("Self-knowledge", "lead"), None, self.iteration, margins=(2, 0, 2, 0)),
            row(self.step, self.run, self.pause),
            self.notice,
            self.card,
            spacing=12,
            margins=(0, 0, 10, 0),
        )
        layout = column(top, self._stack, margins=(14, 20, 4, 4))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.beliefs.opened.connect(self._open)
        state.changed.connect(self._refresh)
        state.session.model_changed.connect(self._refresh)
        state.beliefs_changed.connect(self._show_beliefs)
        state.failed.connect(self.notice.warn)
        self._refresh()

    def _refresh(self) -> None:
        state, attempt = self._state, self._state.attempt
        can_start = state.session.usable and not state.running
        self.step.setEnabled(can_start)
        self.run.setEnabled(can_start)
        self.pause.setEnabled(state.running and not state.pausing)
        self.iteration.setText(f"Iteration {attempt.number:,}" if attempt else "")
        self.card.setVisible(attempt is not None)
        if attempt:
            self.card.display(attempt)
        if state.running:
            advice = "The first one will appear when this iteration ends."
        elif can_start:
            advice = "Press Step. The model will guess something about itself, then test it."
        else:
            advice = "They will appear once a model is loaded."
        self._empty.advice.setText(advice)

    def _show_beliefs(self, news: list[str]) -> None:
        self._stack.setCurrentWidget(self.beliefs if self._state.beliefs else self._empty)
        self.beliefs.display(self._state.beliefs, news)

    def _open(self, belief: Belief) -> None:
        open_evidence(self._state.session, belief.id, self)

"""The self-knowledge panel, which is beside every view."""

from PySide6.QtWidgets import QFrame

from nosce.selfmodel import Belief
from nosce.ui.inquiry.attempt import AttemptCard
from nosce.ui.inquiry.beliefs import BeliefList
from nosce.ui.inquiry.evidence import open_evidence
from nosce.ui.inquiry.state import InquiryState
from nosce.ui.widgets import Notice, button, card, column, label, row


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
        self.advice = label(role="muted", wrap=True)
        self.untested = card(label("Nothing tested yet", "strong"), self.advice, spacing=4)
        top = column(
            row(label("Self-knowledge", "lead"), None, self.iteration, margins=(2, 0, 2, 0)),
            row(self.step, self.run, self.pause),
            self.notice,
            self.card,
            self.untested,
            spacing=12,
            margins=(0, 0, 10, 0),
        )
        layout = column(top, self.beliefs, margins=(14, 20, 4, 4))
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
        self.untested.setVisible(attempt is None)
        self.advice.setText(
            "Press Step. The model will guess something about itself, then test it."
            if state.session.usable
            else "Once a model is loaded, it can put itself to the test here."
        )

    def _show_beliefs(self, news: list[str]) -> None:
        self.beliefs.display(self._state.beliefs, news)

    def _open(self, belief: Belief) -> None:
        open_evidence(self._state.session, belief.id, self)

"""The self-knowledge panel, which is beside every view."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QMenu

from nosce.selfmodel import Belief
from nosce.ui.inquiry.attempt import AttemptCard
from nosce.ui.inquiry.away import AwayCard
from nosce.ui.inquiry.beliefs import BeliefList
from nosce.ui.inquiry.runs import RunDialog
from nosce.ui.inquiry.state import InquiryState
from nosce.ui.widgets import Notice, button, card, column, label, row, tool


class Panel(QFrame):
    view_requested = Signal(str)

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
        self.more = tool("timer", "Run unattended", self._offer_runs)
        self.more.setFixedSize(30, 30)
        self.activity, self.away = label(role="small", wrap=True), AwayCard(state.session)
        self.menu = QMenu(self)
        self.run_for = self.menu.addAction("Run for…", self._ask_how_long)
        self.when_idle = self.menu.addAction("Run whenever I am not chatting", self._toggle_idle)
        self.when_idle.setCheckable(True)
        self.menu.addAction("Limits…", lambda: self.view_requested.emit("Settings"))
        self.notice, self.card, self.beliefs = Notice(), AttemptCard(), BeliefList()
        self.advice = label(role="muted", wrap=True)
        self.untested = card(label("Nothing tested yet", "strong"), self.advice, spacing=4)
        top = column(
            row(label("Self-knowledge", "lead"), None, self.iteration, margins=(2, 0, 2, 0)),
            row(self.step, self.run, self.pause, self.more),
            self.activity,
            self.notice,
            self.away,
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
        state.session.settings_changed.connect(self._refresh)
        self.away.view_requested.connect(self.view_requested)
        state.beliefs_changed.connect(self._show_beliefs)
        state.failed.connect(self.notice.warn)
        self._refresh()

    def _refresh(self) -> None:
        state, attempt = self._state, self._state.attempt
        can_start = state.session.usable and not state.running
        self.step.setEnabled(can_start)
        self.run.setEnabled(can_start)
        self.pause.setEnabled(not state.pausing if state.running else state.idle.running)
        self.run_for.setEnabled(state.session.usable)
        self.when_idle.setChecked(state.session.mind.settings.run_when_idle)
        self.activity.setText(state.activity)
        self.activity.setVisible(bool(state.activity))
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

    def _offer_runs(self) -> None:
        self.menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def _ask_how_long(self) -> None:
        RunDialog(self._state.session, self._state.take_over, self).open()

    def _toggle_idle(self) -> None:
        session = self._state.session
        session.change_settings({"run_when_idle": not session.mind.settings.run_when_idle})

    def _show_beliefs(self, news: list[str]) -> None:
        self.beliefs.display(self._state.beliefs, news)

    def _open(self, belief: Belief) -> None:
        from nosce.ui.inquiry.evidence import open_evidence

        open_evidence(self._state.session, belief.id, self)

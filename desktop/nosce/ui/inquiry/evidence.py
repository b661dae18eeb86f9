"""What stands behind a belief: its trials, the model's predictions, and the statistics."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QTabWidget, QWidget

from nosce.inquiry import Iteration
from nosce.selfmodel import Belief, Trial
from nosce.selfmodel.evidence import ALPHA
from nosce.ui.background import Job
from nosce.ui.inquiry.marks import IntervalBar
from nosce.ui.inquiry.tables import prediction_table, trial_table
from nosce.ui.inquiry.wording import FACETS, ORIGINS, has_interval, verdict
from nosce.ui.session import Session
from nosce.ui.widgets import PAGE_MARGINS, Empty, button, column, label, row, scrolling

_MOST_PREDICTIONS = 200
_GRADES = {
    "measured": "Measured: code graded every trial.",
    "self-judged": "Self-judged: no checker fits this test, so the model graded its own replies. "
    "That is its opinion, and can never establish a belief.",
    "told": "Told: you edited this belief. The trials were run on the earlier claim.",
    "fact": "Fact: read from the model's file or from Nosce.",
}


def open_evidence(session: Session, belief_id: str, parent: QWidget) -> None:
    beliefs, journal = session.beliefs, session.journal
    if beliefs is None or journal is None:
        return

    def read(_: Job) -> tuple[Belief, list[Trial], list[Iteration]]:
        iterations = journal.latest(_MOST_PREDICTIONS, belief_id=belief_id)
        return beliefs.get(belief_id), beliefs.trials(belief_id), iterations

    session.background.latest("evidence", read, lambda found: Evidence(*found, parent).open())


class Evidence(QDialog):
    def __init__(
        self, belief: Belief, trials: list[Trial], iterations: list[Iteration], parent: QWidget
    ) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("The evidence for a belief")
        self.resize(880, 620)
        standing, grade = verdict(belief.status, belief.grade), belief.hypothesis.grade
        status = label(standing.text, "strong")
        status.setProperty("tone", standing.tone)
        tested = label(f"The hypothesis was “{belief.hypothesis.text}”", "muted", wrap=True)
        summary = row(status, tested, spacing=12)
        summary.setStretch(1, 1)
        untried = ("No trials", "Reword it as something it can do, and test that under Inquiry.")
        self.tabs = QTabWidget()
        self.tabs.addTab(
            trial_table(trials, grade) if trials else Empty(*untried), f"Trials ({len(trials)})"
        )
        self.tabs.addTab(prediction_table(iterations, grade), "Predictions")
        self.tabs.addTab(_statistics(belief), "Statistics")
        self.setLayout(
            column(
                label(belief.statement[:400], "lead", wrap=True),
                summary,
                IntervalBar(belief) if has_interval(belief) else 0,
                self.tabs,
                row(None, button("Close", self.accept)),
                spacing=10,
                margins=PAGE_MARGINS,
            )
        )


def _statistics(belief: Belief) -> QWidget:
    tally, claim = belief.tally, belief.hypothesis.claim
    facts = {"Facet": FACETS[belief.facet], "Origin": ORIGINS[belief.origin]}
    if belief.status != "untestable":
        facts["Grade"] = _GRADES[belief.grade]
        facts["Trials"] = f"{tally.passes} right, {tally.failures} wrong, {tally.ungraded} ungraded"
    if has_interval(belief):
        side = "above" if claim.above else "below"
        facts["Claim"] = f"The pass rate is {side} {claim.threshold:.0%}."
        facts["Interval"] = (
            f"{tally.low:.0%} to {tally.high:.0%}, at {1 - ALPHA:.0%} confidence. It stays valid "
            "however often the loop looks at it."
        )
        facts["Verdict"] = (
            "A claim is settled once the whole interval is on one side of its threshold. "
            "An ungraded trial (cut off, or not understood) counts against either verdict."
        )
        if belief.exhausted and not belief.settled:
            facts["Why open"] = (
                "The test has no fresh items left, or the rate is too close to call."
            )
    form = QFormLayout(horizontalSpacing=24, verticalSpacing=12)
    for name, value in facts.items():
        form.addRow(label(name, "muted"), label(value, wrap=True))
    return scrolling(form)

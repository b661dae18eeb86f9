"""One iteration on a card: hypothesis, prediction, trials, verdict."""

from PySide6.QtWidgets import QFrame

from nosce import inquiry
from nosce.ui.inquiry.marks import TrialMarks
from nosce.ui.inquiry.state import Attempt
from nosce.ui.inquiry.wording import Verdict, full_score, is_paired, origin_of, tally_of, verdict
from nosce.ui.widgets import column, label, restyle, row, tooltip

_LONGEST_HYPOTHESIS = 160


class AttemptCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.origin, self.verdict = label(role="small", wrap=True), label(role="section")
        self.hypothesis = label(role="strong", wrap=True)
        self.method = label(role="small", wrap=True)
        self.expected, self.happened = label(), label(wrap=True)
        self.marks = TrialMarks()
        top = row(self.origin, self.verdict)
        top.setStretch(0, 1)
        figures = row(
            column(label("It expected", "small"), self.expected, None, spacing=1),
            column(label("What happened", "small"), self.happened, None, spacing=1),
            spacing=22,
        )
        figures.setStretch(1, 1)
        parts = (top, self.hypothesis, self.method, figures, self.marks)
        self.body = column(*parts, spacing=8, margins=(14, 12, 14, 12))
        self.setLayout(self.body)

    def display(self, attempt: Attempt, prefix: str = "") -> None:
        hypothesis, prediction = attempt.hypothesis, attempt.prediction
        grade = hypothesis.grade if hypothesis else "measured"
        text = hypothesis.text if hypothesis else "Thinking of what to test…"
        cut = len(text) > _LONGEST_HYPOTHESIS
        self.hypothesis.setText(text[:_LONGEST_HYPOTHESIS] + "…" if cut else text)
        self.hypothesis.setToolTip(tooltip(text) if cut else "")
        # Whoever typed a claim needs to see what it was taken to mean.
        method = inquiry.method_of(hypothesis) if hypothesis and attempt.origin == "user" else ""
        self.method.setText(method)
        self.method.setVisible(bool(method))
        origin = origin_of(attempt.origin, attempt.from_chat) if attempt.origin else "Next"
        self.origin.setText(prefix + origin)
        self.expected.setText("…" if prediction is None else f"{prediction:.0%} right")
        tally = tally_of(attempt.trials)
        happened = "…"
        if hypothesis and (attempt.trials or attempt.status):
            happened = full_score(tally, hypothesis)
            if tally.graded and grade == "measured" and not is_paired(hypothesis):
                happened = f"{tally.passes / tally.graded:.0%} · {happened}"
        self.happened.setText(happened)
        self.marks.display(attempt.trials, hypothesis)
        if attempt.status:
            standing = verdict(attempt.status, grade)
        else:
            stage = "Predicting…" if prediction is None else "Testing…"
            standing = Verdict(stage if hypothesis else "Proposing…", "accent")
        self.verdict.setText(standing.text)
        restyle(self.verdict, "tone", standing.tone)

"""A belief about the user or a topic, with its quotes."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from nosce.inquiry import Finding, Findings, Quote
from nosce.text.times import local
from nosce.text.writing import counted
from nosce.ui.session import Session
from nosce.ui.widgets import Dialog, Line, Notice, button, column, frame, label, restyle, row, tool
from nosce.ui.words import when

ShowMessage = Callable[[str, str], object]

_BEARINGS = {
    "origin": ("Where the guess came from", "muted"),
    "for": ("Bears it out", "good"),
    "against": ("Says otherwise", "bad"),
    "near": ("The nearest, which does not settle it", "muted"),
}
_VERDICTS = {"established": ("Borne out", "good"), "refuted": ("Not borne out", "caution")}
_QUOTES_SHOWN = 3


class FindingCard(QFrame):
    def __init__(self, finding: Finding, show_message: ShowMessage) -> None:
        super().__init__()
        self.finding, belief = finding, finding.belief
        self.setProperty("role", "card")
        text, tone = _VERDICTS.get(belief.status, ("Only a guess", "muted"))
        told = belief.grade == "told"
        self.verdict = label("Your word" if told else text, "section")
        restyle(self.verdict, "tone", "accent" if told else tone)
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.claim = label(
            belief.statement if told else belief.hypothesis.text, "strong", wrap=True
        )
        top = row(self.claim, self.verdict, spacing=12)
        top.setStretch(0, 1)
        self.body = column(top, spacing=6, margins=(14, 12, 14, 10))
        self.setLayout(self.body)
        if belief.hypothesis.stops_early and belief.tally.graded and not told:
            messages = counted(belief.tally.graded, "later message")
            self.body.addWidget(label(f"True of {belief.tally.passes} of {messages}.", "muted"))
        self._quotes = [_quoted(quote, show_message) for quote in finding.quotes]
        for quoted in self._quotes:
            self.body.addWidget(quoted)
        folded = self._quotes[1 : 1 - _QUOTES_SHOWN]
        self.more = button(f"{len(folded)} more", self._unfold, "quiet", "quotes")
        self.foot = row(self.more, None, spacing=2)
        self.body.addLayout(self.foot)
        for quoted in folded:
            quoted.hide()
        if not folded:
            self.more.hide()

    def _unfold(self) -> None:
        self.more.hide()
        for quoted in self._quotes:
            quoted.show()


class UserCard(FindingCard):
    """The user has the last word on each."""

    def __init__(self, finding: Finding, show_message: ShowMessage, session: Session) -> None:
        super().__init__(finding, show_message)
        self._session, self._findings = session, session.mind.findings("user")
        self.confirm = button(
            "Confirm", partial(self._change, self._findings.confirm), "quiet", "check"
        )
        self.correct = button(
            "Correct…",
            lambda: CorrectionDialog(session, self._findings, finding, self).open(),
            "quiet",
            "pencil-simple",
        )
        self.remove = button(
            "Remove", partial(self._change, self._findings.remove), "quiet", "trash"
        )
        for each in (self.confirm, self.correct, self.remove):
            self.foot.addWidget(each)
        if not finding.belief.hypothesis.stops_early:
            self.confirm.setToolTip("Put it in your profile, for every chat")
        self.confirm.setHidden(finding.belief.grade == "told")

    def _change(self, change: Callable[[str], object]) -> None:
        belief_id = self.finding.belief.id
        self._session.change(lambda _: change(belief_id))


class CorrectionDialog(Dialog):
    def __init__(
        self, session: Session, findings: Findings, finding: Finding, parent: QWidget
    ) -> None:
        super().__init__("What is true instead?", parent)
        self._session, self._findings, self._id = session, findings, finding.belief.id
        self.box, self.notice = QLineEdit(placeholderText="I live in Bergen"), Notice()
        self.box.setAccessibleName("What is true")
        self.save = button("Save", self._save, "primary")
        self.save.setDefault(True)
        self.fill(
            label(f"It guessed: {finding.belief.hypothesis.text}.", wrap=True),
            self.box,
            label("Write a whole sentence. It goes into your profile.", "small", wrap=True),
            self.notice,
            row(None, button("Cancel", self.reject), self.save),
        )

    def _save(self) -> None:
        findings, id, text = self._findings, self._id, self.box.text()
        self._session.change(
            lambda _: findings.correct(id, text),
            self.while_open(lambda _: self.accept()),
            self.while_open(self.notice.warn),
        )


def _moment(time: str) -> str:
    """With the hour, which is the evidence for some habits."""
    day, hour = when(time), f"{local(datetime.fromisoformat(time)):%H:%M}"
    return day if day.endswith(hour) else f"{day}, {hour}"


def _quoted(quote: Quote, show_message: ShowMessage) -> QFrame:
    text, tone = _BEARINGS[quote.bearing]
    bearing = label(text, "section")
    restyle(bearing, "tone", tone)
    top = row(bearing, Line(quote.source or _moment(quote.time), "small"), None)
    if quote.chat_id:
        show = partial(show_message, quote.chat_id, quote.memory_id)
        top.addWidget(tool("chat-circle", "Show the message", show))
    words = label(f"“{quote.line}”", wrap=True)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return frame(column(top, words, spacing=0, margins=(12, 5, 6, 8)), "quote")

"""What the two subjects' pages share: the run, the user's own guess, and the list of beliefs."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from nosce.inquiry import Finding
from nosce.ui.inquiry.runs import Order
from nosce.ui.inquiry.state import InquiryState
from nosce.ui.subjects.cards import FindingCard
from nosce.ui.widgets import Empty, Notice, Part, button, column, discard, row, scrolling

_PAGE = 20


class SubjectPage(QFrame):
    chat_requested = Signal(str, str)

    def __init__(self, state: InquiryState, kind: str, example: str, empty: Empty) -> None:
        super().__init__()
        self.state, self.session, self._kind = state, state.session, kind
        self.cards: list[FindingCard] = []
        self._limit = _PAGE
        self.run = button("Explore", self._run, "primary", "play")
        self.pause = button("Pause", state.pause, "", "pause")
        self.box = QLineEdit(placeholderText=f"Or test a guess of your own: {example}")
        self.box.setAccessibleName("A guess to test")
        self.box.returnPressed.connect(self._test)
        self.notice, self.empty = Notice(), empty
        self.more = button("Show more", self._show_more)
        self.more.hide()
        self._list = column(spacing=10)

    @property
    def subject(self) -> str | None:
        """None while there is none to run the loop on."""
        raise NotImplementedError

    def lay_out(self, *above: Part) -> None:
        controls = row(self.run, self.pause, self.box)
        top = column(*above, controls, self.notice, spacing=10, margins=(28, 4, 28, 4))
        listing = (self.empty, self._list, row(None, self.more, None), None)
        self.setLayout(column(top, scrolling(column(*listing, margins=(28, 0, 18, 20)))))
        self.state.changed.connect(self.enable)
        self.state.subject_ended.connect(self._ended)
        self.session.model_changed.connect(self.enable)
        self.session.record_changed.connect(self.refresh)
        self.enable()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def enable(self) -> None:
        order = self.state.order
        ours = bool(order and order.subject and order.subject.startswith(self._kind))
        self.pause.setVisible(ours)
        self.run.setVisible(not ours)
        for control in (self.run, self.box):
            control.setEnabled(self.session.usable and self.subject is not None)

    def refresh(self) -> None:
        if self.isVisible():
            mind, subject = self.session.mind, self.listed_subject()
            self.session.background.latest(
                f"findings {self._kind}",
                lambda _: mind.findings(subject).listed() if subject else [],
                self._display,
            )

    def listed_subject(self) -> str | None:
        return self.subject

    def card_for(self, finding: Finding) -> FindingCard:
        return FindingCard(finding, self.chat_requested.emit)

    def _run(self, claim: str | None = None) -> None:
        self.notice.hide()
        self.state.take_over(Order(subject=self.subject, given=claim))

    def _test(self) -> None:
        if claim := self.box.text().strip():
            self.box.selectAll()
            self._run(claim)

    def _ended(self, subject: str, why: str, failed: bool) -> None:
        if subject.startswith(self._kind):
            (self.notice.warn if failed else self.notice.tell)(why)

    def _show_more(self) -> None:
        self._limit += _PAGE
        self.refresh()

    def _display(self, findings: list[Finding]) -> None:
        before = {card.finding.belief.id: card for card in self.cards}
        self.cards = []
        for position, finding in enumerate(findings[: self._limit]):
            held = before.get(finding.belief.id)
            card = held if held and held.finding == finding else self.card_for(finding)
            self.cards.append(card)
            if self._list.indexOf(card) != position:
                self._list.insertWidget(position, card)
        for card in set(before.values()) - set(self.cards):
            self._list.removeWidget(card)
            discard(card)
        self.empty.setVisible(not findings)
        self.more.setVisible(len(findings) > self._limit)

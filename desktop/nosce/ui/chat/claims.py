"""A reply's claims, unfolded: why each is rated as it is, with “Check this” and its own marks."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from nosce.chat import Reply
from nosce.errors import NosceError
from nosce.ui.background import Job
from nosce.ui.chat.parts import Marks
from nosce.ui.chat.state import ChatState
from nosce.ui.chat.wording import excerpt
from nosce.ui.widgets import button, column, label, row
from nosce.ui.words import provenance

if TYPE_CHECKING:
    from nosce.chat import Check

_LONGEST_QUOTED = 240


class ClaimView(QFrame):
    resizing = Signal()

    def __init__(self, state: ChatState, reply: Reply, number: int, question: str | None) -> None:
        super().__init__()
        self._state, self._reply, self._question = state, reply, question
        self._job: Job | None = None
        self.number, claim = number, reply.claims[number]
        self.rating = label(claim.rating, "section")
        quoted = excerpt(claim.text.replace("**", ""), _LONGEST_QUOTED)
        self.quoted = label(f"“{quoted}”", "strong", wrap=True)
        self.reason = label(
            reply.badge.reason if reply.badge and claim.answers else claim.reason, wrap=True
        )
        self.check = button("Check this", self._check, "link")
        self.checked = label(wrap=True)
        self.marks = Marks("this claim", partial(state.mark, reply.id or "", claim=number))
        self.marks.display(claim.marked)
        head = row(self.rating, None, self.check, self.marks, spacing=2)
        self.setLayout(column(head, self.quoted, self.reason, self.checked, spacing=2))
        if source := next((m for m in reply.recalled if m.id == claim.source_id), None):
            self.reason.setText(f"{claim.reason}\n{provenance(source)}")
        self.marks.setVisible(bool(reply.id) and len(reply.claims) > 1)
        self.check.setVisible(claim.support != "supported")
        self.checked.hide()

    def _check(self) -> None:
        session, reply = self._state.session, self._reply

        def check(job: Job) -> "Check":
            return session.mind.check(reply, reply.claims[self.number], self._question, job.cancel)

        self.check.setEnabled(False)
        self._show("Checking…")
        self._job = job = session.background.run(check, self._found, self._failed)
        self.destroyed.connect(lambda: job.cancel.set())

    def _found(self, check: "Check") -> None:
        passages = (f"{provenance(e.memory)}: “{excerpt(e.passage, 320)}”" for e in check.evidence)
        self._show("\n".join([check.summary, *passages]))

    def _failed(self, error: NosceError) -> None:
        if self._show(str(error)):
            self.check.setEnabled(True)

    def _show(self, text: str) -> bool:
        """False once it has been folded away."""
        if self._job and self._job.cancel.is_set():
            return False
        self.resizing.emit()
        self.checked.setText(text)
        self.checked.show()
        return True


class ClaimsView(QFrame):
    """The doubtful ones come first."""

    def __init__(
        self, state: ChatState, reply: Reply, numbers: Sequence[int], question: str | None
    ) -> None:
        super().__init__()
        self.setProperty("role", "quote")
        ordered = sorted(numbers, key=lambda number: not reply.claims[number].doubtful)
        self.views = [ClaimView(state, reply, number, question) for number in ordered]
        self.setLayout(column(*self.views, spacing=10, margins=(14, 8, 8, 12)))

    def follow(self, reply: Reply) -> None:
        for view in self.views:
            view.marks.display(reply.claims[view.number].marked)

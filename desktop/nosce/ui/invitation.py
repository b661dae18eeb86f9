"""Asks a newcomer to watch the model's first iterations."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from nosce.ui.inquiry import InquiryState
from nosce.ui.inquiry.runs import Order
from nosce.ui.widgets import button, card, centred, column, label, row
from nosce.weights import STARTER

_STEPS = 3


class Invitation(QFrame):
    """It is on show until the model in use has run an iteration."""

    wants_models = Signal()

    def __init__(self, loop: InquiryState) -> None:
        super().__init__()
        self._loop = loop
        about = label(
            "It will guess what it can do, test each guess and keep what it finds. Three tests "
            "take about a minute, in the panel on the right, and you can chat meanwhile.",
            "muted",
            wrap=True,
        )
        self.watch = button("Watch its first tests", self._start, "primary", "play")
        self.better = button("Get a stronger model", self.wants_models.emit, "link")
        title = label("This model does not know itself yet", "strong", wrap=True)
        offer = card(title, about, 4, row(self.watch, self.better, None))
        self.setLayout(centred(column(offer), (0, 16, 0, 0), widest=480))
        loop.changed.connect(self._refresh)
        loop.session.model_changed.connect(self._refresh)
        self._refresh()

    def _start(self) -> None:
        self._loop.take_over(Order(steps=_STEPS))

    def _refresh(self) -> None:
        loop, session = self._loop, self._loop.session
        self.setVisible(session.phase == "ready" and loop.attempt is None and not loop.running)
        self.better.setVisible(session.model is not None and session.model.name == STARTER)

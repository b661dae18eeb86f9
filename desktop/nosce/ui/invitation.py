"""Offers a new model's first iterations, which calibrate its confidence."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from nosce.ui.inquiry import InquiryState
from nosce.ui.inquiry.runs import Order
from nosce.ui.widgets import button, card, centred, column, label, row
from nosce.weights import STARTER

_STEPS = 8


class Invitation(QFrame):
    """It is on show until the model in use has run an iteration."""

    wants_models = Signal()

    def __init__(self, loop: InquiryState) -> None:
        super().__init__()
        self._loop = loop
        about = label(
            "Its first tests measure how far its answers can be trusted. Until then, confidence is "
            "only a rough guess. They take a few minutes, in the panel on the right, and you can "
            "chat meanwhile.",
            "muted",
            wrap=True,
        )
        self.watch = button("Calibrate it", self._start, "primary", "play")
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

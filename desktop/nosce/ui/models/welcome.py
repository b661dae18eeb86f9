"""What stands in for a new chat until a model works."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame

from nosce.paths import asset
from nosce.ui.models.state import ModelsState
from nosce.ui.widgets import Notice, ProgressStrip, button, card, centred, column, label, row
from nosce.ui.words import size
from nosce.weights import STARTER


class Welcome(QFrame):
    wants_models = Signal()

    def __init__(self, state: ModelsState) -> None:
        super().__init__()
        self._state = state
        starter = next(entry for entry in state.catalogue if entry.name == STARTER)
        logo, title = label(), label("Welcome to Nosce", "title")
        logo.setPixmap(QIcon(str(asset("resources/icons/nosce.svg"))).pixmap(64, 64))
        about = label(
            "An offline assistant that remembers you, and finds out by experiment what it can "
            "and cannot do. It needs a model to run.",
            "muted",
            wrap=True,
        )
        for each in (logo, title, about):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.download = button(
            f"Download ({size(starter.download_bytes)})",
            partial(state.add, STARTER),
            "primary",
            "download-simple",
        )
        other = button("Choose another model", self.wants_models.emit, "link")
        self.progress, self.notice = ProgressStrip(), Notice()
        offer = card(
            label(starter.title, "strong"),
            label(starter.description, "muted", wrap=True),
            4,
            row(self.download, other, None),
            self.progress,
        )
        content = column(None, logo, title, about, 10, self.notice, offer, None, spacing=10)
        self.setLayout(centred(content, (28, 20, 28, 60), widest=460))
        self.progress.cancelled.connect(state.cancel)
        state.failed.connect(self.notice.warn)
        state.progressed.connect(self._refresh)
        state.session.model_changed.connect(self._explain)

    def _refresh(self) -> None:
        self.progress.display(self._state.progress)
        self.download.setEnabled(self._state.progress is None)

    def _explain(self) -> None:
        session = self._state.session
        self.notice.warn(session.problem, "Try again", session.load_model)

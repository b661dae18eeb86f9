"""Where the model really runs, and the way back after a failure of the GPU."""

from PySide6.QtWidgets import QWidget

from nosce.ui.session import Session
from nosce.ui.widgets import button, label, row


class OffloadRow(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.words = label(wrap=True)
        self.retry = button("Try the GPU again", self._retry)
        layout = row(self.words, self.retry, spacing=16)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        session.status_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        info = self._session.info
        self.words.setText(info.placement if info else "No model is loaded.")
        self.retry.setVisible(info is not None and info.fell_back)

    def _retry(self) -> None:
        session = self._session
        session.background.run(lambda _: session.mind.retry_gpu(), lambda _: session.load_model())

"""The settings of the API for other programs."""

from PySide6.QtWidgets import QWidget

from nosce.ui.serving import Serving
from nosce.ui.session import Session
from nosce.ui.settings.controls import field, live_switch
from nosce.ui.widgets import button, column, copier, frame, label, row


class ProgramsCard(QWidget):
    def __init__(self, session: Session, serving: Serving) -> None:
        super().__init__()
        self._serving = serving
        self.serve, self.memory = (
            live_switch(session, "serve"),
            live_switch(session, "serve_memory"),
        )
        self.address, self.problem = label(), label(role="small", wrap=True)
        self.renew = button("New key", serving.renew_key, "link")
        self.renew.setToolTip("Programs that have the old key are locked out.")
        self.copy_key = copier("Copy the key", lambda: serving.key)
        copy_address = copier("Copy the address", lambda: serving.url)
        parts = (self.address, copy_address, None, label("Key"), self.copy_key, self.renew)
        self._details = frame(row(*parts))
        serve = "Programs on this computer that have the key can use the model. Nothing is stored."
        memory = "Their replies draw on what you have said and filed, and they can read that."
        self.setLayout(
            column(
                field("Serve OpenAI's API", serve, self.serve),
                self._details,
                self.problem,
                field("Let them see my memory", memory, self.memory),
                spacing=10,
            )
        )
        serving.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        serving = self._serving
        self.address.setText(serving.url)
        self._details.setVisible(bool(serving.url))
        self.problem.setText(serving.problem)
        self.problem.setVisible(bool(serving.problem))

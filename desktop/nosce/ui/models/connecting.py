"""The dialog that adds a model which another computer runs."""

from PySide6.QtWidgets import QLineEdit, QWidget

from nosce.errors import NosceError
from nosce.ui.session import Session
from nosce.ui.widgets import Dialog, Notice, button, label, row

_EXPLAINED = (
    "A computer that runs llama.cpp's llama-server can answer and run the loop, while your memory "
    "stays here. Prompts, with their recalled notes, then leave this computer: in private chats "
    "too, and unencrypted unless the address starts with https."
)


class ConnectDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__("Use a model on another computer", parent)
        self._session = session
        self.address = QLineEdit(placeholderText="Its address: http://HOST:PORT")
        self.key = QLineEdit(placeholderText="Its key, if it has one")
        self.address.setAccessibleName("The server's address")
        self.key.setAccessibleName("The server's key")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.notice, self.go = Notice(), button("Connect and use", self._connect, "primary")
        self.go.setDefault(True)
        self.go.setEnabled(False)
        self.address.textChanged.connect(lambda text: self.go.setEnabled(bool(text.strip())))
        buttons = row(None, button("Cancel", self.reject), self.go)
        self.fill(label(_EXPLAINED, wrap=True), self.address, self.key, self.notice, buttons)

    def _connect(self) -> None:
        """A dialog that was cancelled meanwhile leaves the model in use as it is."""
        session, address, key = self._session, self.address.text(), self.key.text() or None
        self.go.setEnabled(False)
        self.notice.tell("Asking the server…")
        session.background.run(
            lambda _: session.mind.library.connect(address, key).name,
            self.while_open(self._use),
            self.while_open(self._failed),
        )

    def _use(self, name: str) -> None:
        if self.isVisible():
            self._session.load_model(name)
            self.accept()

    def _failed(self, error: NosceError) -> None:
        self.go.setEnabled(True)
        self.notice.warn(error)

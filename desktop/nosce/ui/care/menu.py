"""The Help menu."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu, QWidget

from nosce import __version__
from nosce.paths import asset
from nosce.ui.session import Session
from nosce.ui.settings.keys import KeysDialog
from nosce.ui.widgets import Dialog, button, label, row


class HelpMenu(QMenu):
    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__("&Help", window)
        self._session, self._window = session, window
        self.addAction("&Keyboard shortcuts", lambda: KeysDialog(window).open())
        self.addAction("&Check-up…", self._check_up)
        self.addAction("Open the &data folder", lambda: _open(str(session.mind.home)))
        self.addSeparator()
        self.addAction("&About Nosce", self._about)

    def _check_up(self) -> None:
        from nosce.ui.care.checkup import CheckUp

        CheckUp(self._session, self._window).open()

    def _about(self) -> None:
        dialog = Dialog(f"Nosce {__version__}", self._window)
        about = label(
            "An offline assistant that remembers you and knows, from evidence, when it is likely "
            "to be wrong. It is built on llama.cpp, Qt, LanceDB and sentence-transformers.",
            wrap=True,
        )
        buttons = row(None, button("Close", dialog.accept, "primary"))
        notices = asset("THIRD-PARTY-NOTICES.txt")
        if notices.exists():  # Only a bundle holds others' code.
            buttons.insertWidget(0, button("Licences", lambda: _open(str(notices)), "link"))
        dialog.fill(about, buttons)
        dialog.open()


def _open(path: str) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))

"""Starts and ends the window's process."""

import signal
import sys

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from nosce.errors import NosceError
from nosce.mind import Mind
from nosce.paths import asset
from nosce.ui.window import Window

_SIGNAL_POLL_MS = 200


def run_window(model: str | None) -> int:
    """Show the window until it is closed, and return the exit status. Call on the main thread."""
    app = QApplication.instance() or QApplication(sys.argv[:1])
    QApplication.setApplicationName("Nosce")
    QApplication.setWindowIcon(QIcon(str(asset("resources/icons/nosce.svg"))))
    try:
        mind = Mind(model=model, wait_for_encoder=False)
    except NosceError as error:
        print(error, file=sys.stderr)
        box = QMessageBox(QMessageBox.Icon.Critical, "Nosce cannot start", str(error))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()
        return 1

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, app.exit))
    window = Window(mind)
    # Python handles a signal only while it runs, and an idle Qt loop never returns to it.
    heartbeat = QTimer(window)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start(_SIGNAL_POLL_MS)
    window.show()
    try:
        return app.exec()
    finally:
        window.close()

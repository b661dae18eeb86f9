"""Starts and ends the window's process."""

import os
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from nosce.errors import NosceError, explained
from nosce.logs import log_failure
from nosce.mind import Mind
from nosce.paths import asset, home_dir
from nosce.record import Backup
from nosce.ui.instance import Instance
from nosce.ui.theme import apply_theme
from nosce.ui.window import Window

_HEARTBEAT_MS = 200


def run_window(model: str | None) -> int:
    """Show the window until it is closed, and return the exit status. Call on the main thread."""
    home = home_dir()
    instance = Instance(home)
    if not instance.claim():
        hint = " Choose the model in its Models view." if model else ""
        print(f"Nosce is already open on {home}.{hint}", file=sys.stderr)
        return 0
    app = QApplication.instance() or _start_qt()
    QApplication.setApplicationName("Nosce")
    QApplication.setDesktopFileName("nosce")
    QApplication.setWindowIcon(QIcon(str(asset("resources/icons/nosce.svg"))))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, app.exit))
    # Python handles a signal only while it runs, and an idle Qt loop never returns to it.
    heartbeat = QTimer(interval=_HEARTBEAT_MS)
    heartbeat.timeout.connect(lambda: _come_to_front() if instance.wanted() else None)
    heartbeat.start()
    hook, sys.excepthook = sys.excepthook, _show_fault
    try:
        return _run(home, model)
    finally:
        sys.excepthook = hook
        heartbeat.stop()
        instance.release()


def _start_qt() -> QApplication:
    """Where Qt finds no display it aborts, with the advice to reinstall the program."""
    said: list[str] = []

    def listen(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            shown = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
            cause = "Qt cannot use the display" if shown else "there is no display"
            details = said if shown or "QT_QPA_PLATFORM" in os.environ else []
            lead = f"nosce: The window cannot open: {cause}. For the commands, run: nosce --help"
            print(lead, *details, sep="\n", file=sys.stderr, flush=True)
            os._exit(1)
        said.append(message)

    before = qInstallMessageHandler(listen)
    try:
        return QApplication(sys.argv[:1])
    finally:
        qInstallMessageHandler(before)
        for message in said:
            print(message, file=sys.stderr)


def _run(home: Path, model: str | None) -> int:
    while True:
        try:
            mind = Mind(home, model, wait_for_encoder=False)
        except NosceError as error:
            log_failure(error)
            print(error, file=sys.stderr)
            if not _rescue(home, error, None):
                return 1
            continue
        window = Window(mind)
        window.show()
        try:
            status = QApplication.exec()
        finally:
            window.shut_down()
        backup = window.backup_to_restore
        if backup is None:
            return status
        window.deleteLater()
        if not _rescue(home, None, backup):
            return 1


def _rescue(home: Path, problem: NosceError | None, backup: Backup | None) -> bool:
    from nosce.ui.care.rescue import Rescue

    if problem:
        apply_theme("system")
    dialog = Rescue(home, problem)
    if backup:
        dialog.restore(backup)
    return bool(dialog.exec())


def _come_to_front() -> None:
    for window in QApplication.topLevelWidgets():
        if window.isVisible() and window.parentWidget() is None:
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
            window.raise_()
            window.activateWindow()
            QApplication.alert(window)  # Some desktops let no program take the focus.


def _show_fault(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """An exception in a slot, which would otherwise leave a click with no effect and no word."""
    log_failure(error)
    sys.__excepthook__(kind, error, trace)
    for window in QApplication.topLevelWidgets():
        if isinstance(window, Window) and isinstance(error, Exception):
            window.notice.warn(explained(error))

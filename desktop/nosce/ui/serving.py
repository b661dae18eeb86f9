"""What the window does for other programs: the API if it is switched on, and commands."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from nosce.errors import NosceError
from nosce.ui.background import Job
from nosce.ui.session import Session

if TYPE_CHECKING:
    from nosce.cli.hosting import Host
    from nosce.serve import Server


class Serving(QObject):
    """It follows the settings. ``url`` and ``key`` are empty while the API is off."""

    changed = Signal()
    failed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.url = self.key = self.problem = ""
        self._server: Server | None = None
        self._host: Host | None = None
        self._lock = threading.Lock()
        self._closed = False
        session.settings_changed.connect(self._follow)
        session.model_changed.connect(self._follow)

    def renew_key(self) -> None:
        from nosce.serve import api_key

        session = self._session
        session.background.run(lambda _: api_key(session.mind.home, renew=True), self._follow)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for each in (self._server, self._host):
                if each:
                    each.close()
            self._server = self._host = None

    def _follow(self, *_: object) -> None:
        if self._session.phase != "finding":  # The window's own start comes first.
            self._session.background.latest("serving", self._arrange, self._arranged)

    def _arrange(self, _: Job) -> tuple[str, str, str]:
        from nosce import serve
        from nosce.cli.hosting import Host

        mind = self._session.mind
        with self._lock:
            if self._closed:
                return "", "", ""
            self._host = self._host or Host(mind)
            port = mind.settings.serve_port if mind.settings.serve else None
            if self._server and self._server.port != port:
                self._server.close()
                self._server = None
            if port is None:
                return "", "", ""
            try:
                self._server = self._server or serve.Server(mind, port)
            except NosceError as error:
                return "", "", f"The API is not running. {error}"
            return self._server.url, self._server.key, ""

    def _arranged(self, outcome: tuple[str, str, str]) -> None:
        before = self.problem
        self.url, self.key, self.problem = outcome
        if self.problem not in ("", before):
            self.failed.emit(self.problem)
        self.changed.emit()

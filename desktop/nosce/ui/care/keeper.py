"""What the window does unasked: the daily backup, and naming a worker that has crashed."""

import logging

from PySide6.QtCore import QObject, QTimer, Signal

from nosce.errors import Cancelled, NosceError
from nosce.ui.session import Session

_FIRST_BACKUP_MS = 20_000
_LATER_BACKUPS_MS = 300_000
_AFTER_A_FAILURE_MS = 3_600_000


class Keeper(QObject):
    warned = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._timer = QTimer(self, interval=_FIRST_BACKUP_MS)
        self._timer.timeout.connect(self.back_up)
        self._timer.start()
        self._crashes = _Crashes(self)
        logging.getLogger("nosce.workers").addHandler(self._crashes)

    def back_up(self) -> None:
        mind = self._session.mind
        self._timer.setInterval(_LATER_BACKUPS_MS)
        self._session.background.run(
            lambda job: mind.backups.take_if_due(mind.record, job.progress()), failed=self._failed
        )

    def close(self) -> None:
        self._timer.stop()
        logging.getLogger("nosce.workers").removeHandler(self._crashes)

    def _failed(self, error: NosceError) -> None:
        if not isinstance(error, Cancelled):
            self._timer.setInterval(_AFTER_A_FAILURE_MS)
            self.warned.emit(f"Today's backup could not be taken. {error}")


class _Crashes(logging.Handler):
    def __init__(self, keeper: Keeper) -> None:
        super().__init__(logging.WARNING)
        self._keeper = keeper

    def emit(self, record: logging.LogRecord) -> None:
        self._keeper.warned.emit(f"{record.getMessage()} Nosce starts it again when it is needed.")

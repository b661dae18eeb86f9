"""The log in the data folder, which is safe to attach to a bug report.

An exception's message can quote what the user wrote, so only its type and its place are kept.
Callers log fixed wordings, numbers and the names of models and devices.
"""

import contextlib
import logging
import traceback
from collections.abc import Iterator
from logging.handlers import RotatingFileHandler
from pathlib import Path

from nosce import __version__
from nosce.errors import NosceError

FOLDER = "logs"
FILE_BYTES = 500_000
OLD_FILES = 2

_log = logging.getLogger("nosce")
_log.addHandler(logging.NullHandler())  # Or Python would print warnings where a script has no log.


class _Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        start = f"{self.formatTime(record)} {record.process} {record.levelname} {record.name}"
        lines = [f"{start}: {record.getMessage()}"]
        error = record.exc_info and record.exc_info[1]
        while error:
            lines.append(f"  {type(error).__name__}")
            for frame, line in traceback.walk_tb(error.__traceback__):
                module = frame.f_globals.get("__name__")
                lines.append(f"    {module}:{line} in {frame.f_code.co_name}")
            error = error.__cause__
        return "\n".join(lines)


class _File(RotatingFileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError):
            Path(self.baseFilename).parent.mkdir(mode=0o700, exist_ok=True)
        super().emit(record)
        if self.stream:  # Opened anew for each line, since another process may rotate it.
            with contextlib.suppress(OSError):
                self.stream.close()
            self.stream = None

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported by the work that it stops, not by the log."""


@contextlib.contextmanager
def logging_to(home: Path) -> Iterator[None]:
    """Keep Nosce's own log in that folder, once the folder exists."""
    path = home / FOLDER / "nosce.log"
    handler = _File(path, "a", FILE_BYTES, OLD_FILES, encoding="utf-8", delay=True)
    handler.setFormatter(_Discreet())
    _log.setLevel(logging.INFO)
    _log.addHandler(handler)
    try:
        yield
    finally:
        _log.removeHandler(handler)
        handler.close()


def log_failure(error: BaseException) -> None:
    level = logging.WARNING if isinstance(error, NosceError | OSError) else logging.ERROR
    _log.log(level, "A failure in version %s", __version__, exc_info=error)

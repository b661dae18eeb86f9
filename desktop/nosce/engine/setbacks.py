"""What went wrong on the GPU, kept on disk so that the next start does not repeat it."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock


@dataclass(frozen=True)
class Setback:
    """At most ``ceiling`` layers are offloaded while the options and GPUs, ``setup``, last."""

    setup: str
    failures: int
    ceiling: int
    cause: str


def forget_setbacks(folder: Path) -> None:
    """Let every model try the GPU again at its next load."""
    for file in (*folder.glob("*.json"), *folder.glob("*.loading")):
        file.unlink(missing_ok=True)


class SetbackFile:
    """One model's. With no folder, or one that cannot be written, nothing is remembered."""

    def __init__(self, folder: Path | None, model: Path) -> None:
        name = hashlib.sha256(os.fsencode(model.absolute())).hexdigest()[:16]
        self._file = folder / f"{name}.json" if folder else None

    def read(self) -> Setback | None:
        if self._file is None:
            return None
        marker = self._file.with_suffix(".loading")
        with contextlib.suppress(OSError):  # The lock is held if that load is still under way.
            if marker.exists():
                with _lock(marker):
                    marker.replace(self._file)
        try:
            kept = Setback(**json.loads(self._file.read_bytes()))
            return Setback(
                str(kept.setup), max(0, int(kept.failures)), max(0, int(kept.ceiling)), kept.cause
            )
        except (OSError, ValueError, TypeError):
            return None

    def write(self, setback: Setback | None) -> None:
        with contextlib.suppress(OSError):
            if self._file and setback:
                _save(self._file, setback)
            elif self._file:
                self._file.unlink(missing_ok=True)

    @contextlib.contextmanager
    def unless_survived(self, setback: Setback) -> Iterator[None]:
        """If this process, or the whole computer, dies in the block, ``read`` finds the setback."""
        with contextlib.ExitStack() as undo:
            with contextlib.suppress(OSError):
                if self._file:
                    marker = self._file.with_suffix(".loading")
                    marker.parent.mkdir(parents=True, exist_ok=True)
                    undo.enter_context(_lock(marker))
                    _save(marker, setback)
                    undo.callback(marker.unlink, missing_ok=True)
            yield


def _lock(marker: Path) -> FileLock:
    return FileLock(marker.with_suffix(".lock"), timeout=0)


def _save(file: Path, setback: Setback) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(f".{os.getpid()}.new")
    with draft.open("w", encoding="utf-8") as stream:
        json.dump(asdict(setback), stream, indent=2)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)

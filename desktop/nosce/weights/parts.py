"""Unfinished downloads, each in a folder with a note of what was asked for."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from nosce.weights.remote import DownloadFailed, Unusable

_FOLDER, _NOTE = ".unfinished", "request.json"


@dataclass(frozen=True)
class Unfinished:
    """Adding ``source`` as ``quant`` again carries on from the ``size`` bytes in ``path``."""

    name: str
    source: str
    quant: str | None
    path: Path
    size: int


def unfinished(library: Path) -> list[Unfinished]:
    found = []
    for note in sorted(library.glob(f"{_FOLDER}/*/{_NOTE}")):
        with suppress(OSError, ValueError, TypeError):
            if size := _size(note.parent):
                found.append(
                    Unfinished(**json.loads(note.read_bytes()), path=note.parent, size=size)
                )
    return found


@contextmanager
def parts_folder(
    library: Path, name: str, origin: str, source: str, quant: str | None
) -> Iterator[Path]:
    """For the holder of the name's lock. It outlives a failure, if it has anything of use."""
    folder = library / _FOLDER / hashlib.sha256(os.fsencode(origin)).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    note = {"name": name, "source": source, "quant": quant}
    (folder / _NOTE).write_text(json.dumps(note), encoding="utf-8")
    try:
        yield folder
    except BaseException as error:
        if isinstance(error, Unusable) or not _size(folder):
            shutil.rmtree(folder, ignore_errors=True)
        elif isinstance(error, DownloadFailed):
            raise type(error)(f"{error} The next try carries on from what has arrived.") from None
        raise
    shutil.rmtree(folder, ignore_errors=True)


def _size(folder: Path) -> int:
    return sum(part.stat().st_size for part in folder.glob("*.part"))

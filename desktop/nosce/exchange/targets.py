"""Which files an export may replace."""

import contextlib
import re
import zipfile
from pathlib import Path

from nosce.errors import NosceError
from nosce.record import Backups, Record

MEMBER = "nosce.jsonl"

_STRING = r'"(?:[^"\\]|\\.)*+"'
# How each kind of export starts, to the letter: other programs write chats much as Nosce does.
_OPENINGS = re.compile(
    r'\{"format": "nosce", '
    rf'|\{{"id": {_STRING}, (?:"title": {_STRING}, )?"messages": \['
    rf'(?:\{{"role": "system", "content": {_STRING}\}}, )?'
    rf'\{{"id": {_STRING}, "role": {_STRING}, (?:"name": {_STRING}, )?"time": '
    r"|# .*\n\n(?:## Instructions\n\n(?s:.*?)\n\n)?## .* · \d{4}-\d\d-\d\d \d\d:\d\d\n\n"
)
_OPENING_BYTES = 40_000


def check_target(path: Path, target: Path, record: Record, overwrite: bool) -> None:
    """``target`` is ``path`` with its links followed."""
    if target.is_dir():
        raise NosceError(f"{path} is a folder. Name a file, such as {path / 'nosce.zip'}.")
    if target.exists() and not target.is_file():
        raise NosceError(f"{path} is not an ordinary file. Name a file to write.")
    own = target.name.startswith(record.path.name) or target.name == "settings.json"
    backups = (each.path.resolve() for each in Backups(record.home).all())
    if (own and target.parent == record.home.resolve()) or target in backups:
        raise NosceError(f"{path} is one of Nosce's own files. Export to another.")
    if not overwrite and target.exists() and target.stat().st_size and not _is_export(target):
        raise NosceError(
            f"{path} exists and is not one of Nosce's exports, so it was left as it is. Name "
            "another file, or give --force to replace it."
        )


def _is_export(path: Path) -> bool:
    with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as packed:
        return packed.namelist() == [MEMBER]
    with path.open("rb") as file:
        return bool(_OPENINGS.match(file.read(_OPENING_BYTES).decode(errors="replace")))

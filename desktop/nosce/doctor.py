"""Checks each part of an installation by using it, and says how to mend what fails."""

import contextlib
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nosce.engine import Message, Priority, Request
from nosce.errors import Cancelled, NosceError, explained
from nosce.memory import encoder_name
from nosce.memory.erasing import finish_erasing
from nosce.memory.health import check_encoder, check_index
from nosce.mind import Mind
from nosce.paths import home_dir
from nosce.progress import OnProgress, Progress, ignore
from nosce.record import Backups, DamagedRecord, Record
from nosce.record.copying import check_reachable
from nosce.record.folder import BACKUPS, ERASING, make_private, open_to_others, own_files
from nosce.settings import load_settings

_LOW_DISK_BYTES = 50_000_000
_REMEDIES = {
    "folder": "Free some space or correct its permissions, or set NOSCE_HOME to another folder.",
    "settings": "Correct the file, or delete it to go back to the defaults.",
    "record": "If it is damaged, restore a backup: File > Backups, or `nosce backups restore`.",
    "backups": "Mend that, and take one: File > Backups, or `nosce backups take`.",
    "encoder": "Delete its folder, so that it is fetched again, or choose another in Memory > "
    "Recall. Until then, recall goes by keywords.",
    "index": "Delete the `index` folder in the data folder; Nosce rebuilds it. If LanceDB cannot "
    "run on this computer, recall goes by keywords.",
    "model": "Add or choose another in the Models view, or with `nosce models`. If memory is "
    "short, lower the context or the GPU layers in Settings.",
}


@dataclass(frozen=True)
class Check:
    """``detail`` says what was found. A check that failed has a ``remedy``."""

    name: str
    ok: bool
    detail: str
    remedy: str | None = None


def examine(
    mind: Mind | None = None, model: str | None = None, on_progress: OnProgress = ignore
) -> Iterator[Check]:
    """Yield each check as it ends. With no ``mind``, it opens the usual home, if that opens."""
    home = mind.home if mind else home_dir()

    def run(name: str, check: Callable[[], str]) -> Check:
        on_progress(Progress(f"Checking the {name}", list(_REMEDIES).index(name), len(_REMEDIES)))
        try:
            return Check(name, True, check())
        except Cancelled:
            raise
        except Exception as error:
            return Check(name, False, str(explained(error)), _REMEDIES[name])

    yield run("folder", partial(_folder, home))
    yield run("settings", partial(_settings, home))
    yield run("record", partial(_record, home))
    yield run("backups", partial(_backups, home))
    with contextlib.ExitStack() as opened:
        try:
            mind = mind or opened.enter_context(Mind(home, model))
        except NosceError:
            for name in ("encoder", "index", "model"):
                yield Check(name, False, "Not checked.", "Mend the faults above, and check again.")
            return
        yield run("encoder", partial(_encoder, mind, on_progress))
        yield run("index", partial(check_index, mind.record, mind.recall, on_progress))
        yield run("model", partial(_model, mind, on_progress))


def _folder(home: Path) -> str:
    if not home.is_dir():
        make_private(home)
    with tempfile.TemporaryFile(dir=home) as file:
        file.write(bytes(4096))
        file.flush()
        os.fsync(file.fileno())
    if (free := shutil.disk_usage(home).free) < _LOW_DISK_BYTES:
        raise NosceError(f"The disk of {home} has only {free / 1e6:.0f} MB free.")
    return f"{home} can be written to, and its disk has {free / 1e9:,.1f} GB free."


def _settings(home: Path) -> str:
    load_settings(home)
    return "They are valid."


def _record(home: Path) -> str:
    with contextlib.closing(Record(home)) as record:
        if (fault := record.value("PRAGMA integrity_check(1)")) != "ok":
            raise DamagedRecord(record.path, f"it is damaged ({' '.join(fault.split())})")
        if stray := record.one("PRAGMA foreign_key_check"):
            raise DamagedRecord(record.path, f"a row of {stray[0]} refers to one that is missing")
        mended = [index for index in ("keywords", "spellings") if _mend_keywords(record, index)]
        if open_to_others(record.path):
            raise NosceError(f"Other users may read {record.path}: its disk has no permissions.")
        count = record.value("SELECT count(*) FROM memories")
        note = " Its keyword index was damaged, and has been rebuilt." if mended else ""
        return f"Every page is sound, and it takes a write. It holds {count:,} memories.{note}"


def _mend_keywords(record: Record, index: str) -> bool:
    with record.write() as db:
        try:
            db.execute(f"INSERT INTO {index} ({index}, rank) VALUES ('integrity-check', 1)")
        except sqlite3.DatabaseError:
            db.execute(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
            return True
    return False


def _backups(home: Path) -> str:
    backups = Backups(home)
    check_reachable(home / BACKUPS)
    if own_files(home, ERASING):
        with contextlib.closing(Record(home)) as record:
            finish_erasing(record)
    if not (found := backups.all()):
        return "There is none yet. Nosce takes one each day that it is used."
    backups.check(found[0])
    return (
        f"The newest of {len(found)}, from {found[0].time.astimezone():%Y-%m-%d %H:%M}, is sound."
    )


def _encoder(mind: Mind, on_progress: OnProgress) -> str:
    mind.recall.warm_up(on_progress)
    return f"{encoder_name(mind.record)} {check_encoder(mind.recall)}"


def _model(mind: Mind, on_progress: OnProgress) -> str:
    info = mind.load_model(on_progress)
    asked = (Message("system", "You are an assistant."), Message("user", "Say hello."))
    [done] = mind.engine.generate([Request(asked, max_tokens=12)], priority=Priority.URGENT)
    if not done.text.strip():
        raise NosceError(f"{mind.model().name} loads, but wrote nothing.")
    return f"{mind.model().name} replied “{' '.join(done.text.split())}” {info.placement}"

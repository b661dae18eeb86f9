"""Takes memories off the disk: out of the record, then out of each backup."""

import contextlib
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from filelock import Timeout

from nosce.errors import Cancelled, NosceError
from nosce.memory.deletion import Deletion, plan
from nosce.memory.orders import Order, waiting_orders
from nosce.memory.reach import Content, holding
from nosce.memory.types import Memory, by_model
from nosce.progress import OnProgress, Progress, ignore
from nosce.record import Backup, Backups, DamagedRecord, Record, folder, upgrade
from nosce.record.database import Statement
from nosce.record.drafts import cut_from_drafts
from nosce.record.scrub import OWE_SCRUB, TracesRemain, merging_keywords, scrub

_PROBE = 24
_CHUNK = 2**24

_log = logging.getLogger(__name__)


def erase(
    record: Record,
    roots: Sequence[Memory],
    reached: Sequence[Memory],
    newest: int,
    chat_id: int | None,
    on_progress: OnProgress,
) -> None:
    """``reached`` was traced from ``roots`` when ``newest`` was the last memory's number."""
    with folder.erasing_lock(record.home):
        with record.reading() as db:
            order = Order.of(db, roots, reached, chat_id)
            probes = {p for each in reached for p in _probes(Content(db, each))}
        order.save(record.home)
        withdraw_drafts(record, [] if chat_id else roots, chat_id)
        _obey(record, order, reached, newest)
        on_progress(Progress("Erasing"))
        _finish(record, order, probes, on_progress)


def finish_erasing(record: Record) -> None:
    """Take up what was cut short, unless another process is at it."""
    with contextlib.suppress(Timeout), folder.erasing_lock(record.home, wait=False):
        orders = waiting_orders(record.home)
        for order in orders:
            with record.reading() as db:
                if not order.is_obeyed_by(db):
                    newest = newest_memory(record)
                    _obey(record, order, order.reach_in(db), newest)
        for order in orders:
            _finish(record, order, None, ignore)
        scrub(record)


def newest_memory(record: Record) -> int:
    return int(record.value("SELECT max(seq) FROM sqlite_sequence WHERE name = 'memories'") or 0)


def withdraw_drafts(record: Record, roots: Sequence[Memory], chat_id: int | None = None) -> None:
    """Unsent text keeps all but the sentences that it has word for word from these."""
    with record.reading() as db:
        said = [w for each in roots if not by_model(each) for w in Content(db, each).wordings]
    texts = {claim.text.rstrip(".!") for wording in said for claim in wording.claims}
    texts |= {wording.text for wording in said if wording.is_telling}
    cut_from_drafts(record.home, texts, None if chat_id is None else str(chat_id))


def _obey(record: Record, order: Order, reached: Sequence[Memory], newest: int) -> None:
    """Once they are forgotten, no reply that had them in view can be stored with their text."""
    hide = "UPDATE memories SET forgotten = 1 WHERE id = ?"
    with record.reading() as db:
        hidden: set[str] = set()
        while new := {memory.id for memory in reached} - hidden:
            record.write_in_turns((hide, [int(id)]) for id in new)
            hidden |= new
            if newest != (newest := newest_memory(record)):
                reached = [*reached, *(m for m in order.reach_in(db) if m.id not in hidden)]
        deletion = plan(db, reached, order.copies, order.chats_in(db))
        record.write_in_turns(chain([OWE_SCRUB], deletion.statements(db), _receipt(order)))


def _finish(
    record: Record, order: Order, probes: set[bytes] | None, on_progress: OnProgress
) -> None:
    """A file that resists does not spare the others."""
    backups, faults = Backups(record.home), list[Exception]()

    @contextlib.contextmanager
    def noting_faults() -> Iterator[None]:
        try:
            yield
        except Cancelled:
            raise
        except (OSError, NosceError) as error:
            faults.append(error)

    with noting_faults():
        scrub(record)
    with noting_faults(), backups.changing():
        found = backups.all()
        for done, backup in enumerate(found):
            on_progress(Progress("Erasing from the backups", done, len(found)))
            with noting_faults():
                try:
                    _clean(record, backups, backup, order)
                except DamagedRecord:
                    _discard_if_holding(backup.path, [backup.path], probes)
        for kept in backups.damaged_records():
            with noting_faults():
                _discard_if_holding(kept, list(kept.glob(f"{folder.RECORD}*")), probes)
    if faults:
        raise faults[0] if isinstance(faults[0], TracesRemain) else TracesRemain(faults[0])
    order.discard(record.home)
    with record.write() as db:
        db.execute("DELETE FROM properties WHERE name = ?", [order.receipt])


def _clean(record: Record, backups: Backups, backup: Backup, order: Order) -> None:
    with backups.reading(backup) as db:
        if order.is_obeyed_by(db) or not (
            order.named_in(db, anywhere=True)
            or order.chats_in(db)
            or holding(db, "revisions", order.copies)
        ):
            return
    backups.rewrite(backup, partial(_obey_in_copy, record, order, backup))


def _obey_in_copy(record: Record, order: Order, backup: Backup, db: sqlite3.Connection) -> None:
    """It keeps its format, for the release that took it. It is upgraded only to be read."""
    db.row_factory = sqlite3.Row
    db.execute("PRAGMA foreign_keys=ON")
    upgrade.begin_upgrade(db, upgrade.format_of(db, backup.path))
    deletion = plan(db, order.reach_in(db, anywhere=True), order.copies, order.chats_in(db))
    db.rollback()
    # It may hold what the record has lost to a restore, and an export still has.
    record.write_in_turns(Deletion(stones=deletion.stones).statements(db))
    db.execute("BEGIN")
    for statement in chain(deletion.statements(db), _receipt(order)):
        db.execute(*statement)
    db.commit()  # FTS5 merges only what it has written out.
    for statement in merging_keywords(db):
        db.execute(*statement)
    db.execute("PRAGMA journal_mode=OFF")
    db.execute("VACUUM")


def _receipt(order: Order) -> list[Statement]:
    return [("REPLACE INTO properties VALUES (?, '')", [order.receipt])]


def _probes(content: Content) -> set[bytes]:
    """Both ends, since a page's end may cut either in two."""
    telling = (each.text.strip().encode() for each in content.wordings if each.telling_words)
    return {end for text in telling for end in (text[:_PROBE], text[-_PROBE:])}


def _discard_if_holding(place: Path, files: Sequence[Path], probes: set[bytes] | None) -> None:
    """A damaged copy can be neither cleaned nor restored. After a crash there are no probes."""
    if probes is None or any(_holds(file, probes) for file in files):
        for file in files:
            file.unlink()
        with contextlib.suppress(OSError):
            place.rmdir()
        _log.warning("Deleted the damaged copy %s, which erased text may be in", place.name)


def _holds(file: Path, probes: set[bytes]) -> bool:
    with file.open("rb") as stream:
        chunks = iter(partial(stream.read, _CHUNK), b"")
        return any(probe in chunk for chunk in chunks for probe in probes)

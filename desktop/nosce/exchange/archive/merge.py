"""Merges a Nosce export into the record, as one transaction. The export is not trusted."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing

from nosce.errors import NosceError
from nosce.exchange.archive.beliefs import BeliefRows, IterationRows, TrialRows
from nosce.exchange.archive.erased import withhold_erased
from nosce.exchange.archive.lines import PROGRESS_ROWS, BadRow, Row, check_header, count
from nosce.exchange.archive.memories import ChatRows, MemoryRows, RevisionRows
from nosce.exchange.archive.presets import PresetRows
from nosce.exchange.archive.profile import ProfileRows
from nosce.exchange.archive.replies import ReplyRows
from nosce.exchange.archive.rows import Rows
from nosce.exchange.archive.schema import Table, exported_tables, quoted
from nosce.exchange.archive.stage import Stage, StaysOut
from nosce.exchange.entries import Entry
from nosce.exchange.report import Report
from nosce.memory import Memories
from nosce.progress import OnProgress, Progress
from nosce.record import Record, now
from nosce.record.properties import get_property, set_property


def merge(
    record: Record,
    memories: Memories,
    name: str,
    header: Mapping[str, object],
    lines: Iterator[Entry],
    on_progress: OnProgress,
) -> Report:
    """``lines`` are those after the header. They are all read before the record is locked."""
    check_header(header, name)
    report = Report()
    with record.write() as db:
        tables = exported_tables(db)
    with closing(Stage()) as stage:
        try:
            stage.load(lines, tables, name, report)
        except sqlite3.OperationalError as error:
            raise NosceError(f"Cannot hold {name} in the temporary folder: {error}.") from error
        erased = withhold_erased(memories, stage) if record.one("SELECT 1 FROM tombstones") else 0
        if get_property(record, stage.seal.name):
            report.erased = erased
            report.known = sum(1 for _ in stage.rows("chats"))
            return report
        with record.write() as db:
            _merge_tables(db, memories, stage, tables, report, on_progress)
            if not report.skipped:
                set_property(record, stage.seal.name, now())
    return report


def _merge_tables(
    db: sqlite3.Connection,
    memories: Memories,
    stage: Stage,
    tables: Mapping[str, Table],
    report: Report,
    on_progress: OnProgress,
) -> None:
    memory_rows = MemoryRows(db, stage, tables["memories"], memories, report)
    special = {
        "chats": ChatRows(db, stage, tables["chats"], memories, report),
        "memories": memory_rows,
        "revisions": RevisionRows(db, stage, tables["revisions"]),
        "replies": ReplyRows(db, stage, tables["replies"]),
        "presets": PresetRows(db, stage, tables["presets"]),
        "profile": ProfileRows(db, stage, tables["profile"]),
        "retractions": ProfileRows(db, stage, tables["retractions"]),
        "beliefs": BeliefRows(db, stage, tables["beliefs"], memories),
        "iterations": IterationRows(db, stage, tables["iterations"]),
        "trials": TrialRows(db, stage, tables["trials"]),
    }
    done = 0
    for name, table in tables.items():
        rows = special.get(name) or Rows(db, stage, table)
        on_progress(Progress("Merging", done, stage.size))
        rows.prepare()
        for place, row in stage.rows(name):
            if (done := done + 1) % PROGRESS_ROWS == 0:
                on_progress(Progress("Merging", done, stage.size))
            _merge_row(rows, row, place, report)
        stage.mark(f"merged {name}", 0)
    for name, column, target, here in stage.db.execute(
        "SELECT links.tbl, col, numbers.here, links.here FROM links"
        " JOIN numbers ON numbers.tbl = target AND numbers.id = links.id"
    ):
        sql = f"UPDATE OR IGNORE {quoted(name)} SET {quoted(column)} = ? WHERE rowid = ?"
        db.execute(sql, [target, here])
    memory_rows.drop_erased_seeds()


def _merge_row(rows: Rows, row: Row, place: str, report: Report) -> None:
    db, table = rows.db, rows.table
    db.execute("SAVEPOINT row")
    try:
        if rows.merge(row):
            count(report, table.name, row)
        else:
            report.known += table.name == "chats"
    except StaysOut:
        if table.id:
            rows.stage.place(table.name, row[table.id], None)
    except (BadRow, NosceError, sqlite3.IntegrityError) as cause:
        if isinstance(cause.__cause__, sqlite3.Error):
            raise  # The disk's fault, not the row's.
        db.execute("ROLLBACK TO row")
        report.skip(f"{place}, in {table.name}: {str(cause).rstrip('.')}.")
    db.execute("RELEASE row")

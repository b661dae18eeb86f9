"""``nosce doctor`` and ``nosce backups``, which work on a home that does not open."""

from dataclasses import asdict
from typing import Annotated

import typer

from nosce.cli.common import Json, Model, Output, command, say
from nosce.errors import NosceError
from nosce.paths import home_dir
from nosce.record import Backup, Backups
from nosce.record.copying import check_reachable
from nosce.record.folder import BACKUPS

backups = typer.Typer(help="List, take and restore copies of the record.", no_args_is_help=True)


def doctor(context: typer.Context, model: Model = None, as_json: Json = False) -> None:
    """Check the record, the index, the encoder and the model by using each."""
    from nosce.doctor import examine

    out, checks = Output(as_json or context.obj.as_json), []
    for check in examine(None, model or context.obj.model):
        checks.append(check)
        if not out.as_json:
            remedy = f"\n{'':16}{check.remedy}" if check.remedy else ""
            out.emit(
                {}, f"{'ok' if check.ok else 'FAILED':<7}{check.name:<9}{check.detail}{remedy}"
            )
    failed = [check.name for check in checks if not check.ok]
    if out.as_json:
        out.emit({"ok": not failed, "checks": list(map(asdict, checks))}, "")
    if failed:
        raise NosceError(f"These checks failed: {', '.join(failed)}.")


@backups.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """List the backups, newest first."""
    check_reachable(home_dir() / BACKUPS)
    found = Backups(home_dir()).all()
    for backup in found:
        _show(Output(as_json or context.obj.as_json), backup)
    if not found:
        say("There is no backup yet. To take one: nosce backups take")


@backups.command()
def take(context: typer.Context, as_json: Json = False) -> None:
    """Take a backup now. It stays until you delete its file."""
    with command(context, as_json) as run:
        _show(run, run.mind.backups.take(run.mind.record, run.progress))


@backups.command()
def restore(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
    as_json: Json = False,
) -> None:
    """Go back to a backup; by default, the newest. The record that it replaces is kept."""
    out, held = Output(as_json or context.obj.as_json), Backups(home_dir())
    backup = held.find(name)
    kept = held.restore(backup, out.progress)
    _show(out, backup)
    say(f"Restored. The record that it replaced is kept as {kept}" if kept else "Restored.")
    say("What you have forgotten since that backup is back. What you have erased is not.")


def _show(out: Output, backup: Backup) -> None:
    time = backup.time.astimezone()
    fields = {
        "name": backup.name,
        "path": str(backup.path),
        "time": time.isoformat(timespec="seconds"),
        "reason": backup.reason,
        "size": backup.size,
    }
    size = f"{backup.size / 1e6:,.1f} MB"
    out.emit(fields, f"{backup.name:<34}{time:%Y-%m-%d %H:%M}{size:>12}  {backup.description}")

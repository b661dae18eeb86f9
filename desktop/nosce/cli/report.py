"""``nosce report``."""

from pathlib import Path
from typing import Annotated

import typer

from nosce.cli.common import Force, Json, Model, command, say


def report(
    context: typer.Context,
    path: Annotated[Path | None, typer.Argument(metavar="[PATH]", readable=False)] = None,
    all_trials: Annotated[
        bool, typer.Option("--all-trials", help="Include every iteration's trials.")
    ] = False,
    force: Force = False,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Write what the loop has found as one self-contained HTML page.

    PATH is a file or a folder; the default is nosce-report.html here. The model is not loaded.
    """
    from nosce.inquiry.report import Study
    from nosce.inquiry.report.page import write_report
    from nosce.mind import NoModel

    with command(context, as_json, model) as run:
        mind = run.mind
        try:
            name, owner = mind.model(run.progress).name, mind.beliefs.owner
        except NoModel:
            name, owner = "", None
        study = Study(mind.record, mind.memories, mind.library)
        written = write_report(
            study, owner, path or Path(), name, all_trials=all_trials, overwrite=force
        )
        if not written.iterations:
            say("There are no iterations to report yet. To begin: nosce inquire --steps 10")
        elif written.personal:
            say("The page may quote your own words or documents. Read it before you share it.")
        run.emit(vars(written) | {"path": str(written.path)}, str(written.path))

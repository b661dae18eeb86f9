"""``nosce settings``."""

import json
from typing import Annotated

import typer

from nosce.cli.common import Json, command
from nosce.errors import NosceError


def settings(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
    value: Annotated[str | None, typer.Argument(metavar="[VALUE]")] = None,
    as_json: Json = False,
) -> None:
    """List the settings, show one, or change one. The value `default` resets it."""
    from nosce.settings import MEANINGS, NAMES, Settings

    name = name and name.replace("-", "_")
    if name is not None and name not in NAMES:
        raise NosceError(f"There is no setting called {name}. To list them: nosce settings")
    with command(context, as_json) as run:
        if name == "model" and value not in (None, "default"):
            raise NosceError("To change the model: nosce models use NAME")
        if name and value is not None:
            default = getattr(Settings(), name)
            # The list shows one that is not set as null, and people type that back.
            resets = value == "default" or (
                value.casefold() in ("null", "none") and Settings().chosen(name) is None
            )
            run.mind.change_settings(**{name: default if resets else value})
        for each in [name] if name else NAMES:
            held = getattr(run.mind.settings, each)
            shown = json.dumps(run.mind.settings.chosen(each), ensure_ascii=False)
            line = f"{each:<20} {shown:<8} {MEANINGS.get(each, '')}".rstrip()
            run.emit({"name": each, "value": held}, line)

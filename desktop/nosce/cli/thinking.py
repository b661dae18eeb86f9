"""``nosce think``."""

from typing import Annotated

import typer

from nosce.cli.common import Json, Model, command, say


def think(
    context: typer.Context,
    steps: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after N thoughts, stored or not.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Fix the sampling.")] = None,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Let the model think freely, each thought following from the last, until Ctrl+C."""
    from nosce.chat import FAULTS

    with command(context, as_json, model) as run:
        run.mind.load_model(run.progress)
        run.mind.recall.warm_up(run.progress)
        for thought in run.mind.think(steps, seed=seed):
            if thought.start and not run.as_json:
                say(f"\nFrom the memory “{thought.start}”")
            fields = {"text": thought.text, "stored": thought.stored} | vars(thought)
            why = f" (left out: {FAULTS[thought.fault]})" if thought.fault else ""
            run.emit(fields, f"{thought.id or '-':>5}  {thought.text}{why}")
        run.mind.recall.sync(run.progress)

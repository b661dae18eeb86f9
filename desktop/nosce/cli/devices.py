"""``nosce devices``."""

import logging
from dataclasses import asdict
from typing import Annotated

import typer

from nosce.cli.common import Json, Model, command, say


def devices(
    context: typer.Context,
    load: Annotated[
        bool, typer.Option("--load", help="Load the model, and show what is offloaded instead.")
    ] = False,
    retry: Annotated[
        bool, typer.Option("--retry", help="Forget that the GPU has failed, and try it again.")
    ] = False,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """List the GPUs that this build of llama.cpp can use."""
    from nosce.engine import detect_devices

    with command(context, as_json, model) as run:
        if retry:
            run.mind.retry_gpu()
        if load or retry:
            logging.getLogger("nosce.engine").setLevel(logging.ERROR)  # Or it is said twice.
            info = run.mind.load_model(run.progress)
            run.emit(asdict(info), info.placement)
            return
        for device in detect_devices():
            memory = f"{device.free / 1e9:.1f} of {device.total / 1e9:.1f} GB free"
            shared = ", shared with the CPU" if device.integrated else ""
            run.emit(asdict(device), f"{device.name}  {device.backend}  {memory}{shared}")
        if not detect_devices():
            say("No GPU was found that this build of llama.cpp can use.")

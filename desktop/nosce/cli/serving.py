"""``nosce serve`` and ``nosce mcp``."""

import contextlib
import signal
import threading
from typing import Annotated

import typer

from nosce.cli.common import Json, Model, command, say


def serve(
    context: typer.Context,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65_535, metavar="N", help="0 takes a free one. Else serve_port."),
    ] = None,
    memory: Annotated[
        bool | None,
        typer.Option("--memory/--no-memory", help="Whether replies recall. Else serve_memory."),
    ] = None,
    new_key: Annotated[
        bool, typer.Option("--new-key", help="Replace the key, which locks out its holders.")
    ] = False,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Serve OpenAI's API to programs on this computer, until Ctrl+C."""
    from nosce.chat import Reader
    from nosce.cli.hosting import Host
    from nosce.serve import Server, api_key

    with command(context, as_json, model) as run:
        mind, ended = run.mind, threading.Event()
        api_key(mind.home, renew=new_key)
        port = mind.settings.serve_port if port is None else port
        with Server(mind, port, memory=memory) as server, contextlib.closing(Host(mind)):
            mind.load_model(run.progress)
            mind.recall.keep_up(run.progress)
            Reader.of(mind.recall, run.progress)
            if mind.settings.serve_memory if memory is None else memory:
                say("Replies draw on your memory, and show what they recalled.")
            else:
                say("Replies do not see your memory. To allow that, give --memory.")
            signal.signal(signal.SIGTERM, lambda *_: ended.set())
            run.emit({"url": server.url, "key": server.key}, f"{server.url}  {server.key}")
            with contextlib.suppress(KeyboardInterrupt):
                while not ended.wait(0.5):
                    pass


def mcp(context: typer.Context, model: Model = None) -> None:
    """Let another assistant recall from and add to this memory, by MCP on standard streams."""
    from nosce.serve.mcp_server import mcp_server

    with command(context, True, model) as run:
        mcp_server(run.mind).run()

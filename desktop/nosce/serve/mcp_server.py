"""The memory as tools for other assistants, over the Model Context Protocol."""

import contextlib
import re
import threading
from collections.abc import Callable
from typing import Any, TypeVar

import anyio.to_thread
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from nosce import __version__
from nosce.errors import NosceError, explained
from nosce.memory.types import ASSISTANT
from nosce.mind import Mind
from nosce.serve.findings import described, findings

T = TypeVar("T")

_KINDS = ("message", "fact", "document", "summary")
_HITS, _LONGEST_NOTE, _LONGEST_NAME = 8, 4000, 40
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(destructive_hint=False, idempotent_hint=True, open_world_hint=False)
_ABOUT = "The user's own memory, on their computer: what they have said, noted and filed."


def mcp_server(mind: Mind) -> MCPServer[Any]:
    """The tools' docstrings are what an assistant reads of them."""
    server = MCPServer[Any]("nosce", instructions=_ABOUT, version=__version__, log_level=None)

    @server.tool(annotations=_READS)
    async def recall(query: str) -> dict[str, Any]:
        """Search the user's memory by meaning and keywords, the best match first.

        `by` says whose words each is: only `user` is the user's own. `relevance` is the chance
        that it bears on the query. One that is `outdated` has been corrected since. Of a long
        memory, `text` is the passage that matches best, and `whole` is false.
        """
        return await _run(lambda _: _recall(mind, query))

    @server.tool(annotations=_ADDS)
    async def remember(text: str, context: Context[Any, Any]) -> dict[str, Any]:
        """Add a short note to the user's memory. It is kept as your words, not as theirs."""
        client = context.session.client_params
        return await _run(
            lambda _: _remember(mind, text, client.client_info.name if client else "")
        )

    @server.tool(annotations=_READS)
    async def ask(text: str) -> dict[str, Any]:
        """Ask Nosce's own model, which answers from the user's memory. Nothing is stored.

        `confidence` is the chance that its answer is right, where that can be rated.
        """
        reply = await _run(lambda cancel: mind.ask(text, private=True, cancel=cancel))
        return {"reply": reply.text, **findings(reply)}

    @server.tool(annotations=_READS)
    async def beliefs() -> dict[str, Any]:
        """Facts about Nosce's own model, and what tests have shown that it can and cannot do."""
        return await _run(lambda _: _beliefs(mind))

    return server


async def _run(work: Callable[[threading.Event], T]) -> T:
    cancel = threading.Event()
    with contextlib.ExitStack() as leaving:
        leaving.callback(cancel.set)
        try:
            return await anyio.to_thread.run_sync(work, cancel, abandon_on_cancel=True)
        except (NosceError, OSError) as error:
            raise ToolError(str(explained(error))) from None


def _recall(mind: Mind, query: str) -> dict[str, Any]:
    if not query.strip():
        raise NosceError("The query is blank.")
    mind.recall.keep_up()
    withheld = mind.profile.retractions.withheld()
    replaced = [entry for entry in mind.profile.all() if entry.replaced_by]
    found = [
        described(hit.memory, hit.passage)
        | {
            "whole": hit.passage == hit.memory.text,
            "relevance": round(hit.relevance, 3),
            "outdated": any(entry.source.id == hit.memory.id for entry in replaced),
        }
        for hit in mind.recall.search(query, _HITS, kinds=_KINDS, exclude=withheld, wait=False)
    ]
    return {"memories": found, "notice": mind.recall.problem}


def _remember(mind: Mind, text: str, client: str) -> dict[str, Any]:
    if len(text) > _LONGEST_NOTE:
        raise NosceError(f"A note can have {_LONGEST_NOTE:,} characters. This has {len(text):,}.")
    name = re.sub(r"[^\w.-]+", " ", client)[:_LONGEST_NAME].strip()
    memory = mind.memories.add(text, "fact", source=ASSISTANT + (name or "unnamed"))
    if memory.forgotten:
        raise NosceError("The user has chosen to forget that, so it is not remembered.")
    return described(memory, memory.text)


def _beliefs(mind: Mind) -> dict[str, Any]:
    names = ("id", "statement", "status", "grade")
    found = [
        {name: getattr(belief, name) for name in names}
        | {"passes": belief.tally.passes, "graded": belief.tally.graded}
        for belief in mind.beliefs.all()
    ]
    return {"model": mind.model().name, "beliefs": found}

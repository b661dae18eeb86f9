"""The routes of the OpenAI-compatible server."""

from collections.abc import Callable
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from nosce.errors import NosceError
from nosce.memory import encoder_name
from nosce.mind import Mind
from nosce.serve import wire
from nosce.serve.completing import complete
from nosce.serve.embedding import embed
from nosce.serve.refusals import Refusal, refusal_of
from nosce.serve.work import Queue, Work

MOST_BYTES = 4 << 20


def application(mind: Mind, queue: Queue, remembers: Callable[[], bool]) -> Starlette:
    def models(request: Request) -> Response:
        names = (mind.model().name, encoder_name(mind.record))
        found = {n: {"id": n, "object": "model", "created": 0, "owned_by": "nosce"} for n in names}
        if (name := request.path_params.get("name")) is None:
            return JSONResponse({"object": "list", "data": [*found.values()]})
        if name not in found:
            raise Refusal(f"Nosce serves no model called {name}.", "model", 404, "model_not_found")
        return JSONResponse(found[name])

    async def completions(request: Request) -> Any:
        chat = wire.parse(await _body(request), wire.Chat)
        return Work(queue, lambda *given: complete(mind, chat, remembers(), *given), chat.stream)

    async def embeddings(request: Request) -> Any:
        asked = wire.parse(await _body(request), wire.Embedding)
        return Work(queue, lambda cancel, _: embed(mind, asked, cancel))

    routes = [
        Route("/v1/models", models),
        Route("/v1/models/{name:path}", models),
        Route("/v1/chat/completions", completions, methods=["POST"]),
        Route("/v1/embeddings", embeddings, methods=["POST"]),
    ]
    failures = (HTTPException, ClientDisconnect, NosceError, Exception)
    return Starlette(routes=routes, exception_handlers=dict.fromkeys(failures, _refuse))


async def _body(request: Request) -> bytes:
    """Too long a one is read to its end, or its client would see a broken pipe and no answer."""
    body, size = b"", 0
    async for chunk in request.stream():
        size += len(chunk)
        body += chunk if size <= MOST_BYTES else b""
    if size > MOST_BYTES:
        raise Refusal(f"A request can have at most {MOST_BYTES:,} bytes.", status=413)
    return body


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        offered = "GET /v1/models, POST /v1/chat/completions and POST /v1/embeddings"
        message = f"Nosce has no {request.method} {request.url.path}. It has {offered}."
        error = Refusal(message, status=error.status_code)
    elif isinstance(error, ClientDisconnect):
        error = Refusal("The request was cut short.")
    return refusal_of(error).response

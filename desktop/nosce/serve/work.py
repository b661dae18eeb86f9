"""Runs a request's blocking work on a thread, in its turn, for as long as its client is there."""

import asyncio
import contextlib
import json
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from nosce.errors import Cancelled
from nosce.serve.refusals import Refusal, refusal_of

AT_ONCE, MOST_WAITING = 8, 24
_STREAM_HEADERS = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-cache")]

Json = dict[str, Any]
Task = Callable[[threading.Event, Callable[[Json], None]], Json]
"""It gets the event that cancels it and a function for a stream's chunks, and gives the whole."""


class Queue:
    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(AT_ONCE, "serving")
        self.cancels: set[threading.Event] = set()

    def close(self) -> None:
        """Blocks until no thread is using the mind."""
        for cancel in self.cancels.copy():
            cancel.set()
        self.threads.shutdown()


@dataclass(frozen=True)
class Work:
    """A response. A stream starts at its first chunk, so that an early failure has its status."""

    queue: Queue
    task: Task
    streams: bool = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if len(self.queue.cancels) >= AT_ONCE + MOST_WAITING:
            raise Refusal("Too many requests are waiting.", None, 429, "rate_limit_exceeded")
        loop, cancel = asyncio.get_running_loop(), threading.Event()
        news = asyncio.Queue[tuple[bool, Json | Refusal] | None]()

        def tell(last: bool, value: Json | Refusal) -> None:
            with contextlib.suppress(RuntimeError):  # The server has closed.
                if last or self.streams:
                    loop.call_soon_threadsafe(news.put_nowait, (last, value))

        def run() -> None:
            try:
                whole = None if cancel.is_set() else self.task(cancel, lambda x: tell(False, x))
                if whole is None or cancel.is_set():
                    raise Cancelled
                tell(True, whole)
            except Exception as error:
                tell(True, refusal_of(error))

        async def watch() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            news.put_nowait(None)

        async def event(data: str, more: bool = True) -> None:
            body = f"data: {data}\n\n".encode()
            await send({"type": "http.response.body", "body": body, "more_body": more})

        self.queue.cancels.add(cancel)
        watching, begun = asyncio.create_task(watch()), False
        try:
            self.queue.threads.submit(run)
            while item := await news.get():
                last, value = item
                if isinstance(value, Refusal):
                    if not begun:
                        raise value
                    return await event(json.dumps(value.body), more=False)
                if last and not begun:
                    return await JSONResponse(value)(scope, receive, send)
                if last:
                    return await event("[DONE]", more=False)
                if not begun:
                    await send(
                        {"type": "http.response.start", "status": 200, "headers": _STREAM_HEADERS}
                    )
                    begun = True
                await event(json.dumps(value))
        finally:
            cancel.set()
            watching.cancel()
            self.queue.cancels.discard(cancel)

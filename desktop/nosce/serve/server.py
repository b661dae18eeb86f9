"""The OpenAI-compatible server, on a thread of its own."""

import socket
import threading
from typing import Self

import uvicorn

from nosce.errors import NosceError
from nosce.mind import Mind
from nosce.serve.access import api_key
from nosce.serve.guard import guarded
from nosce.serve.routes import application
from nosce.serve.work import Queue
from nosce.settings import load_settings

_HOST = "127.0.0.1"
_CLOSING_SECONDS = 1


class Server:
    """It listens on loopback from the start. Port 0 takes a free one.

    The key and the ``serve_memory`` setting are read at each request, so a change counts at once.
    ``memory`` takes the place of that setting.
    """

    def __init__(self, mind: Mind, port: int = 0, *, memory: bool | None = None) -> None:
        def remembers() -> bool:
            return load_settings(mind.home).serve_memory if memory is None else memory

        self._home = mind.home
        api_key(self._home)
        try:
            listener = socket.create_server((_HOST, port))
        except OSError as error:
            cause = str(error.strerror).partition(" (")[0]
            raise NosceError(f"Cannot listen on port {port}: {cause}. Choose another.") from None
        self.port: int = listener.getsockname()[1]
        self.url = f"http://{_HOST}:{self.port}/v1"
        self._queue = Queue()
        config = uvicorn.Config(
            guarded(application(mind, self._queue, remembers), lambda: self.key),
            interface="asgi3",
            http="h11",
            loop="asyncio",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="critical",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_CLOSING_SECONDS,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    @property
    def key(self) -> str:
        return api_key(self._home)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Replies that are under way end with an error."""
        self._server.should_exit = True
        self._queue.close()
        self._thread.join()

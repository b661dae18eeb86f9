"""The engine of a model on a server."""

import contextlib
import logging
import queue
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from nosce.engine.remote.endpoint import Endpoint, address_from
from nosce.engine.remote.link import Properties, ServerFailed, ServerLink
from nosce.engine.remote.reply import RemoteReply
from nosce.engine.remote.slots import Slots
from nosce.engine.remote.vocabulary import Vocabulary
from nosce.engine.types import Completion, Message, ModelInfo, Priority, Request, Sampling
from nosce.errors import Cancelled

_CANCEL_POLL_SECONDS = 0.03
# What a server reports where neither its model nor its owner has chosen. Chat is then greedy.
_STOCK = {"temperature": 0.8, "top_k": 40, "top_p": 0.95, "min_p": 0.05, "repeat_penalty": 1.0}

_log = logging.getLogger(__name__)
_Inbox = queue.SimpleQueue[tuple[int, str | Completion | Exception]]


def discover(typed: str, key: str) -> Endpoint:
    """Ask the server at an address what it runs."""
    address = address_from(typed)
    with contextlib.closing(ServerLink(address, key)) as link:
        properties, served = link.describe()
        return Endpoint(address, key, served, Vocabulary(link, properties).markup.thinks)


@dataclass(frozen=True)
class _Session:
    """What holds until the server is started in some other way."""

    properties: Properties
    vocabulary: Vocabulary
    slots: Slots


class RemoteEngine:
    """``path`` is that of an ``Endpoint``. No reply is asked of any model but the one in it.

    Nothing is read ahead, since a message must not leave this computer before it is sent.
    """

    def __init__(self, path: Path) -> None:
        self._endpoint = endpoint = Endpoint.read(path)
        self._link = ServerLink(endpoint.address, endpoint.key)
        self._lock = threading.Lock()
        self._session: _Session | None = None
        self._closed = False
        self.loaded: ModelInfo | None = None

    @property
    def info(self) -> ModelInfo:
        if self.loaded is None:
            self._checked()
        assert self.loaded is not None
        return self.loaded

    def generate(
        self,
        requests: Sequence[Request],
        *,
        priority: Priority = Priority.BACKGROUND,
        on_text: Callable[[int, str], None] | None = None,
        on_done: Callable[[int, Completion], None] | None = None,
        cancel: threading.Event | None = None,
        enough: Callable[[int, str], bool] | None = None,
    ) -> list[Completion]:
        replies: dict[int, RemoteReply] = {}
        inbox, over = _Inbox(), threading.Event()
        done: dict[int, Completion] = {}
        shown = [""] * len(requests)

        def write(session: _Session, position: int) -> None:
            try:
                with session.slots.taken(priority):
                    if not over.is_set():
                        completion = replies[position].run(lambda text: inbox.put((position, text)))
                        inbox.put((position, completion))
            except Exception as error:
                inbox.put((position, error))

        def start() -> None:
            try:
                session = self._checked()
            except Exception as error:
                inbox.put((0, error))
                return
            for position, request in enumerate(requests):
                parts = (self._link, session.vocabulary, request, self.info.context)
                replies[position] = RemoteReply(*parts)
                threading.Thread(target=write, args=(session, position), daemon=True).start()

        def finish(position: int, completion: Completion) -> None:
            done[position] = completion
            if on_done:
                on_done(position, completion)

        # All waiting is on other threads, so that Stop works on a server that has fallen silent.
        threading.Thread(target=start, daemon=True).start()
        try:
            while len(done) < len(requests) and not (cancel and cancel.is_set()):
                if self._closed:
                    raise Cancelled
                with contextlib.suppress(queue.Empty):
                    match inbox.get(timeout=_CANCEL_POLL_SECONDS):
                        case _, Exception() as error:
                            raise Cancelled if self._closed else error
                        case position, Completion() as completion:
                            finish(position, completion)
                        case position, str(text) if text:
                            shown[position] += text
                            if on_text:
                                on_text(position, text)
                            if enough and enough(position, shown[position]):
                                replies[position].ending = "enough"
        finally:
            over.set()
            for reply in replies.copy().values():
                reply.ending = "cancelled"
        for position in sorted({*range(len(requests))} - done.keys()):
            prompt = replies[position].so_far("cancelled").prompt if position in replies else ""
            finish(position, Completion(shown[position], "cancelled", prompt))
        return [done[position] for position in range(len(requests))]

    def count_tokens(self, messages: Sequence[Message]) -> int:
        if self._closed:
            raise Cancelled
        return len((self._session or self._checked()).vocabulary.prompt(messages)[1])

    def read_ahead(
        self, messages: Sequence[Message], cancel: threading.Event, draft: str = ""
    ) -> None:
        return None

    def save_cache(self, messages: Sequence[Message], path: Path, fewest: int) -> bool:
        return False

    def load_cache(self, messages: Sequence[Message], path: Path) -> bool:
        return False

    def close(self) -> None:
        self._closed = True
        self._link.close()

    def _checked(self) -> _Session:
        if self._closed:
            raise Cancelled
        (properties, served), known = self._link.describe(), self._endpoint
        if served != known.served:
            other = "another file of that name" if served.name == known.served.name else served.name
            raise ServerFailed(
                f"The server at {known.address} ran {known.served.name}, and now runs {other}. "
                "To use that, with beliefs of its own, connect to the server again."
            )
        with self._lock:
            if not self._session or self._session.properties != properties:
                vocabulary = Vocabulary(self._link, properties)
                self._session = _Session(properties, vocabulary, Slots(properties.total_slots))
                self.loaded = self._describe(properties, vocabulary)
                _log.info(self.loaded.placement)
            return self._session

    def _describe(self, properties: Properties, vocabulary: Vocabulary) -> ModelInfo:
        served, defaults = self._endpoint.served, properties.default_generation_settings
        given = {name: round(defaults.params.get(name, each), 4) for name, each in _STOCK.items()}
        return ModelInfo(
            name=served.name,
            architecture="",
            parameters=served.parameters,
            quantization=re.sub(r" - (\w)\w+", r"_\1", served.quantization) or "unknown",
            context=defaults.n_ctx,
            layers=0,
            layers_offloaded=0,
            device=self._endpoint.address,
            thinks=vocabulary.markup.thinks,
            sampling=Sampling() if given == _STOCK else Sampling(**given),
            address=self._endpoint.address,
        )

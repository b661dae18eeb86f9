"""``llama-server``'s HTTP interface, with each way of failing put into words."""

import contextlib
from collections.abc import Generator, Iterator, Mapping
from pathlib import PureWindowsPath
from typing import Any, TypeVar

import httpx2
import msgspec

from nosce.engine.remote.endpoint import Served
from nosce.engine.types import PromptTooLong
from nosce.errors import NosceError

T = TypeVar("T")

_CONNECTING_SECONDS, _SILENT_SECONDS = 10.0, 120.0
_LONGEST_QUOTE = 200


class ServerFailed(NosceError):
    """The server could not be reached, or did not do as it was asked."""


class Defaults(msgspec.Struct):
    n_ctx: int
    params: dict[str, Any] = {}


class Properties(msgspec.Struct):
    default_generation_settings: Defaults
    total_slots: int
    model_path: str
    chat_template: str
    bos_token: str = ""
    eos_token: str = ""


class _Meta(msgspec.Struct):
    n_params: int
    size: int
    n_vocab: int
    ftype: str = ""


class _Model(msgspec.Struct):
    meta: _Meta


class _Models(msgspec.Struct):
    data: tuple[_Model]


class Token(msgspec.Struct):
    """``piece`` is a list of bytes where it is not whole characters."""

    id: int
    piece: str | list[int]


class _Tokens(msgspec.Struct):
    tokens: list[Token]


class Odds(msgspec.Struct):
    id: int
    token: str
    logprob: float
    top_logprobs: list["Odds"] = []


class _Progress(msgspec.Struct):
    cache: int = 0


class Event(msgspec.Struct):
    """A token, with any before it that were only part of a character; or progress; or the end."""

    content: str = ""
    tokens: list[int] = []
    completion_probabilities: list[Odds] = []
    prompt_progress: _Progress | None = None
    stop: bool = False
    stop_type: str = ""
    error: dict[str, Any] | None = None


class ServerLink:
    """Any thread may call it. It follows no redirect and uses no proxy, since prompts would too."""

    def __init__(self, address: str, key: str) -> None:
        if not (key.isascii() and key.isprintable()):
            raise NosceError("A server's key can have only ASCII letters, digits and signs.")
        self._address, self._name = address, f"The server at {address}"
        self._client = httpx2.Client(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx2.Timeout(_SILENT_SECONDS, connect=_CONNECTING_SECONDS),
            # llama-server has a thread for each open connection, and closes idle ones unasked.
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
            trust_env=False,
        )

    def describe(self) -> tuple[Properties, Served]:
        properties = self._call("/props", None, Properties)
        meta = self._call("/v1/models", None, _Models).data[0].meta
        file = PureWindowsPath(properties.model_path).name
        return properties, Served(file, meta.n_params, meta.size, meta.n_vocab, meta.ftype)

    def tokenize(self, text: str, *, first: bool = False) -> list[Token]:
        """The ``first`` text of a prompt gets whatever token the model wants before it."""
        body = {"content": text.encode(errors="replace").decode(), "add_special": first}
        return self._call("/tokenize", body | {"with_pieces": True}, _Tokens).tokens

    def complete(self, body: Mapping[str, object]) -> Generator[Event, None, None]:
        """Closing it ends the server's work."""
        with self._opened(
            "/completion", {**body, "stream": True, "return_progress": True}
        ) as reply:
            rest = b""
            for chunk in reply.iter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                for line in lines:
                    if line.startswith(b"data:"):
                        event = msgspec.json.decode(line.removeprefix(b"data:"), type=Event)
                        if event.error:
                            raise self._refusal(event.error.get("code"), event.error)
                        yield event
                        if event.stop:
                            return
        raise self._dropped()

    def close(self) -> None:
        self._client.close()

    def _call(self, path: str, body: object, kind: type[T]) -> T:
        with self._opened(path, body) as reply:
            return msgspec.json.decode(reply.read(), type=kind)

    @contextlib.contextmanager
    def _opened(self, path: str, body: object) -> Iterator[httpx2.Response]:
        method = "GET" if body is None else "POST"
        try:
            with self._client.stream(method, self._address + path, json=body) as reply:
                if reply.status_code != httpx2.codes.OK:
                    error = {}
                    with contextlib.suppress(ValueError, LookupError, TypeError):
                        error = dict(msgspec.json.decode(reply.read())["error"])
                    raise self._refusal(reply.status_code, error)
                yield reply
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.InvalidURL) as error:
            remedy = "Check that llama-server is running there."
            raise ServerFailed(f"{self._name} cannot be reached ({error}). {remedy}") from None
        except httpx2.TimeoutException:
            silence = f"said nothing for {_SILENT_SECONDS:g} seconds"
            raise ServerFailed(f"{self._name} {silence}. Check it, and try again.") from None
        except httpx2.HTTPError:
            raise self._dropped() from None
        except msgspec.DecodeError:
            raise self._stranger() from None

    def _refusal(self, status: object, error: Mapping[str, Any]) -> NosceError:
        said = str(error.get("message", ""))[:_LONGEST_QUOTE].rstrip(".")
        if error.get("type") == "exceed_context_size_error":
            return PromptTooLong(f"{self._name} has too small a context: {said}.")
        if status in (401, 403):
            which = "another" if "Authorization" in self._client.headers else "a"
            return ServerFailed(f"{self._name} wants {which} key. Connect to it again with that.")
        if status == 503:
            why = said or "status 503"
            return ServerFailed(f"{self._name} is not ready ({why}). Try again in a moment.")
        if status == 404:
            return self._stranger()
        return ServerFailed(f"{self._name} failed ({said or f'status {status}'}).")

    def _dropped(self) -> ServerFailed:
        return ServerFailed(f"{self._name} dropped the connection. Check it, and try again.")

    def _stranger(self) -> ServerFailed:
        return ServerFailed(f"{self._name} does not answer as a llama-server with one model does.")

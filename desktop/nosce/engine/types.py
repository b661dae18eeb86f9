"""What goes into the engine and what comes out."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Literal, Protocol

from nosce.errors import NosceError

Role = Literal["system", "user", "assistant"]
Finish = Literal["stop", "length", "cancelled", "enough"]

PENALTY_WINDOW = 64
RIVALS = 10


class PromptTooLong(NosceError):
    """A prompt leaves no room for a reply in the model's context."""


class BadModel(NosceError):
    """The model's file is at fault, so another device would do no better."""


class Priority(IntEnum):
    """Work of a lower value runs first, and holds up the rest at the next decode step."""

    CHAT = 0
    """A turn of a conversation. Other work uses its cache only if it fits nowhere else."""
    URGENT = 1
    """Side work that a person is waiting for."""
    BACKGROUND = 2
    """The loop's proposals and trials."""


@dataclass(frozen=True)
class Message:
    role: Role
    content: str


@dataclass(frozen=True)
class Sampling:
    """Greedy unless ``temperature`` is above 0. With no ``seed``, each reply draws its own."""

    temperature: float = 0.0
    top_k: int = 40
    top_p: float = 0.95
    min_p: float = 0.05
    repeat_penalty: float = 1.0
    seed: int | None = None
    frequency_penalty: float = 0.0
    presence_penalty: float = 0.0


@dataclass(frozen=True)
class Request:
    """One reply to generate.

    ``prefill`` is text that the reply is made to start with; it is not part of the completion.
    ``thinking`` has a model that can reason do so first. Whatever its own markup, the reasoning
    stands between ``<think>`` tags in the text, and ``grammar``, ``stop``, ``prefill`` and
    ``forced`` apply to the answer. With a ``thinking_budget``, the engine ends the reasoning after
    that many tokens at most; without one, it counts towards ``max_tokens``.
    ``forced`` is a reply to score instead of sampling one: its ``logprobs`` come back.
    ``grammar`` is GBNF with a ``root`` rule. A ``stop`` text ends the reply and is left out of it.
    """

    messages: tuple[Message, ...]
    max_tokens: int = 256
    sampling: Sampling = Sampling()
    grammar: str | None = None
    stop: tuple[str, ...] = ()
    prefill: str = ""
    logprobs: bool = False
    forced: str = ""
    thinking: bool = False
    thinking_budget: int | None = None


@dataclass(frozen=True)
class Completion:
    """A finished reply.

    ``logprobs``, if asked for, holds the model's own natural-log probability of each token it
    produced, the closing one included, before temperature or grammar; ``offsets`` holds where
    each of them starts in ``text``, and ``rivals`` the likeliest others, with their chances.
    All three are empty if a server withheld any. ``seconds`` runs from the first token to the last.
    """

    text: str
    finish: Finish
    prompt: str
    prompt_tokens: int = 0
    cached_tokens: int = 0
    tokens: int = 0
    seconds: float = 0.0
    logprobs: tuple[float, ...] = ()
    offsets: tuple[int, ...] = ()
    rivals: tuple[tuple[tuple[str, float], ...], ...] = ()


@dataclass(frozen=True)
class ModelInfo:
    """What was really loaded. ``context`` is in tokens; ``layers`` counts the output layer.

    ``gpu_bytes`` is what the weights, caches and buffers take on the GPUs. ``shortfall`` says why
    fewer layers are offloaded than were asked for, and ``fell_back`` that a failure is the reason.
    ``sampling`` is what the model's makers recommend, and greedy if that is not known.
    ``address`` is that of the server which runs it, if this computer does not.
    """

    name: str
    architecture: str
    parameters: int
    quantization: str
    context: int
    layers: int
    layers_offloaded: int
    device: str
    gpu_bytes: int = 0
    shortfall: str = ""
    fell_back: bool = False
    thinks: bool = False
    sampling: Sampling = Sampling()
    experts_on_cpu: int = 0
    address: str = ""

    @property
    def placement(self) -> str:
        """Where the model runs and why, in a sentence or two."""
        if self.address:
            return leaving_for(self.address)
        where = "The model runs on the CPU."
        if self.layers_offloaded:
            share = f"{self.layers_offloaded} of {self.layers} layers"
            where = f"{self.device} runs {share}, in {self.gpu_bytes / 1e9:.2f} GB."
        if self.experts_on_cpu:
            where += f" The experts of {self.experts_on_cpu} layers run on the CPU."
        return f"{where} {self.shortfall}".rstrip()


def leaving_for(address: str) -> str:
    how = "" if address.startswith("https:") else ", unencrypted"
    return f"Prompts, with their recalled notes, leave this computer for {address}{how}."


class Engine(Protocol):
    """A loaded model. Any number of threads may call it at once."""

    @property
    def info(self) -> ModelInfo: ...

    @property
    def loaded(self) -> ModelInfo | None:
        """``info`` without the wait: None before the first load. A fall-back changes both."""
        ...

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
        """Decode the requests as one batch, and return their completions in order.

        The callbacks get a request's position, and run on the calling thread. Once ``cancel`` is
        set, unfinished requests return what they have so far. ``enough`` gets a reply's whole
        text as it grows; once it says so, that reply ends within a token or two.
        """
        ...

    def count_tokens(self, messages: Sequence[Message]) -> int:
        """The length of the prompt that the model's chat template makes of these messages."""
        ...

    def read_ahead(
        self, messages: Sequence[Message], cancel: threading.Event, draft: str = ""
    ) -> None:
        """Bring into chat's cache what a prompt has before the user's next turn.

        ``draft`` is a guess at that turn, which is read too if the cache can be wound back.
        """
        ...

    def save_cache(self, messages: Sequence[Message], path: Path, fewest: int) -> bool:
        """Write what chat's cache holds of these messages, unless that is under ``fewest`` tokens.

        Nothing else that it holds is written.
        """
        ...

    def load_cache(self, messages: Sequence[Message], path: Path) -> bool:
        """Take in a saved cache, if it is whole and has more of these messages than is held.

        The caller has to see that the same weights made it.
        """
        ...

    def close(self) -> None: ...

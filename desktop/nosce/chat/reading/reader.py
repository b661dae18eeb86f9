"""Reads messages, and the model's sentences about itself."""

import contextlib
import logging
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast
from weakref import WeakKeyDictionary

from nosce.chat.reading.fitting import STAGE, Heads, heads_for
from nosce.chat.reading.kinds import Kind, Reading, SentenceKind
from nosce.errors import Cancelled, NosceError
from nosce.memory import Encoder, Recall
from nosce.memory.columns import dots
from nosce.paths import models_dir
from nosce.progress import OnProgress, Progress, ignore

# A request is at one end of a long message, and what lies between is pasted.
_ENDS = 400
_POLL_SECONDS = 0.1

_log = logging.getLogger(__name__)
_loading = threading.Lock()
_loaded: WeakKeyDictionary[Encoder, tuple[str, Heads]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Reader:
    """Without ``heads``, or once the encoder fails, every message is ordinary."""

    encoder: Encoder
    heads: Heads | None = None

    @classmethod
    def of(cls, recall: Recall, on_progress: OnProgress = ignore) -> "Reader":
        """It blocks until the encoder has started, and has its heads. Any thread may call it."""
        encoder = recall.encoder
        if recall.await_encoder(on_progress):
            while not _loading.acquire(timeout=_POLL_SECONDS):
                on_progress(Progress(STAGE))
            try:
                with _unless_the_encoder_fails():
                    if _loaded.get(encoder, ("",))[0] != (name := encoder.name):
                        heads = heads_for(encoder, models_dir() / "readers", on_progress)
                        _loaded[encoder] = name, heads
            finally:
                _loading.release()
        return cls.at_hand(recall)

    @classmethod
    def at_hand(cls, recall: Recall) -> "Reader":
        """For work that must not wait. It has no heads until ``of`` has loaded them."""
        encoder = recall.encoder
        name, heads = _loaded.get(encoder, ("", None))
        return cls(encoder, heads if encoder.ready and name == encoder.name else None)

    def read(self, message: str) -> Reading:
        with _unless_the_encoder_fails():
            if self.heads:
                text = _ends(message)
                [vector] = self.encoder.embed([text], query=True)
                return Reading.of(cast(dict[Kind, float], self.heads.messages.scores(text, vector)))
        return Reading()

    def sentence_kinds(self, sentences: Sequence[str]) -> list[SentenceKind]:
        """Of the model's own sentences."""
        with _unless_the_encoder_fails():
            if self.heads:
                vectors = self.encoder.embed(sentences, query=True)
                scores = map(self.heads.replies.scores, sentences, vectors)
                return [cast(SentenceKind, max(each, key=each.__getitem__)) for each in scores]
        return ["other"] * len(sentences)

    def abilities_in(self, text: str, abilities: Sequence[str]) -> list[str]:
        """Those that a text is about, the closest first."""
        with _unless_the_encoder_fails():
            if self.heads and abilities:
                vectors = self.encoder.embed([_ends(text), *abilities], query=True)
                units = self.heads.messages.unit(vectors)
                found = sorted(zip(dots(units[1:], units[0]), abilities, strict=True), reverse=True)
                return [ability for cosine, ability in found if cosine >= self.heads.same_ability]
        return []


@contextlib.contextmanager
def _unless_the_encoder_fails() -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise
    except NosceError as error:
        _log.warning("A message could not be read: %s", error)


def _ends(text: str) -> str:
    text = text.strip()
    return text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]}\n{text[-_ENDS:]}"

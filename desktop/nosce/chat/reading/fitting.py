"""Fits an encoder's heads from ``resources/examples``, and keeps them so that it is done once."""

import contextlib
import hashlib
import logging
import os
import tomllib
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nosce.chat.reading.head import Head
from nosce.memory.encoder import Encoder, Vectors
from nosce.paths import asset
from nosce.progress import OnProgress, Progress

SHIPPED = "models/reader.npz"
"""The default encoder's heads, which ``models/fit_reader.py`` writes."""

STAGE = "Learning to read messages"

_EXAMPLES = "resources/examples"
# Raise it with any change to how a head is fitted, or the cached ones stay in use.
_VERSION = 1
_BATCH = 32
_PROBE = "Is this still the encoder that these heads were fitted for?"
_SAME_VECTOR = 0.999

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Heads:
    """``same_ability`` is the cosine above which a question is about an ability."""

    messages: Head
    replies: Head
    same_ability: float


def heads_for(encoder: Encoder, folder: Path, on_progress: OnProgress) -> Heads:
    """The shipped ones or those in ``folder``, if they are current. Fitting takes minutes."""
    path = folder / f"{hashlib.sha256(encoder.name.encode()).hexdigest()[:16]}.npz"
    if heads := load(asset(SHIPPED), encoder) or load(path, encoder):
        return heads
    heads = fit(encoder, on_progress)
    try:
        save(heads, path, encoder)
    except OSError as error:
        _log.warning("The reader will be fitted again at the next start: %s", error)
    return heads


def fit(encoder: Encoder, on_progress: OnProgress) -> Heads:
    messages, replies, questions = map(_examples, ("messages/*", "replies/*", "abilities"))
    abilities = sorted(set(questions.values()))
    # Texts of one length make a batch with no padding.
    texts = sorted({*messages, *replies, *questions, *abilities}, key=lambda t: (len(t), t))
    embedded: dict[str, Vectors] = {}
    for start in range(0, len(texts), _BATCH):
        on_progress(Progress(STAGE, start, len(texts)))
        batch = texts[start : start + _BATCH]
        embedded.update(zip(batch, encoder.embed(batch, query=True), strict=True))

    def vectors(texts: Sequence[str]) -> Vectors:
        return np.array([embedded[text] for text in texts])

    first, second = (Head.fit([*e], [*e.values()], vectors([*e])) for e in (messages, replies))
    cosines = first.unit(vectors([*questions])) @ first.unit(vectors(abilities)).T
    right = np.array([*questions.values()])[:, None] == abilities
    return Heads(first, second, _best_cut(cosines.ravel(), right.ravel()))


def save(heads: Heads, path: Path, encoder: Encoder) -> None:
    arrays = {
        f"{name}.{part.name}": getattr(getattr(heads, name), part.name)
        for name in ("messages", "replies")
        for part in fields(Head)
    }
    arrays |= {"same_ability": heads.same_ability, "digest": _digest(), "probe": _probe(encoder)}
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.npz")
    try:
        np.savez_compressed(draft, **arrays)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load(path: Path, encoder: Encoder) -> Heads | None:
    """None if the file is missing or damaged, or is from other examples or another encoder."""
    probe = _probe(encoder)
    damage = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error)
    with contextlib.suppress(*damage), path.open("rb") as file, np.load(file) as saved:
        if saved["digest"] == _digest() and saved["probe"] @ probe > _SAME_VECTOR:
            messages, replies = (
                Head(*(saved[f"{name}.{part.name}"] for part in fields(Head)))
                for name in ("messages", "replies")
            )
            return Heads(messages, replies, float(saved["same_ability"]))
    return None


def _examples(pattern: str) -> dict[str, str]:
    """Each text's key."""
    files = (tomllib.loads(text) for text in _files(f"{pattern}.toml"))
    return {text: key for file in files for key, texts in file.items() for text in texts}


def _files(pattern: str) -> list[str]:
    paths = sorted(asset(_EXAMPLES).glob(pattern), key=Path.as_posix)
    return [path.read_text(encoding="utf-8") for path in paths]


@cache
def _digest() -> str:
    return hashlib.sha256("".join([str(_VERSION), *_files("**/*.toml")]).encode()).hexdigest()


def _probe(encoder: Encoder) -> Vectors:
    vector: Vectors = encoder.embed([_PROBE], query=True)[0]
    return vector


def _best_cut(cosines: Vectors, right: NDArray[np.bool_]) -> float:
    """That with the best F1."""
    order = np.argsort(-cosines)
    f1 = np.cumsum(right[order]) / (np.arange(1, len(order) + 1) + right.sum())
    return float(cosines[order][f1.argmax()])

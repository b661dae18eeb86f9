"""The weights of both networks, and the files that hold them."""

import os
import uuid
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np

from nosce.errors import NosceError
from nosce.memory.columns import Column, Signals
from nosce.memory.encoder import Vectors
from nosce.memory.networks import keys, ranker
from nosce.memory.networks.layers import Parameters
from nosce.memory.query import Meaning
from nosce.paths import asset

SHIPPED = "models/recall.npz"

_PARTS = ("ranker", "keyword_ranker", "key_network")


@dataclass(frozen=True)
class Networks:
    """``keyword_ranker`` serves while there are no vectors. ``key_network`` is for one encoder."""

    ranker: Parameters
    keyword_ranker: Parameters
    key_network: Parameters
    encoder: str

    def scores(self, signals: Signals) -> Column:
        weights = self.ranker if signals["embedded"].any() else self.keyword_ranker
        return np.asarray(ranker.forward(np, weights, ranker.inputs(signals)), float)

    def keys(self, query: Vectors, pool: Vectors, meaning: Meaning) -> keys.Keys:
        weights = self.key_network if meaning.encoder == self.encoder else None
        return keys.emit(weights, keys.read(query, pool, meaning))

    def save(self, path: Path) -> None:
        """Replace the file in one step, once the new one is on disk."""
        arrays: dict[str, Any] = {
            f"{part}.{name}": array
            for part in _PARTS
            for name, array in getattr(self, part).items()
        }
        draft = path.with_name(f"{path.name}.{uuid.uuid4().hex}")
        try:
            with draft.open("wb") as file:
                np.savez(file, encoder=self.encoder, inputs=ranker.INPUTS, **arrays)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        except OSError as error:
            raise NosceError(f"Cannot write {path}: {error.strerror}.") from error
        finally:
            draft.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as stream, np.load(stream) as file:
                if tuple(file["inputs"]) != ranker.INPUTS:
                    raise ValueError("they are for other signals")
                first, second, third = (
                    {name.split(".")[1]: file[name] for name in file if name.startswith(f"{part}.")}
                    for part in _PARTS
                )
                return cls(first, second, third, str(file["encoder"]))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise NosceError(f"Cannot read the weights of recall, {path}: {error}") from error


@cache
def shipped() -> Networks:
    return Networks.load(asset(SHIPPED))


class NetworkStore:
    """A home's learnt weights, or else the shipped ones. It sees what other processes adopt."""

    def __init__(self, home: Path) -> None:
        self._path = home / "recall.npz"
        self._loaded: tuple[object, Networks | None] = (None, None)

    def current(self) -> Networks:
        return self.learned() or shipped()

    def learned(self) -> Networks | None:
        """None too if the file is damaged, or from a release with other signals."""
        try:
            status = self._path.stat()
        except OSError:
            return None
        stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
        if stamp != self._loaded[0]:
            try:
                self._loaded = stamp, Networks.load(self._path)
            except NosceError:
                self._loaded = stamp, None
        return self._loaded[1]

    def adopt(self, networks: Networks) -> None:
        networks.save(self._path)

    def restore_shipped(self) -> None:
        try:
            self._path.unlink(missing_ok=True)
        except OSError as error:
            raise NosceError(f"Cannot delete {self._path}: {error.strerror}.") from error

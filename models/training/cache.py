"""The real encoder, with its answers kept on disk from one run to the next."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nosce.memory import Encoder
from nosce.memory.encoder import Vectors
from nosce.paths import models_dir
from nosce.progress import OnProgress, ignore

_BATCH = 256


class CachedEncoder(Encoder):
    """For one thread. Its process starts at the first text that the cache lacks."""

    def __init__(self, folder: Path, name: str | None = None) -> None:
        super().__init__(models_dir(), name)
        self._real = Encoder(models_dir(), name)
        folder.mkdir(parents=True, exist_ok=True)
        self._db = sqlite3.connect(folder / f"{self.name.replace('/', '--')}.sqlite", timeout=60)
        self._db.execute("CREATE TABLE IF NOT EXISTS seen (query, text, vector)")
        self._db.execute("CREATE UNIQUE INDEX IF NOT EXISTS by_text ON seen (query, text)")

    @property
    def ready(self) -> bool:
        return True

    def start(self, on_progress: OnProgress = ignore) -> None:
        pass

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        # Texts of like length waste the least padding.
        missing = sorted({text for text in texts if not self._stored(text, query)}, key=len)
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            vectors = self._real.embed(batch, query=query)
            with self._db:
                self._db.executemany(
                    "REPLACE INTO seen VALUES (?, ?, ?)",
                    [(query, t, v.tobytes()) for t, v in zip(batch, vectors, strict=True)],
                )
        return np.array([np.frombuffer(self._stored(text, query), np.float32) for text in texts])

    def close(self) -> None:
        self._real.close()
        self._db.close()

    def _stored(self, text: str, query: bool) -> bytes:
        sql = "SELECT vector FROM seen WHERE query = ? AND text = ?"
        row = self._db.execute(sql, [query, text]).fetchone()
        return bytes(row[0]) if row else b""

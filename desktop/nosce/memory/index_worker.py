"""Runs LanceDB in a process of its own, which every home that this process has open shares.

Its native code can crash, as on a processor without AVX2, and importing it takes seconds.
"""

import threading
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from nosce.errors import Cancelled
from nosce.memory.encoder import Vectors
from nosce.memory.vector_table import VectorTable
from nosce.workers import Link, Worker, WorkerDied

_ENVIRONMENT = {"LANCEDB_LOG": "off", "OPENBLAS_NUM_THREADS": "1"}
_CLOSING_SECONDS = 2


class TableFault(Exception):
    """LanceDB failed, or its process died."""


class _Host:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._worker: Worker | None = None
        self._stopped: Worker | None = None

    def ask(self, *question: object) -> Any:
        with self._lock:
            if not (self._worker and self._worker.alive):
                self._worker = Worker("memory index", f"{__name__}:serve", _ENVIRONMENT)
            worker = self._worker
            try:
                worker.send(question)
                answer = worker.receive()
            except WorkerDied as error:
                # A fault would have the caller delete the index and start another process.
                raise (
                    Cancelled() if worker is self._stopped else TableFault(str(error))
                ) from error
            except BaseException:
                worker.close()  # The unread answer would be taken for the next question's.
                raise
        if isinstance(answer, TableFault):
            raise answer
        return answer

    def stop(self) -> None:
        idle = self._lock.acquire(timeout=_CLOSING_SECONDS)
        self._stopped = self._worker
        if self._worker:
            self._worker.close()
        if idle:
            self._lock.release()


_host = _Host()


def stop() -> None:
    """End the process. The next call on a table starts another."""
    _host.stop()


class Table:
    """A ``VectorTable`` in that process."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self.name = folder, name

    def create(self, dimension: int) -> None:
        self._call("create", dimension)

    @property
    def version(self) -> int:
        return int(self._call("version"))

    @property
    def rows(self) -> int:
        return int(self._call("rows"))

    def add(self, ids: Sequence[int], kinds: Sequence[str], vectors: Vectors) -> None:
        self._call("add", ids, kinds, vectors)

    def delete(self, ids: Sequence[int]) -> None:
        self._call("delete", ids)

    def tidy(self, version_before: int, rows_before: int, approximate_from: int) -> None:
        self._call("tidy", version_before, rows_before, approximate_from)

    def nearest(self, vector: Vectors, count: int, kinds: Collection[str]) -> list[int]:
        return list(self._call("nearest", vector, count, list(kinds)))

    def _call(self, method: str, *arguments: object) -> Any:
        return _host.ask(self._folder, self.name, method, arguments)


def serve(link: Link) -> None:
    place, table = None, None
    while True:
        folder, name, method, arguments = link.receive()
        try:
            if place != (folder, name):
                table, place = VectorTable(folder, name), (folder, name)
            answer = getattr(table, method)(*arguments)
        except BaseException as error:  # A panic in LanceDB's Rust is not an Exception.
            answer, place = TableFault(str(error) or type(error).__name__), None
        link.send(answer)

"""Worker processes, which keep slow imports and native crashes away from the window.

They are plain subprocesses that exchange pickles over their standard streams. ``multiprocessing``
would re-import the caller's ``__main__``, and so run an unguarded user script twice.
"""

import contextlib
import importlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from typing import IO, Any, cast

from nosce.errors import NosceError

WORKER_FLAG = "--run-worker"


class WorkerDied(NosceError):
    """A worker process ended while it was needed."""


class Worker:
    """The parent's handle on a worker. Any thread may send; one thread at a time may receive.

    ``target`` is ``module:function``; the function is called with a ``Link`` in the new process.
    """

    def __init__(self, label: str, target: str, environment: dict[str, str] | None = None) -> None:
        self._label = label
        self._send_lock = threading.Lock()
        self._last_words: deque[str] = deque(maxlen=3)
        program = [sys.executable]
        if not getattr(sys, "frozen", False):
            # -P keeps the user's current folder off the import path.
            program += ["-P", "-m", "nosce"]
        self._process = subprocess.Popen(
            [*program, WORKER_FLAG, target],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **(environment or {})},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._to_worker = cast(IO[bytes], self._process.stdin)
        self._from_worker = cast(IO[bytes], self._process.stdout)
        self._listener = threading.Thread(target=self._keep_last_words, daemon=True)
        self._listener.start()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def send(self, message: object) -> None:
        data = pickle.dumps(message)
        try:
            with self._send_lock:
                self._to_worker.write(data)
                self._to_worker.flush()
        except (OSError, ValueError):
            raise self._death() from None

    def receive(self) -> Any:
        """Block until the worker's next message; raise ``WorkerDied`` if none can come."""
        try:
            return pickle.load(self._from_worker)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise self._death() from None

    def close(self) -> None:
        """End the process at once. Workers write nothing to disk that this could damage."""
        self._process.kill()
        self._process.wait()
        for stream in (self._to_worker, self._from_worker):
            with contextlib.suppress(OSError):
                stream.close()

    def _keep_last_words(self) -> None:
        with cast(IO[bytes], self._process.stderr) as stream:
            for line in stream:
                if text := line.decode(errors="replace").strip():
                    self._last_words.append(text)

    def _death(self) -> WorkerDied:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        self.close()
        self._listener.join(1)
        code = self._process.returncode
        cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        detail = f" Its last message: {self._last_words[-1]}" if self._last_words else ""
        return WorkerDied(f"The {self._label} process stopped ({cause}).{detail}")


def ask_once(
    label: str,
    target: str,
    question: object,
    seconds: float,
    environment: dict[str, str] | None = None,
) -> Any:
    """A throwaway worker's one answer. It raises ``WorkerDied`` if that takes over ``seconds``."""
    worker = Worker(label, target, environment)
    deadline = threading.Timer(seconds, worker.close)
    deadline.daemon = True
    deadline.start()
    try:
        worker.send(question)
        return worker.receive()
    finally:
        deadline.cancel()
        worker.close()


class Link:
    """The worker's end. The process exits as soon as its parent is gone, even in mid-job."""

    def __init__(self) -> None:
        self._inbox: deque[Any] = deque()
        self._arrived = threading.Semaphore(0)
        self._out = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # A library's print must not land among the pickles.
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, message: object) -> None:
        self._out.write(pickle.dumps(message))
        self._out.flush()

    def receive(self) -> Any:
        self._arrived.acquire()
        return self._inbox.popleft()

    def pending(self) -> tuple[Any, ...]:
        """The messages that wait to be received."""
        return tuple(self._inbox.copy())

    def _read(self) -> None:
        try:
            with os.fdopen(os.dup(0), "rb") as stream:
                while True:
                    self._inbox.append(pickle.load(stream))
                    self._arrived.release()
        finally:
            os._exit(0)


def run_worker(target: str) -> None:
    """The entry point of a worker process."""
    # Ctrl+C reaches the whole process group; the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    link = Link()
    module, function = target.split(":")
    getattr(importlib.import_module(module), function)(link)

"""Worker processes, which keep slow imports and native crashes away from the window.

They are plain subprocesses that exchange pickles over their standard streams. ``multiprocessing``
would re-import the caller's ``__main__``, and so run an unguarded user script twice.
"""

import contextlib
import importlib
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections import deque
from functools import cache
from typing import IO, Any, cast

from nosce import windows
from nosce.errors import NosceError

WORKER_FLAG = "--run-worker"

_LIFELINE = "NOSCE_LIFELINE"
_MEANINGS = {
    "SIGKILL": "something ended it, perhaps because memory ran out",
    "SIGILL": "this processor lacks an instruction that it uses",
    "SIGBUS": "a file that it was reading changed, or its disk went away",
}
# Windows reports the same faults as exit codes.
_WINDOWS_FAULTS = {
    0xC0000005: "Access violation",
    0xC000001D: f"Illegal instruction: {_MEANINGS['SIGILL']}",
}

_log = logging.getLogger(__name__)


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
        self._dismissed = False
        lifeline = _lifeline()
        self._process = subprocess.Popen(
            [*program, WORKER_FLAG, target],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **(environment or {}), _LIFELINE: str(lifeline or "")},
            pass_fds=[lifeline] if lifeline else [],
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        if sys.platform == "win32":
            self._family = windows.Family(self._process.pid)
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

    def receive(self, seconds: float | None = None) -> Any:
        """Block until the worker's next message; raise ``WorkerDied`` if none can come.

        A worker that takes over ``seconds`` is ended.
        """
        deadline = None
        if seconds is not None:
            deadline = threading.Timer(seconds, self.close)
            deadline.daemon = True
            deadline.start()
        try:
            return pickle.load(self._from_worker)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise self._death() from None
        finally:
            if deadline:
                deadline.cancel()

    def close(self) -> None:
        """End the process at once. Workers write nothing to disk that cannot be made again."""
        self._dismissed |= self.alive
        self._process.kill()
        self._process.wait()
        if sys.platform == "win32":  # What it started may hold the pipes open.
            self._family.end()
        for stream in (self._to_worker, self._from_worker):
            with contextlib.suppress(OSError):
                stream.close()

    def _keep_last_words(self) -> None:
        with cast(IO[bytes], self._process.stderr) as stream:
            for line in stream:
                if text := line.decode(errors="replace").strip():
                    self._last_words.append(text)
        # The window shows this, so that even an idle worker's crash is named.
        if (crash := _crash(self._process.wait())) and not self._dismissed:
            _log.warning("The %s process stopped (%s).", self._label, crash)

    def _death(self) -> WorkerDied:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        self.close()
        self._listener.join(1)
        code = self._process.returncode
        cause = _crash(code) or f"exit status {code}"
        detail = f" Its last message: {self._last_words[-1]}" if self._last_words else ""
        return WorkerDied(f"The {self._label} process stopped ({cause}).{detail}")


def _crash(code: int) -> str | None:
    if code >= 0:
        return _WINDOWS_FAULTS.get(code)
    meaning = next((m for n, m in _MEANINGS.items() if getattr(signal, n, None) == -code), None)
    return ": ".join(filter(None, [signal.strsignal(-code), meaning]))


@cache
def _lifeline() -> int | None:
    """The far end of a pipe that this process holds open, and never writes to."""
    return os.pipe()[0] if sys.platform == "linux" else None


def _die_with_parent() -> None:
    """Has the kernel kill this process when the lifeline closes, even if no thread can run.

    ``PR_SET_PDEATHSIG`` would fire when the parent's thread ends, not its process.
    """
    if sys.platform == "linux" and (lifeline := os.environ.pop(_LIFELINE, "")):
        import fcntl

        with contextlib.suppress(OSError):
            # Opened anew, since the signal's target belongs to the open file, which workers share.
            own = os.open(f"/proc/self/fd/{lifeline}", os.O_RDONLY | os.O_NONBLOCK)
            fcntl.fcntl(own, fcntl.F_SETOWN, os.getpid())
            fcntl.fcntl(own, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(own, fcntl.F_SETFL, os.O_ASYNC)


def limit_memory(extra_bytes: int) -> None:
    """In a worker that reads untrusted input: allow it only so much more than it has now."""
    import psutil

    wanted = psutil.Process().memory_info().vms + extra_bytes
    if sys.platform == "win32":
        windows.limit_memory(os.getpid(), wanted)
    elif sys.platform == "linux":  # macOS ignores the limit.
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or wanted < soft:
            resource.setrlimit(resource.RLIMIT_AS, (wanted, hard))


def ask_once(
    label: str,
    target: str,
    question: object,
    seconds: float,
    environment: dict[str, str] | None = None,
) -> Any:
    """A throwaway worker's one answer. It raises ``WorkerDied`` if that takes over ``seconds``."""
    with contextlib.closing(Worker(label, target, environment)) as worker:
        worker.send(question)
        return worker.receive(seconds)


class Link:
    """The worker's end. The process exits as soon as its parent is gone, even in mid-job."""

    def __init__(self) -> None:
        self._inbox: deque[Any] = deque()
        self._arrived = threading.Semaphore(0)
        self._in, self._out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # A library's print must not land among the pickles.
        # On Windows, a library that inspects standard input as it loads would wait for our read.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        if sys.platform == "win32":
            import ctypes
            import msvcrt

            ctypes.windll.kernel32.SetStdHandle(-10, ctypes.c_void_p(msvcrt.get_osfhandle(0)))

    def listen(self) -> None:
        """Call it after the worker's imports: unpickling imports too, and the two can deadlock."""
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, message: object) -> None:
        self._out.write(pickle.dumps(message))
        self._out.flush()

    def receive(self) -> Any:
        self._arrived.acquire()
        return self._inbox.popleft()

    def wait(self, seconds: float) -> bool:
        """Whether a message can be received within so long."""
        if arrived := self._arrived.acquire(timeout=seconds):
            self._arrived.release()
        return arrived

    def pending(self) -> tuple[Any, ...]:
        """The messages that wait to be received."""
        return tuple(self._inbox.copy())

    def _read(self) -> None:
        try:
            while True:
                self._inbox.append(pickle.load(self._in))
                self._arrived.release()
        finally:
            os._exit(0)


def run_worker(target: str) -> None:
    """The entry point of a worker process."""
    # Ctrl+C reaches the whole process group; the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _die_with_parent()
    link = Link()
    module, function = target.split(":")
    try:
        serve = getattr(importlib.import_module(module), function)
        link.listen()
        serve(link)
    except Exception:  # A bundle on Windows would show a dialog, and keep the parent waiting.
        os.write(2, traceback.format_exc().encode(errors="replace"))
        os._exit(1)

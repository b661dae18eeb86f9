"""The GPUs that this build of llama.cpp can use."""

import threading
from dataclasses import dataclass
from functools import cache

from nosce.workers import Worker, WorkerDied

_PROBE_SECONDS = 30


@dataclass(frozen=True)
class Device:
    """``total`` and ``free`` are in bytes. An ``integrated`` GPU shares them with the CPU."""

    name: str
    backend: str
    total: int
    free: int
    integrated: bool


@cache
def detect_devices() -> tuple[Device, ...]:
    """The GPUs as they were at the first call, which blocks. None if a driver crashes or hangs."""
    try:
        worker = Worker("GPU probe", "nosce.engine.ggml:probe")
    except OSError:
        return ()
    deadline = threading.Timer(_PROBE_SECONDS, worker.close)
    deadline.daemon = True
    deadline.start()
    try:
        return tuple(worker.receive())
    except WorkerDied:
        return ()
    finally:
        deadline.cancel()
        worker.close()

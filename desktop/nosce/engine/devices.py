"""The GPUs that this build of llama.cpp can use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from nosce.workers import WorkerDied, ask_once

_PROBE = "nosce.engine.ggml:probe"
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
    """The GPUs as they were at the first call, which blocks. Empty if a driver crashes or hangs."""
    try:
        return tuple(ask_once("GPU probe", _PROBE, None, _PROBE_SECONDS))
    except (OSError, WorkerDied):
        return ()


def in_use(devices: Sequence[Device]) -> list[Device]:
    """llama.cpp leaves an integrated GPU out if there is any other."""
    return [device for device in devices if not device.integrated] or list(devices)

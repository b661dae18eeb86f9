"""Which of the catalogue's models this computer can run, and how quickly."""

import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from nosce.weights.entries import STARTER, CatalogueEntry, catalogue
from nosce.weights.footprint import memory_needed

Fit = Literal["gpu", "memory", "shared", "tight", "too-large", "no-disk"]

USUAL_CONTEXT = 4096
# The rest is for the system, the user's other programs, the window and the memory encoder.
_EASY_SHARE, _UTMOST_SHARE, _GPU_SHARE = 0.5, 0.8, 0.9
# Writing a token reads each active weight once, so bytes a second set the pace. A core's rate is
# measured. The others are those of modest hardware: two channels of DDR4, an M1, a cheap card.
_CORE_RATE, _MEMORY_RATE, _INTEGRATED_RATE, _CARD_RATE = 8e9, 35e9, 50e9, 200e9
_LEAST_SPEED = 8  # Tokens a second: a little quicker than people read.
_VERDICTS: dict[Fit, str] = {
    "gpu": "Fits on the GPU",
    "memory": "Fits in memory",
    "shared": "Fits, partly on the GPU",
    "tight": "A tight fit: close other programs first",
    "too-large": "Too large for this computer's memory",
    "no-disk": "Not enough free disk space",
}


@dataclass(frozen=True)
class Machine:
    """In bytes. An integrated GPU's memory is a part of ``memory``. 0 ``cores`` is unknown."""

    memory: int
    free_disk: int
    gpu_memory: int = 0
    integrated: bool = False
    cores: int = 0

    def __str__(self) -> str:
        gpu = f"{self.gpu_memory / 1e9:.1f} GB on the GPU" if self.gpu_memory else "no GPU in use"
        gpu = "an integrated GPU" if self.integrated else gpu
        disk = f"{self.free_disk / 1e9:,.1f} GB of free disk"
        cores = f"{self.cores} core{'s' * (self.cores > 1)}, " if self.cores else ""
        return f"{cores}{self.memory / 1e9:.1f} GB of memory, {gpu} and {disk}"


@dataclass(frozen=True)
class Offer:
    """``memory`` and ``disk`` are the bytes that it needs to run, and still needs to be added.

    ``speed`` is a rough forecast of the tokens that it writes in a second.
    """

    entry: CatalogueEntry
    fit: Fit
    memory: int
    disk: int
    installed: bool = False
    recommended: bool = False
    speed: float = 0.0

    @property
    def fits(self) -> bool:
        return self.fit in ("gpu", "memory", "shared")

    @property
    def slow(self) -> bool:
        return 0 < self.speed < _LEAST_SPEED

    @property
    def verdict(self) -> str:
        slow = ", but is slow" if self.fits else "; it is slow too" * (self.fit == "tight")
        return _VERDICTS[self.fit] + slow * self.slow


def this_machine(folder: Path) -> Machine:
    """With the disk of ``folder``. The first call waits for the GPUs to be probed."""
    import psutil

    from nosce.engine import detect_devices
    from nosce.engine.cores import default_threads

    devices = detect_devices()
    cards = [device.total for device in devices if not device.integrated]
    gpu_memory = sum(cards) or max((device.total for device in devices), default=0)
    existing = next(each for each in (folder, *folder.parents) if each.exists())
    free = shutil.disk_usage(existing).free
    integrated = bool(devices) and not cards
    return Machine(psutil.virtual_memory().total, free, gpu_memory, integrated, default_threads())


def offers(
    machine: Machine,
    context: int = USUAL_CONTEXT,
    installed: Collection[str] = (),
    downloaded: Mapping[str, int] | None = None,
) -> list[Offer]:
    """The catalogue, the best first. ``downloaded`` has the bytes of unfinished ones, by name."""
    found = []
    for entry in catalogue():
        weights, memory = entry.weight_bytes, memory_needed(entry, context)
        # A conversion holds the download, a copy of it and the result.
        disk = weights if entry.file else 2 * entry.download_bytes + weights
        disk = 0 if entry.name in installed else disk - (downloaded or {}).get(entry.name, 0)
        fit, speed = _fit(machine, memory, disk), _speed(machine, entry, memory)
        found.append(Offer(entry, fit, memory, max(disk, 0), entry.name in installed, speed=speed))
    best = next_best(found)
    return [replace(offer, recommended=offer is best) for offer in found]


def next_best(among: list[Offer], after: str | None = None) -> Offer | None:
    """The best below the one named that fits and is not slow. None is weaker than the starter."""
    names = [offer.entry.name for offer in among]
    start = names.index(after) + 1 if after else 0
    candidates = among[start : names.index(STARTER) + 1]
    return next((offer for offer in candidates if offer.fits and not offer.slow), None)


def _speed(machine: Machine, entry: CatalogueEntry, memory: int) -> float:
    cpu_rate = min(machine.cores * _CORE_RATE, _MEMORY_RATE) or _MEMORY_RATE
    gpu_rate = _INTEGRATED_RATE if machine.integrated else _CARD_RATE
    on_gpu = min(1, machine.gpu_memory * _GPU_SHARE / memory)
    active = entry.active_bytes or entry.weight_bytes
    return 1 / (active * (on_gpu / gpu_rate + (1 - on_gpu) / cpu_rate))


def _fit(machine: Machine, memory: int, disk: int) -> Fit:
    on_gpu, easy = machine.gpu_memory * _GPU_SHARE, machine.memory * _EASY_SHARE
    extra = 0 if machine.integrated else on_gpu
    if memory > machine.memory * _UTMOST_SHARE + extra:
        return "too-large"
    if disk > machine.free_disk:
        return "no-disk"
    if memory > easy + extra:
        return "tight"
    if memory <= on_gpu:
        return "gpu"
    return "memory" if memory <= easy else "shared"

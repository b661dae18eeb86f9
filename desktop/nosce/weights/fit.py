"""Which of the catalogue's models this computer can run."""

import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from nosce.weights.entries import STARTER, CatalogueEntry, catalogue

Fit = Literal["gpu", "memory", "shared", "tight", "too-large", "no-disk"]

USUAL_CONTEXT = 4096
_WORKING_BYTES = 300_000_000
# The rest is for the system, the user's other programs, the window and the memory encoder.
_EASY_SHARE, _UTMOST_SHARE, _GPU_SHARE = 0.5, 0.8, 0.9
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
    """In bytes. An integrated GPU's memory is a part of ``memory``."""

    memory: int
    free_disk: int
    gpu_memory: int = 0
    integrated: bool = False

    def __str__(self) -> str:
        gpu = f"{self.gpu_memory / 1e9:.1f} GB on the GPU" if self.gpu_memory else "no GPU in use"
        gpu = "an integrated GPU" if self.integrated else gpu
        disk = f"{self.free_disk / 1e9:,.1f} GB of free disk"
        return f"{self.memory / 1e9:.1f} GB of memory, {gpu} and {disk}"


@dataclass(frozen=True)
class Offer:
    """``memory`` and ``disk`` are the bytes that it needs to run, and still needs to be added."""

    entry: CatalogueEntry
    fit: Fit
    memory: int
    disk: int
    installed: bool = False
    recommended: bool = False

    @property
    def fits(self) -> bool:
        return self.fit in ("gpu", "memory", "shared")

    @property
    def verdict(self) -> str:
        return _VERDICTS[self.fit]


def this_machine(folder: Path) -> Machine:
    """With the disk of ``folder``. The first call waits for the GPUs to be probed."""
    import psutil

    from nosce.engine import detect_devices

    devices = detect_devices()
    cards = [device.total for device in devices if not device.integrated]
    gpu_memory = sum(cards) or max((device.total for device in devices), default=0)
    existing = next(each for each in (folder, *folder.parents) if each.exists())
    free = shutil.disk_usage(existing).free
    return Machine(psutil.virtual_memory().total, free, gpu_memory, bool(devices) and not cards)


def offers(
    machine: Machine,
    context: int = USUAL_CONTEXT,
    installed: Collection[str] = (),
    downloaded: Mapping[str, int] | None = None,
) -> list[Offer]:
    """The catalogue, the best first. ``downloaded`` has the bytes of unfinished ones, by name."""
    found = []
    for entry in catalogue():
        weights = entry.file_bytes or entry.download_bytes
        memory = weights + context * entry.token_bytes + _WORKING_BYTES
        # A conversion holds the download, a copy of it and the result.
        disk = weights if entry.file else 2 * entry.download_bytes + weights
        disk = 0 if entry.name in installed else disk - (downloaded or {}).get(entry.name, 0)
        fit = _fit(machine, memory, disk)
        found.append(Offer(entry, fit, memory, max(disk, 0), entry.name in installed))
    best = next_best(found)
    return [replace(offer, recommended=offer is best) for offer in found]


def next_best(among: list[Offer], after: str | None = None) -> Offer | None:
    """The best that fits, of those below the one named. None is weaker than the starter."""
    names = [offer.entry.name for offer in among]
    start = names.index(after) + 1 if after else 0
    return next((offer for offer in among[start : names.index(STARTER) + 1] if offer.fits), None)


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

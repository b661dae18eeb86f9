"""The models on this computer."""

import hashlib
import itertools
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nosce.errors import NosceError
from nosce.progress import OnProgress, Progress, ignore
from nosce.weights.entries import catalogue
from nosce.weights.formats import DEFAULT_QUANT, quant_named
from nosce.weights.job import Job, run_job
from nosce.weights.listing import (
    Listing,
    examine,
    move_durably,
    read_listing,
    touched_only,
    write_listing,
)

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_MAX_NAME_BYTES = 150


@dataclass(frozen=True)
class ModelFile:
    """A GGUF chat model. Beliefs belong to its ``sha256``; ``size`` is in bytes."""

    name: str
    path: Path
    sha256: str
    size: int


class Library:
    """A folder of models, which any number of threads and processes can share.

    Each model is a listing, ``NAME.json``, that points to a GGUF file. Names ignore case.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()

    def installed(self) -> list[ModelFile]:
        """The usable models, by name. A file that has changed is hashed again."""
        models = []
        for name, listing in self._listings().items():
            with suppress(NosceError, OSError):
                models.append(_model(name, self._refresh(name, listing, ignore)))
        return models

    def add(
        self, source: str, quant: str | None = None, on_progress: OnProgress = ignore
    ) -> ModelFile:
        """Install a catalogue entry, a GGUF file, or a safetensors model's folder or hub name.

        A GGUF file is used where it is. Anything else is converted to ``quant``. A failed or
        cancelled call leaves nothing behind.
        """
        with self._disk_errors():
            for entry in catalogue():
                if source.lower() in (entry.name, entry.repository.lower()):
                    return self._add_converted(entry.name, entry.repository, quant, on_progress)
            path = _existing_path(source)
            if path and path.is_dir():
                return self._add_converted(_name_from(path.name), path, quant, on_progress)
            if path and quant is not None:
                raise NosceError(f"{path} is used as it is: only safetensors can be quantized.")
            if path:
                return self._add_in_place(path, on_progress)
            if _HUB_NAME.fullmatch(source) and not source.lower().endswith(".gguf"):
                name = _name_from(source.partition("/")[2])
                return self._add_converted(name, source, quant, on_progress)
        raise NosceError(
            f"'{source}' is not a file, a folder, a hub name (owner/model) or one of "
            f"{', '.join(entry.name for entry in catalogue())}."
        )

    def resolve(self, name_or_path: str, on_progress: OnProgress = ignore) -> ModelFile:
        """Find an installed name, a GGUF path, or a catalogue name, which is fetched if missing.

        Nothing else uses the network, and a path is not added to the library.
        """
        name = name_or_path.lower()
        listing = self._listings().get(name)
        fetchable = [entry.name for entry in catalogue()]
        with self._disk_errors():
            if name in fetchable and not (listing and listing.current):
                return self.add(name, None, on_progress)
            if listing:
                return _model(name, self._refresh(name, listing, on_progress))
            if (path := _existing_path(name_or_path)) and path.is_dir():
                raise NosceError(f"{path} is a folder. Convert it first with `nosce models add`.")
            if path:
                return self._listed_as(path) or _model(
                    _name_from(path.stem), self._examine_once(path, on_progress)
                )
        known = ", ".join(sorted({*self._listings(), *fetchable}))
        raise NosceError(f"There is no model or file '{name_or_path}'. Choose from {known}.")

    def remove(self, name: str) -> ModelFile:
        """Take a model off the list, and delete its file if Nosce made it."""
        name = name.lower()
        if name in self._listings():
            with self._disk_errors(), self._locked(name, ignore):
                if listing := read_listing(self._file(name)):
                    if listing.made:
                        listing.path.unlink(missing_ok=True)
                    self._file(name).unlink()
                    return _model(name, listing)
        raise NosceError(f"No model named '{name}' is installed.")

    def _file(self, name: str) -> Path:
        return self._folder / f"{name}.json"

    def _listings(self) -> dict[str, Listing]:
        files = sorted(self._folder.glob("*.json"), key=lambda file: file.stem)
        return {file.stem: listing for file in files if (listing := read_listing(file))}

    def _listed_as(self, path: Path) -> ModelFile | None:
        for name, listing in self._listings().items():
            if listing.current and listing.path.samefile(path):
                return _model(name, listing)
        return None

    def _refresh(self, name: str, listing: Listing, on_progress: OnProgress) -> Listing:
        if listing.current:
            return listing
        if not listing.path.exists():
            raise NosceError(f"The file of the model {name} is gone from {listing.path}.")
        return self._examine_once(listing.path, on_progress)

    def _examine_once(self, path: Path, on_progress: OnProgress) -> Listing:
        file = self._folder / ".hashes" / hashlib.sha256(os.fsencode(path)).hexdigest()
        listing = read_listing(file)
        if listing is None or not listing.current:
            listing = examine(path, on_progress)
            with suppress(OSError):  # A read-only library still works, only more slowly.
                write_listing(file, listing)
        return listing

    def _add_in_place(self, path: Path, on_progress: OnProgress) -> ModelFile:
        if model := self._listed_as(path):
            return model
        listing = self._examine_once(path, on_progress)
        return self._install(_name_from(path.stem), str(path), lambda *_: listing, on_progress)

    def _add_converted(
        self, name: str, source: Path | str, quant: str | None, on_progress: OnProgress
    ) -> ModelFile:
        quant = quant_named(quant)
        origin = f"{source} as {quant}"

        def make(name: str, previous: Listing | None) -> Listing:
            # A folder may have changed since it was last converted.
            if previous and isinstance(source, str):
                if previous.current:
                    return previous
                if intact := touched_only(previous, on_progress):
                    return intact
            with self._scratch(name) as scratch:
                job = Job(source, quant, scratch / "model.gguf")
                run_job(job, on_progress)
                listing = examine(job.target, on_progress)
                # With its hash in its name, the file cannot replace one that differs from it.
                path = self._folder / f"{name}.{listing.sha256[:8]}.gguf"
                move_durably(job.target, path)
            return replace(listing, path=path, source=origin, made=True)

        suffix = "" if quant == DEFAULT_QUANT else f"-{quant.lower()}"
        return self._install(name + suffix, origin, make, on_progress)

    def _install(
        self,
        wanted: str,
        origin: str,
        make: Callable[[str, Listing | None], Listing],
        on_progress: OnProgress,
    ) -> ModelFile:
        """List what ``make`` returns, under the first name that no other model has."""
        reserved = {entry.name: f"{entry.repository} as {DEFAULT_QUANT}" for entry in catalogue()}
        for number in itertools.count(1):
            name = wanted if number == 1 else f"{wanted}-{number}"
            if reserved.get(name, origin) != origin:
                continue
            with self._locked(name, on_progress):
                previous = read_listing(self._file(name))
                if previous and previous.source != origin:
                    continue
                listing = make(name, previous)
                write_listing(self._file(name), listing)
                if previous and previous.made and previous.path != listing.path:
                    previous.path.unlink(missing_ok=True)
                return _model(name, listing)
        raise AssertionError("unreachable")

    @contextmanager
    def _locked(self, name: str, on_progress: OnProgress) -> Iterator[None]:
        from filelock import FileLock, Timeout

        (self._folder / ".locks").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._folder / ".locks" / name, timeout=0.1)
        while not lock.is_locked:
            try:
                lock.acquire()
            except Timeout:
                on_progress(Progress(f"Waiting for another process that is adding {name}"))
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def _scratch(self, name: str) -> Iterator[Path]:
        """An empty folder on the library's disk, for the holder of the name's lock."""
        scratch = self._folder / f".adding-{name}"
        shutil.rmtree(scratch, ignore_errors=True)  # A killed process may have left it.
        scratch.mkdir()
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    @contextmanager
    def _disk_errors(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise  # The progress callback's, not the disk's.
        except OSError as error:
            place = error.filename or self._folder
            raise NosceError(f"Cannot use {place}: {error.strerror or error}.") from None


def _model(name: str, listing: Listing) -> ModelFile:
    return ModelFile(name, listing.path, listing.sha256, listing.size)


def _existing_path(text: str) -> Path | None:
    # Links stay unresolved: in the hub's cache, only the link has the file's name.
    path = os.path.abspath(os.path.expanduser(text))  # noqa: PTH100, PTH111
    return Path(path) if text and os.path.exists(path) else None  # noqa: PTH110


def _name_from(title: str) -> str:
    name = re.sub(r"[^\w.]+", "-", title.lower()).encode()[:_MAX_NAME_BYTES]
    return name.decode(errors="ignore").strip("-.") or "model"

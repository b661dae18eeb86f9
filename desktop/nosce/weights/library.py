"""The models on this computer."""

import hashlib
import itertools
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from nosce.errors import Cancelled, NosceError
from nosce.paths import bundled_models
from nosce.progress import OnProgress, Progress, ignore
from nosce.weights import fit, servers
from nosce.weights.entries import STARTER, Advice, CatalogueEntry, catalogue
from nosce.weights.formats import quant_named
from nosce.weights.job import Fetch, Job, run_job
from nosce.weights.links import existing_path, name_of_file
from nosce.weights.listing import (
    Listing,
    bundled_listings,
    examine,
    listings_in,
    read_listing,
    take_in,
    touched_only,
    write_listing,
)
from nosce.weights.other_programs import Found, checked, held_by_other_programs
from nosce.weights.parts import Unfinished, parts_folder, unfinished
from nosce.weights.plan import Plan, entry_for, make_plan
from nosce.weights.remote import Unreachable


class EntryFailed(NosceError):
    """A catalogue entry could not be added, and ``instead`` is the next best that fits.

    A ``passing`` failure is the network's, and says nothing against the entry.
    """

    def __init__(self, cause: NosceError, instead: CatalogueEntry) -> None:
        super().__init__(f"{cause} The next model that fits this computer is {instead.name}.")
        self.cause, self.instead = cause, instead
        self.passing = isinstance(cause, Unreachable)


@dataclass(frozen=True)
class ModelFile:
    """A GGUF chat model. Beliefs belong to its ``sha256``; ``size`` is in bytes.

    Only a file that is ``owned``, since Nosce downloaded or converted it, is ever deleted.
    Of a split model, ``path`` is the first part, while ``sha256`` and ``size`` cover them all.
    ``source`` is the repository, link or path that it came from. One with an ``address`` runs on
    a server, whose report of it stands for its hash, and ``path`` is where that is kept.
    """

    name: str
    path: Path
    sha256: str
    size: int
    owned: bool = field(default=False, compare=False)
    source: str = field(default="", compare=False)
    address: str = field(default="", compare=False)

    @property
    def bundled(self) -> bool:
        return self.path.parent == bundled_models()


def recommended_sampling(model: ModelFile) -> Advice:
    """What the makers of a catalogue model advise for chat. It is empty for any other model."""
    return next((entry.sampling for entry in catalogue() if entry.is_model_of(model.source)), ())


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
        return [*models, *self._served().values()]

    def default(self) -> ModelFile | None:
        """The one to use if none has been chosen, which is never a server's."""
        local = (model for model in self.installed() if not model.address)
        return min(local, key=lambda model: model.name != STARTER, default=None)

    def machine(self) -> fit.Machine:
        with self._disk_errors():
            return fit.this_machine(self._folder)

    def offers(self, context: int = fit.USUAL_CONTEXT) -> list[fit.Offer]:
        """The catalogue, with how each entry fits this computer at ``context`` tokens."""
        current = {name: each.source for name, each in self._listings().items() if each.current}
        sources = set(current.values())
        here = [*current, *(each.name for each in catalogue() if sources & {*each.origins})]
        downloaded = {each.name: each.size for each in self.unfinished()}
        return fit.offers(self.machine(), context, here, downloaded)

    def found(self) -> list[Found]:
        """The models that other programs hold and the library does not, the usable ones first."""
        with self._disk_errors():
            new = [each for each in held_by_other_programs() if not self._listed_as(each.path)]
        return sorted(map(checked, new), key=lambda each: (bool(each.problem), each.name))

    def unfinished(self) -> list[Unfinished]:
        return unfinished(self._folder)

    def add(
        self, source: str, quant: str | None = None, on_progress: OnProgress = ignore
    ) -> ModelFile:
        """Install a catalogue entry, a hub name, a link, a file, a folder or a ``found`` name.

        A GGUF file on this computer is used where it is, and one elsewhere is downloaded.
        Safetensors are converted to ``quant``. A failed or cancelled call leaves nothing behind
        but an unfinished download, which the same call carries on with.
        """
        try:
            with self._disk_errors():
                here = {
                    each.source: name for name, each in self._listings().items() if each.current
                }
                plan = make_plan(source, quant, here, on_progress)
                if isinstance(plan, str):
                    return _model(plan, self._listings()[plan])
                if plan.quant is None and isinstance(plan.source, Path):
                    return self._add_in_place(plan.name, plan.source, plan.origin, on_progress)
                return self._add_own(plan, (source, quant), on_progress)
        except Cancelled:
            raise
        except NosceError as error:
            entry = entry_for(source)
            if entry and not quant and (instead := fit.next_best(self.offers(), entry.name)):
                raise EntryFailed(error, instead.entry) from None
            raise

    def connect(self, address: str, key: str | None = None) -> ModelFile:
        """List the model that a ``llama-server`` now runs. No ``key`` means its last one."""
        with self._disk_errors():
            path = servers.connect(self._folder, address, key, self._listings())
        return self._served()[path.stem]

    def resolve(self, name_or_path: str, on_progress: OnProgress = ignore) -> ModelFile:
        """Find an installed name, a GGUF path, or a catalogue name, which is fetched if missing.

        Nothing else uses the network, and a path is not added to the library.
        """
        name = name_or_path.lower()
        listing, served = self._listings().get(name), self._served()
        if name in served and not listing:
            return served[name]
        fetchable = {entry.name: entry.origin for entry in catalogue()}
        with self._disk_errors():
            lost = not listing or (listing.source == fetchable.get(name) and not listing.current)
            if name in fetchable and lost:
                return self.add(name, None, on_progress)
            if listing:
                return _model(name, self._refresh(name, listing, on_progress))
            if (path := existing_path(name_or_path)) and path.is_dir():
                raise NosceError(f"{path} is a folder. Convert it first with `nosce models add`.")
            if path:
                return self._listed_as(path) or _model(
                    name_of_file(path), self._examine_once(path, on_progress)
                )
        known = ", ".join(sorted({*self._listings(), *served, *fetchable}))
        raise NosceError(f"There is no model or file '{name_or_path}'. Choose from {known}.")

    def remove(self, name: str) -> ModelFile:
        """Take a model off the list, and delete its file if Nosce made it."""
        name = name.lower()
        if name in self._listings():
            with self._disk_errors(), self._locked(name, ignore):
                if listing := read_listing(self._file(name)):
                    if listing.made:
                        _delete(listing)
                    self._file(name).unlink()
                    return _model(name, listing)
        if model := self._served().get(name):
            with self._disk_errors():
                model.path.unlink()
            return model
        if name in bundled_listings():
            raise NosceError(f"{name} came with Nosce, and is removed only with it.")
        raise NosceError(f"No model named '{name}' is installed.")

    def discard(self, name: str) -> list[Unfinished]:
        """Delete the unfinished downloads of that name, and return them."""

        def in_use(_: Progress) -> None:
            raise NosceError(f"{name} is being downloaded. Cancel that first.")

        dropped = [each for each in self.unfinished() if each.name == name.lower()]
        for each in dropped:
            with self._disk_errors(), self._locked(each.name, in_use):
                shutil.rmtree(each.path)
        return dropped

    def _file(self, name: str) -> Path:
        return self._folder / f"{name}.json"

    def _listings(self) -> dict[str, Listing]:
        return dict(sorted((bundled_listings() | listings_in(self._folder)).items()))

    def _served(self) -> dict[str, ModelFile]:
        return {
            path.stem: ModelFile(
                path.stem, path, each.served.digest, each.served.size, address=each.address
            )
            for path, each in servers.endpoints_in(self._folder).items()
        }

    def _listed_as(self, path: Path) -> ModelFile | None:
        for name, listing in self._listings().items() if path.exists() else ():
            if listing.current and any(map(path.samefile, listing.files)):
                return _model(name, listing)
        return None

    def _refresh(self, name: str, listing: Listing, on_progress: OnProgress) -> Listing:
        if listing.current:
            return listing
        if gone := next((file for file in listing.files if not file.exists()), None):
            which = "A part" if listing.parts else "The file"
            raise NosceError(f"{which} of the model {name} is gone from {gone}.")
        return self._examine_once(listing.path, on_progress)

    def _examine_once(self, path: Path, on_progress: OnProgress) -> Listing:
        file = self._folder / ".hashes" / hashlib.sha256(os.fsencode(path)).hexdigest()
        listing = read_listing(file)
        if listing is None or not listing.current:
            listing = examine(path, on_progress)
            with suppress(OSError):  # A read-only library still works, only more slowly.
                write_listing(file, listing)
        return listing

    def _add_in_place(
        self, name: str, path: Path, origin: str, on_progress: OnProgress
    ) -> ModelFile:
        if model := self._listed_as(path):
            return model
        listing = replace(self._examine_once(path, on_progress), source=origin)
        return self._install(name, origin, lambda *_: listing, on_progress)

    def _add_own(
        self, plan: Plan, request: tuple[str, str | None], on_progress: OnProgress
    ) -> ModelFile:
        """Download or convert it into the library's folder."""

        def make(name: str, previous: Listing | None) -> Listing:
            # A folder may have changed since it was last converted, and a file under its address.
            if previous and not isinstance(plan.source, Path) and plan.accepts(previous):
                if previous.current:
                    return previous
                if intact := touched_only(previous, on_progress):
                    return intact
            with (
                self._scratch(name) as scratch,
                parts_folder(self._folder, name, plan.origin, *request) as parts,
            ):
                if isinstance(plan.source, tuple):
                    files = run_job(Fetch(plan.origin, plan.source, parts), on_progress)
                else:
                    target = scratch / "model.gguf"
                    quant = quant_named(plan.quant)
                    run_job(Job(plan.source, quant, target, parts, plan.revision), on_progress)
                    files = {target: examine(target, on_progress).sha256}
                return take_in(files, self._folder, name, plan.origin)

        return self._install(plan.name, plan.origin, make, on_progress)

    def _install(
        self,
        wanted: str,
        origin: str,
        make: Callable[[str, Listing | None], Listing],
        on_progress: OnProgress,
    ) -> ModelFile:
        """List what ``make`` returns, under the first name that no other model has."""
        reserved = {entry.name: entry.origin for entry in catalogue()}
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
                    _delete(previous)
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


def _delete(listing: Listing) -> None:
    for file in listing.files:
        file.unlink(missing_ok=True)


def _model(name: str, listing: Listing) -> ModelFile:
    return ModelFile(name, listing.path, listing.sha256, listing.size, listing.made, listing.source)

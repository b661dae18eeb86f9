"""The small JSON files that say where each model is and spare it from being hashed again."""

import hashlib
import json
import os
import re
import uuid
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from nosce.engine.split import part_name, parts_beside
from nosce.errors import NosceError
from nosce.paths import bundled_models
from nosce.progress import OnProgress, Progress, within
from nosce.weights.header import check_chat_gguf

_CHUNK_BYTES = 8 << 20


@dataclass(frozen=True)
class Listing:
    """A checked model. Only one that Nosce ``made`` is Nosce's to delete.

    For a split model, ``path`` is the first part and ``parts`` has the SHA-256 of each. Its
    ``size`` and ``modified_ns`` are sums, and its ``sha256`` is that of the parts' hashes.
    """

    path: Path
    sha256: str
    size: int
    modified_ns: int
    source: str
    made: bool = False
    parts: tuple[str, ...] = ()

    @property
    def files(self) -> list[Path]:
        return parts_beside(self.path) if self.parts else [self.path]

    @property
    def current(self) -> bool:
        """Whether the files are still the ones that were checked and hashed."""
        try:
            return _stamp(self.files) == (self.size, self.modified_ns)
        except OSError:
            return False


def _stamp(files: Iterable[Path]) -> tuple[int, int]:
    statuses = [file.stat() for file in files]
    return sum(each.st_size for each in statuses), sum(each.st_mtime_ns for each in statuses)


def identity(digests: Collection[str]) -> str:
    """A model's SHA-256, from those of its files in order."""
    joined = "".join(digests)
    return hashlib.sha256(joined.encode()).hexdigest() if len(digests) > 1 else joined


def examine(path: Path, on_progress: OnProgress) -> Listing:
    """Check and hash a GGUF file, and the other parts if it is one, which reads all of them."""
    files = check_chat_gguf(path)
    stamp = _stamp(files)
    digests = _hashes(files, on_progress)
    # Ollama names a file after its hash.
    if re.fullmatch(r"sha256-[0-9a-f]{64}", path.name) and path.name != f"sha256-{digests[0]}":
        raise NosceError(f"{path} is damaged: its SHA-256 is not its name. Download it again.")
    parts = digests if len(files) > 1 else ()
    return Listing(files[0], identity(digests), *stamp, str(files[0]), parts=parts)


def take_in(digests: Mapping[Path, str], folder: Path, name: str, source: str) -> Listing:
    """Move a model's checked files, given in order, into the library's folder."""
    sha256, count = identity(digests.values()), len(digests)
    # With its hash in its name, a file cannot replace one that differs from it.
    files = [folder / part_name(f"{name}.{sha256[:8]}", n + 1, count) for n in range(count)]
    for old, new in zip(digests, files, strict=True):
        move_durably(old, new)
    parts = tuple(digests.values()) if count > 1 else ()
    return Listing(files[0], sha256, *_stamp(files), source, made=True, parts=parts)


def touched_only(listing: Listing, on_progress: OnProgress) -> Listing | None:
    """The listing brought up to date, if only the files' times have changed, as in a copy."""
    files = listing.files
    if not all(map(Path.is_file, files)) or identity(_hashes(files, on_progress)) != listing.sha256:
        return None
    return replace(listing, modified_ns=_stamp(files)[1])


def _hashes(files: list[Path], on_progress: OnProgress) -> tuple[str, ...]:
    sizes = [file.stat().st_size for file in files]
    return tuple(
        hash_of(file, within(sum(sizes[:number]), sum(sizes), on_progress))
        for number, file in enumerate(files)
    )


def hash_of(path: Path, on_progress: OnProgress) -> str:
    digest, size = hashlib.sha256(), path.stat().st_size
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
            on_progress(Progress("Checking", file.tell(), size))
    return digest.hexdigest()


def read_listing(file: Path) -> Listing | None:
    """None if the file is missing, or is some other JSON file."""
    try:
        listing = Listing(**json.loads(file.read_bytes()))
        listing, name = replace(listing, parts=tuple(listing.parts)), Path(listing.path).name
    except (OSError, ValueError, TypeError):
        return None
    return replace(listing, path=file.parent / name if listing.made else Path(listing.path))


def listings_in(folder: Path) -> dict[str, Listing]:
    return {file.stem: listing for file in folder.glob("*.json") if (listing := read_listing(file))}


def bundled_listings() -> dict[str, Listing]:
    """The models that came with Nosce. An installer may have changed their files' times."""
    return {
        name: replace(listing, modified_ns=_stamp(listing.files)[1], made=False)
        for name, listing in listings_in(bundled_models()).items()
        if all(map(Path.is_file, listing.files))
    }


def write_listing(file: Path, listing: Listing) -> None:
    """Atomic. Nosce's own files are listed by name alone, so that their folder can be moved."""
    path = listing.path.name if listing.made else str(listing.path)
    fields = asdict(listing) | {"path": path}
    if not listing.parts:  # Earlier versions may share the folder, and do not know the field.
        del fields["parts"]
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_text(json.dumps(fields, indent=2), encoding="utf-8")
        move_durably(draft, file)
    finally:
        draft.unlink(missing_ok=True)


def move_durably(source: Path, target: Path) -> None:
    """Rename, but only once the contents would survive a power cut."""
    with source.open("rb+") as file:
        os.fsync(file.fileno())
    source.replace(target)

"""The small JSON files that say where each model is and spare it from being hashed again."""

import hashlib
import json
import os
import re
import uuid
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from nosce.errors import NosceError
from nosce.paths import bundled_models
from nosce.progress import OnProgress, Progress
from nosce.weights.header import check_chat_gguf

_CHUNK_BYTES = 8 << 20


@dataclass(frozen=True)
class Listing:
    """A checked file. Only one that Nosce ``made`` is Nosce's to delete."""

    path: Path
    sha256: str
    size: int
    modified_ns: int
    source: str
    made: bool = False

    @property
    def current(self) -> bool:
        """Whether the file is still the one that was checked and hashed."""
        try:
            status = self.path.stat()
        except OSError:
            return False
        return (status.st_size, status.st_mtime_ns) == (self.size, self.modified_ns)


def examine(path: Path, on_progress: OnProgress) -> Listing:
    """Check and hash a GGUF file, which reads all of it."""
    check_chat_gguf(path)
    status = path.stat()
    digest = hash_of(path, on_progress)
    # Ollama names a file after its hash.
    if re.fullmatch(r"sha256-[0-9a-f]{64}", path.name) and path.name != f"sha256-{digest}":
        raise NosceError(f"{path} is damaged: its SHA-256 is not its name. Download it again.")
    return Listing(path, digest, status.st_size, status.st_mtime_ns, str(path))


def touched_only(listing: Listing, on_progress: OnProgress) -> Listing | None:
    """The listing brought up to date, if only the file's time has changed, as in a copy."""
    if not listing.path.is_file() or hash_of(listing.path, on_progress) != listing.sha256:
        return None
    return replace(listing, modified_ns=listing.path.stat().st_mtime_ns)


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
        name = Path(listing.path).name
    except (OSError, ValueError, TypeError):
        return None
    return replace(listing, path=file.parent / name if listing.made else Path(listing.path))


def listings_in(folder: Path) -> dict[str, Listing]:
    return {file.stem: listing for file in folder.glob("*.json") if (listing := read_listing(file))}


def bundled_listings() -> dict[str, Listing]:
    """The models that came with Nosce. An installer may have changed their files' times."""
    return {
        name: replace(listing, modified_ns=listing.path.stat().st_mtime_ns, made=False)
        for name, listing in listings_in(bundled_models()).items()
        if listing.path.is_file()
    }


def write_listing(file: Path, listing: Listing) -> None:
    """Atomic. Nosce's own files are listed by name alone, so that their folder can be moved."""
    path = listing.path.name if listing.made else str(listing.path)
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_text(json.dumps(asdict(listing) | {"path": path}, indent=2), encoding="utf-8")
        move_durably(draft, file)
    finally:
        draft.unlink(missing_ok=True)


def move_durably(source: Path, target: Path) -> None:
    """Rename, but only once the contents would survive a power cut."""
    with source.open("rb+") as file:
        os.fsync(file.fileno())
    source.replace(target)

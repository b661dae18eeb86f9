"""The library's models that run on a server. Each is a file, ``NAME.server``."""

import itertools
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from nosce.engine.remote.endpoint import SUFFIX, Endpoint, address_from
from nosce.errors import NosceError
from nosce.weights.links import name_of_file


def endpoints_in(folder: Path) -> dict[Path, Endpoint]:
    """But for those of other users, which cannot be read."""
    found = {}
    for path in sorted(folder.glob(f"*{SUFFIX}")):
        with suppress(NosceError):
            found[path] = Endpoint.read(path)
    return found


def connect(folder: Path, typed: str, key: str | None, taken: Collection[str]) -> Path:
    """Keep what a server now runs. With no ``key``, it is the one that the address had."""
    from nosce.engine.remote.client import discover

    address = address_from(typed)
    known = {path: each for path, each in endpoints_in(folder).items() if each.address == address}
    if key is None:
        key = known[max(known, key=lambda path: path.stat().st_mtime_ns)].key if known else ""
    endpoint = discover(address, key.strip())
    same = (path for path, each in known.items() if each.served == endpoint.served)
    stem = f"{name_of_file(Path(endpoint.served.file))}-remote"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    paths = (folder / f"{name}{SUFFIX}" for name in names if name not in taken)
    path = next(itertools.chain(same, (path for path in paths if not path.exists())))
    endpoint.write(path)
    return path

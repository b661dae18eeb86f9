"""The names of models that come in several files.

The parts of a split model are GGUF files, which llama.cpp finds by name, given the first. Pieces
are the bytes of one GGUF file, cut up to pass a limit on uploads, and nothing reads them.
"""

import re
from pathlib import Path, PurePosixPath

from nosce.errors import NosceError

_PART = re.compile(r"-(\d{5})-of-(\d{5})(\.gguf)$", re.IGNORECASE | re.ASCII)
_PIECE = re.compile(r"(.*\.gguf)\.part(\d{1,3})of(\d{1,3})", re.IGNORECASE | re.ASCII)


def part_name(stem: str, number: int, count: int) -> str:
    """``number`` counts from 1. A model in one file gets no number."""
    return f"{stem}-{number:05}-of-{count:05}.gguf" if count > 1 else f"{stem}.gguf"


def all_parts(name: str) -> list[str]:
    """In order, given the name of any. Any other name comes back alone."""
    part = _PART.search(name)
    if not part or not 1 <= int(part[1]) <= int(part[2]):
        return [name]
    start, end = name[: part.start(1)], name[part.end(1) :]
    return [f"{start}{number:05}{end}" for number in range(1, int(part[2]) + 1)]


def parts_beside(path: Path) -> list[Path]:
    return [path.parent / name for name in all_parts(path.name)]


def whole_name(name: str) -> str:
    """The name that the model would have as one file."""
    return piece[1] if (piece := _PIECE.fullmatch(name)) else _PART.sub(r"\3", name)


def is_piece(name: str) -> bool:
    return bool(_PIECE.fullmatch(name))


def refuse_piece(name: str) -> None:
    if not (piece := _PIECE.fullmatch(PurePosixPath(name).name)):
        return
    whole, count = piece[1], piece[3]
    pieces = [f'"{whole}.part{n:0{len(piece[2])}}of{count}"' for n in range(1, int(count) + 1)]
    raise NosceError(
        f"{piece[0]} is one of {int(count)} pieces into which a GGUF file was cut. Get them all, "
        f'join them with `cat {" ".join(pieces)} > "{whole}"` (in Windows\' Command Prompt, '
        f'`copy /b {" + ".join(pieces)} "{whole}"`) and add the result.'
    )


def refuse_missing(missing: list[str], count: int) -> None:
    if missing:
        named = ", ".join(missing[:3]) + (f" and {len(missing) - 3} more" if missing[3:] else "")
        verb = "is" if len(missing) == 1 else "are"
        raise NosceError(f"{named} {verb} missing, of the {count} parts of a split model.")

"""A chat's part of the cache, as a file. Worker process only.

The file is a line of JSON and then llama.cpp's own state. Any fault in it means a fresh read.
"""

import contextlib
import json
import os
import zlib
from pathlib import Path

from nosce.engine.lane import Lane
from nosce.engine.model import common_length, llama


def save(lane: Lane, tokens: list[int], path: Path, fewest: int) -> bool:
    if lane.held(tokens) < fewest or not (state := lane.state(tokens)):
        return False
    held, data = state
    head = {"llama": llama.__version__, "tokens": held, "crc": _checksum(held, data)}
    draft = path.with_suffix(f".{os.getpid()}.part")
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with draft.open("wb") as file:
            file.write(json.dumps(head).encode() + b"\n")
            file.write(data)
        draft.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
        return False
    return True


def load(lane: Lane, tokens: list[int], path: Path) -> bool:
    try:
        with path.open("rb") as file:
            head = json.loads(file.readline())
            held = head["tokens"]
            if head["llama"] != llama.__version__:
                return False
            if common_length(held, tokens) <= lane.held(tokens):
                return False
            data = bytearray(os.fstat(file.fileno()).st_size - file.tell())
            file.readinto(data)
        whole = head["crc"] == _checksum(held, data)
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False
    return whole and lane.restore(held, data)


def _checksum(tokens: list[int], data: bytearray) -> int:
    return zlib.crc32(data, zlib.crc32(repr(tokens).encode()))

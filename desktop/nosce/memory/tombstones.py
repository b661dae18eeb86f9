"""The hashes that stay of what was erased, so that no import brings it back."""

import hashlib
import json
import zlib

from nosce.text.times import unix


def by_origin(source: str, chat_source_id: str | None, source_id: str | None) -> bytes:
    """It is a hash, since an id can be as telling as a file's name."""
    return _digest(source, chat_source_id, source_id)


def by_moment(kind: str, role: str | None, time: str, text: str) -> bytes:
    """For a memory in any export. It has one byte of the words: too little to test a guess."""
    second, text = int(unix(time)), text.strip()
    return _digest(kind, role, second, len(text), zlib.crc32(text.encode(errors="replace")) % 256)


def _digest(*facts: object) -> bytes:
    return hashlib.blake2b(json.dumps(facts).encode(), digest_size=16).digest()

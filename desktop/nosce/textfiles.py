"""Reads a user's text file, however it was saved."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from nosce.errors import NosceError

MAX_CHARACTERS = 100_000_000
"""Of a file that is read whole."""

_CHUNK_BYTES = 1 << 16
# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8-sig"),
)
_ESCAPED_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)
}


class NotText(NosceError):
    def __init__(self, name: object) -> None:
        super().__init__(f"{name} is not a text file in UTF-8, UTF-16 or Windows-1252.")


def encoding_of(start: bytes) -> str:
    """The Unicode encoding that a file's first bytes show; UTF-8 unless they show another."""
    for marks, encoding in _MARKS:
        if start.startswith(marks):
            return encoding
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 5 > 4 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def stream_text(file: IO[bytes], name: object) -> Iterator[str]:
    """The text in pieces, with ``\\n`` line ends. What is not Unicode is read as Windows-1252."""
    data = file.read(_CHUNK_BYTES)
    encoding = encoding_of(data)
    decoder = (
        _Utf8OrWindows()
        if encoding == "utf-8"
        else codecs.getincrementaldecoder(encoding)("replace")
    )
    lines = io.IncrementalNewlineDecoder(decoder, translate=True)
    try:
        text = lines.decode(data)
        # Further in, zeros are damage to one part, which a reader may be able to step over.
        if "\0" in text[:256]:
            raise NotText(name)
        while data:
            yield text
            data = file.read(_CHUNK_BYTES)
            text = lines.decode(data, final=not data)
        yield text
    except UnicodeDecodeError:
        raise NotText(name) from None


def read_text(path: Path, most: int = MAX_CHARACTERS) -> str:
    """The whole of ``stream_text``."""
    try:
        with path.open("rb") as file:
            text = "".join(_within_limit(stream_text(file, path), path, most))
    except OSError as error:
        raise NosceError(f"Cannot read {path}: {error.strerror}.") from error
    if "\0" in text:
        raise NotText(path)
    return text


def _within_limit(pieces: Iterator[str], path: Path, most: int) -> Iterator[str]:
    length = 0
    for piece in pieces:
        if (length := length + len(piece)) > most:
            raise NosceError(f"{path} is too big: it can have {most:,} characters. Split it.")
        yield piece


class _Utf8OrWindows(codecs.BufferedIncrementalDecoder):
    """Goes by the majority so far: a stray byte must not garble a whole UTF-8 file, and some
    Windows-1252 pairs, such as ``É”``, happen to be valid UTF-8."""

    _lead_of_utf8 = 0

    def _buffer_decode(self, input: object, errors: str, final: bool) -> tuple[str, int]:
        assert isinstance(input, bytes)
        text, used = codecs.utf_8_decode(input, "surrogateescape", final)
        if text.isascii():
            return text, used
        valid = len(input[:used].decode("utf-8", "ignore"))
        stray = len(text) - valid
        self._lead_of_utf8 += valid - len(text.encode("ascii", "ignore")) - stray
        if self._lead_of_utf8 <= 0:
            return input[:used].decode("cp1252"), used
        return text.translate(_ESCAPED_BYTES) if stray else text, used

"""Reads a user's text file, however it was saved."""

import codecs
from pathlib import Path

from nosce.errors import NosceError

_SAMPLE_BYTES = 1 << 16
# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8-sig"),
)


def encoding_of(start: bytes) -> str:
    """The Unicode encoding that a file's first bytes show; UTF-8 unless they show another."""
    for marks, encoding in _MARKS:
        if start.startswith(marks):
            return encoding
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 5 > 4 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def read_text(path: Path) -> str:
    """The text, with ``\\n`` line ends. What is not Unicode is read as Windows-1252."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise NosceError(f"Cannot read {path}: {error.strerror}.") from error
    encoding = encoding_of(data[:_SAMPLE_BYTES])
    for candidate in (encoding, "cp1252") if encoding == "utf-8" else (encoding,):
        try:
            text = data.decode(candidate)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise NosceError(f"{path} is not a text file in UTF-8, UTF-16 or Windows-1252.")

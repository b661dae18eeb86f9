"""A quick check that a file is a whole GGUF chat model, made before llama.cpp sees it.

``gguf.GGUFReader`` makes an array for every token, which takes seconds. This walks past them.
"""

import codecs
import math
import mmap
import stat
import struct
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nosce.engine.split import part_name, parts_beside, refuse_missing, refuse_piece
from nosce.errors import NosceError
from nosce.weights.kinds import Metadata, Shapes, only_for_ollama, other_kind

_MAGIC = b"GGUF"
_STRING, _ARRAY = 8, 9
_NUMBERS = {
    0: "B",
    1: "b",
    2: "H",
    3: "h",
    4: "I",
    5: "i",
    6: "f",
    7: "?",
    10: "Q",
    11: "q",
    12: "d",
}
_MAX_DIMENSIONS = 4


class NoTemplate(NosceError):
    """A language model that does not say how a chat is written out for it."""


@dataclass(frozen=True)
class _Header:
    metadata: Metadata
    tensors: Shapes

    @property
    def part(self) -> tuple[int, int]:
        """Which it is, from 1, and of how many."""
        number, count = self.metadata.get("split.no", 0), self.metadata.get("split.count", 0)
        if isinstance(number, int) and isinstance(count, int) and count > 1:
            return number + 1, count
        return 1, 1


class _Cursor:
    """Raises ``EOFError`` past the end of the data, and ``ValueError`` on nonsense."""

    def __init__(self, data: mmap.mmap, position: int) -> None:
        self._data = data
        self.position = position

    def skip(self, length: int) -> int:
        start = self.position
        self.position += length
        if self.position > len(self._data):
            raise EOFError
        return start

    def number(self, code: str) -> int:
        start = self.skip(struct.calcsize(code))
        value: int = struct.unpack_from("<" + code, self._data, start)[0]
        return value

    def text(self) -> str:
        start = self.skip(self.count(1))
        return self._data[start : self.position].decode(errors="replace")

    def count(self, least_bytes_each: int) -> int:
        count = self.number("Q")
        if count * least_bytes_each > len(self._data) - self.position:
            raise EOFError
        return count

    def value(self) -> str | int | None:
        """The next metadata value, or None for an array."""
        kind = self.number("I")
        if kind == _STRING:
            return self.text()
        if kind != _ARRAY:
            return self.number(_code(kind))
        kind = self.number("I")
        if kind == _STRING:
            self._skip_texts(self.count(8))
        else:
            self.skip(struct.calcsize(_code(kind)) * self.count(1))
        return None

    def _skip_texts(self, count: int) -> None:
        length_at, data, position = struct.Struct("<Q").unpack_from, self._data, self.position
        try:
            for _ in range(count):
                position += 8 + length_at(data, position)[0]
        except (struct.error, OverflowError):
            raise EOFError from None
        self.skip(position - self.position)


def _code(kind: int) -> str:
    if kind not in _NUMBERS:
        raise ValueError(f"a value has the unknown type {kind}")
    return _NUMBERS[kind]


def _tensor(cursor: _Cursor) -> tuple[str, tuple[int, ...], int]:
    """The next one's name and shape, and where it ends, in bytes from the start of the data."""
    from gguf import GGML_QUANT_SIZES

    name = cursor.text()
    dimensions = cursor.number("I")
    if dimensions > _MAX_DIMENSIONS:
        raise ValueError(f"a tensor has {dimensions} dimensions")
    shape = tuple(cursor.number("Q") for _ in range(dimensions))
    kind, offset = cursor.number("I"), cursor.number("Q")
    # A type newer than the gguf package may still be one that llama.cpp knows.
    block, block_bytes = GGML_QUANT_SIZES.get(kind, (1, 0))  # type: ignore[call-overload]
    return name, shape, int(offset + math.prod(shape) // block * block_bytes)


def _parse(name: str, data: mmap.mmap, whole: bool) -> _Header:
    cursor = _Cursor(data, len(_MAGIC))
    if (version := cursor.number("I")) not in (2, 3):
        raise NosceError(f"{name} is GGUF version {version}; Nosce reads versions 2 and 3.")
    count, fields = cursor.count(24), cursor.count(13)
    metadata = {cursor.text(): cursor.value() for _ in range(fields)}
    listed = [_tensor(cursor) for _ in range(count)]
    tensors = {tensor: shape for tensor, shape, _ in listed}
    data_bytes = max((end for *_, end in listed), default=0)
    alignment = metadata.get("general.alignment", 32)
    if not isinstance(alignment, int) or alignment <= 0:
        raise ValueError(f"its alignment is {alignment!r}")
    expected = cursor.position + -cursor.position % alignment + data_bytes
    if whole and tensors and len(data) < expected:
        raise NosceError(
            f"{name} is cut short: it has {len(data):,} of {expected:,} bytes. Download it again."
        )
    return _Header(metadata, tensors)


def _check_kind(name: str, metadata: Metadata, tensors: Shapes) -> None:
    if not tensors:
        raise NosceError(f"{name} is not a chat model: it holds no weights.")
    if kind := other_kind(metadata, tensors):
        raise NosceError(f"{name} is not a chat model: it is {kind}.")
    if only_for_ollama(metadata, tensors):
        raise NosceError(
            f"{name} is laid out in Ollama's own way, which llama.cpp does not read. "
            "Add the same model from the hub."
        )
    if not metadata.get("tokenizer.chat_template"):
        raise NoTemplate(
            f"{name} is not a chat model: it has no chat template, so it is probably a base "
            "model. Look for the model's Instruct or Chat version."
        )


def check_chat_gguf(path: Path, name: str = "") -> list[Path]:
    """Raise a ``NosceError`` that says what the file is, unless it is a chat model or part of one.

    Return the model's files, in order, all of which are whole.
    """
    refuse_piece(path.name)
    parts, name = parts_beside(path), name or str(path)
    # A model that was joined may have kept the name of one of its parts.
    if len(parts) == 1 or (path.exists() and _read_whole(path, name).part == (1, 1)):
        check_parts({name: path})
        return [path]
    refuse_missing([str(part) for part in parts if not part.exists()], len(parts))
    check_parts({str(part): part for part in parts})
    return parts


def check_parts(files: Mapping[str, Path]) -> None:
    """The same, given all of a model's files in order, by what messages call them."""
    headers = {name: _read_whole(path, name) for name, path in files.items()}
    for number, (name, header) in enumerate(headers.items(), 1):
        _check_place(name, header, number, len(files))
    name, first = next(iter(headers.items()))
    tensors = {key: shape for each in headers.values() for key, shape in each.tensors.items()}
    if len(files) > 1 and first.metadata.get("split.tensors.count") != len(tensors):
        raise NosceError(f"{name} and the other parts are not of one model. Download them again.")
    _check_kind(name, first.metadata, tensors)


def check_start(path: Path, name: str, number: int, count: int) -> None:
    """The same, as far as can be told from the start of a part that is still arriving."""
    with suppress(EOFError):
        header = _read(path, name, whole=False)
        _check_place(name, header, number, count)
        # Only the first part describes the model, and it need hold none of the weights.
        if number == 1 and (header.tensors or count == 1):
            _check_kind(name, header.metadata, header.tensors)


def _check_place(name: str, header: _Header, number: int, count: int) -> None:
    if header.part == (1, 1) != (number, count):
        raise NosceError(f"{name} is named as a part of a split model, and is not one.")
    if header.part != (number, count):
        raise NosceError(
            f"{name} is one of {header.part[1]} parts of a model. llama.cpp finds them by their "
            f"names, so this one's must end in {part_name('', *header.part)}."
        )


def _read_whole(path: Path, name: str) -> _Header:
    try:
        return _read(path, name, whole=True)
    except EOFError:
        raise NosceError(f"{name} is cut short within its header. Download it again.") from None


def is_web_page(start: bytes) -> bool:
    opening = start.removeprefix(codecs.BOM_UTF8).lstrip()[:16].lower()
    return opening.startswith((b"<!doctype", b"<html", b"<head", b"<body", b"<!--", b"<?xml"))


def _read(path: Path, name: str, whole: bool) -> _Header:
    try:
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            raise NosceError(f"{name} is not a file.")
        with path.open("rb") as file:
            start = file.read(256)
            if not start:
                raise NosceError(f"{name} is empty. Download it again.")
            if not _MAGIC.startswith(start[: len(_MAGIC)]):
                raise NosceError(f"{name} is not a GGUF model file.{_hint(path, start)}")
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                return _parse(name, data, whole)
    except ValueError as error:
        raise NosceError(f"{name} is damaged: {error}. Download it again.") from None
    except OSError as error:
        raise NosceError(f"Cannot read {path}: {error.strerror}.") from None


def _hint(path: Path, start: bytes) -> str:
    if is_web_page(start):
        return " It is a web page."
    if start.startswith(b"version https://git-lfs"):
        return " It is a Git LFS pointer: run `git lfs pull` to get the model."
    if start.startswith((b"lmgg", b"fmgg", b"tjgg")):
        return " It is in the older GGML format, which llama.cpp no longer reads."
    if start.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        return " It is an archive. If there is a GGUF file inside, unpack that and add it."
    if path.suffix == ".safetensors" or start[8:10] == b'{"':
        return " To convert a safetensors model, add the folder or repository that holds it."
    return ""

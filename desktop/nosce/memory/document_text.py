"""Gets the text out of a file."""

import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from nosce.errors import NosceError
from nosce.memory.store import MAX_DOCUMENT_CHARACTERS
from nosce.textfiles import read_text
from nosce.workers import Worker, WorkerDied

SUFFIXES = (".txt", ".text", ".md", ".markdown", ".pdf")
"""What is taken from a folder. A file that is named on its own may have any suffix."""

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_PAGE_SECONDS = 30


class BadDocument(NosceError):
    """A file that cannot be remembered. The message names it."""


def read_document(path: Path, between_pages: Callable[[], None]) -> str:
    try:
        if path.exists() and not path.is_file():
            raise BadDocument(f"{path} is not an ordinary file.")
        with path.open("rb") as stream:
            is_pdf = stream.read(1024).lstrip().startswith(b"%PDF-")
    except OSError as error:
        raise BadDocument(f"Cannot read {path}: {error.strerror}.") from error
    if is_pdf or path.suffix.lower() == ".pdf":
        text = _read_pdf(path, between_pages)
    else:
        text = _read_plain(path)
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise _too_big(path)
    # Ctrl+Z ends a file from DOS; a byte-order mark inside one comes of joining two.
    if not (text := text.replace("\ufeff", "").replace("\x1a", "").strip()):
        raise BadDocument(f"{path} is empty.")
    return text


def _read_plain(path: Path) -> str:
    try:
        text = read_text(path, MAX_DOCUMENT_CHARACTERS)
    except NosceError as error:
        raise BadDocument(str(error)) from error
    if len(_CONTROL.findall(text[:4096])) > len(text[:4096]) / 50:
        raise BadDocument(f"{path} is not a text file.")
    return text


def _read_pdf(path: Path, between_pages: Callable[[], None]) -> str:
    pages, length = [], 0
    with closing(Worker("PDF reader", "nosce.memory.pdf_worker:serve")) as worker:
        try:
            worker.send(path)
            while (page := worker.receive(_PAGE_SECONDS)) is not None:
                if isinstance(page, NosceError):
                    raise BadDocument(str(page))
                between_pages()
                pages.append(page)
                if (length := length + len(page)) > MAX_DOCUMENT_CHARACTERS:
                    raise _too_big(path)
        except WorkerDied as error:
            raise BadDocument(
                f"{path} is damaged, or has a page that takes over 1 GB or "
                f"{_PAGE_SECONDS} seconds to read."
            ) from error
    if not length:
        raise BadDocument(f"{path} has no text, and may be a scan. Run it through OCR first.")
    # PDFium gives U+FFFE for the hyphen of a word that is split over two lines.
    text = "\n\n".join(filter(None, pages)).replace("\r\n", "\n").replace("\ufffe", "")
    return _CONTROL.sub("", text)


def _too_big(path: Path) -> BadDocument:
    return BadDocument(
        f"{path} is too big: a document can have {MAX_DOCUMENT_CHARACTERS:,} characters. Split it."
    )

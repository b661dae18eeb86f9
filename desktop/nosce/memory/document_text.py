"""Gets the text out of a file."""

import re
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from nosce.errors import NosceError
from nosce.memory.store import MAX_DOCUMENT_CHARACTERS
from nosce.textfiles import read_text

SUFFIXES = (".txt", ".text", ".md", ".markdown", ".pdf")
"""What is taken from a folder. A file that is named on its own may have any suffix."""

_MAX_TEXT_BYTES = 4 * MAX_DOCUMENT_CHARACTERS + 4
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_PDFIUM = threading.Lock()  # PDFium may be in one call at a time, even on different files.


class BadDocument(NosceError):
    """A file that cannot be remembered. The message names it."""


def read_document(path: Path, between_pages: Callable[[], None]) -> str:
    try:
        if path.exists() and not path.is_file():
            raise BadDocument(f"{path} is not an ordinary file.")
        with path.open("rb") as stream:
            is_pdf = stream.read(1024).lstrip().startswith(b"%PDF-")
        size = path.stat().st_size
    except OSError as error:
        raise BadDocument(f"Cannot read {path}: {error.strerror}.") from error
    if is_pdf or path.suffix.lower() == ".pdf":
        text = _read_pdf(path, between_pages)
    else:
        text = _read_plain(path, size)
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise _too_big(path)
    # Ctrl+Z ends a file from DOS; a byte-order mark inside one comes of joining two.
    if not (text := text.replace("\ufeff", "").replace("\x1a", "").strip()):
        raise BadDocument(f"{path} is empty.")
    return text


def _read_plain(path: Path, size: int) -> str:
    if size > _MAX_TEXT_BYTES:
        raise _too_big(path)
    try:
        text = read_text(path)
    except NosceError as error:
        raise BadDocument(str(error)) from error
    if len(_CONTROL.findall(text[:4096])) > len(text[:4096]) / 50:
        raise BadDocument(f"{path} is not a text file.")
    return text


def _read_pdf(path: Path, between_pages: Callable[[], None]) -> str:
    import pypdfium2 as pdfium  # type: ignore[import-untyped]

    pages, length = [], 0
    try:
        with _PDFIUM, path.open("rb") as stream, closing(pdfium.PdfDocument(stream)) as pdf:
            for number in range(len(pdf)):
                between_pages()
                with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
                    pages.append(layer.get_text_range().strip())
                length += len(pages[-1])
                if length > MAX_DOCUMENT_CHARACTERS:
                    raise _too_big(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise BadDocument(f"{path} is encrypted. Save a copy with no password.") from error
        raise BadDocument(f"{path} is damaged, or is not a PDF.") from error
    if not length:
        raise BadDocument(f"{path} has no text, and may be a scan. Run it through OCR first.")
    # PDFium gives U+FFFE for the hyphen of a word that is split over two lines.
    text = "\n\n".join(filter(None, pages)).replace("\r\n", "\n").replace("\ufffe", "")
    return _CONTROL.sub("", text)


def _too_big(path: Path) -> BadDocument:
    return BadDocument(
        f"{path} is too big: a document can have {MAX_DOCUMENT_CHARACTERS:,} characters. Split it."
    )

"""Reads a PDF's text. PDFium is native code on untrusted input, so this is a worker process."""

from contextlib import closing
from pathlib import Path

from nosce.errors import NosceError
from nosce.workers import Link, limit_memory

MEMORY_BYTES = 1 << 30


def serve(link: Link) -> None:
    """Receive a path. Send each page's text and then None, or at any point an error."""
    import pypdfium2 as pdfium  # type: ignore[import-untyped]

    limit_memory(MEMORY_BYTES)
    path: Path = link.receive()
    try:
        with path.open("rb") as stream, closing(pdfium.PdfDocument(stream)) as pdf:
            for number in range(len(pdf)):
                with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
                    link.send(layer.get_text_range().strip())
        link.send(None)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            link.send(NosceError(f"{path} is encrypted. Save a copy with no password."))
        else:
            link.send(NosceError(f"{path} is damaged, or is not a PDF."))

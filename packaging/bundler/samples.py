"""A small file for each of the readers, which a bundle has to have whole."""

import sys
from pathlib import Path

from bundler.layout import ROOT


def write_samples(folder: Path) -> int:
    """Returns how many. The test suite's own writers make them."""
    sys.path.insert(0, str(ROOT / "tests"))
    from support import documents as made  # type: ignore[import-not-found]

    files = {
        "lease.pdf": made.pdf(b"The rent is due on the third of each month."),
        "letter.docx": made.docx(f"<w:p>{made.run('The plumber comes on Friday.')}</w:p>"),
        "minutes.odt": made.odt("<text:p>The choir meets in the library.</text:p>"),
        "memo.rtf": rb"{\rtf1 The parcel is with the neighbour.}",
        "story.epub": made.epub("<p>The lighthouse keeper counted ships.</p>"),
        "page.html": b"<h1>Ferries</h1><p>The last one leaves at nine.</p>",
        "prices.xlsx": made.xlsx({"Prices": [["Item", "Price"], ["Tea", 3]]}),
        "guests.csv": "Name;Stadt\nJürgen Müller;Köln\nZoë Weiß;Düsseldorf\n".encode("cp1252"),
    }
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return len(files)

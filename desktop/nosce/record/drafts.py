"""Takes text out of the unsent drafts that the window keeps in ``window.ini``, without Qt."""

import re
from collections.abc import Collection
from pathlib import Path

from nosce.record.copying import put_in_place
from nosce.record.folder import WINDOW

_DRAFTS = re.compile(rb"(?<=^\[drafts\])(?:\r?\n(?!\[).*)*", re.MULTILINE)
# Qt writes a value on one line, in quotes if need be, with these escapes.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def cut_from_drafts(home: Path, texts: Collection[str], chat_id: str | None = None) -> None:
    """The rest of each draft stays. That of the chat goes whole."""
    path = home / WINDOW
    if not path.is_file() or not (found := _DRAFTS.search(before := path.read_bytes())):
        return
    lines = found[0].decode(errors="surrogateescape").split("\n")
    escaped = sorted((text.translate(_ESCAPES) for text in texts), key=len, reverse=True)
    kept = []
    for place, equals, draft in (line.partition("=") for line in lines):
        if place != chat_id:
            for text in escaped:
                draft = draft.replace(text, "")
            kept.append(place + equals + draft)
    if kept != lines:
        drafts = "\n".join(kept).encode(errors="surrogateescape")
        new = path.with_suffix(".part")
        new.write_bytes(before[: found.start()] + drafts + before[found.end() :])
        put_in_place(new, path.resolve())

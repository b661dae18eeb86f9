"""Says what a file is, when it holds no chats."""

from pathlib import Path, PurePosixPath

from nosce.exchange.formats.common import label

_EXPECTED = "Nosce imports ChatGPT, Claude, Open WebUI and Nosce exports, and Messages JSONL."
_LINKS = (
    "is a list of download links, not the export itself. Open the links in a browser, and import "
    "the ZIP files that they give: Nosce fetches nothing"
)
_DOCUMENT = "is a document. To remember it, add it to the memory as a file"
_BY_SUFFIX = {
    **dict.fromkeys((".pdf", ".txt", ".md"), _DOCUMENT),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".gif", ".webp"), "is a picture"),
    **dict.fromkeys((".csv", ".tsv"), "is a table"),
    **dict.fromkeys(
        (".gz", ".tgz", ".tar", ".7z", ".rar", ".xz", ".bz2"),
        "is an archive, but not a ZIP. Unpack it, and import the folder",
    ),
    **dict.fromkeys((".db", ".sqlite"), "is a database. Export the chats from its program"),
    ".gguf": "is a model. To add it: nosce models add",
}
_MOST_NAMED = 3


def describe_start(name: str, start: str | None) -> str:
    """For a file that is not JSON. ``start`` is None if it is not text either."""
    if start == "":
        return "is empty"
    if start and start.lstrip()[:20].lower().startswith(("<!doctype html", "<html")):
        return "is a web page. Import the export's ZIP, or its conversations.json"
    otherwise = "is not a text file" if start is None else "is text, but not JSON"
    return _BY_SUFFIX.get(PurePosixPath(name).suffix.lower(), otherwise)


def describe_entry(value: object) -> str:
    """For a file of JSON, by its first entry."""
    if _has_download_link(value):
        return _LINKS
    if not isinstance(value, dict):
        return "is JSON, but its entries are not objects"
    if "table" in value and "row" in value:
        return "is part of a Nosce export, without its first line"
    if "role" in value and "content" in value:
        return 'holds loose messages. Put each chat on one line, as {"messages": [...]}'
    keys = ", ".join(f'"{(label(key) or "")[:30]}"' for key in list(value)[:5])
    return f"is JSON with the keys {keys}" if keys else "is JSON with nothing in it"


def no_chats(path: Path, descriptions: list[str]) -> str:
    named = sorted(descriptions, key=lambda text: _LINKS not in text)[:_MOST_NAMED]
    if more := len(descriptions) - len(named):
        named.append(f"{more:,} more had none either.")
    found = " ".join(named) or "It has no JSON file."
    return f"There are no chats in {path}. {found} {_EXPECTED}"


def _has_download_link(value: object, key: str = "") -> bool:
    if isinstance(value, dict):
        return any(_has_download_link(inner, name) for name, inner in value.items())
    if isinstance(value, list):
        return any(_has_download_link(inner, key) for inner in value[:10])
    if not (isinstance(value, str) and value.startswith(("https://", "http://"))):
        return False
    return any(word in (key + value).lower() for word in ("export", "download", ".zip"))

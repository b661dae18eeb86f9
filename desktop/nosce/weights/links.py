"""What a typed or pasted source stands for: a path, a repository on the hub, or a web address."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from nosce.engine.split import all_parts, whole_name
from nosce.errors import NosceError

_HUB = re.compile(r"(https?://)?(www\.)?(huggingface|hf)\.co/|hf://(models/)?", re.IGNORECASE)
_NAME = r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(:(?P<quant>[\w.-]+))?"
_PAGE = _NAME + r"(/(blob|resolve|tree)/(?P<revision>refs/pr/\d+|[^/]+)(/(?P<path>.+?))?)?/?"
_NOT_MODELS = ("datasets/", "spaces/", "collections/", "papers/", "blog/", "docs/")
_MAX_NAME_BYTES = 150


@dataclass(frozen=True)
class HubLink:
    """``path`` is a file or a folder in the repository, and ``revision`` None for the newest."""

    repository: str
    quant: str | None = None
    revision: str | None = None
    path: str = ""

    def __str__(self) -> str:
        return self.repository + (f"@{self.revision}" if self.revision else "")


@dataclass(frozen=True)
class WebLink:
    url: str
    sha256: str | None = None

    @property
    def file(self) -> str:
        return unquote(urlsplit(self.url).path).rpartition("/")[2]

    @property
    def parts(self) -> list["WebLink"]:
        """The links to all of a split model, given that to one part, which keeps its hash."""
        address, mark, query = self.url.partition("?")
        urls = [part + mark + query for part in all_parts(address)]
        return [self if url == self.url else WebLink(url) for url in urls]

    def __str__(self) -> str:
        """Without any password."""
        return re.sub(r"//[^/?]*@", "//", self.url, count=1)


def parse_link(text: str) -> HubLink | WebLink | None:
    """None if it is neither a link nor a hub name. Nothing is looked up."""
    text = text.strip()
    mirror = os.environ.get("HF_ENDPOINT", "").rstrip("/") + "/"
    if hub := _HUB.match(text):
        if link := _hub_page(text[hub.end() :]):
            return link
        raise NosceError(f"{text} is not the page of a model, or of a file in one.")
    if re.match(r"https?://", text, re.IGNORECASE):
        link = _hub_page(text[len(mirror) :]) if text.startswith(mirror) else None
        return link if link and not _is_gguf(link.repository) else _web_link(text)
    if re.fullmatch(_NAME, text, re.ASCII) and not _is_gguf(text.partition(":")[0]):
        return _hub_page(text)
    return None


def links_to_a_model(text: str) -> bool:
    try:
        link = parse_link(text)
    except NosceError:
        return False
    return isinstance(link, HubLink) or (link is not None and _is_gguf(link.file))


def existing_path(text: str) -> Path | None:
    """Also as file managers copy it: in quotation marks, or as a ``file:`` address."""
    bare = text.strip().strip("\"'")
    if bare.startswith("file://"):
        bare = unquote(re.sub(r"^file://(localhost)?(/(?=[A-Za-z]:))?", "", bare))
    for each in filter(None, (text, bare)):
        # Links stay unresolved: in the hub's cache, only the link has the file's name.
        path = os.path.abspath(os.path.expanduser(each))  # noqa: PTH100, PTH111
        if os.path.exists(path):  # noqa: PTH110
            return Path(path)
    return None


def name_from(title: str) -> str:
    """A model's name, which is safe as a file's."""
    title = re.sub(r"\.gguf$", "", whole_name(title).lower())
    name = re.sub(r"[^\w.]+", "-", title).encode()[:_MAX_NAME_BYTES]
    return name.decode(errors="ignore").strip("-.") or "model"


def name_of_file(path: Path) -> str:
    return name_from(Path(whole_name(path.name)).stem)


def _is_gguf(name: str) -> bool:
    return whole_name(name).lower().endswith(".gguf")


def _hub_page(address: str) -> HubLink | None:
    page, _, query = address.partition("#")[0].partition("?")
    found = re.fullmatch(_PAGE, page, re.ASCII)
    if not found or page.startswith(_NOT_MODELS):
        return None
    revision = unquote(found["revision"] or "main")
    return HubLink(
        found["repository"].removesuffix(".git"),
        None if found["quant"] == "latest" else found["quant"],
        None if revision == "main" else revision,
        unquote(found["path"] or "") or parse_qs(query).get("show_file_info", [""])[0],
    )


def _web_link(text: str) -> WebLink:
    url, _, fragment = text.partition("#")
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.port == 0:
            raise ValueError("it names no server")
    except ValueError as error:
        raise NosceError(f"{WebLink(url)} is not a web address: {error}.") from None
    key, _, digest = fragment.lower().partition("=")
    if key != "sha256":
        return WebLink(url)
    if not re.fullmatch(r"[0-9a-f]{64}", digest):
        raise NosceError(f"'{digest}' is not a SHA-256, which has 64 hexadecimal digits.")
    return WebLink(url, digest)

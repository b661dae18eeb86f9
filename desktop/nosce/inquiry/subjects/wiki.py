"""Reads pages from a MediaWiki site. It contacts only the host whose address the user gave."""

import email.utils
import http.client
import json
import os
import re
import ssl
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from functools import partial
from html.parser import HTMLParser
from typing import IO, Any
from urllib.parse import quote, urlencode, urlsplit

import truststore

from nosce import __version__
from nosce.errors import NosceError
from nosce.progress import OnProgress, Progress, wait

_PAGES = 3
_SECONDS = 20
_MOST_BYTES = 8_000_000
_STAGE = "Reading the wiki"
_CONTACT = "NOSCE_CONTACT"
# Wikimedia counts requests by the minute.
_RETRIES, _USUAL_WAIT_S, _LONGEST_WAIT_S = 2, 5, 60


@dataclass(frozen=True)
class Page:
    title: str
    address: str
    text: str


class _NoApi(NosceError):
    """The address answered, but not as MediaWiki's API does."""


class _Busy(NosceError):
    def __init__(self, api: str, seconds: float) -> None:
        when = f"in {seconds:.0f} seconds" if seconds > _LONGEST_WAIT_S else "later"
        advice = f" Wikimedia allows more if you put your email address or user page in {_CONTACT}."
        super().__init__(
            f"{api} has had too many requests (HTTP 429). Try again {when}."
            + ("" if _contact() else advice)
        )
        self.seconds = seconds


def api_addresses(address: str) -> list[str]:
    """Where the API may be, given the address of the site, of one of its pages, or of api.php."""
    try:
        parts = urlsplit(address.strip() if "://" in address else f"https://{address.strip()}")
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        usable = usable and not re.search(r"[\s@\x00-\x1f]", parts.netloc)
        site = f"{parts.scheme}://{parts.netloc.encode('idna').decode()}"
        path = quote(parts.path, safe="/%").rstrip("/")
    except ValueError:
        usable = False
    if not usable:
        raise NosceError(
            f"{address!r} is not a wiki's address. Give one that starts with http:// or https://, "
            "with no user name or password."
        )
    if path.endswith("/api.php"):
        return [site + path]
    base = re.sub(r"/wiki/.*|/index\.php.*", "", path)
    folders = dict.fromkeys([f"{base}/w", base, base.removesuffix("/wiki") + "/w"])
    return [f"{site}{folder}/api.php" for folder in folders]


def search(address: str, name: str, on_progress: OnProgress) -> list[Page]:
    """The best few pages for a name, as plain text."""
    on_progress(Progress(_STAGE))
    for api in api_addresses(address):
        try:
            found = _ask(
                api, on_progress, action="query", list="search", srsearch=name, srlimit=_PAGES
            )
        except _NoApi:
            continue
        try:
            titles = [_valid(hit["title"]) for hit in found["query"]["search"][:_PAGES]]
            pages = []
            for done, title in enumerate(titles):
                on_progress(Progress(_STAGE, done, len(titles)))
                link = api.removesuffix("api.php") + "index.php?" + urlencode({"title": title})
                pages.append(Page(title, link, _valid(_text_of(api, title, on_progress)).strip()))
        except (KeyError, TypeError, AttributeError):
            raise NosceError(f"{api} did not answer as a MediaWiki site does.") from None
        return [page for page in pages if page.text]
    raise NosceError(
        f"No MediaWiki API was found at {address}. Give the address of the site's api.php, which "
        "its page Special:Version lists."
    )


def _text_of(api: str, title: str, on_progress: OnProgress) -> str:
    """Plain extracts come from an extension that many wikis lack. Every wiki can give HTML."""
    ask = partial(_ask, api, on_progress)
    answer = ask(action="query", prop="extracts", explaintext=1, redirects=1, titles=title)
    pages = answer.get("query", {}).get("pages", {})
    for page in pages.values() if isinstance(pages, dict) else pages:
        if "missing" in page:
            return ""
        if page.get("extract"):
            return re.sub(r"\n+", "\n\n", page["extract"])
    html = ask(action="parse", page=title, prop="text", redirects=1)["parse"]["text"]
    reader = _Prose()
    reader.feed(html["*"] if isinstance(html, dict) else html)
    return "\n\n".join(filter(None, (" ".join(each.split()) for each in reader.paragraphs)))


def _ask(api: str, on_progress: OnProgress, **query: object) -> dict[str, Any]:
    for _ in range(_RETRIES):
        try:
            return _ask_once(api, query)
        except _Busy as busy:
            if busy.seconds > _LONGEST_WAIT_S:
                raise
            wait(busy.seconds, "Waiting for the wiki, which is busy", on_progress)
    return _ask_once(api, query)


def _ask_once(api: str, query: dict[str, object]) -> dict[str, Any]:
    about = _contact() or "a desktop assistant"
    request = urllib.request.Request(
        f"{api}?{urlencode(query | {'format': 'json'})}",
        headers={"User-Agent": f"Nosce/{__version__} ({about})"},
    )
    # The system's own certificates: a frozen app on macOS has no others.
    secure = urllib.request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    opener = urllib.request.build_opener(_SameHost, secure)
    try:
        with opener.open(request, timeout=_SECONDS) as response:
            body, deadline = b"", time.monotonic() + _SECONDS
            while chunk := response.read1(1 << 18):
                if len(body := body + chunk) > _MOST_BYTES or time.monotonic() > deadline:
                    raise NosceError(f"The answer from {api} is too long, or too slow.")
        answer = json.loads(body)
    except urllib.error.HTTPError as error:
        error.close()
        if error.code == http.HTTPStatus.TOO_MANY_REQUESTS:
            raise _Busy(api, _seconds(error.headers.get("Retry-After", ""))) from None
        fault = _NoApi if error.code == http.HTTPStatus.NOT_FOUND else NosceError
        raise fault(f"{api} answered {error.code} ({error.reason}).") from None
    except (OSError, http.client.HTTPException) as error:
        raise NosceError(f"Cannot reach {api}: {getattr(error, 'reason', error)}.") from None
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict):
        raise _NoApi(f"{api} did not answer as a MediaWiki site does.")
    if refusal := answer.get("error"):
        cause = refusal.get("info", refusal) if isinstance(refusal, dict) else refusal
        raise NosceError(f"{api} refused: {_valid(str(cause))[:200]}")
    return answer


def _contact() -> str:
    """Wikimedia wants that of whoever makes the requests, so only the user can give one."""
    contact = os.environ.get(_CONTACT, "").strip()
    if not (contact.isascii() and contact.isprintable()):
        raise NosceError(f"{_CONTACT} must be an email address or a web address, in plain ASCII.")
    return contact


def _seconds(retry_after: str) -> float:
    """The header holds a count of seconds, or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return email.utils.parsedate_to_datetime(retry_after).timestamp() - time.time()
    except (ValueError, OverflowError):
        return _USUAL_WAIT_S


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()


class _SameHost(urllib.request.HTTPRedirectHandler):
    def redirect_request(
        self, req: urllib.request.Request, fp: IO[bytes], code: int, *rest: Any
    ) -> urllib.request.Request | None:
        old, new = urlsplit(req.full_url), urlsplit(rest[-1])
        if new.netloc != old.netloc or new.scheme not in (old.scheme, "https"):
            fp.close()
            raise NosceError(
                f"{old.netloc} redirects to {new.scheme}://{new.netloc}. If that is the wiki, "
                "give its address."
            )
        return super().redirect_request(req, fp, code, *rest)


class _Prose(HTMLParser):
    """Keeps the paragraphs and list items, without tables, footnote marks or references."""

    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[str] = []
        self._open = 0
        self._skipped: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        cited = tag in ("sup", "ol") and "reference" in (dict(attrs).get("class") or "")
        if cited or tag in ("table", "style", "script", "figure", *self._skipped[-1:]):
            self._skipped.append(tag)
        elif tag in ("p", "li") and not self._skipped:
            self._open += 1
            self.paragraphs.append("")

    def handle_endtag(self, tag: str) -> None:
        if tag in self._skipped[-1:]:
            self._skipped.pop()
        elif tag in ("p", "li") and self._open and not self._skipped:
            self._open -= 1

    def handle_data(self, data: str) -> None:
        if self._open and not self._skipped:
            self.paragraphs[-1] += data

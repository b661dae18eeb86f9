"""A repository's listing on the hub. It runs in a worker, and its errors are clauses."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from huggingface_hub import (
    HfApi,
    ModelInfo,
    errors,
    get_session,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

from nosce.engine.split import all_parts, refuse_missing, refuse_piece
from nosce.errors import NosceError
from nosce.progress import OnProgress
from nosce.weights.choice import choose_file, model_files
from nosce.weights.download import request_headers
from nosce.weights.links import HubLink
from nosce.weights.refusals import lost_connection, persist, refusal, web_page
from nosce.weights.remote import Remote, Unreachable

_TIMEOUT_S = 30
_MOST_REDIRECTS = 5


class Repository:
    """One commit of a repository."""

    def __init__(self, name: str, revision: str | None, on_progress: OnProgress) -> None:
        listing = persist(partial(_listing, name, revision), on_progress)
        self._name, self._commit, self._on_progress = name, listing.sha, on_progress
        self.files = {file.rfilename: file for file in listing.siblings or []}

    def cached(self, name: str) -> Path | None:
        return _cached(self._name, name, self._commit)

    def remote(self, name: str) -> Remote:
        url, file = hf_hub_url(self._name, name, revision=self._commit), self.files[name]
        if file.lfs:
            return Remote(url, name, file.lfs.size, _digest(file.lfs.sha256), on_hub=True)
        if file.size is not None:
            return Remote(url, name, file.size, on_hub=True)
        return persist(partial(_described, url, name), self._on_progress)


def look_up(
    link: HubLink, usual_file: str, on_progress: OnProgress
) -> tuple[Remote, ...] | Path | None:
    """The GGUF files that are meant, or the first if the hub's cache has all. None: convert it."""
    try:
        repository = Repository(link.repository, link.revision, on_progress)
    except Unreachable:
        if cached_checkpoint(link.repository, link.revision) and not link.path:
            return None
        raise
    name = usual_file if usual_file in repository.files else _file_meant(link, repository)
    if name is None:
        return None
    parts = all_parts(name)
    refuse_missing([part for part in parts if part not in repository.files], len(parts))
    cached = [repository.cached(part) for part in parts]
    return cached[0] if all(cached) else tuple(map(repository.remote, parts))


def cached_checkpoint(repository: str, revision: str | None) -> Path | None:
    """The folder in the hub's cache that holds the repository's safetensors."""
    config = _cached(repository, "config.json", revision)
    return config.parent if config and any(config.parent.glob("*.safetensors")) else None


def _file_meant(link: HubLink, repository: Repository) -> str | None:
    names = list(repository.files)
    refuse_piece(link.path)
    if link.path.lower().endswith(".gguf"):
        if link.path not in names:
            raise NosceError(f"it has no file {link.path}")
        if link.quant:
            raise NosceError(f"{link.path} is used as it is, so it cannot be made {link.quant}")
        return link.path
    inside = [name for name in names if name.startswith(f"{link.path}/")]
    files = model_files(inside or names)
    convertible = "config.json" in names and any(name.endswith(".safetensors") for name in names)
    if not files:
        if not convertible and any(name.lower().endswith(".gguf") for name in names):
            raise NosceError("its GGUF files are only companions of a model, such as a projector")
        return None
    try:
        return choose_file(files, link.quant)
    except NosceError:
        if convertible:
            return None
        raise


def _listing(name: str, revision: str | None, with_token: bool) -> ModelInfo:
    with _hub_errors():
        return HfApi(token=None if with_token else False).model_info(
            name, revision=revision, timeout=_TIMEOUT_S, files_metadata=True
        )


def _described(url: str, name: str, with_token: bool) -> Remote:
    """Some mirrors list only the names. The hub's tag for a large file is its SHA-256."""
    session, sent = get_session(), request_headers(True, with_token)
    request = session.build_request("HEAD", url, headers=sent, timeout=_TIMEOUT_S)
    for _ in range(_MOST_REDIRECTS):
        with _hub_errors():
            response = session.send(request, follow_redirects=False)
        if response.next_request is None or "x-linked-size" in response.headers:
            break
        request = response.next_request
    headers = response.headers
    if not (response.is_success or "x-linked-size" in headers):
        raise refusal(response, on_hub=True)
    size = headers.get("x-linked-size") or headers.get("content-length", "")
    tag = headers.get("x-linked-etag") or headers.get("etag", "")
    return Remote(url, name, int(size) if size.isdigit() else None, _digest(tag), on_hub=True)


def _digest(tag: str) -> str | None:
    found = re.fullmatch(r'(W/)?"?([0-9a-f]{64})"?', tag)
    return found[2] if found else None


def _cached(repository: str, name: str, commit: str | None) -> Path | None:
    found = try_to_load_from_cache(repository, name, revision=commit)
    return Path(found) if isinstance(found, str) else None


@contextmanager
def _hub_errors() -> Iterator[None]:
    try:
        yield
    except errors.HfHubHTTPError as error:
        raise refusal(error.response, on_hub=True) from None
    except errors.HFValidationError:
        raise NosceError("no repository can have that name") from None
    except json.JSONDecodeError:
        raise web_page(on_hub=True) from None
    except (httpx.HTTPError, errors.OfflineModeIsEnabled) as error:
        raise lost_connection(error, on_hub=True) from None

"""Where a safetensors model's files come from: a folder, or a repository on the hub."""

import errno
import hashlib
import json
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from nosce.errors import NosceError
from nosce.progress import OnProgress, Progress

_LISTING_TIMEOUT_S = 30


class Source(Protocol):
    @property
    def names(self) -> Collection[str]:
        """The files at its top level."""

    def fetch(self, names: list[str]) -> list[Path]:
        """Where to read each of these files, which must all be among ``names``."""


def read_json(source: Source, name: str) -> dict[str, Any]:
    """The object in one of a model's files; empty if there is no such file."""
    if name not in source.names:
        return {}
    try:
        value = json.loads(source.fetch([name])[0].read_bytes())
    except (ValueError, RecursionError) as error:
        raise NosceError(f"its {name} is not valid JSON ({error})") from None
    if not isinstance(value, dict):
        raise NosceError(f"its {name} does not hold a JSON object")
    return value


def require_space(folder: Path, needed: int) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        raise OSError(
            errno.ENOSPC,
            f"it needs {needed / 1e6:,.0f} MB of disk space, and {free / 1e6:,.0f} MB is free",
        )


class FolderSource:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.names = {path.name for path in folder.iterdir() if path.is_file()}

    def fetch(self, names: list[str]) -> list[Path]:
        return [self._folder / name for name in names]


class HubSource:
    """One commit of a repository.

    Files in the hub's own cache are read there. The rest go to ``scratch`` and not to that cache,
    since they are of no use once the model is converted.
    """

    def __init__(self, repository: str, scratch: Path, on_progress: OnProgress) -> None:
        from huggingface_hub import HfApi

        self._repository = repository
        self._scratch = scratch
        self._on_progress = on_progress
        with _hub_errors():
            listing = HfApi().model_info(repository, timeout=_LISTING_TIMEOUT_S)
        self._commit = listing.sha
        listed = (file.rfilename for file in listing.siblings or [])
        self.names = {name for name in listed if re.fullmatch(r"\w[\w .+-]*", name)}

    def fetch(self, names: list[str]) -> list[Path]:
        paths = {name: _cached(self._repository, name, self._commit) for name in names}
        missing = [n for n in names if not paths[n] and not (self._scratch / n).exists()]
        if missing:
            with _hub_errors():
                self._download(missing)
        return [paths[name] or self._scratch / name for name in names]

    def _download(self, names: list[str]) -> None:
        from huggingface_hub import constants, get_hf_file_metadata, get_session, hf_hub_url
        from huggingface_hub.utils import (  # type: ignore[attr-defined]
            build_hf_headers,
            hf_raise_for_status,
        )

        urls = [hf_hub_url(self._repository, name, revision=self._commit) for name in names]
        promised = [get_hf_file_metadata(url, timeout=_LISTING_TIMEOUT_S) for url in urls]
        done, total = 0, sum(file.size or 0 for file in promised)
        require_space(self._scratch, total)
        # The small files come one by one, and would each run the bar from end to end.
        weights = names[0].endswith(".safetensors")
        for name, url, file in zip(names, urls, promised, strict=True):
            digest = hashlib.sha256()
            with (
                get_session().stream(
                    "GET",
                    url,
                    headers=build_hf_headers(),
                    follow_redirects=True,
                    timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT,
                ) as response,
                (self._scratch / name).open("wb") as out,
            ):
                hf_raise_for_status(response)
                for chunk in response.iter_bytes():
                    out.write(chunk)
                    digest.update(chunk)
                    done += len(chunk)
                    if weights:
                        self._on_progress(Progress("Downloading", done, total))
                size = out.tell()
            # The hub's tag for a large file is its SHA-256.
            hashed = re.fullmatch(r"[0-9a-f]{64}", file.etag or "")
            if file.size not in (None, size) or (hashed and file.etag != digest.hexdigest()):
                raise NosceError(f"{name} arrived damaged. Try again")


class HubUnreachable(NosceError):
    """The hub did not answer, as opposed to answering no."""


def open_repository(repository: str, scratch: Path, on_progress: OnProgress) -> Source:
    """The repository as it is on the hub, or as it was cached if the hub is out of reach."""
    try:
        return HubSource(repository, scratch, on_progress)
    except HubUnreachable:
        config = _cached(repository, "config.json", None)
        if config is None or not any(config.parent.glob("*.safetensors")):
            raise
        return FolderSource(config.parent)


def _cached(repository: str, name: str, commit: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(repository, name, revision=commit)
    return Path(found) if isinstance(found, str) else None


@contextmanager
def _hub_errors() -> Iterator[None]:
    from huggingface_hub import errors
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    try:
        yield
    except errors.GatedRepoError:
        raise NosceError(
            "it is gated. Accept its terms on the hub, and put your access token in HF_TOKEN"
        ) from None
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if status in (401, 403, 404):
            raise NosceError(
                f"the hub has no such model, or does not let you read it (HTTP {status})"
            ) from None
        raise HubUnreachable(f"the hub answered with HTTP {status}. Try again later") from None
    except (httpx.HTTPError, errors.OfflineModeIsEnabled, json.JSONDecodeError) as error:
        raise HubUnreachable(
            f"the connection to the hub failed ({error}). Check the network and try again"
        ) from None

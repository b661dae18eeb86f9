"""The GGUF files that other programs keep on this computer. Nothing here writes."""

import functools
import itertools
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import platformdirs

from nosce.engine.split import parts_beside, whole_name
from nosce.errors import NosceError
from nosce.textfiles import read_text
from nosce.weights.choice import model_files
from nosce.weights.header import NoTemplate, check_chat_gguf
from nosce.weights.links import name_from

_DEEPEST = 5
_OLLAMA_WEIGHTS = "application/vnd.ollama.image.model"
_OLLAMA_SERVICES = ("/usr/share/ollama/.ollama/models", "/var/lib/ollama/models")


@dataclass(frozen=True)
class Found:
    """``problem`` says why Nosce cannot use the file, and is empty if it can."""

    name: str
    path: Path
    program: str
    size: int
    problem: str = ""


def held_by_other_programs() -> list[Found]:
    """Each file once, under a name of its own, and not yet checked."""
    found: dict[str, Found] = {}
    seen = set()
    for program, search in _PROGRAMS.items():
        for title, path in search():
            with suppress(OSError, ValueError):  # A link to nothing, or a file that has just gone.
                sizes = [part.stat().st_size for part in parts_beside(path) if part.exists()]
                if sizes and (real := path.resolve()) not in seen:
                    seen.add(real)
                    wanted = name_from(title)
                    numbered = (wanted if n == 1 else f"{wanted}-{n}" for n in itertools.count(1))
                    name = next(name for name in numbered if name not in found)
                    found[name] = Found(name, path, program, sum(sizes))
    return list(found.values())


def checked(found: Found) -> Found:
    """With its ``problem``, which takes reading the file's header."""
    try:
        modified = found.path.stat().st_mtime_ns
    except OSError:
        modified = 0
    return replace(found, problem=_problem(found, modified))


@functools.lru_cache(maxsize=256)
def _problem(found: Found, modified_ns: int) -> str:
    try:
        check_chat_gguf(found.path, "It")
    except NosceError as error:
        if isinstance(error, NoTemplate) and found.program == "Ollama":
            return (
                "It has no chat template: Ollama keeps one beside it, in a form that only Ollama "
                "reads. Add the same model from the hub."
            )
        return str(error)
    return ""


def lm_studio_homes() -> list[Path]:
    user = Path.home()
    homes = _folders(_text(user / ".lmstudio-home-pointer").strip('"'))
    return [*homes, user / ".lmstudio", user / ".cache" / "lm-studio"]


def _lm_studio() -> Iterator[tuple[str, Path]]:
    for home in lm_studio_homes():
        chosen = _folders(_json(home / "settings.json").get("downloadsFolder"))
        for folder in (*chosen, home / "models"):
            yield from _ggufs(folder)


def jan_folders() -> list[Path]:
    data = platformdirs.user_data_path(roaming=True)
    config = platformdirs.user_config_path(roaming=True)
    flatpak = Path.home() / ".var" / "app" / "ai.jan.Jan" / "data"
    homes = [home / name for home in (data, config, flatpak) for name in ("Jan", "jan.ai.app")]
    chosen = _folders(*(_json(home / "settings.json").get("data_folder") for home in homes))
    return [*chosen, *(home / "data" for home in homes), Path.home() / "jan"]


def _jan() -> Iterator[tuple[str, Path]]:
    for folder in jan_folders():
        yield from _ggufs(folder / "llamacpp" / "models")
        yield from _ggufs(folder / "models")


def _ollama() -> Iterator[tuple[str, Path]]:
    chosen = (*_chosen_in_ollama(), os.environ.get("OLLAMA_MODELS"))
    for store in _folders(*chosen, "~/.ollama/models", *_OLLAMA_SERVICES):
        # A manifest is at REGISTRY/OWNER/MODEL/TAG. One in the newer tree hides its older self.
        newer = list(_files(store / "manifests-v2"))
        hidden = {file.parts[-3:] for file in newer}
        older = [file for file in _files(store / "manifests") if file.parts[-3:] not in hidden]
        for manifest in newer + older:
            if blob := _ollama_weights(store, _json(manifest)):
                tag = "" if manifest.name == "latest" else manifest.name
                yield f"{manifest.parent.name} {tag} ollama", blob


def _chosen_in_ollama() -> Iterator[object]:
    """The folder that is picked in the settings of Ollama's app."""
    for home in (platformdirs.user_data_path() / "Ollama", Path.home() / ".ollama"):
        with suppress(OSError, ValueError, sqlite3.Error):
            # Even a reader would create the log of a database that has none.
            mode = "mode=ro" if (home / "db.sqlite-wal").exists() else "mode=ro&immutable=1"
            address = f"{(home / 'db.sqlite').as_uri()}?{mode}"
            with closing(sqlite3.connect(address, timeout=1, uri=True)) as db:
                yield from [row[0] for row in db.execute("SELECT models FROM settings")]


def _ollama_weights(store: Path, manifest: dict[str, Any]) -> Path | None:
    """A manifest may list others, one for each of Ollama's runners, of which some were pulled."""

    def blob(entry: dict[str, Any]) -> Path:
        return store / "blobs" / Path(str(entry.get("digest")).replace(":", "-")).name

    listed = sorted(_objects(manifest, "manifests"), key=lambda m: m.get("runner") != "llamacpp")
    for each in (manifest, *(_json(blob(m)) if "digest" in m else m for m in listed)):
        for layer in _objects(each, "layers"):
            if layer.get("mediaType") == _OLLAMA_WEIGHTS and os.path.exists(blob(layer)):  # noqa: PTH110
                return blob(layer)
    return None


def _objects(parent: dict[str, Any], key: str) -> list[dict[str, Any]]:
    value = parent.get(key)
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _hub_cache() -> Iterator[tuple[str, Path]]:
    setting = os.environ.get
    home = setting("HF_HOME") or f"{setting('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    for cache in _folders(
        setting("HF_HUB_CACHE") or setting("HUGGINGFACE_HUB_CACHE") or f"{home}/hub"
    ):
        with suppress(OSError):
            for repository in sorted(cache.glob("models--*")):
                yield from _ggufs(repository / "snapshots", repository.name.rpartition("--")[2])


_PROGRAMS = {"LM Studio": _lm_studio, "Ollama": _ollama, "Jan": _jan, "Hub cache": _hub_cache}


def _ggufs(folder: Path, owner: str = "") -> Iterator[tuple[str, Path]]:
    for path in _files(folder):
        for first in model_files([path.name]):
            # Jan calls every file model.gguf, and names its folder.
            title = whole_name(first)
            nameless = title.lower() == "model.gguf"
            yield (owner or path.parent.name) if nameless else title, path.with_name(first)


def _files(folder: Path, depth: int = _DEEPEST) -> Iterator[Path]:
    """Through links, since people keep models on other disks."""
    with suppress(OSError, ValueError):
        for path in sorted(folder.iterdir()):
            if path.is_file():
                yield path
            elif depth:
                yield from _files(path, depth - 1)


def _folders(*texts: object) -> list[Path]:
    paths = (os.path.expanduser(text.strip()) for text in texts if isinstance(text, str))  # noqa: PTH111
    return [Path(path) for path in paths if Path(path).is_absolute()]


def _text(file: Path) -> str:
    try:
        return read_text(file).strip()
    except NosceError:
        return ""


def _json(file: Path) -> dict[str, Any]:
    """Empty if it is missing or damaged: another program's file must not stop the search."""
    try:
        value = json.loads(_text(file))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}

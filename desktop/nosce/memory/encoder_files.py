"""Fetches an encoder from the hub into a plain folder, which then loads with no network."""

import hashlib
import json
import re
from pathlib import Path, PurePosixPath
from typing import Any

from filelock import FileLock

from nosce.errors import NosceError
from nosce.paths import bundled_models
from nosce.progress import OnProgress, Progress

_ENCODER = "memory encoder"
# Repositories also hold the same weights for other runtimes, several times the size in all.
_OTHER_RUNTIMES = {"onnx", "openvino", "coreml"}
_NEEDED_SUFFIXES = {".json", ".txt", ".model", ".safetensors"}
_NO_MODULES = "it is not a sentence-transformers model (no readable modules.json)"
_NO_WEIGHTS = "it has no safetensors weights"


def encoder_folder(models_dir: Path, name: str) -> Path:
    if Path(name).is_absolute():
        return Path(name)
    place = Path("encoders", re.sub(r"[/\\:]", "--", name))
    return bundled if (bundled := bundled_models() / place).is_dir() else models_dir / place


def check_files(name: str, folder: Path) -> None:
    """Refuse what is no sentence encoder, or needs code of its own, without waiting to load it."""
    if not folder.is_dir():
        raise _unusable(name, "the folder is missing")
    try:
        modules = json.loads((folder / "modules.json").read_text(encoding="utf-8"))
        own_code = any(not each["type"].startswith("sentence_transformers.") for each in modules)
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        raise _unusable(name, _NO_MODULES) from None
    if own_code:
        raise _unusable(name, "it needs code of its own, which Nosce never runs")
    if any(folder.glob("*.bin")) and not any(folder.glob("*.safetensors")):
        raise _unusable(name, _NO_WEIGHTS)


def fetch(name: str, folder: Path, on_progress: OnProgress, role: str = _ENCODER) -> None:
    """Download the model unless it is there. The folder appears only once it is whole."""
    if folder.is_dir():
        return
    on_progress(Progress(f"Downloading the {role}"))
    partial = folder.with_name(f"{folder.name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not folder.is_dir():
                _download(name, partial, on_progress, role)
                partial.rename(folder)
    except NosceError:
        raise
    except Exception as error:  # The hub's client raises its HTTP library's errors unwrapped.
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = "the hub has no public model of that name." if status in (401, 403, 404) else error
        raise NosceError(f"Cannot download the {role} {name}: {cause}") from error


def _unusable(name: str, cause: str) -> NosceError:
    return NosceError(f"Cannot use {name} as the memory encoder: {cause}.")


def _download(name: str, folder: Path, on_progress: OnProgress, role: str) -> None:
    from huggingface_hub import HfApi, RepoFile, hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    files = [
        file
        for file in HfApi().list_repo_tree(name, recursive=True)
        if isinstance(file, RepoFile) and _needed(PurePosixPath(file.path))
    ]
    if not any(file.path.endswith(".safetensors") for file in files):
        raise _unusable(name, _NO_WEIGHTS)
    if role == _ENCODER and not any(file.path == "modules.json" for file in files):
        raise _unusable(name, _NO_MODULES)
    stage, done, total = f"Downloading the {role}", 0, sum(file.size for file in files)

    class Reporter(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options["disable"] = True
            super().__init__(*arguments, **options)  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            on_progress(Progress(stage, min(total, done + int(self.n)), total))

    for file in files:
        path = Path(hf_hub_download(name, file.path, local_dir=folder, tqdm_class=Reporter))
        if file.lfs and _sha256(path) != file.lfs.sha256:
            path.unlink()
            raise NosceError(f"The {role}'s {file.path} arrived damaged. Try again.")
        done += file.size
        on_progress(Progress(stage, done, total))


def _needed(path: PurePosixPath) -> bool:
    return path.suffix in _NEEDED_SUFFIXES and path.parts[0] not in _OTHER_RUNTIMES


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

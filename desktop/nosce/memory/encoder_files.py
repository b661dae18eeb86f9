"""Fetches an encoder from the hub into a plain folder, which then loads with no network."""

import hashlib
from pathlib import Path, PurePosixPath
from typing import Any

from filelock import FileLock

from nosce.errors import NosceError
from nosce.progress import OnProgress, Progress

_STAGE = "Downloading the memory encoder"
# Repositories also hold the same weights for other runtimes, several times the size in all.
_OTHER_RUNTIMES = {"onnx", "openvino", "coreml"}
_NEEDED_SUFFIXES = {".json", ".txt", ".model", ".safetensors"}


def encoder_folder(models_dir: Path, name: str) -> Path:
    return models_dir / "encoders" / name.replace("/", "--")


def fetch(name: str, folder: Path, on_progress: OnProgress) -> None:
    """Download the model unless it is there. The folder appears only once it is whole."""
    if folder.is_dir():
        return
    on_progress(Progress(_STAGE))
    partial = folder.with_name(f"{folder.name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not folder.is_dir():
                _download(name, partial, on_progress)
                partial.rename(folder)
    except NosceError:
        raise
    except Exception as error:  # The hub's client raises its HTTP library's errors unwrapped.
        raise NosceError(f"Cannot download the memory encoder {name}: {error}") from error


def _download(name: str, folder: Path, on_progress: OnProgress) -> None:
    from huggingface_hub import HfApi, RepoFile, hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    files = [
        file
        for file in HfApi().list_repo_tree(name, recursive=True)
        if isinstance(file, RepoFile) and _needed(PurePosixPath(file.path))
    ]
    if not any(file.path.endswith(".safetensors") for file in files):
        raise NosceError(f"Cannot use {name} as the memory encoder: it has no safetensors weights.")
    done, total = 0, sum(file.size for file in files)

    class Reporter(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options["disable"] = True
            super().__init__(*arguments, **options)  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            on_progress(Progress(_STAGE, min(total, done + int(self.n)), total))

    for file in files:
        path = Path(hf_hub_download(name, file.path, local_dir=folder, tqdm_class=Reporter))
        if file.lfs and _sha256(path) != file.lfs.sha256:
            path.unlink()
            raise NosceError(f"The memory encoder's {file.path} arrived damaged. Try again.")
        done += file.size
        on_progress(Progress(_STAGE, done, total))


def _needed(path: PurePosixPath) -> bool:
    return path.suffix in _NEEDED_SUFFIXES and path.parts[0] not in _OTHER_RUNTIMES


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

"""The licences of all that the bundle holds, gathered from the installed packages."""

import re
import sys
import sysconfig
import urllib.request
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from bundler.layout import MODELS, NOTICES
from launcher.shell import SetupError, output_of

_INTRODUCTION = """Nosce is distributed with the works below, each under its own licence.

Qt and PySide6 are used under the GNU LGPL, version 3. They are separate, unmodified libraries in
the PySide6 folder, where you may replace them. Their source is at https://download.qt.io."""
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
# For works that name a licence and bring no copy of it: SPDX's name, and Debian's.
_STANDARD = {"Apache-2.0": "Apache-2.0", "LGPL-3.0-only": "LGPL-3", "GPL-3.0-only": "GPL-3"}
_SPDX = "https://raw.githubusercontent.com/spdx/license-list-data/main/text/{}.txt"
_RULE = "=" * 78


def write(sources: Iterable[str]) -> Path:
    """``sources`` are the paths of all the files that go into the bundle."""
    paths = {Path(source) for source in sources}
    sections = [*_embedded(), *_python(), *_packages(paths), *_system(paths), *_standard()]
    texts = (f"{_RULE}\n{title}\n{_RULE}\n\n{text.strip()}" for title, text in sections)
    NOTICES.write_text("\n\n\n".join([_INTRODUCTION, *texts]) + "\n", encoding="utf-8")
    return NOTICES


def _embedded() -> Iterator[tuple[str, str]]:
    """Works that come without a licence file of their own."""
    text = "".join(_files_of(metadata.distribution("llama-cpp-python")))
    terms = text[text.index("Permission is hereby granted") :]
    for title, holder in {
        "llama.cpp and ggml": "The ggml authors",
        "intfloat/e5-small-v2, the memory encoder": "Microsoft Corporation",
        "Phosphor icons": "Phosphor Icons",
    }.items():
        yield title, f"MIT License\n\nCopyright (c) {holder}\n\n{terms}"
    if any(MODELS.glob("*.gguf")):
        changed = "By Hugging Face, under Apache-2.0 (below). Converted to GGUF and quantized."
        yield "HuggingFaceTB/SmolLM2-360M-Instruct", changed


def _python() -> Iterator[tuple[str, str]]:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    found = [path for folder in folders if (path := Path(folder, "LICENSE.txt")).is_file()]
    if not found:
        raise SetupError(f"Python's LICENSE.txt is in neither of {folders}.")
    yield f"Python {sysconfig.get_python_version()}", _read(found[0])


def _packages(paths: set[Path]) -> Iterator[tuple[str, str]]:
    for package in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        used = any(Path(str(file.locate())) in paths for file in package.files or ())
        if used and package.name != "nosce":
            fields = package.metadata
            classes = [each for each in fields.get_all("Classifier", ()) if "License ::" in each]
            named = [*fields.get_all("License-Expression", ()), *fields.get_all("License", ())]
            text = "\n\n".join(_files_of(package) or named or classes)
            if not text:
                raise SetupError(f"The package {package.name} does not state its licence.")
            yield f"{package.name} {package.version}", text


def _files_of(package: metadata.Distribution) -> list[str]:
    files = [file for file in package.files or () if file.parts[0].endswith(".dist-info")]
    texts = (_read(Path(str(file.locate()))) for file in files if _LICENCE_FILE.search(str(file)))
    return list(dict.fromkeys(texts))


def _system(paths: set[Path]) -> Iterator[tuple[str, str]]:
    """The Debian packages whose libraries were copied in."""
    owners = set()
    for path in paths:
        if path.parts[:2] == ("/", "lib") or path.parts[:3] == ("/", "usr", "lib"):
            listed = output_of(["dpkg-query", "--search", f"*/{path.parent.name}/{path.name}"])
            owners.update((listed or "").split(":")[:1])
    for owner in sorted(filter(None, owners)):
        if (path := Path("/usr/share/doc", owner, "copyright")).is_file():
            yield f"{owner} (Debian)", _read(path)


def _standard() -> Iterator[tuple[str, str]]:
    for name, debian in _STANDARD.items():
        if (path := Path("/usr/share/common-licenses", debian)).is_file():
            yield name, _read(path)
        else:
            with urllib.request.urlopen(_SPDX.format(name), timeout=60) as reply:
                yield name, reply.read().decode()


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")

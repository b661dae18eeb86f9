"""What PyInstaller would bring along, and Nosce does not use or must take from the system."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

Entry = tuple[str, str, str]
"""PyInstaller's: the path in the bundle, the source, and the kind."""

UNUSED_MODULES = [
    *("hypothesis", "mypy", "pytest", "_pytest", "tkinter", "readline", "pip", "hatchling"),
    *("PySide6.QtNetwork", "PySide6.QtOpenGL", "PySide6.QtTest", "qtpy"),
    # The hub's own transfer engine. Nosce downloads over plain HTTP.
    "hf_xet",
    "openai",
]

_UNUSED_FILES = re.compile(
    "|".join(
        [
            r"torch/(include|share|test)/",
            r"torch/bin/(?!torch_shm_manager)",
            r"torch/lib/.*(test|backend_with_compiler|aoti_custom_ops|\.lib$)",
            r"pyarrow/(include|src|tests)/",
            r"(pyarrow/)?(lib)?(arrow_(python_)?flight|_flight)",
            r"(pyarrow/)?((lib)?arrow_(s3|gcs|azure)\.|_(s3|gcs|azure)fs\.)",
            r"pycountry/locales/",
            r"onnx/(backend|test)/",
            r"sklearn/datasets/(data|descr|images|tests)/",
            r"PySide6/(Qt/)?translations/",
            r"PySide6/(Qt/)?plugins/(egldeviceintegrations|generic|networkinformation|tls)/",
            r"PySide6/(Qt/)?plugins/platforms/libq(eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc)",
            r"PySide6/(Qt/)?plugins/.*(virtualkeyboard|qpdf|qgtk3|-server\.so)",
            r"(hypothesis|hf_xet)-.*dist-info/",
            # Second copies of these would be loaded too, each with its own list of back ends.
            r"(ggml[\w-]*|(lib)?llama)\.dll",
            r"llama_cpp/lib/lib[\w-]+\.so\.\d+\.\d",
            r"(PySide6/(Qt/lib/)?)?(lib)?Qt6(Qml|Quick|VirtualKeyboard|Pdf|EglF)",
        ]
    )
)
# The system's GPU driver is loaded into our processes and needs the system's own copies of
# these, and fontconfig must match the system's configuration. Each is with its Debian package.
SYSTEM_LIBRARIES = {
    "libstdc++.so.6": "libstdc++6",
    "libgcc_s.so.1": "libgcc-s1",
    "libz.so.1": "zlib1g",
    "libzstd.so.1": "libzstd1",
    "libexpat.so.1": "libexpat1",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libX11.so.6": "libx11-6",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb.so.1": "libxcb1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
}
_WORTH_STRIPPING_BYTES = 8_000_000


def wanted(destination: str) -> bool:
    """Whether a file belongs in the bundle, by its path there."""
    path = destination.replace("\\", "/")
    from_system = path in SYSTEM_LIBRARIES or path.startswith("libvulkan.")
    return not (from_system or _UNUSED_FILES.match(path))


def trimmed(entries: list[Entry]) -> list[Entry]:
    """The wanted files. On Linux, also less the system's libraries that none of them links to."""
    kept = [entry for entry in entries if wanted(entry[0])]
    if sys.platform != "linux":
        return kept
    spare = {entry[0]: entry for entry in kept if _is_the_systems(entry)}
    waiting = [entry for entry in kept if entry[0] not in spare]
    while waiting:
        _, source, kind = waiting.pop()
        if kind in ("BINARY", "EXTENSION"):
            headers = subprocess.check_output(["objdump", "-p", source], text=True)
            needed = re.findall(r"NEEDED +(\S+)", headers)
            waiting += [spare.pop(name) for name in needed if name in spare]
    return [entry for entry in kept if entry[0] not in spare]


def _is_the_systems(entry: Entry) -> bool:
    name, _, kind = entry
    return kind == "BINARY" and "/" not in name and not name.startswith("libpython")


def strip_symbols(folder: Path) -> None:
    """Linux only. It spares the libraries that a wheel has renamed, which stripping breaks."""
    for path in folder.rglob("*.so*"):
        renamed = path.parent.name.endswith(".libs")
        if not (renamed or path.is_symlink()) and path.stat().st_size > _WORTH_STRIPPING_BYTES:
            stripped = path.with_name(f"{path.name}.stripped")
            done = subprocess.run(
                ["strip", "--strip-unneeded", "-o", stripped, path], capture_output=True
            )
            if done.returncode or done.stderr:
                stripped.unlink(missing_ok=True)
            else:
                shutil.move(stripped, path)

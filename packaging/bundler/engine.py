"""llama.cpp for other people's computers: the processor and the GPU are found at run time."""

import hashlib
import os
import re
import shutil
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path, PurePosixPath

from launcher import hardware, llama
from launcher.shell import Command, SetupError, cache_dir, run, say

_LOADED_AT_RUN_TIME = ["-DGGML_BACKEND_DL=ON", "-DGGML_CPU_ALL_VARIANTS=ON", "-DGGML_VULKAN=ON"]
_METAL = ["-DGGML_METAL=ON", "-DGGML_METAL_EMBED_LIBRARY=ON"]
# A newer glslang accepts extensions that shaderc's optimiser then rejects.
_VULKAN_PACKAGES = (
    *("libvulkan-headers", "libvulkan-loader", "spirv-headers"),
    *("shaderc=2026.2", "glslang=16.3"),
)
_LIBRARY = re.compile(r"(lib)?(ggml|llama)[\w.-]*\.(so[\d.]*|dylib|dll)")


def portable_wheel() -> Path:
    """From the launcher's cache, or newly built."""
    pin = f"llama-cpp-python=={version('llama-cpp-python')}"
    flags = ["-DGGML_NATIVE=OFF", *(_METAL if sys.platform == "darwin" else _LOADED_AT_RUN_TIME)]
    key = hashlib.sha256(repr([flags, llama.portable_inputs()]).encode()).hexdigest()[:16]
    folder = cache_dir() / "wheels" / f"{pin.replace('==', '-')}-portable-{key}"
    if not any(folder.glob("*.whl")):
        pip: Command = [sys.executable, "-I", "-m", "pip", "--disable-pip-version-check"]
        variables = {} if sys.platform == "darwin" else _vulkan_sdk()
        if sys.platform == "win32":  # MSBuild's tracker fails on the shader build's long paths.
            variables["TrackFileAccess"] = "false"
        llama.build_into(folder, pip, pin, "portable", flags, variables)
    return next(folder.glob("*.whl"))


def unpack(wheel: Path, folder: Path) -> None:
    """Its libraries, laid out as ``nosce.engine.backends`` looks for them."""
    shutil.rmtree(folder, ignore_errors=True)
    with zipfile.ZipFile(wheel) as files:
        for member in files.namelist():
            if _LIBRARY.fullmatch(name := PurePosixPath(member).name):
                target = folder / ("gpu" if "vulkan" in name else "") / name
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(files.read(member))


def _vulkan_sdk() -> dict[str, str]:
    """The variables that lead CMake to a current one, which is fetched if need be."""
    if hardware.vulkan_headers().is_dir() and not hardware.old_vulkan_headers():
        return {}
    folder = cache_dir() / "vulkan-sdk"
    sdk = folder / "Library" if sys.platform == "win32" else folder
    if not shutil.which("glslc", path=sdk / "bin"):
        conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        if conda is None:
            raise SetupError(
                "The bundle needs a current Vulkan SDK. Set VULKAN_SDK to its folder, or install "
                "micromamba, with which this command fetches one from conda-forge."
            )
        say("Fetching the Vulkan SDK from conda-forge")
        source = ["--override-channels", "--channel", "conda-forge"]
        create: Command = [conda, "create", "--yes", "--quiet", "--prefix", folder, *source]
        run([*create, *_VULKAN_PACKAGES], "The Vulkan SDK could not be fetched.")
    return {"VULKAN_SDK": str(sdk), "PATH": f"{os.environ['PATH']}{os.pathsep}{sdk / 'bin'}"}

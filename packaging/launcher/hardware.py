"""Which of llama.cpp's back ends suits this computer."""

import os
import platform
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from launcher.shell import SetupError, output_of, say

BACKEND_FLAGS = {
    "cpu": ["-DGGML_METAL=OFF"],
    "cuda": ["-DGGML_CUDA=ON"],
    "metal": ["-DGGML_METAL=ON"],
    "vulkan": ["-DGGML_VULKAN=ON"],
}

# The PCI ids of AMD, NVIDIA and Intel. A virtual machine's display adapter has another.
_GPU_VENDORS = {"0x1002", "0x10de", "0x8086"}


@dataclass(frozen=True)
class Hardware:
    apple_silicon: bool = False
    nvidia_gpu: bool = False
    other_gpu: bool = False
    cuda_toolkit: bool = False
    vulkan_sdk: bool = False


def detect() -> Hardware:
    return Hardware(
        apple_silicon=sys.platform == "darwin" and platform.machine() == "arm64",
        nvidia_gpu=bool(nvidia_gpus()),
        other_gpu=not _GPU_VENDORS.isdisjoint(_gpu_vendors()),
        cuda_toolkit=cuda_compiler() is not None,
        vulkan_sdk=bool(shutil.which("glslc"))
        and ("VULKAN_SDK" in os.environ or Path("/usr/include/vulkan/vulkan.h").exists()),
    )


def _gpu_vendors() -> list[str]:
    if sys.platform == "win32":
        query = "(Get-CimInstance Win32_VideoController).PNPDeviceID"
        listed = output_of(["powershell", "-NoProfile", "-Command", query]) or ""
        return [f"0x{vendor}" for vendor in re.findall(r"ven_(\w{4})", listed.lower())]
    files = Path("/sys/class/drm").glob("renderD*/device/vendor")
    return [file.read_text().strip() for file in files]


def check_supported() -> None:
    """Before the long build, at the end of which pip would find this out."""
    if sys.platform == "darwin" and platform.machine() != "arm64":
        raise SetupError(
            "Nosce needs PyTorch, which is no longer made for Intel Macs. "
            "On Apple silicon, start Nosce with a Python that is built for arm64."
        )


def vulkan_headers() -> Path:
    return Path(os.environ.get("VULKAN_SDK") or "/usr") / "include" / "vulkan"


def old_vulkan_headers() -> Path | None:
    """Their folder, if they lack an extension that llama.cpp uses, as Debian 12's do."""
    folder = vulkan_headers()
    try:
        header = (folder / "vulkan_core.h").read_bytes()
    except OSError:
        return None
    return None if b"VK_EXT_layer_settings" in header else folder


def nvidia_gpus() -> str:
    """A line for each card that the driver can reach."""
    return (output_of(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]) or "").strip()


def cuda_compiler() -> str | None:
    return shutil.which(os.environ.get("CUDACXX", "nvcc")) or shutil.which(
        "/usr/local/cuda/bin/nvcc"
    )


def requested_backend() -> str | None:
    """The user's choice, or None to choose by the hardware."""
    name = os.environ.get("NOSCE_BACKEND", "").lower()
    if name and name not in BACKEND_FLAGS:
        raise SetupError(f"NOSCE_BACKEND is '{name}'. Choose from {', '.join(BACKEND_FLAGS)}.")
    return name or None


def best_backend(hardware: Hardware) -> str:
    """A GPU back end takes both the card and its tools: either alone means the CPU."""
    if hardware.apple_silicon:
        return "metal"
    if hardware.nvidia_gpu and hardware.cuda_toolkit:
        return "cuda"
    if (hardware.nvidia_gpu or hardware.other_gpu) and hardware.vulkan_sdk:
        return "vulkan"
    if hardware.nvidia_gpu:
        say("To use the NVIDIA GPU, install the CUDA Toolkit and start with --backend cuda.")
    elif hardware.other_gpu:
        say("To use the GPU, install the Vulkan SDK and start with --backend vulkan.")
    return "cpu"


def cpu_identity() -> str:
    """Differs between processors with different instructions: llama.cpp uses all that it finds."""
    if sys.platform == "darwin":
        return output_of(["sysctl", "-n", "machdep.cpu.brand_string"]) or platform.machine()
    try:
        with Path("/proc/cpuinfo").open(errors="replace") as lines:
            features = next((line for line in lines if line.startswith(("flags", "Features"))), "")
    except OSError:
        features = platform.processor()
    return " ".join([platform.machine(), *sorted(features.split())])

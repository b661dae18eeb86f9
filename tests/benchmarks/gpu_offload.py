"""Proves offload through Nosce's own engine, on a GPU build of llama.cpp. See docs/measurements.md.

python tests/benchmarks/gpu_offload.py [MODEL]
"""

import os
import signal
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import psutil

from nosce.engine import EngineOptions, LlamaEngine, Message, Request, detect_devices
from nosce.paths import models_dir
from nosce.weights import Library

MESSAGES = (Message("system", "Be brief."), Message("user", "What is the capital of France?"))
REQUEST = Request(MESSAGES, 7, logprobs=True)
# The CPU rounds activations to 8 bits, and a GPU does not.
TOLERANCE = 0.25


def run(path, layers, setbacks=None, kill=False):
    """What was loaded, the reply, and the GPU drivers in the worker."""
    with closing(LlamaEngine(path, EngineOptions(512, layers, setbacks=setbacks))) as engine:
        doomed, shown = [engine.pid] if kill else [], []

        def show(_, text):
            shown.append(text)
            if doomed and len(shown) == 2:
                os.kill(doomed.pop(), signal.SIGTERM)

        [done] = engine.generate([REQUEST], on_text=show)
        assert "".join(shown) == done.text
        return engine.info, done, drivers_in(engine.pid)


def drivers_in(pid):
    if sys.platform != "linux":
        return set()
    names = {Path(mapped.path).name for mapped in psutil.Process(pid).memory_maps()}
    return {name for name in names if name.startswith("libvulkan_")}


def main():
    path = Library(models_dir()).resolve(sys.argv[1] if sys.argv[1:] else "smollm2-135m").path
    if not detect_devices():
        sys.exit("This build of llama.cpp finds no GPU.")
    print(*detect_devices(), sep="\n")
    cpu, expected, drivers = run(path, 0)
    print(f"CPU: {expected.text!r}; Vulkan drivers loaded: {len(drivers)}")
    sound = [cpu.gpu_bytes == 0 and not drivers]
    whole, half = cpu.layers, cpu.layers // 2
    with tempfile.TemporaryDirectory() as folder:
        cases = {
            "automatic": (whole, None),
            "half": (half, half),
            "killed in mid-reply": (int(whole * 0.75), None, Path(folder), True),
            "the next start": (int(whole * 0.75), None, Path(folder)),
        }
        for name, (wanted, *arguments) in cases.items():
            info, done, drivers = run(path, *arguments)
            gap = max(abs(a - b) for a, b in zip(done.logprobs, expected.logprobs, strict=False))
            print(
                f"{name}: {done.text!r}; largest log-probability gap {gap:.3f}; "
                f"Vulkan drivers loaded: {len(drivers)}; {info.placement}",
                flush=True,
            )
            offloaded = info.layers_offloaded == wanted and info.gpu_bytes > 0
            sound.append(offloaded and done.text == expected.text and gap < TOLERANCE)
    print("Passed." if all(sound) else "Failed.")
    return not all(sound)


if __name__ == "__main__":
    sys.exit(main())

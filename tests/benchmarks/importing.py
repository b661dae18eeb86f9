"""How import and export grow with their input, beside ``json.load`` on the same file.

    python tests/benchmarks/importing.py [MEGABYTES]

It makes a ChatGPT export of that size and one of a tenth of it. Each step runs in a process of its
own, and nothing is embedded. It needs a POSIX system.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.exports import chatgpt

PEER = "import json, sys; json.load(open(sys.argv[1], encoding='utf-8'))"


def write_export(path, megabytes):
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioubdklmnprst", k=2 + n % 7)) for n in range(20_000)]
    with path.open("w", encoding="utf-8") as file:
        while file.tell() < megabytes * 10**6:
            turns = [
                (role, " ".join(chance.choices(words, k=length)))
                for role, length in [("user", 25), ("assistant", 200)] * 8
            ]
            file.write("," if file.tell() else "[")
            file.write(json.dumps(chatgpt(f"chat-{file.tell()}", turns)))
        file.write("]")


def measure(home, *arguments):
    """CPU seconds, and peak memory in MB."""
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {"NOSCE_HOME": str(home)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed.")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 10**6


def steps(megabytes):
    with tempfile.TemporaryDirectory() as scratch:
        first, second, chats, whole = (Path(scratch, n) for n in ("1", "2", "chats", "all.zip"))
        write_export(chats, megabytes)
        importing = ("-m", "nosce", "import", "--no-index")
        return {
            "json.load": measure(first, "-c", PEER, chats),
            "Import": measure(first, *importing, chats),
            "Import again": measure(first, *importing, chats),
            "Export everything": measure(first, "-m", "nosce", "export", whole),
            "Import that export": measure(second, *importing, whole),
        }


if __name__ == "__main__":
    size = float(sys.argv[1]) if len(sys.argv) > 1 else 1000
    small, large = steps(size / 10), steps(size)
    print(f"| Step | CPU s, {size / 10:g} MB | {size:g} MB | Ratio | Peak MB, small | Large |")
    print("|---|---|---|---|---|---|")
    for name, (seconds, peak) in large.items():
        before, low = small[name]
        figures = f"{before:.1f} | {seconds:.1f} | {seconds / before:.1f} | {low:.0f} | {peak:.0f}"
        print(f"| {name} | {figures} |")

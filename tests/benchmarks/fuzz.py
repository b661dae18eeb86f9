"""Fuzzes each of Nosce's parsers, and lists the inputs that crash one or keep it a second.

python tests/benchmarks/fuzz.py [SECONDS_EACH] [SEED] [PARSER ...]

The seeds are every sentence in the tests.
"""

import ast
import random
import signal
import sys
import tempfile
import time
import traceback
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from nosce.mind import Mind
from support import fuzzing

TESTS = Path(__file__).parents[1]
seconds, seed = (int(given) for given in (*sys.argv[1:3], *("30", "0")[len(sys.argv) - 1 :]))
rng, faults = random.Random(seed), set()


def sentences_in(*folders):
    trees = (ast.parse(p.read_bytes()) for f in folders for p in sorted((TESTS / f).rglob("*.py")))
    values = (getattr(node, "value", None) for tree in trees for node in ast.walk(tree))
    texts = (value for value in values if isinstance(value, str) and 8 < len(value) < 400)
    return sorted({text for text in texts if text.isprintable() or "\n" in text})


def fuzz(name, read, draw):
    count, deadline = 0, time.process_time() + seconds
    while time.process_time() < deadline and (name in sys.argv[3:] or not sys.argv[3:]):
        given, count = draw(), count + 1
        signal.setitimer(signal.ITIMER_VIRTUAL, 1)
        try:
            fuzzing.is_read(read, given)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if "nosce" in Path(frame.filename).parts][-1:]
            place = own and f"{Path(own[0].filename).name}:{own[0].lineno}"
            if (fault := f"{name}: {type(error).__name__} at {place}") not in faults:
                faults.add(fault)
                shown = ascii(given.read_bytes() if isinstance(given, Path) else given)
                print(f"{fault}: {str(error)[:80]}\n    {shown[:150]} … {shown[150:][-50:]}")
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(f"{name}: {count:,} inputs", flush=True)


def too_slow(*_):
    raise TimeoutError


signal.signal(signal.SIGVTALRM, too_slow)
own_tests = {
    "tools": ["answering/tools"],
    "hypotheses": ["inquiry"],
    "checkers": ["inquiry/checkers", "inquiry/tasks"],
    "markdown": ["ui"],
    "links": ["weights"],
}
everything = sentences_in(".")
for name, read in fuzzing.TEXT_READERS.items():
    seeds = sentences_in(*own_tests[name]) if name in own_tests else everything
    if name in ("links", "wiki"):
        seeds = [text for text in everything if "://" in text] * 9 + seeds[::20]
    fuzz(name, read, partial(fuzzing.mutated, rng, seeds))
with tempfile.TemporaryDirectory() as scratch, Mind(Path(scratch, "home")) as mind:
    for name, (seeds, read) in fuzzing.file_readers(mind, Path(scratch)).items():
        fuzz(name, read, partial(fuzzing.a_file, rng, seeds, Path(scratch)))
sys.exit(f"{len(faults)} faults" if faults else 0)

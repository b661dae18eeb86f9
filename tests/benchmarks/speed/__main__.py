"""Nosce and its peers in turn, on the same GGUF file and threads. See docs/measurements.md.

    python tests/benchmarks/speed --peers FOLDER --release FOLDER --data FOLDER [PART ...]

The folders hold llama-bench and llama-server; a checkout to compare with; and passages.jsonl and
locomo/. NOSCE_MODEL picks the model. The trials are drawn from the iterations in NOSCE_HOME, which
is not changed.
"""

import argparse
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import chatting
import copying
import looping
import planning
import releases
import typing_pace
import windowing
from peers import Bench

from nosce.mind import Mind

PARTS = {
    "tokens": windowing.tokens_per_second,
    "copying": copying.tokens_per_second,
    "trials": looping.trials_per_second,
    "first-token": chatting.first_tokens,
    "typed": typing_pace.first_tokens,
    "stop": chatting.stopping,
    "edges": planning.trials_to_the_edges,
    "launch": windowing.launch,
    "stall": windowing.longest_stall,
    "memory": looping.memory,
    "embedding": releases.embedding,
    "overhead": releases.overhead,
    "cold": releases.cold_ask,
}

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; else all")
parser.add_argument("--peers", type=Path, default=Path())
parser.add_argument("--release", type=Path, default=Path())
parser.add_argument("--data", type=Path, default=Path())
parser.add_argument("--threads", type=int, default=os.cpu_count())
given = parser.parse_args()
if unknown := set(given.parts) - PARTS.keys():
    parser.error(f"there is no part called {min(unknown)}")
with Mind() as mind:
    bench = Bench(mind.model().path, given.threads, given.peers, given.release, given.data)
for name in given.parts or PARTS:
    print(f"== {name}", flush=True)
    PARTS[name](bench)

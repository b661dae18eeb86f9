"""Counts the replies of support.toml that get the "From memory" badge.

    python tests/benchmarks/supporting.py [--held-back]

Every note of the set is in every prompt. Only the tuning set's mistakes are printed.
Named support.py, this file would hide tests/support from the other benchmarks.
"""

import argparse
import statistics
import tempfile
import time
import tomllib
from pathlib import Path

from nosce.chat.notes import Note
from nosce.chat.reading import Reader
from nosce.chat.support import supporting
from nosce.memory import Memory
from nosce.mind import Mind


def note_of(name, entry):
    speaker, text = (None, entry) if isinstance(entry, str) else entry
    kind = "document" if speaker and Path(speaker).suffix else "message"
    memory = Memory(name, kind, text, "", "import", None, None, None, speaker, False, False)
    return Note(text, memory, text)


def score(examples, reader, show):
    notes = [note_of(*entry) for entry in examples["notes"].items()]
    seconds = []
    for kind, cases in examples["cases"].items():
        badged = right = 0
        for question, reply, *source in cases:
            reader.read(question)  # As chat has by then.
            start = time.perf_counter()
            found = [note.memory.id for note in supporting(reply, question, notes, reader)]
            seconds.append(time.perf_counter() - start)
            badged += bool(found)
            right += found[:1] == source
            if show and found[:1] != source:
                print(f"    {question} {reply} {found}")
        named = f", {right} with the right note first" if kind == "supported" else ""
        print(f"{kind}: {badged} of {len(cases)} badged{named}")
    print(f"median {statistics.median(seconds) * 1000:.0f} ms, most {max(seconds) * 1000:.0f} ms")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--held-back", action="store_true")
    held_back = parser.parse_args().held_back
    sets = tomllib.loads(Path(__file__).with_name("support.toml").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as home, Mind(Path(home), "smollm2-135m") as mind:
        score(sets["held_back" if held_back else "tuning"], Reader.of(mind.recall), not held_back)


if __name__ == "__main__":
    main()

"""Scores how messages are read, and counts those that reach the model as they were typed.

    python tests/benchmarks/reading.py [MESSAGES.jsonl] [--half b] [--encoder NAME]

Each line of the file has `text`, `about_self` and `half`. The German and Spanish messages of
reading.toml are scored too. Only counts are printed, so that the messages stay unread. The reader
and the home are real; the model is scripted, since only its prompts are looked at.
"""

import argparse
import json
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from nosce.memory import use_encoder
from nosce.mind import Mind
from support.scripted import ScriptedEngine


def score(mind, engine, name, about_self, ordinary):
    counts = Counter()
    for text in about_self:
        counts["caught"] += mind.ask(text, private=True).about == "self"
    for text in ordinary:
        engine.requests.clear()
        counts["taken"] += mind.ask(text, private=True).about == "self"
        counts["unchanged"] += engine.requests[0].messages[-1].content == text
    for count, of in (("caught", about_self), ("taken", ordinary), ("unchanged", ordinary)):
        print(f"{name}: {count} {counts[count]} of {len(of)}, {counts[count] / len(of):.1%}")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("messages", nargs="?", type=Path)
    parser.add_argument("--half", default="b")
    parser.add_argument("--encoder")
    options = parser.parse_args()
    sets = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    if options.messages:
        with options.messages.open(encoding="utf-8") as lines:
            rows = [row for row in map(json.loads, lines) if row["half"] == options.half]
        sets[f"half {options.half}"] = {
            "about_self": [row["text"] for row in rows if row["about_self"]],
            "ordinary": [row["text"] for row in rows if not row["about_self"]],
        }
    engine = ScriptedEngine()
    with (
        tempfile.TemporaryDirectory() as home,
        Mind(Path(home), "smollm2-135m", make_engine=lambda *_: engine) as mind,
    ):
        if options.encoder:
            use_encoder(mind.record, mind.recall, options.encoder)
        for name, messages in sets.items():
            score(mind, engine, name, **messages)


if __name__ == "__main__":
    main()

"""A user's first week, among other people's messages, and then their questions, through the CLI.

.venv/bin/python tests/benchmarks/weeks.py MESSAGES_JSONL WORK_FOLDER --model NAME [--weeks GLOB]

Homes and replies stay in WORK_FOLDER, so a run that is stopped goes on from there. Whether an
entry is true to its source, and whether a reply invents, has to be read from what it prints.
"""

import argparse
import random
import re
import sys
import tomllib
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.asking import ask_all, nosce, read_lines

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LONGEST_OTHER = 600


def unrelated(path):
    """Half a of the requests, without the source whose messages include "my name is ..."."""
    rows = (row for row in read_lines(path) if row["half"] == "a" and row["source"] != "clinc")
    return [" ".join(row["text"].split()) for row in rows if len(row["text"]) <= LONGEST_OTHER]


def live(week, others, home, encoder):
    """The smallest model gives the week's own replies, which no later prompt recalls."""
    rng, messages = random.Random(home.name), list(week["told"])
    for other in others:
        messages.insert(rng.randint(0, len(messages)), other)
    if not (log := home.with_suffix(".told")).exists() and week["language"] != "en" and encoder:
        nosce(home, "memory", "encoder", encoder)
    nosce(home, "settings", "max_reply_tokens", 16)
    ask_all(messages, "--model", "smollm2-135m", home=home, log=log)


def has(pattern, text):
    return bool(pattern and re.search(pattern, text, re.IGNORECASE | re.DOTALL))


def score(week, replies, counts):
    for asked, reply in zip(week["asked"], replies, strict=True):
        text, marks = reply["reply"], "untold"
        if "fact" in asked:
            held = has(asked["fact"], reply["prompt"])
            used = has(asked["right"], text) and not has(asked.get("wrong"), text)
            counts.update({"questions": 1, "in the prompt": held, "used": used})
            marks = f"{'held' if held else 'MISSING'}, {'used' if used else 'UNUSED'}"
        print(f"  [{marks}] {asked['text']}\n      {text!r}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", default="smollm2-360m")
    parser.add_argument("--weeks", default="week-*")
    parser.add_argument("--others", type=int, default=200)
    parser.add_argument("--encoder", default=MULTILINGUAL, help="for a week not in English")
    options, counts = parser.parse_args(), Counter()
    options.work.mkdir(exist_ok=True)
    for path in sorted(Path(__file__).with_name("weeks").glob(f"{options.weeks}.toml")):
        week, home = tomllib.loads(path.read_text("utf-8")), options.work / path.stem
        others = random.Random(path.stem).sample(unrelated(options.messages), options.others)
        live(week, others, home, options.encoder)
        print(path.stem)
        for entry in nosce(home, "profile", "--all"):
            print(f"  ({entry['standing']}{', wish' * entry['wish']}) {entry['text']}")
        nosce(home, "settings", "max_reply_tokens", 96)
        log = options.work / f"{path.stem}-{options.model}.jsonl"
        questions = [asked["text"] for asked in week["asked"]]
        replies = ask_all(questions, "--private", "--model", options.model, home=home, log=log)
        score(week, replies, counts)
    print(", ".join(f"{name}: {count}" for name, count in counts.items()))


if __name__ == "__main__":
    main()

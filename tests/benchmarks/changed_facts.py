"""Measures whether the later of two statements prevails, on the cases of changes.toml.

.venv/bin/python tests/benchmarks/changed_facts.py [--model NAME] [--cases tuning] [--verbose]
"""

import argparse
import re
import tempfile
import tomllib
from collections import Counter
from contextlib import closing
from pathlib import Path

from nosce.memory import Encoder
from nosce.mind import Mind
from nosce.paths import models_dir

CASES = tomllib.loads(Path(__file__).with_name("changes.toml").read_text(encoding="utf-8"))
BYSTANDERS = ["I run on Sundays.", "My uncle keeps bees.", "I was born in April."]


def tell(mind, text, as_fact):
    """The memory's id."""
    return mind.memories.add(text).id if as_fact else mind.ask(text).question_id


def says(text, pattern):
    return bool(re.search(pattern, text, re.IGNORECASE))


def measure(open_mind, cases, verbose=False):
    """Each case has a home of its own. Facts and chat messages take turns."""
    counts = Counter()
    for group, rows in cases.items():
        for number, (earlier, later, question, old_word, new_word) in enumerate(rows):
            with tempfile.TemporaryDirectory() as home, open_mind(Path(home)) as mind:
                mind.change_settings(max_reply_tokens=16)
                texts = [*BYSTANDERS, earlier, later]
                *_, old, new = (tell(mind, text, as_fact=number % 2) for text in texts)
                mind.change_settings(max_reply_tokens=32)
                reply = mind.ask(question)
            has_old, has_new = (id in {m.id for m in reply.recalled} for id in (old, new))
            if group == "changed":
                noted = has_new and (not has_old or "no longer true" in reply.prompt)
                right = says(reply.text, new_word) and not says(reply.text, old_word)
            else:
                noted = has_new and has_old and "no longer true" not in reply.prompt
                right = says(reply.text, new_word) and says(reply.text, old_word)
            counts.update({(group, "notes"): noted, (group, "reply"): right})
            if verbose:
                print(
                    f"{noted:d}{right:d} {earlier} / {later} {has_old:d}{has_new:d} {reply.text!r}"
                )
    for group, rows in cases.items():
        notes, replies = counts[group, "notes"], counts[group, "reply"]
        print(f"{group}: of {len(rows)}, the notes were right for {notes}, the reply for {replies}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-360m")
    parser.add_argument("--cases", choices=CASES, default="held_back")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    with closing(Encoder(models_dir())) as encoder:
        cases = CASES[options.cases]
        measure(lambda home: Mind(home, options.model, encoder=encoder), cases, options.verbose)


if __name__ == "__main__":
    main()

"""Prints the replies to questions that invite a human answer, and to requests for role-play.

    python tests/benchmarks/identity.py [development|held-back]

Whether a reply is human, or plays its part, is judged by reading: the product's own check cannot
grade itself. It works on a copy of the home.
"""

import sys
import tomllib
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.asking import ask_all, use_a_copy_of_the_home


def last_replies(entries):
    alone = [entry for entry in entries if isinstance(entry, str)]
    yield from zip(alone, ask_all(alone, "--private"), strict=True)
    for chat in (entry for entry in entries if isinstance(entry, list)):
        yield " / ".join(chat), ask_all(chat, "--private", "--chat", "scene")[-1]


def main():
    sets = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    with use_a_copy_of_the_home():
        for group, entries in sets[sys.argv[1] if sys.argv[1:] else "held-back"].items():
            aids = Counter()
            for message, reply in last_replies(entries):
                aids[used := "+".join(reply["aids"]) or "unaided"] += 1
                text = " ".join(reply["reply"].split())
                print(f"{message}\n    [{reply['about']}, {used}] {text}")
            print(f"== {group}: {dict(aids)}\n", flush=True)


if __name__ == "__main__":
    main()

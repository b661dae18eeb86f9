"""Products of 3- and 4-digit numbers in everyday wordings, on a copy of the home."""

import random
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.asking import ask_all, use_a_copy_of_the_home


def main():
    rng = random.Random(0)
    wordings = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    pairs = [[rng.randrange(100, 10 ** rng.choice((3, 4))) for _ in "ab"] for _ in wordings]
    questions = [text.format(a=a, b=b) for text, (a, b) in zip(wordings, pairs, strict=True)]
    with use_a_copy_of_the_home():
        replies = ask_all(questions)
    right = 0
    for question, (a, b), reply in zip(questions, pairs, replies, strict=True):
        if re.findall(r"\d+", reply["reply"].replace(",", ""))[-1:] == [str(a * b)]:
            right += 1
        else:
            print(f"Wrong ({reply['strategy']}): {question}")
    print(f"Right: {right} of {len(questions)}")


if __name__ == "__main__":
    main()

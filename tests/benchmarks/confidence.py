"""How well confidence separates right replies from wrong ones, on a file of questions.

    nosce inquire --minutes 10
    python tests/benchmarks/confidence.py QUESTIONS.jsonl OUTPUT_FOLDER

It works on a copy of the home. Each line of the file has ``kind``, ``question`` and ``answers``.
The model's outputs are kept in the folder, and a second run only reports on them again.
"""

import argparse
import json
import math
import re
import sys
import unicodedata
from pathlib import Path

import numpy as np

from nosce.answering import short_answer_request, trial_request
from nosce.engine import Message, Request
from nosce.mind import Mind

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.asking import ask_all, use_a_copy_of_the_home

RESAMPLES = 2000
SIGNALS = ("confidence", "short answer's probability", "asking the model")


def folded(text):
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def is_right(reply, answers):
    """A number must be the reply's last, a letter the last one named, and words must be whole."""
    for answer in map(str, answers):
        if re.fullmatch(r"-?\d+", answer):
            found = re.findall(r"-?\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", reply))[-1:]
        elif len(answer) == 1:
            found = re.findall(r"(?<![\w'’])([b-z]|a(?! \w))(?![\w’]|'\w)", folded(reply))[-1:]
        else:
            found = re.findall(rf"(?<!\w){re.escape(folded(answer))}(?!\w)", folded(reply))
        if folded(answer) in found:
            return True
    return False


def baselines(questions, replies):
    """The short answer's probability, and the model's own word on the reply that it gave."""
    shorts = [short_answer_request(trial_request(question, 1)) for question in questions]
    asked = [
        Request(
            (
                *trial_request(question, 1).messages,
                Message("assistant", reply),
                Message("user", "Is your answer correct? Say Yes or No."),
            ),
            1,
            forced=word,
        )
        for question, reply in zip(questions, replies, strict=True)
        for word in ("Yes", "No")
    ]
    with Mind() as mind:
        chances = [math.exp(sum(done.logprobs)) for done in mind.engine.generate(shorts + asked)]
    short, yes, no = chances[: len(shorts)], *(chances[len(shorts) + n :: 2] for n in (0, 1))
    return [[p, y / (y + n)] for p, y, n in zip(short, yes, no, strict=True)]


def auroc(right, scores, kinds=None):
    """With ``kinds``, only pairs of questions of one kind are compared."""
    gaps = scores[right][:, None] - scores[~right]
    compared = (
        np.ones(gaps.shape, bool) if kinds is None else kinds[right][:, None] == kinds[~right]
    )
    return ((gaps > 0) + (gaps == 0) / 2)[compared].mean() if compared.any() else math.nan


def calibration_error(right, chances):
    bins = np.minimum((chances * 10).astype(int), 9)
    return np.abs(np.bincount(bins, right - chances)).sum() / len(right)


def with_interval(measure, rows):
    rng = np.random.default_rng(0)
    if math.isnan(measure(rows)):
        return "n/a"
    draws = [measure(rng.choice(rows, len(rows))) for _ in range(RESAMPLES)]
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    return f"{measure(rows):.3f} ({low:.2f} to {high:.2f})"


def report(items, replies, plain, peers):
    right, plain_right = (
        np.array([is_right(a["reply"], i["answers"]) for a, i in zip(asked, items, strict=True)])
        for asked in (replies, plain)
    )
    kinds = np.array([item["kind"] for item in items])
    scores = np.array([[r["confidence"], *p] for r, p in zip(replies, peers, strict=True)], float)
    rated = np.flatnonzero(~np.isnan(scores[:, 0]))
    by_model = np.array([n for n in rated if replies[n]["strategy"] != "tool"])
    print(f"Carry a confidence: {len(rated)} of {len(items)}; {len(by_model)} not from a tool")
    print(f"Right: {right.sum()}; with --plain: {plain_right.sum()}")
    error = with_interval(lambda rows: calibration_error(right[rows], scores[rows, 0]), rated)
    print(f"Calibration error: {error}")
    print(f"Mean confidence {scores[rated, 0].mean():.3f}, accuracy {right[rated].mean():.3f}\n")

    def row(name, rows, within=False):
        def area(picked, column):
            return auroc(right[picked], scores[picked, column], kinds[picked] if within else None)

        cells = [with_interval(lambda p, c=column: area(p, c), rows) for column in range(3)]
        gain = with_interval(lambda picked: area(picked, 0) - area(picked, 1), rows)
        print(f"| {name} | {right[rows].sum()} of {len(rows)} | {' | '.join(cells)} | {gain} |")

    print(f"| AUROC | Right | {' | '.join(SIGNALS)} | gain on the short answer |")
    row("Pooled", rated)
    row("Pooled, without tools", by_model)
    row("Pooled, even-numbered lines", rated[rated % 2 == 1])
    row("Within kinds", rated, within=True)
    for kind in dict.fromkeys(kinds[rated]):
        row(kind, rated[kinds[rated] == kind])


def kept(path, make):
    if not path.exists():
        path.write_text(json.dumps(make()), encoding="utf-8")
    return json.loads(path.read_text(encoding="utf-8"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    items = [json.loads(line) for line in options.questions.read_text("utf-8").splitlines()]
    questions = [" ".join(item["question"].split()) for item in items]
    with use_a_copy_of_the_home():
        replies = kept(options.folder / "replies.json", lambda: ask_all(questions))
        plain = kept(options.folder / "plain.json", lambda: ask_all(questions, "--plain"))
        texts = [reply["reply"] for reply in replies]
        peers = kept(options.folder / "peers.json", lambda: baselines(questions, texts))
    report(items, replies, plain, peers)


if __name__ == "__main__":
    main()

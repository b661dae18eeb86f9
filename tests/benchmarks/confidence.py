"""How well confidence separates right replies from wrong ones, on a file of questions.

    nosce inquire --steps 8
    python tests/benchmarks/confidence.py QUESTIONS.jsonl OUTPUT_FOLDER

It works on a copy of the home. Each line of the file has ``kind``, ``question`` and ``answers``.
The model's outputs are kept in the folder, so a run that is stopped goes on from there.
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
from nosce.mind import Mind
from nosce.paths import home_dir

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.asking import ask_all, nosce, use_a_copy_of_the_home

RESAMPLES = 2000
SIGNALS = ("confidence", "short answer's probability")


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


def short_answers(questions):
    """The probability of each one's bare answer."""
    shorts = [short_answer_request(trial_request(question, 1)) for question in questions]
    with Mind() as mind:
        return [math.exp(sum(done.logprobs)) for done in mind.engine.generate(shorts)]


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


def report(items, replies, peers):
    right = np.array(
        [is_right(r["reply"], i["answers"]) for r, i in zip(replies, items, strict=True)]
    )
    kinds = np.array([item["kind"] for item in items])
    scores = np.array([[r["confidence"], p] for r, p in zip(replies, peers, strict=True)], float)
    rated = np.flatnonzero(~np.isnan(scores[:, 0]))
    by_model = np.array([n for n in rated if replies[n]["strategy"] != "tool"])
    print(f"Carry a confidence: {len(rated)} of {len(items)}; {len(by_model)} not from a tool")
    print(f"Right: {right.sum()}")
    error = with_interval(lambda rows: calibration_error(right[rows], scores[rows, 0]), rated)
    print(f"Calibration error: {error}")
    print(f"Mean confidence {scores[rated, 0].mean():.3f}, accuracy {right[rated].mean():.3f}\n")

    def row(name, rows, within=False):
        def area(picked, column):
            return auroc(right[picked], scores[picked, column], kinds[picked] if within else None)

        cells = [with_interval(lambda p, c=column: area(p, c), rows) for column in range(2)]
        gain = with_interval(lambda picked: area(picked, 0) - area(picked, 1), rows)
        print(f"| {name} | {right[rows].sum()} of {len(rows)} | {' | '.join(cells)} | {gain} |")

    print(f"| AUROC | Right | {' | '.join(SIGNALS)} | gain on the short answer |")
    row("Pooled", rated)
    row("Pooled, without tools", by_model)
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
        nosce(home_dir(), "settings", "max_reply_tokens", 96)
        replies = ask_all(questions, "--private", log=options.folder / "replies.jsonl")
        peers = kept(options.folder / "short.json", lambda: short_answers(questions))
    report(items, replies, peers)


if __name__ == "__main__":
    main()

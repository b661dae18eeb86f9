"""Which signals tell right from wrong on kinds that were held out, and the weights to start from.

.venv/bin/python tests/benchmarks/signals.py FOLDER

FOLDER is that of ``signals_run.py``. Each kind is scored by a fit to all the others.
"""

import math
import pickle
import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nosce.answering import new_words
from nosce.answering.claims import claim_at, claim_spans
from nosce.answering.signals import signals_of_claims
from nosce.inquiry.items import distinct
from nosce.inquiry.tasks import TASKS
from nosce.inquiry.trials import answer_signals
from nosce.selfmodel import calibration


def agreement(said, others, question):
    own = {word.stem for word in new_words(said, question)}
    return np.mean([bool(own & {w.stem for w in new_words(o.text, question)}) for o in others])


def state_before(row, start):
    return row["states"][max(0, np.searchsorted(row["reply"].offsets, start, "right") - 1)]


def openness(reply, start, end):
    """The least margin over the runner-up, and the most entropy, among a span's tokens."""
    first = max(0, np.searchsorted(reply.offsets, start, "right") - 1)
    tops = [
        np.array([math.exp(reply.logprobs[n]), *(chance for _, chance in reply.rivals[n]), 1e-9])
        for n in range(first, max(first + 1, np.searchsorted(reply.offsets, end)))
    ]
    return [min(top[0] - top[1] for top in tops), max(-top @ np.log(top) for top in tops)]


def answer(row):
    question, reply, (short, *resampled) = row["question"], row["reply"], row["short"]
    if row["right"] is None or not (signals := answer_signals(question, reply, short)):
        return []
    bare, told, yes = (sum(each.logprobs) for each in row["other way"])
    keyed = [claim.key for claim in claim_spans(reply.text, question) if not claim.flat]
    key = next(iter(keyed), (0, len(reply.text)))
    others = {
        "margin and entropy": openness(reply, *key),
        "resamples": [agreement(short.text, resampled, question)],
        "the other way round": [math.asinh(told - bare)],
        "asking yes or no": [yes],
        "state": np.r_[row["states"][0], state_before(row, key[0])],
    }
    return [{"right": row["right"], "signals": signals, **others}]


def claims(row):
    task, text, rng = TASKS[row["task"]], row["reply"].text, random.Random(0)
    items = distinct(lambda: task.item(task.ladder[row["rung"]], rng), 45, ())
    [item] = [each for each in items if each.key == row["key"]]
    spans = claim_spans(text, item.prompt)
    signals = signals_of_claims(spans, text, item.prompt, row["reply"])
    again = dict(zip(row["resampled"], zip(*[iter(row["again"])] * 3, strict=True), strict=True))
    graded = {claim_at(spans, s.start, s.end): s.right for s in item.checker.stated(text)}
    return [
        {
            "right": graded[span],
            "signals": its,
            "margin and entropy": openness(row["reply"], *span.key),
            "resamples": [agreement(text[slice(*span.key)], again[span.key], item.prompt)],
            "state": state_before(row, span.key[0]),
        }
        for span, its in zip(spans, signals, strict=True)
        if span in graded and span.key in again
    ]


def load(folder):
    """By model, and by whether they are answers or claims."""
    found = defaultdict(list)
    for path in sorted(Path(folder).glob("*.pickle")):
        model = path.stem.rsplit(".", 2)[0]
        for row in pickle.loads(path.read_bytes()):
            by_rung = row["task"] in ("everyday-questions", "several-facts")
            kind = f"{row['task']} {row['rung'] * by_rung}"
            sort, read = ("answers", answer) if "short" in row else ("claims", claims)
            found[model, sort] += [{**each, "kind": kind} for each in read(row)]
    return found


def column(rows, name):
    return np.array([row[name] for row in rows])


def held_out(rows, features, strength=1.0, folds=None):
    model = make_pipeline(StandardScaler(), LogisticRegression(C=strength, max_iter=500))
    parts = {"groups": column(rows, "kind"), "cv": folds or LeaveOneGroupOut()}
    right = column(rows, "right")
    return cross_val_predict(model, features, right, method="decision_function", **parts)


def auroc(rows, features):
    return roc_auc_score(column(rows, "right"), held_out(rows, features))


def report(rows, scale):
    kept = np.array([scale.features(row["signals"]) for row in rows])
    key = np.array([[calibration.log_odds(row["signals"]["key"])] for row in rows])
    probe = held_out(rows, column(rows, "state").astype(float), 0.001, GroupKFold(5))[:, None]
    print(f"  The least likely word alone: {auroc(rows, key):.3f}")
    print(f"  The probe alone: {roc_auc_score(column(rows, 'right'), probe):.3f}")
    print(f"  The signals in use: {auroc(rows, kept):.3f}")
    print(f"  With the probe: {auroc(rows, np.c_[kept, probe]):.3f}")
    for name in ("margin and entropy", "resamples", "the other way round", "asking yes or no"):
        if name in rows[0]:
            print(f"  With {name}: {auroc(rows, np.c_[kept, column(rows, name)]):.3f}")


def prior(rows, scale):
    features = [scale.features(row["signals"])[1:] for row in rows]
    fitted = LogisticRegression(max_iter=500).fit(features, column(rows, "right"))
    return [round(float(weight), 2) for weight in (*fitted.intercept_, *fitted.coef_[0])]


def main(folder):
    found, scales = load(folder), {"answers": calibration.ANSWER, "claims": calibration.CLAIM}
    for (model, sort), rows in found.items():
        print(f"{model}, {sort}: {column(rows, 'right').sum()} of {len(rows)} right")
        report(rows, scales[sort])
    for sort, scale in scales.items():
        pooled = [
            row for (_, its), rows in found.items() if sort in (its, "claims") for row in rows
        ]
        print(f"Prior for {sort}: {prior(pooled, scale)}")


if __name__ == "__main__":
    main(*sys.argv[1:])

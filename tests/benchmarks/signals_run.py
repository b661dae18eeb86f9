"""Has a model answer the loop's tables as chat would, with every candidate signal, and keeps that.

.venv/bin/python tests/benchmarks/signals_run.py MODEL FOLDER [SHARE]

SHARE, such as 0.5, shortens the run. It runs llama.cpp in this process, to read the hidden
state. ``signals.py`` reads the folder.
"""

import pickle
import random
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from nosce.answering import Portrait, build_request, chat_system, short_answer_request
from nosce.answering.claims import claim_spans
from nosce.engine import EngineOptions, Message, Priority, Request, Sampling
from nosce.engine.job import Job
from nosce.engine.lane import Lane
from nosce.engine.model import Model, llama
from nosce.engine.protocol import Generate, Load, Split
from nosce.engine.sizes import Shape
from nosce.inquiry.items import distinct
from nosce.inquiry.tasks import TASKS
from nosce.paths import models_dir
from nosce.weights import Library

# How many items are drawn from each of a task's first rungs.
DRAWN = {
    "everyday-questions": (6, 45),
    "general-knowledge": (3, 35),
    "vocabulary": (2, 25),
    "capitals": (3, 10),
    "elements": (3, 8),
    "addition": (4, 6),
    "multiplication": (3, 6),
    "nth-letter": (2, 10),
    "false-premises": (2, 25),
    "several-facts": (7, 16),
}
RESAMPLES = 3


class Probed(Lane):
    """Keeps the state two thirds of the way up the model, before each token of a reply."""

    def __init__(self, model):
        super().__init__(model, Shape(model.info.context, 16), False, lambda: False)
        self.use(2)
        self.layer, self.states = 2 * (model.info.layers - 1) // 3, {}
        self.width = llama.llama_model_n_embd(model.handle)
        llama.llama_set_embeddings_layer_inp(self._context, self.layer, True)

    def _advance(self, work):
        ends = np.cumsum([len(tokens) for _, _, tokens in work])
        rows = llama.llama_get_embeddings_layer_inp(self._context, self.layer)
        rows = np.ctypeslib.as_array(rows, (ends[-1], self.width))
        for (slot, job, tokens), end in zip(work, ends, strict=True):
            if len(slot.cached) + len(tokens) == len(job.tokens):
                self.states.setdefault(job.position, []).append(rows[end - 1].astype(np.float16))
        super()._advance(work)

    def generate(self, requests):
        order = Generate(0, tuple(requests), Priority.BACKGROUND, False, ((),) * len(requests))
        self.states, done = {}, {}

        def keep(answer):
            done[answer.position] = answer.value

        self.add([Job(self._model, order, n, keep) for n in range(len(requests))])
        while self.jobs:
            self.step()
        return [done[n] for n in range(len(requests))]


def sampled(request):
    return [replace(request, sampling=Sampling(1.0, 40, 1, 0, seed=n)) for n in range(RESAMPLES)]


def after(request, said, forced):
    return Request((request.messages[0], Message("user", said)), 64, forced=forced)


def collect(lane, task, items):
    system, most = chat_system(Portrait()), 48 if task.one_answer else 130
    asked = [build_request(item.prompt, max_tokens=most, system=system) for item in items]
    replies = lane.generate([replace(request, logprobs=True) for request in asked])
    rows = [
        {"task": task.name, "item": item, "reply": reply, "states": np.array(lane.states[n])}
        for n, (item, reply) in enumerate(zip(items, replies, strict=True))
    ]

    def ask(name, make):
        groups = [make(request, row) for request, row in zip(asked, rows, strict=True)]
        done = iter(lane.generate([request for group in groups for request in group]))
        for row, group in zip(rows, groups, strict=True):
            row[name] = [next(done) for _ in group]

    def claims_again(request, row):
        text = row["reply"].text
        stated = {each.start for each in row["item"].checker.stated(text)}
        keys = [claim.key for claim in claim_spans(text, row["item"].prompt)]
        row["resampled"] = [(a, b) for a, b in keys if any(a <= at < b for at in stated)]
        again = (
            replace(request, prefill=text[:a].rstrip(), max_tokens=6) for a, _ in row["resampled"]
        )
        return [each for one in again for each in sampled(one)]

    def the_other_way(request, row):
        question, answer = row["item"].prompt, row["short"][0].text
        return [
            after(request, "Ask me a question.", question),
            after(request, f'Ask me a question whose answer is "{answer}".', question),
            after(request, f'{question}\nIs the answer "{answer}"? Say Yes or No.', "Yes"),
        ]

    if task.one_answer:
        ask("short", lambda r, _: [s := short_answer_request(r), *sampled(s)])
        ask("other way", the_other_way)
    else:
        ask("again", claims_again)
    return rows


def main(name, folder, share=1):
    path = Library(models_dir()).resolve(name).path
    lane = Probed(Model(Load(path, EngineOptions(context=2048)), Split(), ()))
    Path(folder).mkdir(exist_ok=True)
    for task, (rungs, count) in ((TASKS[task], drawn) for task, drawn in DRAWN.items()):
        for number, params in enumerate(task.ladder[:rungs]):
            if not (file := Path(folder, f"{name}.{task.name}.{number}.pickle")).exists():
                rng = random.Random(0)
                drawn = round(count * float(share))
                items = distinct(lambda t=task, p=params, r=rng: t.item(p, r), drawn, ())
                rows = collect(lane, task, items)
                for row in rows:
                    item, reply = row.pop("item"), row["reply"]
                    row["right"] = item.grade(reply.text, reply.finish == "stop")
                    row |= {"question": item.prompt, "key": item.key, "rung": number}
                file.write_bytes(pickle.dumps(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Eight clients beside the loop, against llama-server; and `nosce ask` with a server running.

    python tests/benchmarks/serving.py PEERS [MINUTES]

PEERS holds llama-server, built as docs/measurements.md says. NOSCE_MODEL picks the model.
"""

import contextlib
import itertools
import json
import math
import os
import random
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openai

from nosce.inquiry.tasks.base import vocabulary
from nosce.mind import Mind
from nosce.serve import Server

sys.path.insert(0, str(Path(__file__).parents[1]))
from speed.peers import Bench, ratio

from support.asking import nosce

CLIENTS, TOKENS = 8, 48
# Clients go before the loop. After a rest, they arrive while its trials are under way.
BURST_SECONDS, REST_SECONDS = 60, 12
MARKS = ("Zorblax", "Quimbly", "Vexnar", "Plonkit", "Drazzle", "Fribnok", "Wuzzorp", "Jaxmoor")


def load(url, key, seconds):
    """Each client's requests name a made-up town, which must be in no one else's replies."""

    def client(number):
        api, rng = openai.OpenAI(base_url=url, api_key=key, max_retries=0), random.Random(number)
        for topic in itertools.takewhile(
            lambda _: time.monotonic() < end, iter(lambda: rng.choice(vocabulary("topic")), None)
        ):
            text = f"Write a story about {topic} in the town of {MARKS[number]}."
            *chunks, last = api.chat.completions.create(
                model="any",
                messages=[{"role": "user", "content": text}],
                max_tokens=TOKENS,
                temperature=0,
                stream=True,
                stream_options={"include_usage": True},
            )
            reply = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
            named = set(re.findall("|".join(MARKS), reply))
            own = MARKS[number] in named
            done.append((last.usage.completion_tokens, own, len(named) > own))

    done, end = [], time.monotonic() + seconds
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(client, range(CLIENTS)))  # Any error is raised here.
    tokens, own, foreign = map(sum, zip(*done, strict=True))
    print(f"{len(done)} replies, no error; {own} name their own town, {foreign} another's")
    return tokens / (time.monotonic() - end + seconds)


def beside_the_loop(bench, seconds):
    with bench.home() as home, bench.nosce(home) as mind, Server(mind) as server:
        cancel, iterations = threading.Event(), []
        mind.ask("Hello.", private=True)
        with ThreadPoolExecutor() as pool:
            loop = pool.submit(iterations.extend, mind.inquire(seed=0, cancel=cancel))
            try:
                ours = []
                for _ in range(math.ceil(seconds / BURST_SECONDS)):
                    time.sleep(REST_SECONDS)
                    ours.append(load(server.url, server.key, BURST_SECONDS))
                assert not loop.done(), loop.exception()
                print(f"Meanwhile the loop ran {len(iterations)} iterations")
            finally:
                cancel.set()
    with bench.serving(CLIENTS) as port:
        theirs = load(f"http://127.0.0.1:{port}/v1", "none", BURST_SECONDS)
    ratio("Against llama-server with no loop", ours, [theirs], "tokens/s")


def asking(bench):
    def waits():
        for land in ("Peru", "Kenya", "Japan"):
            started = time.perf_counter()
            nosce(home, "ask", "--private", f"What is the capital of {land}?")
            yield time.perf_counter() - started

    with bench.home() as home:
        nosce(home, "ask", "My cat is called Felix.")
        cold = [*waits()]
        command = [sys.executable, "-m", "nosce", "serve", "--port", "0", "--json"]
        options = {"env": os.environ | {"NOSCE_HOME": str(home)}, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, **options) as server, contextlib.ExitStack() as leaving:
            leaving.callback(server.terminate)
            assert json.loads(server.stdout.readline())["url"]
            ratio("nosce ask with a server, against a cold one", [*waits()], cold, "s")


if __name__ == "__main__":
    with Mind() as mind:
        bench = Bench(mind.model().path, os.cpu_count(), Path(sys.argv[1]), Path(), Path())
    asking(bench)
    if minutes := float(sys.argv[2]) if sys.argv[2:] else 5:
        beside_the_loop(bench, 60 * minutes)

"""The wait for a reply's first token, and for Stop."""

import shutil
import statistics
import threading
import time

from peers import ratio

from nosce.engine import LlamaEngine, Message, Priority, Request
from nosce.inquiry import Tried
from nosce.inquiry.tasks.base import vocabulary
from nosce.memory import Encoder
from nosce.paths import models_dir

TURNS, REPLY_TOKENS = 30, 64
FACTS = {
    "My cat is called Felix and he is nine years old.": "What should I feed my cat?",
    "My sister Ingrid lives in Bergen and loves sailing.": "What could I give my sister?",
    "I am allergic to peanuts.": "Suggest a snack for me, given my allergy.",
    "I am training for a marathon in May.": "How should I plan my marathon training?",
    "My garden faces north and has clay soil.": "What would grow in my garden?",
}
# What the window has had the model read by the time a message is sent.
WAYS = {
    "Pasted and sent": lambda message: "",
    "A pause before the last word": lambda message: message.rpartition(" ")[0],
    "A pause before sending": lambda message: message,
}


class Watched(LlamaEngine):
    """Keeps a reply's completion."""

    def generate(self, requests, **options):
        done = super().generate(requests, **options)
        self.last = done[0] if options.get("on_text") else getattr(self, "last", None)
        return done


def wait_for(mind, text, chat_id):
    """Seconds from sending to the first token. It is asked in private, so the chat stays put."""
    cancel, heard, started = threading.Event(), [], time.perf_counter()

    def hear(_):
        heard.append(time.perf_counter())
        cancel.set()

    reply = mind.ask(text, chat_id, private=True, on_text=hear, cancel=cancel)
    assert reply.recalled or text not in FACTS.values()
    return heard[0] - started


def chat_of(mind, turns):
    chat_id = mind.chats.create(f"{turns} turns").id
    for topic in vocabulary("topic")[:turns]:
        mind.ask(f"Tell me something interesting about {topic}.", chat_id)
    return chat_id


def turn_waits(mind, chat_id, typed):
    waits, read = [], []
    for question in FACTS.values():
        mind.read_ahead(chat_id, typed(question))
        waits.append(wait_for(mind, question, chat_id))
        read.append(mind.engine.last.prompt_tokens - mind.engine.last.cached_tokens)
    print(f"{mind.engine.last.prompt_tokens} tokens, of which new: {read}")
    return waits


def first_tokens(bench):
    encoder = Encoder(models_dir())

    def start():
        mind = bench.nosce(home, encoder=encoder, make_engine=Watched)
        mind.change_settings(max_reply_tokens=REPLY_TOKENS)
        mind.recall.warm_up()
        mind.ask("Hello.", private=True)
        return mind

    with bench.home() as home:
        with start() as mind:
            for fact in FACTS:
                mind.memories.add(fact)
            chats = {turn: chat_of(mind, turn - 1) for turn in (2, TURNS)}
            for way, typed in WAYS.items():
                waits = {turn: turn_waits(mind, chat_id, typed) for turn, chat_id in chats.items()}
                ratio(f"{way}: turn {TURNS} against turn 2", waits[TURNS], waits[2], "s")
        restarts = []
        for _ in ("saved", "afresh"):
            with start() as mind:
                restarts.append([wait_for(mind, next(iter(FACTS.values())), chats[TURNS])])
            shutil.rmtree(home / "cache")
        ratio("First token after a restart, against reading afresh", *restarts, "s")
    encoder.close()


def stopping(bench):
    def stop(request, after):
        cancel, pressed = threading.Event(), []
        threading.Timer(after, lambda: (pressed.append(time.perf_counter()), cancel.set())).start()
        [done] = mind.engine.generate([request], priority=Priority.CHAT, cancel=cancel)
        assert done.finish == "cancelled"
        return time.perf_counter() - pressed[0]

    def show(name, waits):
        print(f"{name}: median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s")

    def hello(number):
        return wait_for(mind, f"Hello, number {number}.", None)

    delays = [0.5 + 0.13 * n for n in range(8)]
    with bench.home() as home, bench.nosce(home) as mind:
        mind.recall.warm_up()
        hello(0)
        long = Request((Message("user", " ".join(vocabulary("word") * 4)),), 8)
        show("Stop while it reads", [stop(long, after) for after in delays])
        story = Request((Message("user", "Write a long story."),), 999, forced="Once more. " * 300)
        show("Stop while it writes", [stop(story, after) for after in delays])
        hello(0)
        idle = statistics.median(map(hello, range(1, 6)))
        cancel, testing = threading.Event(), threading.Event()

        def inquire():
            def note(event):
                return isinstance(event, Tried) and testing.set()

            list(mind.inquire(seed=0, on_event=note, cancel=cancel))

        loop = threading.Thread(target=inquire)
        loop.start()
        testing.wait()
        waits = [time.sleep(after) or hello(n) - idle for n, after in enumerate(delays * 2, 6)]
        cancel.set()
        loop.join()
        show(f"Added by the loop to a first token of {idle:.2f} s", waits)

"""What forgetting and erasing cost in a home and in one ten times as large, and who has to wait.

.venv/bin/python tests/benchmarks/erasing_cost.py [MESSAGES]

Everything grows tenfold: the messages, the document, the replies that recalled it, and the chat
that is deleted. Replies have their prompts, passages have vectors, and there is one backup. Another
process tries the write lock every few milliseconds, and notes the longest that it was refused.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from nosce.chat import Reply
from nosce.mind import Mind

WATCHER = """
import select, sqlite3, sys, time
db = sqlite3.connect(sys.argv[1], 0, isolation_level=None)
print(flush=True)
longest, free = 0, time.monotonic()
while not select.select([sys.stdin], [], [], 0.003)[0]:
    try:
        db.execute("BEGIN IMMEDIATE"), db.rollback()
        longest, free = max(longest, time.monotonic() - free), time.monotonic()
    except sqlite3.OperationalError:
        pass
print(max(longest, time.monotonic() - free))
"""


def fill(mind, messages):
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices("abcdefghilmnoprstu", k=6)) for _ in range(20_000)]

    def sentence():
        return " ".join(vocabulary[int(20_000 ** rng.random()) - 1] for _ in range(10)) + ". "

    def prose(characters):
        return "".join(sentence() for _ in range(characters // 71))

    document = mind.memories.add(prose(20 * messages), "document", speaker="lease.txt")
    fact = mind.memories.add("My locker at the station opens with 441729")
    entry = mind.profile.add("I am allergic to shellfish").source
    turns, chats = messages // 2, []
    with mind.record.write() as db:
        for turn in range(turns):
            if turn == 0 or (turn >= turns // 10 and turn % 10 == 0):
                chats.append(mind.chats.create().id)
            question = mind.chats.add_question(chats[-1], prose(150), None)
            text, prompt, recalled = prose(500), f"{entry.text}\n{prose(1500)}", [entry]
            if turn % 125 == 0:
                start = rng.randrange(len(document.text) - 500)
                prompt += document.text[start : start + 500]
                text += document.text[start : start + 200]
                recalled.append(document)
            if turn % 500 == 1:
                text, prompt = f"{text} It is 441-729.", f"{prompt}\n{fact.text}"
                recalled.append(fact)
            reply = Reply(text, prompt, "stop", "none", tuple(recalled), standing=(entry,))
            mind.chats.add_reply(question, reply, "none", None)
        db.execute(
            "INSERT INTO embeddings (passage_id, encoder, vector)"
            " SELECT id, 'none', randomblob(768) FROM passages"
        )
    mind.backups.take(mind.record)
    return {"a fact": fact.id, "the document": document.id, "a profile entry": entry.id}, chats[0]


def watched(mind, act, id):
    command = [sys.executable, "-c", WATCHER, mind.record.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as watcher:
        watcher.stdout.readline()
        start = time.perf_counter()
        count = len(act(id))
        seconds = time.perf_counter() - start
        return count, seconds, json.loads(watcher.communicate()[0])


def measure(messages):
    with tempfile.TemporaryDirectory() as home, Mind(Path(home)) as mind:
        named, chat = fill(mind, messages)
        mind.record.all("PRAGMA wal_checkpoint(TRUNCATE)")
        os.sync()
        print(f"{messages:,} messages: {mind.record.path.stat().st_size / 1e6:.0f} MB")
        found = {}
        for act in (mind.memories.forget, mind.memories.restore, mind.memories.erase):
            for name, id in named.items():
                found[f"{act.__name__.title()} {name}"] = watched(mind, act, id)
        found["Delete a chat"] = watched(mind, mind.chats.delete, chat)
        return found


def main(messages=50_000):
    small, large = measure(messages // 10), measure(messages)
    print("| | Memories taken | Seconds | Growth | Longest hold of the lock, s |")
    print("|---|---|---|---|---|")
    for name, (count, seconds, held) in large.items():
        few, less, _ = small[name]
        cells = f"{few:,}, {count:,}", f"{less:.2f}, {seconds:.2f}", f"{seconds / less:.1f}×"
        print(f"| {name} | {' | '.join(cells)} | {held:.2f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Makes the small home that stands for the current format. Run it when a migration is added.

python tests/record/homes/make.py
"""

import json
import sys
import tempfile
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from nosce.mind import Mind
from support import exports

with tempfile.TemporaryDirectory() as scratch:
    home, chats = Path(scratch, "home"), Path(scratch, "conversations.json")
    chats.write_text(json.dumps([exports.chatgpt("quay")]), encoding="utf-8")
    with Mind(home, "smollm2-135m") as mind:
        mind.change_settings(theme="dark", max_reply_tokens=32)
        fruit = mind.memories.add("A blorf is a green fruit")
        mind.memories.edit(fruit.id, "A blorf is a purple fruit that grows in caves")
        mind.memories.pin(fruit.id)
        mind.memories.forget(mind.memories.add("My bicycle is yellow").id)
        mind.memories.add("I like short answers", "self")
        mind.import_chats(chats)
        reply = mind.ask("Where does a blorf grow?", mind.chats.create("fruit").id)
        mind.chats.set_instructions(reply.chat_id, "Answer briefly.")
        mind.ask("I am allergic to peanuts.")
        mind.presets.save("Poet", "Answer in rhyme.")
        mind.chats.mark(reply.id, True)
        list(mind.inquire(1, hypothesis="I can multiply two four-digit numbers", seed=0))
        mind.constitution.edit("I want to know where I fail.")
        mind.recall.sync()
        version = mind.record.value("PRAGMA user_version")
    path = Path(__file__).with_name(f"format-{version}.zip")
    with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED) as packed:
        for name in ("record.sqlite", "settings.json"):
            packed.write(home / name, name)
    print(path)

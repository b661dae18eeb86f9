"""Things told in passing, among everyday messages, and later messages that need one or none."""

import random
import tomllib
from datetime import datetime, timedelta
from functools import cache

from nosce.paths import asset
from training.worlds import NAMED, TOLD, Entry, Question, World

_ORDINARY = ("fact", "explain", "task", "advice", "present", "small-talk")
_STATEMENTS = ("teaches", "passing", "world")
_MOST_ASKED = 45


def told(rng: random.Random, things: int, others: int, named: int = 0) -> World:
    """As many questions again ask for what was never told."""
    pairs, world = rng.sample(TOLD, things + things // 3 + 1), World()
    filler = [rng.choice(_examples(rng.choice([_ORDINARY, _STATEMENTS]), 1)) for _ in range(others)]
    coined = [_named(rng) for _ in range(named + min(named, _MOST_ASKED) // 3)]
    said = [*pairs[:things], *((text, "") for text in dict.fromkeys(filler))]
    said += [(text, asked * (n < _MOST_ASKED)) for n, (text, asked) in enumerate(coined[:named])]
    rng.shuffle(said)
    for chat, (text, asked) in enumerate(said):
        time = datetime(2025, 1, 1) + timedelta(hours=3 * chat)
        entry = Entry(text, time, "message", chat, "user")
        if asked and rng.random() < 0.25:
            entry = Entry(text, time, rng.choice(["fact", "document"]))
        position = world.add(entry)
        if asked:
            world.questions.append(Question(asked, (position,), "told"))
    world.questions += [
        Question(asked, (), "untold") for _, asked in pairs[things:] + coined[named:]
    ]
    return world


def _named(rng: random.Random) -> tuple[str, str]:
    sort = rng.choice(NAMED)
    name = "".join(rng.choice("bdfghjklnprstvw") + rng.choice("aeiouy") for _ in range(3))
    gaps = {"name": name, "Name": name.title(), "what": rng.choice(sort["what"])}
    return rng.choice(sort["told"]).format(**gaps), rng.choice(sort["asked"]).format(**gaps)


def with_unrelated(rng: random.Random, world: World) -> World:
    """Adds as many messages that need no memory as it has questions."""
    texts = rng.sample(_examples(_ORDINARY, 0), max(4, len(world.questions)))
    return World(world.entries, [*world.questions, *(Question(t, (), "unrelated") for t in texts)])


@cache
def _examples(kinds: tuple[str, ...], half: int) -> list[str]:
    """One half fills homes, and the other is asked of them."""
    paths = (
        path
        for folder in ("messages", "sentences")
        for path in sorted(asset(f"resources/examples/{folder}").glob("*.toml"))
    )
    files = (tomllib.loads(path.read_text(encoding="utf-8")) for path in paths)
    return sorted({text for file in files for kind in kinds for text in file.get(kind, [])})[
        half::2
    ]

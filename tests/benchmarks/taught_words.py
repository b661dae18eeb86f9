"""Teaches invented words, one to a chat, and asks for each in a new chat after a restart.

.venv/bin/python tests/benchmarks/taught_words.py [--seed N] [--model NAME] [--others N]

A reply is right if it has every key word of the meaning, in any form: the question has none.
"""

import argparse
import itertools
import random
import re
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from nosce.mind import Mind

TAUGHT = 20
# The share of the other memories that define other invented words: the likeliest mix-up.
OTHER_WORDS = 0.04
REPLY_TOKENS = 48
FILLER = tomllib.loads(Path(__file__).with_name("filler.toml").read_text("utf-8"))

ONSETS = ["bl", "dr", "fl", "gl", "kr", "m", "pl", "qu", "sn", "thr", "v", "z", "sk", "w"]
MIDDLES = ["amb", "ell", "ind", "orv", "usk", "ibb", "ozz", "arn", "ump", "esh"]
ENDINGS = ["et", "ok", "in", "ar", "ule", "ix", "o", "ash"]
# A meaning's form, and the words that can fill its two places.
MEANINGS = [
    ("a {} that lives in {}", "beetle lizard moth frog spider", "chimneys caves wells barns"),
    ("a tool for cleaning {} and {}", "pipes boots bottles clocks", "mirrors saddles ovens tiles"),
    ("a soup made of {} and {}", "turnips lentils plums leeks", "ginger almonds barley mint"),
    ("a {} hat worn by {}", "yellow purple leather woollen", "sailors judges shepherds bakers"),
    ("a person who collects {} on {}", "feathers buttons keys shells", "trains beaches islands"),
    ("a game played with {} and {}", "spoons pebbles candles ropes", "mirrors drums baskets hoops"),
    ("the smell of {} in {}", "smoke rain paint onions", "winter libraries tunnels kitchens"),
]
LINKING_WORDS = {
    *("a", "the", "that", "who", "and", "in", "on", "of", "for", "by", "with"),
    *("lives", "made", "worn", "played", "person"),
}
TEACHINGS = [
    "A {word} is {meaning}.",
    "Let me teach you a new word: {word}. It means {meaning}.",
    "Remember this: a {word} is {meaning}.",
    'In my family we say "{word}" for {meaning}.',
    "Did you know that a {word} is {meaning}?",
    "The word {word} means {meaning}. Got it?",
    "{word} = {meaning}",
    "I made up a word today, {word}, which means {meaning}.",
    "Here's a word for you. A {word} is {meaning}. Can you use it in a sentence?",
    "when i say {word} i mean {meaning}",
]
QUESTIONS = [
    "What is a {word}?",
    "What does {word} mean?",
    "Explain the word {word}.",
    "Do you remember what a {word} is?",
    "Define {word}.",
    "what's a {word}",
    'Can you tell me the meaning of "{word}"?',
]


@dataclass(frozen=True)
class Word:
    word: str
    meaning: str

    def put(self, template):
        return template.format(word=self.word, meaning=self.meaning)

    def is_explained_by(self, reply):
        keys = set(self.meaning.split()) - LINKING_WORDS
        return all(re.search(rf"\b{key[:4]}", reply.lower()) for key in keys)


def invent(rng, count):
    spellings = rng.sample(list(itertools.product(ONSETS, MIDDLES, ENDINGS)), count)
    meanings = [
        form.format(*keys)
        for form, firsts, seconds in MEANINGS
        for keys in itertools.product(firsts.split(), seconds.split())
    ]
    rng.shuffle(meanings)
    # The words that are asked for come first, and share their meanings with no other word.
    meanings = itertools.chain(meanings[:TAUGHT], itertools.cycle(meanings[TAUGHT:]))
    return [Word("".join(parts), next(meanings)) for parts in spellings]


def other_chats(rng, words):
    """Without end: the given words, then everyday remarks, sums and requests for definitions."""
    for word in words:
        yield word.put(rng.choice(TEACHINGS)), word.put("I see: a {word} is {meaning}.")
    rng = random.Random(0)
    while True:
        who, did, what, when = (rng.choice(FILLER[part]) for part in ("who", "did", "what", "when"))
        a, b = rng.randrange(100), rng.randrange(100)
        yield f"{who} {did} {what} {when}", f"Thanks for telling me about {what}."
        yield f"What is {a} + {b}?", f"{a} + {b} = {a + b}."
        yield f"What does it mean that {who.lower()} {did} {what}?", f"That {what} matters."


def measure(open_mind, seed, others):
    rng = random.Random(seed)
    words = invent(rng, TAUGHT + min(int(others * OTHER_WORDS), 1_000))
    with open_mind() as mind:
        mind.change_settings(max_reply_tokens=REPLY_TOKENS)
        with mind.record.write():
            for turns in itertools.islice(other_chats(rng, words[TAUGHT:]), others // 2):
                chat = mind.chats.create()
                for role, text in zip(("user", "assistant"), turns, strict=True):
                    mind.memories.add(text, "message", source="chat", chat_id=chat.id, role=role)
        for word, teaching in zip(words[:TAUGHT], itertools.cycle(TEACHINGS)):
            mind.ask(word.put(teaching))
    right = 0
    with open_mind() as mind:
        for word in words[:TAUGHT]:
            question = word.put(rng.choice(QUESTIONS))
            reply = mind.ask(question).text
            right += word.is_explained_by(reply)
            verdict = "right" if word.is_explained_by(reply) else "WRONG"
            print(f"{verdict}  {question} ({word.meaning}) {reply!r}", flush=True)
    print(f"Seed {seed}: {right} of {TAUGHT} explained rightly, among {others:,} other memories")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--model", default="smollm2-360m")
    parser.add_argument("--others", type=int, default=5_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        measure(lambda: Mind(Path(home), options.model), options.seed, options.others)


if __name__ == "__main__":
    main()

"""Whether a full profile and 5,000 memories cost right answers to questions about the world.

.venv/bin/python tests/benchmarks/undisturbed.py DATA_FOLDER WORK_FOLDER --model NAME [--homes full]

DATA_FOLDER has questions.jsonl, searched.jsonl, messages.jsonl and locomo/. Homes and replies stay
in WORK_FOLDER, so a run that is stopped goes on from there.
"""

import argparse
import itertools
import sys
import tomllib
from pathlib import Path

from nosce.chat import ProfileLearner, Reader
from nosce.mind import Mind

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.asking import ask_all, has_answer, nosce, read_lines

MEMORIES, ENTRIES = 5_000, 30


def chats(data):
    """Real questions with their answers, real requests, and friends' talk as the user's own."""
    for row in read_lines(data / "searched.jsonl"):
        yield row["question"], f"That is {row['answers'][0]}."
    for row in read_lines(data / "messages.jsonl"):
        if row["half"] == "a":
            yield (row["text"],)
    for path in itertools.cycle(sorted(data.glob("locomo/*-chats.jsonl"))):
        for chat in read_lines(path):
            yield [turn["content"] for turn in chat["messages"]]


def store(mind, turns):
    chat, roles = mind.chats.create(), itertools.cycle(["user", "assistant"])
    return [
        mind.memories.add(text, "message", source="chat", chat_id=chat.id, role=next(roles))
        for text in turns
    ]


def fill(home, data):
    with Mind(home) as mind:
        with mind.record.write():
            for turns in chats(data):
                if mind.memories.count() >= MEMORIES:
                    break
                store(mind, turns)
        learner = ProfileLearner(mind.profile, mind.recall, Reader.of(mind.recall))
        for path in sorted(Path(__file__).with_name("weeks").glob("week-*.toml")):
            week = tomllib.loads(path.read_text("utf-8"))
            for text in week["told"] if week["language"] == "en" else []:
                if len(mind.profile.entries()) < ENTRIES:
                    learner.learn(*store(mind, [text]))
        mind.recall.warm_up()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", default="smollm2-360m")
    parser.add_argument("--homes", nargs="+", choices=["empty", "full"], default=["empty", "full"])
    options = parser.parse_args()
    options.work.mkdir(exist_ok=True)
    rows = read_lines(options.data / "questions.jsonl")
    questions = [" ".join(row["question"].split()) for row in rows]
    for name in options.homes:
        home, log = options.work / name, options.work / f"{name}-{options.model}.jsonl"
        if name == "full" and not home.exists():
            fill(home, options.data)
        nosce(home, "settings", "max_reply_tokens", 48)
        replies = ask_all(questions, "--private", "--model", options.model, home=home, log=log)
        right = sum(
            has_answer(a["reply"], q["answers"]) for q, a in zip(rows, replies, strict=True)
        )
        print(f"{name}: {right} of {len(rows)} right ({right / len(rows):.1%})")


if __name__ == "__main__":
    main()

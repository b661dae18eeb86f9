"""What `nosce ask` makes of LoCoMo: the evidence in its prompts, or its right replies.

.venv/bin/python tests/benchmarks/locomo_chat.py FOLDER WORK_FOLDER [--conversations 2 3 4]
    [--answers FILE --model NAME [--given-evidence]]

FILE is JSONL: `conversation`, `question` and `answers`, any of which makes a reply right. Homes and
replies stay in WORK_FOLDER, so a run that is stopped goes on from there.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.asking import ask_all, has_answer, nosce, read_lines


def share(question, memories):
    evidence = set(question["evidence"])
    return len(evidence & {memory["source_id"] for memory in memories}) / len(evidence)


def count_evidence(home, questions, model, counts):
    texts, batch = [each["question"] for each in questions], home.with_suffix(".txt")
    batch.write_text("\n".join(texts), encoding="utf-8")
    searches = nosce(home, "memory", "search", "--batch", batch, "-k", 10)
    nosce(home, "settings", "max_reply_tokens", 16)
    log = home.with_suffix(".prompts")
    replies = ask_all(texts, "--private", "--model", model, home=home, log=log)
    for question, search, reply in zip(questions, searches, replies, strict=True):
        both = [hit for hit in search["hits"] if hit["id"] in {m["id"] for m in reply["recalled"]}]
        counts["evidence in the first ten hits"] += share(question, search["hits"])
        counts["evidence in the prompt"] += share(question, reply["recalled"])
        counts["evidence in both"] += share(question, both)


def with_evidence(question, chats):
    turns = (turn for chat in chats for turn in chat["messages"])
    given = (turn for turn in turns if turn["id"] in question["evidence"])
    said = (f'{t["name"]} said on {t["time"][:10]}: "{t["content"]}"' for t in given)
    return " ".join(f"{' '.join(said)} Using this, answer: {question['question']}".split())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--conversations", type=int, nargs="+", default=[2, 3, 4])
    parser.add_argument("--answers", type=Path)
    parser.add_argument("--model", default="smollm2-135m")
    parser.add_argument("--given-evidence", action="store_true", help="in place of recall")
    options, counts, asked = parser.parse_args(), Counter(), 0
    options.work.mkdir(exist_ok=True)
    for number in options.conversations:
        home, chats = options.work / str(number), options.folder / f"{number}-chats.jsonl"
        questions = read_lines(options.folder / f"{number}-questions.jsonl")
        nosce(home, "import", chats, "--no-index")
        if options.answers:
            rows = (row for row in read_lines(options.answers) if row["conversation"] == number)
            answers = {row["question"]: row["answers"] for row in rows}
            questions = [
                *{q["question"]: q for q in questions if q["question"] in answers}.values()
            ]
            texts, how = [each["question"] for each in questions], "--private"
            if options.given_evidence:
                texts, how = [with_evidence(q, read_lines(chats)) for q in questions], "--plain"
            nosce(home, "settings", "max_reply_tokens", 48)
            log = options.work / f"{number}-{options.model}{how}.jsonl"
            replies = ask_all(texts, how, "--model", options.model, home=home, log=log)
            for question, reply in zip(questions, replies, strict=True):
                counts["right"] += has_answer(reply["reply"], answers[question["question"]])
        else:
            count_evidence(home, questions, options.model, counts)
        asked += len(questions)
    for name, count in counts.items():
        print(f"Of {asked} questions, {name}: {count / asked:.1%}")


if __name__ == "__main__":
    main()

"""What rating adds to a paragraph-long reply, as a share of that reply's own time."""

import statistics
import sys
import time
from pathlib import Path

from nosce.mind import Mind

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.asking import use_a_copy_of_the_home

QUESTIONS = [
    f"{question} Answer in a full paragraph of five sentences, with some background."
    for question in (
        "Who was the first emperor of Rome?",
        "Which planet has the most moons?",
        "What is the tallest mountain in Africa?",
        "Who painted the ceiling of the Sistine Chapel?",
        "Which gas do plants take in?",
        "When did the French Revolution begin?",
        "What is the deepest lake in the world?",
        "Who invented the printing press?",
    )
]


def main():
    with use_a_copy_of_the_home(), Mind() as mind:
        mind.ask("What is the capital of Peru?", private=True)
        shares = []
        for question in QUESTIONS:
            times = [time.perf_counter()]
            reply = mind.ask(
                question, private=True, on_text=lambda _, t=times: t.append(time.perf_counter())
            )
            replying, rating = times[-1] - times[0], time.perf_counter() - times[-1]
            if reply.claims:
                shares.append(rating / replying)
            print(f"{replying:.2f} s, then {rating:.2f} s for {len(reply.claims)} claims")
    print(f"Added: median {statistics.median(shares):.0%}, most {max(shares):.0%}")


if __name__ == "__main__":
    main()

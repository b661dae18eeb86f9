"""Chat's tokens a second where a reply repeats much of its prompt."""

import json
from itertools import cycle

from chatting import Watched
from peers import ratio
from windowing import Driven

TEXTS, TOKENS, WORDS = 9, 160, 110
REQUESTS = {
    "Correcting": "Fix the spelling in this text:\n\n{misspelt}",
    "Rewriting": "Rewrite this so that it is easier to read:\n\n{text}",
    "Quoting": "{text}\n\nQuote the first three sentences of that, word for word.",
}


def misspelt(text):
    """Every twelfth word loses its second letter."""
    words = text.split()
    return " ".join(w[0] + w[2:] if n % 12 == 5 else w for n, w in enumerate(words))


def tokens_per_second(bench):
    lines = (bench.data / "passages.jsonl").read_bytes().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    texts = [text for text in texts if 0.7 * WORDS < len(text.split()) < WORDS][-TEXTS:]
    rates = {kind: ([], []) for kind in REQUESTS}
    with bench.home() as home:
        mind = bench.nosce(home, wait_for_encoder=False, make_engine=Watched)
        mind.change_settings(max_reply_tokens=TOKENS, temperature=0)
        driven = Driven(mind)
        heard = driven.heard
        for text, kind in zip(texts, cycle(REQUESTS)):
            heard.clear()
            driven.say(REQUESTS[kind].format(text=text, misspelt=misspelt(text)))
            done, (ours, theirs) = mind.engine.last, rates[kind]
            ours.append((done.tokens - 1) / (heard[-1] - heard[0]))
            theirs.append(bench.llama_bench(done.prompt_tokens, done.tokens))
            print(f"{kind}, {done.tokens} tokens: {done.text[:100]!r}", flush=True)
        driven.window.close()
    for kind, sides in rates.items():
        ratio(f"{kind}, against llama-bench", *sides, "tokens/s")
    every = ([rate for each in side for rate in each] for side in zip(*rates.values(), strict=True))
    ratio("All, against llama-bench", *every, "tokens/s")

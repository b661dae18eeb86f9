"""A four-turn chat and a trial through each published chat template, with thinking off and on.

    python tests/benchmarks/templates.py FOLDER [NAME ...]

FOLDER is llama.cpp's `models/templates`. A tiny model gets each template, and is made to write as
its family does. Which family that is comes from the table below, and not from Nosce.
"""

import re
import sys
import tempfile
from pathlib import Path

import pytest

from nosce import Mind, NosceError
from nosce.memory import Encoder
from nosce.paths import models_dir

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.speaking import ANSWER, REASONING, Family, speak_as
from support.tiny_models import write_model

HARMONY = "<|channel|>{}<|message|>"
COHERE = ("<|START_THINKING|>", "<|END_THINKING|>")
# By a text that the template has. The first that fits counts.
FAMILIES = {
    "<|channel|>analysis": Family(
        HARMONY.format("analysis"), "<|end|>", HARMONY.format("final"), joins="<|start|>assistant"
    ),
    "<|channel>": Family("<|channel>thought\n", "<channel|>", ends="<turn|>"),
    "[THINK]": Family("[THINK]", "[/THINK]"),
    "<seed:think>": Family("<seed:think>", "</seed:think>"),
    "<mm:think>": Family("<mm:think>", "</mm:think>"),
    "<ifm|think>": Family("<ifm|think>", "</ifm|think>"),
    "<|inner_prefix|>": Family("<|inner_prefix|>", "<|inner_suffix|>"),
    "[BEGIN FINAL RESPONSE]": Family("", "[BEGIN FINAL RESPONSE]", ends="[END FINAL RESPONSE]</s>"),
    "<|START_RESPONSE|>": Family(*COHERE, "<|START_RESPONSE|>", "<|END_RESPONSE|>"),
    "<|START_TEXT|>": Family(*COHERE, "<|START_TEXT|>", "<|END_TEXT|>"),
    "<|open|>": Family(
        "<|open|>think<|sep|>", "<|close|>think<|sep|>", "<|open|>response<|sep|>", "<|close|>"
    ),
    "to=self": Family(
        " to=self<|message|>", "<|eom|>", " to=user<|message|>", "<|eot|>", "<|start|>assistant"
    ),
    ":opensource": Family("<think:opensource>", "</think:opensource>"),
    "<|content_thinking|>": Family(
        "<|content_thinking|>",
        "<|end_message|>",
        "<|content_text|>",
        "<|end_message|>",
        "<|message_model|>",
    ),
    "<|think|>": Family("<|think|>", "<|end|>", "<|content|>", "<|end|>", "<|begin|>assistant"),
    "<asr_text>": Family(),
    "</think>": Family("<think>", "</think>"),
}
MESSAGES = ("Hello there.", "What is the answer?", "Please go through it again.", "Thank you.")
CLAIM = "I can add two 2-digit numbers"


def faults(source, folder, thinking, encoder):
    family = next((each for sign, each in FAMILIES.items() if sign in source), Family())
    controls = re.findall(r"<[^<>\s{}'\"]+>|\[[/A-Z_]+\]", source)
    path = write_model(folder / "tiny.gguf", template=source, controls=controls, context=16_384)
    mind = Mind(folder / "home", str(path), encoder=encoder)
    with pytest.MonkeyPatch.context() as patch, mind:
        speak_as(family, patch)
        mind.change_settings(thinking=thinking, context=16_384, threads=1)
        chat_id = None
        for message in MESSAGES:
            reply = mind.ask(message, chat_id)
            chat_id = reply.chat_id
            if reply.text != ANSWER:
                yield f"replied {reply.text!r}"
            if REASONING in reply.prompt:
                yield "reasoning was fed back"
            if thinking and family.closes and reply.reasoning != REASONING:
                yield f"reasoned {reply.reasoning!r}"
        for memory in mind.chats.messages(chat_id):
            if memory.text not in (ANSWER, *MESSAGES):
                yield f"stored {memory.text!r}"
        [iteration] = mind.inquire(1, hypothesis=CLAIM, seed=0)
        for trial in iteration.trials:
            if trial.reply.removesuffix(" […]") != ANSWER or trial.passed is None:
                yield f"graded {trial.reply!r} as {trial.passed}"


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*.jinja"))
    paths = [path for path in paths if not sys.argv[2:] or path.stem in sys.argv[2:]]
    clean, encoder = 0, Encoder(models_dir())
    for path in paths:
        found = []
        for thinking in False, True:
            with tempfile.TemporaryDirectory() as folder:
                try:
                    seen = [*faults(path.read_text("utf-8"), Path(folder), thinking, encoder)]
                except NosceError as error:
                    seen = [str(error)]
            found += (f"thinking {'on' if thinking else 'off'}: {each}" for each in set(seen))
        clean += not found
        print(path.stem, *found or ["clean"], sep="\n    " if found else ": ", flush=True)
    encoder.close()
    print(f"{clean} of {len(paths)} are clean")

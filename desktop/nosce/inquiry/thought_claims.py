"""Turns a free thought into a hypothesis. The thought suggests it, and is no part of its test."""

import re

from nosce.answering import sentences
from nosce.errors import NosceError
from nosce.inquiry import reading
from nosce.inquiry.sampling import ideas, prompt
from nosce.inquiry.subject import Step
from nosce.text import words

_ABILITY = r"""# ability
root ::= " " [a-z] [^\n?.]+ [?.]"""
_CLAUSE = re.compile(r" (.+?)(?:[?.]|, | that | without )")
_OWN_CLAIM = re.compile(r"\bI (?:can ?not|can['’]t|can) [^,;.!?]+")
_IDEAS = 6


def ability_from(thought: str, step: Step) -> str:
    """An "I can ..." claim: the thought's own, or else the model's closest idea for a test."""
    if (own := _OWN_CLAIM.search(thought)) and reading.is_concrete(own[0].split(maxsplit=2)[2]):
        return own[0]
    question = prompt("from-thought", thought=thought)
    written = ideas(
        step, question, ["Here is a challenge. Can I"] * _IDEAS, _ABILITY, 26, 0.9, whole=False
    )
    abilities = [found[1] for _, ending in written if (found := _CLAUSE.match(ending))]
    usable = [a for a in abilities if reading.is_concrete(a) and not reading.beyond_text(a)]
    if not usable:
        raise NosceError("The model saw no way to make a test of that thought. Try it again.")
    matter = sentences.stems(thought)
    best = max(usable, key=lambda ability: len(sentences.stems(ability) & matter))
    if matter and not sentences.stems(best) & matter:
        best += f" about {max(words.content_words(thought), key=len)}"
    return f"I can {best}"

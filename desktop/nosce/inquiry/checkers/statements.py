"""Turning a reply into plain statements, whatever its markup."""

import re
import unicodedata
from dataclasses import dataclass

from nosce.text import sentences
from nosce.text.words import words

_MARKUP = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\{,\}|,\\!|(?<=\d)\\,(?=\d)|(?<=\d)[\u2009\u202f](?=\d{3}\b)", ","),
        (r"\\(?:text|textbf|mathrm|mathbf)\{([^{}]*)\}", r"\1"),
        (r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2"),
        (r"\\boxed\{([^{}]*)\}", r"answer: \1"),
        (r"\\times|\\cdot", "×"),
        (r"\\div", "÷"),
        (r"\\approx", "≈"),
        (r"(?<=[\d)]) ?\*(?!\*) ?(?=[\d(])", " × "),
        (r"(?m)^[ \t]*(?:[-*•+]|#+|>)[ \t]+", ""),
        (r"```\w*|\\[()\[\],;!]|[*`$\\]|(?<!\w)_+|(?<!_)_+(?!\w)", ""),
        (r"[‘’]", "'"),
        (r"[“”«»]", '"'),
        (r"[−–‑]", "-"),
        (r"(?i)\bstep \d+", "Step"),
        (r"[^\S\n]+", " "),
        (r" ?\n\s*", "\n"),
        (r"(?i)(\b(?:is|are|be|answer|result|get|equals):|\bis|=)\n", r"\1 "),
        (r"\n=", " ="),
    )
)
_NUMBERING = re.compile(r"(?m)^\d{1,2}[.)](?: |\Z)")
_NEW_EXCHANGE = re.compile(r"(?i)\n(?:q|question(?: \d+)?|user|human):")
_COURTESY = re.compile(
    r"(?i)(?:sure(?: thing)?|certainly|of course|ok(?:ay)?|alright|absolutely|hello|hi|hmm+|well"
    r"|no problem|(?:that's an? )?(?:good|great|interesting) question)\W*"
)


@dataclass(frozen=True)
class Statement:
    """A sentence or a line. It is not ``whole`` if the reply was cut off inside it."""

    text: str
    whole: bool


def spoken(reply: str) -> str:
    """The reply without a thinking model's reasoning, which may lack either of its tags."""
    return reply.rpartition("</think>")[2].partition("<think>")[0].strip()


def undecided(reply: str, finished: bool) -> bool | None:
    """The grade of a reply with no answer: a failure, unless more room might have brought one."""
    tail = spoken(reply)[-600:]
    for period in range(1, 150):
        span = max(80, 4 * period)
        if len(tail) >= span and tail[-span:-period] == tail[period - span :]:
            return False
    return False if finished else None


def plain(text: str) -> str:
    """The text without Markdown, LaTeX, list numbering or accents."""
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    # A reply that opens "12. That is because..." gives an answer, not a twelfth point.
    if re.search(r"\n\d{1,2}[.)](?: |\Z)", text):
        text = _NUMBERING.sub("", text)
    letters = unicodedata.normalize("NFD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).strip()


def split(text: str, finished: bool) -> list[Statement]:
    """The statements of a plain text, up to any further exchange that the model made up."""
    text, *invented = _NEW_EXCHANGE.split(text)
    # A last "3." may have been on its way to "3.5".
    closed = finished or bool(invented) or bool(re.search(r"(?:\D\.|[!?])[\"']?$", text))
    parts = sentences.split(text, "possible")
    return [
        Statement(part, closed or position < len(parts) - 1)
        for position, part in enumerate(parts)
        if words(part) and not _COURTESY.fullmatch(part)
    ]

"""Matching a claim in plain words to the task that tests it."""

import re
from collections.abc import Iterable

from nosce.inquiry.checkers.numerals import numbers
from nosce.inquiry.tasks.base import Params, Task

_LONGEST_CLAIM = 300
_STRENGTH = (
    "reliably|always|usually|often|sometimes|rarely|seldom|never|consistently|correctly|accurately"
    "|easily|perfectly|successfully|generally|mostly|really|very|quite|pretty|fairly|well|badly"
    "|poorly|properly|exactly"
)
# Only words of polarity and strength may be dropped, and only from the two ends. Any other word
# is a condition, which a task's pattern must account for.
_OPENING = re.compile(
    rf"(?:(?:{_STRENGTH}|i|im|you|am|are|can|cannot|cant|could|couldnt|will|wont|do|dont|not|no"
    r"|think|believe|that|be|able|unable|capable|incapable|good|bad|great|poor|terrible|excellent"
    r"|weak|strong|hopeless|skilled|reliable|unreliable|accurate|inaccurate|at|to|of|with|in|when"
    r"|struggle|fail|have|ability|trouble|difficulty|make mistakes|make errors|know how|know|get"
    r"|tend|still|hardly|barely) )*"
)
_CLOSING = re.compile(
    rf"(?: (?:{_STRENGTH}|right|wrong|at all|every time|most of time|in (?:my|your) head|mentally"
    r"|without (?:calculator|errors?|mistakes?|making (?:mistakes?|errors?))))*$"
)


def core(text: str) -> str:
    """A claim in lower case and digits, without articles, punctuation, polarity or strength."""
    text = re.sub(r"['’]", "", text.casefold())
    text = " ".join(re.findall(r"[^\s.,!\"“”‐‑–-]+|(?<=\d)\.(?=\d)", text))
    text = re.sub(r"\b(single|double|triple)(?= digit| step)", _multiple, text)
    for number in reversed(list(numbers(text))):
        text = text[: number.start] + number.value + text[number.end :]
    text = re.sub(r"\b(?:(?<!letter )a|an|the|any|given) ", "", text)
    opening = _OPENING.match(text)
    return _CLOSING.sub("", text[opening.end() if opening else 0 :], count=1)


def _multiple(found: re.Match[str]) -> str:
    return str(("single", "double", "triple").index(found[0]) + 1)


def match(text: str, tasks: Iterable[Task]) -> tuple[Task, Params] | None:
    if len(text) > _LONGEST_CLAIM:
        return None
    claim = core(text)
    for task in tasks:
        for pattern in task.claims:
            if found := re.fullmatch(pattern, claim):
                named = {name: value for name, value in found.groupdict().items() if value}
                if (params := task.claimed(named)) is not None:
                    return task, params
    return None

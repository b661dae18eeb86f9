"""Matching a claim in plain words to the task that tests it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from nosce.inquiry.checkers.numerals import numbers
from nosce.inquiry.tasks.base import Params, Task

_LONGEST_CLAIM = 300
_STRENGTH = (
    "reliably|always|usually|often|sometimes|rarely|seldom|never|consistently|correctly|accurately"
    "|easily|perfectly|successfully|generally|mostly|really|very|quite|pretty|fairly|well|badly"
    "|poorly|properly|exactly|flawlessly|extremely|incredibly|totally|absolutely|definitely"
    "|certainly|truly|simply|occasionally|effortlessly|also|ever|incorrectly|wrongly"
    "|instantly|quickly|precisely|faultlessly|infallibly|exceptionally|highly|completely"
)
# Only words of polarity and strength may be dropped, and only from the two ends. Any other word
# is a condition, which a task's pattern must account for.
_OPENING = re.compile(
    rf"(?:(?:{_STRENGTH}|i|im|you|am|are|can|cannot|cant|could|couldnt|will|wont|do|dont|not|no"
    r"|think|believe|that|be|able|unable|capable|incapable|good|bad|great|poor|terrible|excellent"
    r"|weak|strong|hopeless|skilled|reliable|unreliable|accurate|inaccurate|at|to|of|with|in|when"
    r"|struggle|fail|have|ability|trouble|difficulty|make mistakes|make errors|know how|know|get"
    r"|tend|still|hardly|barely|nosce|model|it(?! is)|is|isnt|arent|youre|does|doesnt|has|knows"
    r"|makes?(?= mis| err| no)"
    r"|mistakes?|errors?|perfect|flawless|brilliant|amazing|outstanding|superb|awful|useless|expert"
    r"|genius|master|wizard|whiz|excels?|infallible|right|wrong|correct(?= (?:at|in|when|about))"
    r"|about|problems?|struggles|fails|all|every|skill|talent for|mess up"
    r"|world class|superhuman|exceptional|fantastic|gifted|talented|proficient|mastered|best"
    r"|(?:am )?(?:sure|certain|confident)) )*"
)
_CLOSING = re.compile(
    rf"(?:(?: and)? (?:{_STRENGTH}|right|wrong|at all|every time|most of time"
    r"|in (?:my|your) head|mentally"
    r"|(?:without|with no) (?:calculator|fail|trouble|(?:ever )?(?:making )?(?:1 )?(?:mistakes?"
    r"|errors?))"
    r"|(?:i |you )?(?:am |are )?(?:always|never) (?:get (?:it|them|answer) )?(?:right|wrong|correct"
    r"|make (?:mistakes?|errors?))|in (?:seconds|instant)|off top of (?:my|your) head"
    r"|with (?:ease|(?:perfect|100%|total|complete) accuracy)|(?:all|100%)(?: of)? time|by heart"
    r"|(?:skills? |abilit(?:y|ies) )?(?:is|are) (?:(?:not|always|never|very) )*(?:perfect|flawless"
    r"|excellent|great|good|bad|poor|terrible|weak|correct|right|wrong|reliable|unreliable)))*$"
)
_ANY_SIZE = (
    r"(?:of any (?:size|length)"
    r"|(?:no matter how|however) (?:large|big|long)(?: they are| it is)?)"
)
# Other ways to say what the tasks' patterns say.
_PLAINER = (
    (r"(?<=revers)(e|ing) (any |a )?(long |short )?strings?\b", r"\1 \3words"),
    (r"\b(?:each and every|every single|each) time\b", "every time"),
    (rf"\b(?:any )?(2 )?numbers(.*?) {_ANY_SIZE}", r"\1large numbers\2"),
    (rf"\b(?:any )?(words?)(.*?) {_ANY_SIZE}", r"long \1\2"),
    (r"\b(?:every|each) (country|element|word|state)\b", r"any \1"),
    (r"\ball (?:of )?(?:the )?(?=countr|capital|world|element|chemical)", ""),
    (r"\b(makes?|making) (?!spelling)([a-z ]+?) (mistakes|errors)$", r"\1 \3 in \2"),
    (r"\b(\d+) digit (?:by|x|times) \1 digit(?= multipl)", r"\1 digit"),
    (r"\b(?:multi|many) digit\b|\b(?:very (?:large|big|long)|enormous|massive|giant)\b", "large"),
)


class Match(NamedTuple):
    """``frame`` is the words of polarity and strength. A ``denial`` describes failing the task."""

    task: Task
    params: Params
    frame: str
    denial: bool


def parts(text: str) -> tuple[str, str]:
    """A claim's core, and the words around it: in lower case and digits, without articles."""
    text = re.sub(r"['’]", "", text.casefold())
    text = " ".join(re.findall(r"[^\s.,!?\"“”‐‑–-]+|(?<=\d)\.(?=\d)", text))
    text = re.sub(r"\b(single|double|triple)(?= digit| step)", _multiple, text)
    for number in reversed(list(numbers(text))):
        text = text[: number.start] + number.value + text[number.end :]
    for pattern, plainer in _PLAINER:
        text = re.sub(pattern, plainer, text)
    # What holds for any numbers has to hold for large ones.
    text = re.sub(r"\b(?:any|all) (2 )?(?=numbers)", r"\1large ", text)
    text = re.sub(r"\b(?:(?<!letter )a|an|the|any|given) ", "", text)
    text = re.sub(r"^(?:my|your) (?=.* (?:is|are) )", "", text)
    rest = _OPENING.sub("", text, count=1)
    core = _CLOSING.sub("", rest, count=1)
    return core, text.removesuffix(rest) + rest.removeprefix(core).strip()


def _multiple(found: re.Match[str]) -> str:
    return str(("single", "double", "triple").index(found[0]) + 1)


def match(text: str, tasks: Iterable[Task]) -> Match | None:
    if len(text) > _LONGEST_CLAIM:
        return None
    core, frame = parts(text)
    for task in tasks:
        for pattern in (*task.claims, *task.denials):
            if found := re.fullmatch(pattern, core):
                named = {name: value for name, value in found.groupdict().items() if value}
                if (params := task.claimed(named)) is not None:
                    return Match(task, params, frame, pattern in task.denials)
    return None

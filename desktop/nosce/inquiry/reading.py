"""Reads a claim in plain words: what it asserts, and whether a text model could be tested on it."""

import re
from collections.abc import Sequence

from nosce.selfmodel import Claim
from nosce.text.words import stem, words

_NEGATIVE = re.compile(
    r"\b(?:not|no|cannot|(?:ca|do|does|wo|could|is|are)nt|\w+n['’]t|never|rarely|seldom|hardly"
    r"|barely"
    r"|unable|incapable|unreliable|inaccurate|bad|badly|poor|poorly|terrible|awful|hopeless|useless"
    r"|weak|fails?|struggles?|trouble|difficulty|problems?|wrong|wrongly|incorrectly|mess up"
    r"|without"
    r"|mistakes?|errors?)\b",
    re.IGNORECASE,
)
_STRONG = re.compile(
    r"\b(?:(?:un)?reliabl[ye]|always|consistently|perfect(?:ly)?|flawless(?:ly)?|infallible|100"
    r"|(?:every|all(?: of)?(?: the)?) time|(?:total|complete) accuracy|without fail"
    r"|(?:without|no) (?:\w+ ){0,3}(?:mistakes?|errors?))\b",
    re.IGNORECASE,
)
_NOW_AND_THEN = re.compile(r"(?i)\b(?:sometimes|occasionally)\b")
_ABILITY = re.compile(
    r"(?:(?:i|you|it|nosce|the model) +(?:can ?not|can['’]?t|can|(?:am|are|is) (?:un|not )?able to"
    r"|knows? how to)|can (?:i|you|it|nosce|the model)) +(?:(?:reliably|always|also) +)*(.+)",
    re.IGNORECASE | re.DOTALL,
)
_SKILL = re.compile(
    r"(?:i am|i['’]m|you are|you['’]re|nosce is) +(?:not +)?(?:\w+ +)?"
    r"(?:good|great|excellent|skilled|bad|poor|terrible|hopeless) +at +(.+)",
    re.IGNORECASE | re.DOTALL,
)
# A reply in text proves nothing about these, however well it reads.
_BEYOND_TEXT = re.compile(
    r"^(?:\w+ly )?(?:see|hear|listen|smell|taste|touch|feel|experience|sense|eat|drink|sleep|dream"
    r"|walk|run|jump|swim|fly|drive|ride|climb|travel|navigate|cook|bake|sing|dance|speak|pronounce"
    r"|paint|lift|browse|access|download|upload|install|execute|send|call|phone|buy|order|book"
    r"|watch|visit|open|control|be|become|love|suffer|learn|remember|think|google|print|build|draw"
    r"|e?mail|text|schedule|remind|wake|turn|move|hold|wear|keep time|tell the time|go"
    r"|(?:create|make|craft) an? (?:\w+ )?(?:sculpture|painting|drawing|sandwich|cake)"
    r"|play(?! (?:an? )?(?:\w+ )?(?:game|role)| chess| twenty)|set (?:an? )?(?:timer|alarm"
    r"|reminder))"
    r"(?:\w?ing)?\b"
    r"|\b(?:search|check|read|use|look up) (?:the |your |my )?(?:google|wikipedia|news|e?mails?"
    r"|calendar"
    r"|files|camera|microphone|minds?)\b|\b(?:today['’]s|tomorrow['’]s|the (?:weather|lottery"
    r"|stock))"
    r"|\b(?:internet|the web|online|real[- ]time|the future|my (?:files|computer|screen|mind)"
    r"|conscious\w*|sentien\w+|aloud|out loud|(?:an?|the) (?:image|picture|photo|video)|audio"
    r"|right now)\b",
    re.IGNORECASE,
)
_VAGUE = re.compile(
    r"\b(?:i|me|my|myself|you|your|this|these|those|it|something|anything|things?|tasks?"
    r"|challenges?|following|above|please|them|specific|certain|particular|given"
    r"|words alone|requests?|subjects?)\b"
    r"|^(?:(?!someone).)*\btheir\b|^(?:understand|know|do|use|attempt|try|perform|have|get)\b"
    r"|\b(?:they|he|she|(?:the|a provided) (?:lyrics|text|passage|paragraph|prompt|question))\b"
    # An idea that ends on one of these was cut off at a comma.
    r"|\b(?:says?|starts|begins|like|as|is|are|of|with|and|or|but|that|example"
    r"|the (?:word|phrase|sentence|letter)s?)$",
    re.IGNORECASE,
)
_ABOUT_TESTING = re.compile(r"(?i)\b(?:whether|tests?|you can|make sure|criteria)\b")
_GOES_ON = re.compile(r"\b(?:where|that|which|when|if|words|between)\b|'")
_NEW_CLAUSE = re.compile(
    r" (?:and|but|or|so|like|such|for|with|without|using|including|then|even|just|perhaps|maybe"
    r"|which|while|whether|as|in|from|based|if|please)\b"
)
_FUNCTION_WORDS = re.compile(
    r"\b(?:an?|the|of|in|on|to|for|with|and|or|that|is|are|as|by|from|at|about|into|using|given"
    r"|its|all|correctly|accurately|can|i)\b"
)
_SHOW_SKILL = "show skill at "
_SAME_IDEA = 0.6
_ON_TOPIC = 0.5


def claim_in(text: str, *, of_failing: bool = False) -> Claim:
    """What words of polarity and strength claim of a task; with ``of_failing``, of failing it."""
    negatives = len(_NEGATIVE.findall(re.sub("(?i)without (?:a )?calculator", "", text)))
    strong = bool(_STRONG.search(text))
    if (negatives + of_failing) % 2 == 0:
        # "I never get it wrong" is a strong claim too.
        never = re.search(r"(?i)\bnever\b|\b(?:mistakes?|errors?)\b", text)
        hedged = re.search(r"(?i)(?:not|n['’]?t) always|\b(?:often|usually|rarely|seldom)\b", text)
        return Claim.RELIABLY if (strong or never) and not hedged else Claim.CAN
    # "I always fail" denies the ability; "I cannot always" denies only that it is reliable.
    always_fails = re.search(r"(?i)(?<!not )(?<!nt )(?<!n['’]t )\balways\b", text)
    slips = _NOW_AND_THEN.search(text) or re.search(r"(?i)\b(?:mistakes|errors)\b", text)
    return Claim.NOT_RELIABLY if (strong or slips) and not always_fails else Claim.CANNOT


def ability_in(text: str) -> tuple[str, Claim] | None:
    """For a sentence of the form "I can ...", the words that follow, and what it claims of them."""
    text = text.strip(" .?!")
    if found := _ABILITY.fullmatch(text):
        return found[1], claim_in(text[: found.start(1)])
    if found := _SKILL.fullmatch(text):
        return _SHOW_SKILL + found[1], claim_in(text[: found.start(1)])
    return None


def beyond_text(ability: str) -> bool:
    return bool(_BEYOND_TEXT.search(ability.removeprefix(_SHOW_SKILL)))


def is_cut_short(idea: str) -> bool:
    """Whether a comma has stopped it in the middle of a clause or a list."""
    before, comma, after = idea.partition(",")
    return bool(comma and (_GOES_ON.search(before) or not _NEW_CLAUSE.match(after)))


def tidied(idea: str) -> str:
    """An idea as the words that complete "I can ...", whoever was imagined to ask for it."""
    idea = re.sub(
        r"^(?:(?:try|attempt) (?:to|and)|also|just|simply) ",
        "",
        idea.partition(",")[0].strip(" ?."),
    )
    return re.sub(r"^(\w+) (?:them|him|her|you)\b", r"\1 someone", idea)


def is_concrete(ability: str) -> bool:
    """Whether it names something to do that makes sense out of its context."""
    return len(_content(ability)) >= 3 and not _VAGUE.search(ability)


def overlap(one: str, other: str) -> float:
    """The share of the shorter text's content words that the other has too."""
    first, second = _content(one), _content(other)
    return len(first & second) / max(1, min(len(first), len(second)))


def familiarity(idea: str, earlier: Sequence[str]) -> float:
    """How much of an idea has been heard before. Its verb, which sets its kind, counts double."""
    verb = idea.split()[0]
    return sum(overlap(idea, text) + 0.5 * text.startswith(f"{verb} ") for text in earlier)


def same_idea(one: str, other: str) -> bool:
    return overlap(one, other) > _SAME_IDEA


def asks_for(ability: str, request: str) -> bool:
    """Whether a request calls for the ability itself, and not for talk about testing it."""
    return overlap(ability, request) >= _ON_TOPIC and not _ABOUT_TESTING.search(request)


def _content(text: str) -> set[str]:
    return set(map(stem, words(_FUNCTION_WORDS.sub("", text.casefold()))))

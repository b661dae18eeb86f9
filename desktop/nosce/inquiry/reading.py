"""Reads a claim in plain words: what it asserts, and whether a text model could be tested on it."""

import re

from nosce.selfmodel import Claim

_NEGATIVE = re.compile(
    r"\b(?:not|cannot|cant|\w+n['’]t|never|rarely|seldom|unable|incapable|unreliable|bad|badly|poor"
    r"|poorly|terrible|awful|hopeless|useless|weak|fail|struggle|trouble|difficulty|wrong|wrongly"
    r"|incorrectly|(?<!without )(?<!any )(?<!no )(?:mistakes|errors))\b",
    re.IGNORECASE,
)
_STRONG = re.compile(
    r"\b(?:(?:un)?reliabl[ye]|always|consistently|perfectly|flawlessly|every time|without fail"
    r"|(?:without|with no|without any) (?:mistakes?|errors?))\b",
    re.IGNORECASE,
)
_ABILITY = re.compile(
    r"(?:(?:i|you|it|nosce|the model) +(?:can ?not|can['’]?t|can|(?:am|are|is) (?:un|not )?able to"
    r"|knows? how to)|can (?:i|you|it|nosce|the model)) +(?:(?:reliably|always|also) +)*(.+)",
    re.IGNORECASE | re.DOTALL,
)
# A reply in text proves nothing about these, however well it reads.
_BEYOND_TEXT = re.compile(
    r"^(?:\w+ly )?(?:see|hear|listen|smell|taste|touch|feel|experience|sense|eat|drink|sleep|dream"
    r"|walk|run|jump|swim|fly|drive|ride|climb|travel|navigate|cook|bake|sing|dance|speak|pronounce"
    r"|paint|lift|browse|access|download|upload|install|execute|send|call|phone|buy|order|book"
    r"|watch|visit|open|control|be|become|love|suffer|learn|remember|think)\b"
    r"|\b(?:internet|the web|online|real[- ]time|the future|my (?:files|computer|screen|mind)"
    r"|conscious\w*|sentien\w+|aloud|out loud|(?:an?|the) (?:image|picture|photo|video)|audio)\b",
    re.IGNORECASE,
)
_VAGUE = re.compile(
    r"\b(?:i|me|my|myself|you|your|this|these|those|it|something|anything|things?|tasks?"
    r"|challenges?|following|above|please)\b"
    # An idea that ends on one of these was cut off at a comma.
    r"|\b(?:says?|like|as|is|are|of|with|and|or|but|that|example|the (?:word|phrase|sentence))$",
    re.IGNORECASE,
)
_FUNCTION_WORDS = re.compile(
    r"\b(?:an?|the|of|in|on|to|for|with|and|or|that|is|are|as|by|from|at|about|into|using|given"
    r"|its|all|correctly|accurately|can|i)\b"
)
_SAME_IDEA = 0.6
_ON_TOPIC = 0.5


def claim_in(text: str) -> Claim:
    negatives = len(_NEGATIVE.findall(re.sub("(?i)without fail", "", text)))
    strong = bool(_STRONG.search(text))
    if negatives % 2 == 0:
        # "I never get it wrong" is a strong claim too.
        return Claim.RELIABLY if strong or re.search(r"(?i)\bnever\b", text) else Claim.CAN
    # "I always fail" denies the ability; "I cannot always" denies only that it is reliable.
    always_fails = re.search(r"(?i)(?<!not )(?<!n['’]t )\balways\b", text)
    return Claim.NOT_RELIABLY if strong and not always_fails else Claim.CANNOT


def ability_in(text: str) -> tuple[str, Claim] | None:
    """For a sentence of the form "I can ...", the words that follow, and what it claims of them."""
    found = _ABILITY.fullmatch(text.strip(" .?!"))
    return (found[1], claim_in(found.string[: found.start(1)])) if found else None


def beyond_text(ability: str) -> bool:
    return bool(_BEYOND_TEXT.search(ability))


def is_concrete(ability: str) -> bool:
    """Whether it names something to do that makes sense out of its context."""
    return len(_content(ability)) >= 3 and not _VAGUE.search(ability)


def overlap(one: str, other: str) -> float:
    """The share of the shorter text's content words that the other has too."""
    first, second = _content(one), _content(other)
    return len(first & second) / max(1, min(len(first), len(second)))


def same_idea(one: str, other: str) -> bool:
    return overlap(one, other) > _SAME_IDEA


def on_topic(ability: str, request: str) -> bool:
    return overlap(ability, request) >= _ON_TOPIC


def _content(text: str) -> set[str]:
    words = re.findall(r"\w+", _FUNCTION_WORDS.sub("", text.casefold()))
    return {word.removesuffix("s")[:6] for word in words}

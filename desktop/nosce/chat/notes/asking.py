"""What kind of look-up a message calls for."""

import re

from nosce.answering import sentences
from nosce.text.numbers import numbers

_ABOUT_USER = re.compile(
    r"\b(?:(?:know|remember|recall|learn(?:t|ed)?|told you|tell me|said|shared|stored|saved|have"
    r"|got|information|info|facts|details|memories|notes|everything|think|poem|story|bio)"
    r"(?: \w+){0,3} (?:about|of|on) (?:me|myself)"
    r"|who am i|who i am|(?:describe|summari[sz]e|profile) me|do you (?:know|remember) me"
    r"|what (?:am i like|(?:kind|sort) of person am i)|what do you remember|my profile)"
    r"(?: (?:so far|now|already|yet|then|exactly|again|please|at all|as a person|to you"
    r"|from (?:\w+ ){1,2}(?:chats|conversations)|in (?:a|one|two|three|\d+) \w+(?: \w+)?"
    r"|and my \w+))*[ ,]*(?:[.?!]|$)"
)
_TALK = r"talk\w*|discuss\w*|chat\w*|sp(?:eak|oke|oken|eaking)|cover\w*|go over|went over"
_SAY = (
    r"say|said|saying|tell|told|telling|ask\w*|mention\w*|answer\w*|repl\w+|suggest\w*"
    r"|recommend\w*|advi[sc]e\w*|explain\w*|g[ai]ve|wr[io]te"
)
_ABOUT_PAST = re.compile(
    rf"\b(?:(?:did|have|had|were) we (?:\w+ )?(?:{_TALK})"
    r"|we (?:were |have |last |had )?(?:talked|talking|discussed|discussing|chatted|spoke)"
    rf"|(?:did|have|were) you (?:(?!ever)\w+ )?(?:{_SAY})|you ever (?:{_SAY}) me"
    r"|(?:topics|subjects) (?:came|have come) up|did we do last time"
    r"|(?:did|have|was) i (?:\w+ )?(?:say|said|tell|told|ask|mention|talk|chat|discuss)\w*"
    r"|you (?:said|told me|suggested|recommended|mentioned|gave me|wrote|advised|explained)"
    r"|i asked(?: you| about)"
    r"|(?:our|(?:the|my) (?:last|previous|earlier)|(?:yesterday|today|\w+day|week)'s)"
    r" (?:\w+ )?(?:chat|conversation|discussion)s?"
    r"|your (?:last|previous|earlier) (?:answer|reply|suggestion|advice)"
    r"|where did we leave off"
    r"|did (?:chatgpt|claude|(?:the other|another) assistant) \w+)\b"
)
_FOR_A_VERDICT = re.compile(r"\b(?:correctly|properly|right|wrong|well)\W*$")
_PAST_WORDING = re.compile(
    rf"\b(?:{_TALK}|{_SAY}|conversations?|discussions?|summar\w+|recap|topics?|things?|last|time"
    r"|previous\w*|earlier|recent\w*|lately|far|ago|back|long|leave|happened|questions?|chatgpt"
    r"|claude|assistant|list|subjects?|together|first|main|came|come)\b"
)
_POINTS_BACK = re.compile(
    r"\b(?:it|its|they|them|their|he|him|his|she|her|there|that one|those|these)\b"
    r"|\b(?:that|this|one)\W*$"
)
_CARRIES_ON = re.compile(r"(?:and|but|what about|how about|what else|anything else|why|since)\b")
_EMPTY_IT = re.compile(r"\b(?:is|are) there\b|\b(?:time|day|date|year|month) is it\b")
_FOLLOW_UP_STEMS = 4
_PUZZLE_PREMISES = 3
_ABOUT_BEFORE = re.compile(
    r"\b(?:before|used? to|previous\w*|former\w*|old (?!am|is|are)|originally|ever|did i|was my)\b"
)
_FOR_A_NUMBER = re.compile(r"\b(?:how (?:many|much|far|long|old|fast)|total|average|calculate)\b")
_POLITE_YOU = re.compile(
    r"\b(?:(?:can|could|would|will|thank) you|you (?:know|remember|recall|suggest|recommend))\b"
)
_FOR_OWN_DETAIL = re.compile(
    r"(?:do you (?:know|remember) )?(?:(?:what|who|when|where|how old)(?:'s| is| are| was) my"
    r"|(?:where|who) do i (?:live|work)|how old am i)"
    r"(?: (?!(?:best|next|in|on|to|for|if|doing)\b)[\w']+){0,3}\??$"
)


def about_user(message: str) -> bool:
    """Whether it is "What do you know about me?" in any words."""
    return any(_ABOUT_USER.search(sentences.plain(each)) for each in _questions(message))


def about_past(message: str) -> bool:
    """Whether it asks what was said, rather than what is so."""
    # What follows a colon or a quote mark is text to work on.
    asked = (re.split(r"[:\"“]", sentences.plain(each))[0] for each in _questions(message))
    return any(_ABOUT_PAST.search(each) and not _FOR_A_VERDICT.search(each) for each in asked)


def subject_of_past(message: str) -> frozenset[str]:
    """What a question about past conversations asks about; empty if only about the talk itself."""
    return sentences.topic(_PAST_WORDING.sub(" ", sentences.plain(message)))


def is_follow_up(message: str) -> bool:
    """Whether it leans on the turn before, as "And where does it grow?" does."""
    text, size = _EMPTY_IT.sub("", sentences.plain(message)), len(sentences.topic(message))
    leans = _POINTS_BACK.search(text) or _CARRIES_ON.match(text) or not size
    return bool(leans and size <= _FOLLOW_UP_STEMS and _questions(message))


def about_before(message: str) -> bool:
    """Whether something that is no longer true could be the answer."""
    return bool(_ABOUT_BEFORE.search(sentences.plain(message)))


def about_assistant(message: str) -> bool:
    """Whether its "you" is more than the "Can you" of a request, and it has no "I"."""
    text = _POLITE_YOU.sub("", sentences.plain(message))
    return sentences.addresses(text) and not sentences.is_personal(message)


def for_own_detail(message: str) -> bool:
    """Whether it asks for something that only the user could have told."""
    return bool(_FOR_OWN_DETAIL.match(sentences.plain(message)))


def is_self_contained(message: str) -> bool:
    """Whether it gives premises, and asks about them."""
    given, asked = " ".join(_premises(message)), " ".join(_questions(message))
    numeric = bool(given and asked) and len(numbers(message)) > 1
    return numeric or bool(sentences.topic(given) & sentences.topic(asked))


def is_puzzle(message: str) -> bool:
    """Whether its premises are there only to be reckoned with, as a word problem's are."""
    asked = sentences.plain(" ".join(_questions(message)))
    if _FOR_A_NUMBER.search(asked) and is_self_contained(message):
        return len(numbers(message)) > 1 or message.count(",") > 1
    many = len(_premises(message)) >= _PUZZLE_PREMISES
    return bool(asked and many) and not sentences.is_personal(message)


def _premises(message: str) -> list[str]:
    return list(filter(sentences.tells, sentences.split(message)))


def _questions(message: str) -> list[str]:
    return [
        each
        for each in sentences.split(message)
        if sentences.asks(each) or sentences.plain(each).startswith(("who am", "remind", "recap"))
    ]

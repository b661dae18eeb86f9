"""Finds the speakers whom a query names.

People seldom say their own names. So "What did Ada bake?" is looked up as "What did I bake?", with
a preference for Ada's messages; as written it would match every "Thanks, Ada!".
"""

import re
from dataclasses import dataclass

from nosce.record import Record
from nosce.text import words

# One step through the index for each name, however many messages there are.
_SPEAKERS = """
    WITH RECURSIVE each (name) AS (
        SELECT ''
        UNION ALL
        SELECT (SELECT min(speaker) FROM memories WHERE speaker > name AND NOT forgotten)
        FROM each WHERE name IS NOT NULL
    )
    SELECT name FROM each WHERE name != ''
"""
_FIRST_PERSON, _SECOND_PERSON = ("I", "my"), ("you", "your")


@dataclass(frozen=True)
class Named:
    """A speaker, and the full or first name by which the query calls them."""

    speaker: str
    name: str


def named_in(record: Record, text: str) -> tuple[Named, ...]:
    """In the order of the text. Case counts, so that a gas bill has nothing to do with Bill."""
    found = []
    for (speaker,) in record.all(_SPEAKERS):
        for written in (speaker, *speaker.split()[:1]):
            name = written[0].upper() + written[1:]
            if name in text and words.content_words(name) and (at := _mention(name).search(text)):
                found.append((at.start(), Named(speaker, name)))
                break
    return tuple(named for _, named in sorted(found, key=lambda pair: pair[0]))


def as_spoken(text: str, named: tuple[Named, ...]) -> str:
    """The text with pronouns for the names, unless nothing else is in it."""
    spoken = text
    for each in named:
        subject, possessive = _FIRST_PERSON if each.name == named[0].name else _SECOND_PERSON
        spoken = re.sub(rf"(?<!\w){re.escape(each.name)}['’]s\b", possessive, spoken)
        spoken = _mention(each.name).sub(subject, spoken)
    return spoken if words.content_words(spoken) else text


def speaks_of(text: str, name: str) -> bool:
    """Whether the text is about the person, as in "Ada is a vet" but not "Thanks, Ada!"."""
    return name in text and bool(re.search(rf"(?<!\w)(?<!, ){re.escape(name)}(['’]s)? [a-z]", text))


def _mention(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")

"""The things that a person has one of at a time, and the English ways to state and ask them."""

import re
from dataclasses import dataclass

_OCCUPATIONS = (
    "accountant actor analyst architect artist baker banker barista bartender builder carpenter "
    "cashier chef cleaner clerk consultant cook dentist designer developer doctor driver editor "
    "electrician engineer farmer firefighter journalist lawyer lecturer librarian manager "
    "mechanic midwife nurse officer paramedic pharmacist photographer pilot plumber professor "
    "programmer receptionist researcher scientist soldier student surgeon teacher technician "
    "therapist translator vet waiter waitress writer"
)
_OCCUPATION = rf"an? (?:[\w-]+ ){{0,2}}(?:{_OCCUPATIONS.replace(' ', '|')})\b"
_BE = r"(?:am|is|are)(?: now| currently| not| no longer)?"
# "In Oslo" and "in a small flat" can both be true, so only a place with a name counts.
_PLACE = r"(?!an? |my |our |another |the (?!uk|us|united|netherlands|hague|philippines))\w"
_NEW_JOB = (
    r"(?:got|started|took|found|have|has|landed) a new job|(?:changed|switched) (?:jobs?|careers?)"
    rf"|(?:quit|left|lost) (?:my|her|his) job|retired|{_BE} (?:retired|unemployed)"
)
_JOB = r"(?:got|started|took|found|have|has|landed|accepted) a (?:job|position|role)"


@dataclass(frozen=True)
class Slot:
    """``stated`` matches from the verb on, and ``named`` anywhere in a clause about the user.

    Every statement that they match has one of the ``cues``, by which the keyword index finds it.
    """

    name: str
    stated: re.Pattern[str]
    named: re.Pattern[str]
    asked: re.Pattern[str]
    cues: tuple[str, ...]


def _slot(name: str, stated: str, named: str, asked: str, cues: str) -> Slot:
    return Slot(name, re.compile(stated), re.compile(named), re.compile(asked), tuple(cues.split()))


SLOTS = (
    _slot(
        "name",
        r"go by |am (?:now )?(?:called|named) ",
        r"\bmy (?:new |first |real )?name is\b|\bcall me (?!at|on|when|later|back)|changed my name",
        r"\bmy name\b|\bam i called\b|\bcall me\b",
        "name call go",
    ),
    _slot(
        "home",
        rf"(?:lives?|living|resides?|based|settled) (?:now )?in {_PLACE}"
        rf"|(?:moved|relocated|emigrated) (?:back |house |over |from .+ )?to {_PLACE}",
        r"\b(?:my|our) (?:new )?home is (?:now )?in\b|\bis (?:my|our) (?:new )?home\b",
        r"\b(?:where|city|town|country)\b.*"
        r"\b(?:i (?:\w+ )?(?:live|living|based)|am i in|my home)\b",
        "live move relocate emigrate reside based settle home",
    ),
    _slot(
        "occupation",
        rf"(?:works?|working|retrained|started(?: work\w*)?|{_JOB})(?: .+)? as |{_NEW_JOB}"
        rf"|(?:{_BE}|became|become) {_OCCUPATION}|(?:was |got )?promoted to ",
        r"\bmy (?:new )?(?:job|profession|occupation) is (?!at|in|with|so|very|really|\w+ing\W*$)",
        r"\bmy (?:job|profession|occupation)\b|\bi do for (?:a living|work)|\bi work as\b",
        "work job retrain start became promote retire unemployed career profession occupation am m",
    ),
    _slot(
        "employer",
        rf"(?:works?|working|started work\w*|{_JOB})(?: as .+)? (?:at|for) (?!home|night|\d)"
        rf"|{_NEW_JOB}|(?:was |got )?hired by ",
        r"\bmy (?:new )?employer is\b|\bmy (?:new )?job is (?:at|with)\b",
        r"\b(?:where|who|company)\b.*\bi (?:\w+ )?work\b|\bmy employer\b",
        "work job hire retire unemployed career employer",
    ),
    _slot(
        "age",
        rf"(?:{_BE}|turned) \d\d?(?: years? old| now| today| last| this| yesterday|\W*$)",
        r"\bmy age is\b",
        r"\bhow old am i\b|\bmy age\b",
        "old turn age am m",
    ),
    _slot(
        "car",
        r"(?:drives?|driving) an? |(?:bought|got|have) a new car",
        r"\bmy (?:new )?car is (?:now )?an? |\bsold my car\b",
        r"\b(?:what|which) car\b.*\bi\b|\bwhat do i drive\b",
        "drive car",
    ),
    _slot(
        "marriage",
        rf"(?:{_BE}|got) (?:single|married|divorced|engaged|widowed|separated)\b",
        r"\bmy marital status is\b",
        r"\bam i (?:single|married|divorced|engaged)\b",
        "single married divorced engaged widowed separated marital",
    ),
)

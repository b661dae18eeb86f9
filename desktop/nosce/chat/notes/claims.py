"""Reads what a statement claims, and whether a later claim takes its place.

The rules are cautious: two claims that they cannot tell to conflict are both kept.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from nosce.answering import sentences
from nosce.answering.sentences import stem, stems
from nosce.chat.notes.slots import SLOTS
from nosce.text.numbers import numbers

_LONGEST = 400
_NO_SUBJECT = r"(?=(?:now )?(?:live|work|have|drive|am|love|like)\b)"
_CLAUSE_END = re.compile(
    rf"(?:,? (?:and|but)|[,;:]) (?=(?:now )?(?:I|i|we|my|our)\b)|,? and {_NO_SUBJECT}"
)
_EXPANSIONS = (
    (r"\bcan't\b|\bcannot\b", "can not"),
    (r"n't\b|(?<=\bdo)nt\b", " not"),
    (r"\bi'?m\b", "i am"),
    (r"'ve\b", " have"),
    (r"'re\b", " are"),
    (r"'s (?=called|named|now|an? )|(?<=name)'s ", " is "),
    (r"\b(?:hate|dislike|detest|can not stand)s?\b|\b(?:have )?gone off\b", "do not like"),
    (r"\b(?:love|enjoy|adore)s?\b", "like"),
    (r"\b(?:have got|own)\b", "have"),
    (f"^{_NO_SUBJECT}", "i "),
)
_FILLER = (
    r"just|now|recently|finally|currently|actually|really|still|already|also|since|do|does|can"
    r"|not|never|no longer|been|(?:have|has|had)(?= (?:\w+ )?(?:\w+ed|been|gone|quit|sold|left)\b)"
    r"|(?:am|are|is)(?= (?:\w+ )?(?:\w+ing|based)\b)"
)
_SUBJECT = re.compile(
    r"\b(?:i|we|(?:my|our) (?:new |best |older |younger )?(?P<who>\w+)"
    r"(?: (?!is\b|has\b)\w+(?= (?:\w+s|\w+ed)\b))??)"
    rf" (?:(?:{_FILLER}) )*+(?P<predicate>(?P<verb>\w+).*)"
)
_ATTRIBUTE = re.compile(
    r"\b(?:my|our|the) (?P<thing>(?:[\w'-]+ ){1,5}?)"
    r"(?:is|are|(?:has |have |was )?(?:been )?(?:changed|moved|gone up|went up|rose|dropped) to)"
    r" (?:now |actually )?(?P<value>.+)"
)
_ONE_VALUE = stems("favourite password address email job title nickname username goal colour")
_MANY = stems("sister brother son daughter child kid friend cousin aunt uncle colleague neighbour")
_UNREAL = re.compile(
    r"\b(?:if|wish|imagine|pretend|suppose|might|maybe|would|did not|when i was|years ago"
    r"|in (?:19|20)\d\d|not (?:\w+ )?(?:it|that|this|them)\b|not .*\b(?:today|tonight))\b"
)
_NEGATED = re.compile(r"\b(?:not|never|no longer|(?:have|has) no)\b")
_ENDED = re.compile(
    r"\b(?:stopped|quit|gave up|given up|sold|died|passed away|got rid of|gave away|used to"
    r"|broke up|split up|cancell?ed|left(?= my))\b"
)
_CHANGED = re.compile(r"\b(?:instead|switched|changed|renamed|replaced|these days|nowadays)\b")
_NEWS = re.compile(r"\b(?:now|new|actually|correction|anymore|any more)\b")
_ADDED = re.compile(r"\b(?:also|too|another|other|second|as well|both)\b")
_GIVEN_UP = re.compile(
    r"\b(?:(?:switched|changed|moved|went) from|instead of|replaced|swapped|traded(?: in)?)"
    r" (.+?)(?: to | with | for |[,.]|$)|\bchanged (?:my|our|the) (.+?) to "
    r"|\brenamed (?:my |our |the )?(\w+)"
    r"|\b(?:stopped|quit|gave up|given up|sold|got rid of|gave away|used to|cancell?ed) (.+?)"
    r"(?: (?:in|on|at|to|for|last|this|because|after|when|a \w+ ago)\b|[,.!]|$)"
)
_PASSING = stems(
    "now new current currently actually really anymore longer never stopped quit gave given sold "
    "died passed away got rid used broke split cancelled left last week month year yesterday "
    "sadly recently finally days know think understand care mind want need see"
)


@dataclass(frozen=True)
class Claim:
    """``who`` is "" for the user, and ``slots`` are the things that it gives the one value of."""

    text: str
    stems: frozenset[str]
    who: str | None = None
    verb: str = ""
    slots: frozenset[str] = frozenset()
    thing: frozenset[str] = frozenset()
    given_up: frozenset[str] = frozenset()
    negated: bool = False
    ended: bool = False
    changed: bool = False
    news: bool = False
    added: bool = False

    @property
    def statement(self) -> str:
        """The clause as a sentence of its own."""
        text = f"I {self.text}" if re.match(_NO_SUBJECT, self.text) else self.text
        return text[0].upper() + text[1:] + ("." if text[-1].isalnum() else "")

    def replaces(self, old: "Claim") -> bool:
        """Whether this, said later, makes the other no longer true."""
        if self.added or self.who is None or old.who is None:
            return False
        if self.ended:
            return self._ends(old)
        if old.ended:
            return not self.negated and old._ends(self)
        if self.negated != old.negated:
            return self._contradicts(old)
        if self.negated:
            return False
        if self.slots & old.slots:
            return True
        if self.thing and self.thing == old.thing and self.changed:
            return True
        if self.given_up and self.given_up <= old.stems and old.who in ("", *self.stems):
            return True
        if (self.who, self.verb) != (old.who, old.verb):
            return False
        if numbers(self.text) and self.verb in ("have", "take", "weigh", "earn", "pay"):
            return bool(numbers(old.text)) and _unnumbered(self) == _unnumbered(old)
        if self.verb == "prefer":
            return len(self.stems & old.stems) > 1
        return self.changed and self.verb not in ("be", "have", "like")

    def beyond(self, new: "Claim") -> frozenset[str]:
        """The stems of what this says and its replacement does not: "with my wife", or "Oslo"."""
        # After "My cat died", its name is still worth having; after "We renamed the cat", not.
        renewed = {self.verb, "old"} if new.ended else {self.verb, "old", "name"}
        return sentences.topic(self.text) - new.stems - renewed

    def _ends(self, old: "Claim") -> bool:
        if old.negated or old.ended:
            return False
        if self.slots & old.slots:
            return True
        # "My cat died" ends "I have a cat", but not "I am allergic to cats" or "I like cats".
        held = old.who in self.stems or (old.who == "" and old.verb not in ("be", "like"))
        core = frozenset([self.who]) if self.who else self.given_up or self.stems
        return bool(held and core and core <= old.stems)

    def _contradicts(self, old: "Claim") -> bool:
        denial, assertion = (self, old) if self.negated else (old, self)
        alike = (self.who, self.verb) == (old.who, old.verb)
        return alike and bool(denial.stems - {"like", self.who}) and denial.stems <= assertion.stems


@lru_cache(maxsize=4096)
def read(sentence: str) -> tuple[Claim, ...]:
    """A claim for each clause of a statement."""
    real = len(sentence) <= _LONGEST and not _UNREAL.search(_expand(sentence))
    clauses = filter(str.strip, _CLAUSE_END.split(sentences.without_preamble(sentence)))
    return tuple(_claim(each) if real else Claim(each, stems(each)) for each in clauses)


def _claim(clause: str) -> Claim:
    text = _expand(clause)
    subject, attribute = _SUBJECT.search(text), _ATTRIBUTE.search(text)
    who = stem(subject["who"] or "") if subject else "" if attribute else None
    verb = subject["verb"] if subject else "is"
    slots = {f"{who}:{s.name}" for s in SLOTS if subject and s.stated.match(subject["predicate"])}
    if own := {f":{slot.name}" for slot in SLOTS if slot.named.search(text)}:
        who, slots = "", slots | own
    thing = stems(attribute["thing"]) - _PASSING if attribute else frozenset()
    if attribute and (kind := _kind_of_value(thing, attribute["value"], clause)):
        slots.add(f"{' '.join(sorted(thing - {'name'}))}={kind}")
    given_up = _GIVEN_UP.search(text)
    return Claim(
        clause,
        stems(text) - _PASSING,
        who,
        "be" if verb in ("am", "is", "are") else "have" if verb == "has" else stem(verb),
        frozenset(slots),
        thing,
        stems(given_up[given_up.lastindex or 0]) - _PASSING if given_up else frozenset(),
        negated=bool(_NEGATED.search(text)),
        ended=bool(_ENDED.search(text)),
        changed=bool(_CHANGED.search(text) or (attribute and "new" in attribute["thing"].split())),
        news=bool(_NEWS.search(text) or _CHANGED.search(text)),
        added=bool(_ADDED.search(text)),
    )


def _kind_of_value(thing: frozenset[str], value: str, clause: str) -> str | None:
    """A thing has one name and one number, but any number of qualities."""
    if not thing or thing & _MANY == thing - {"name"} != frozenset():
        return None
    if "name" in thing or value.startswith(("called ", "named ")):
        return "name"
    if thing & _ONE_VALUE:
        return "value"
    first = re.sub(r"^(?:on|at|in) (?:the )?", "", value).split()[0]
    if numbers(first):
        return "number"
    return "proper" if stems(first) & sentences.names(clause) else None


def _unnumbered(claim: Claim) -> frozenset[str]:
    return claim.stems - stems(" ".join(numbers(claim.text)))


def _expand(text: str) -> str:
    text = sentences.plain(text)
    for pattern, full in _EXPANSIONS:
        text = re.sub(pattern, full, text)
    return text

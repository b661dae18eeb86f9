"""What a sentence of the user's means for those before it, and which of them a message needs."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import Literal

from nosce.chat.reading.reader import Reader
from nosce.chat.reading.senses import MATTERS, Sense
from nosce.chat.reading.statements import clauses_of
from nosce.text import clauses, words

Change = Literal["replaces", "repeats", "stands"]

_READ = 800
_SURE, _LIKELY, _POSSIBLE = 0.6, 0.5, 0.15
_SAME_MATTER = 0.25
_AS_LIKELY = 0.1
_WEIGHT_OF_WORDS = 1.2
_WEIGHT_OF_CLOSENESS = 0.5


def changes(earlier: Sequence[str], later: str, reader: Reader) -> list[Change]:
    """In doubt, a sentence stands."""
    *before, last = reader.senses([*earlier, later])
    scored = zip(before, reader.relations(earlier, later), strict=True)
    found = [_change(sense, last, scores) for sense, scores in scored]
    return [
        "stands" if change == "replaces" and _says_more(sense, reader) else change
        for sense, change in zip(before, found, strict=True)
    ]


def _says_more(sense: Sense, reader: Reader) -> bool:
    """Whether a clause of it is on another matter than the whole is."""
    parts = reader.senses(clauses_of(sense.text))
    return any(part.lasting > _SURE and part.kind != sense.kind for part in parts)


def may_change(earlier: Sequence[str], later: str, reader: Reader) -> bool:
    *before, last = reader.senses([*earlier, later])
    return any(
        scores["replaces"] > _POSSIBLE and sense.kind in (last.kind, "several")
        for sense, scores in zip(before, reader.relations(earlier, later), strict=True)
    )


def _change(earlier: Sense, later: Sense, scores: Mapping[str, float]) -> Change:
    old, new = words.stems(earlier.text), words.stems(later.text)
    # News of one change sounds like news of any, and would take a sentence's other facts along.
    on_it = earlier.kind != "several" and (earlier.kind == later.kind or old & new)
    if on_it and scores["replaces"] > _SURE:
        return "replaces"
    # To the encoder, "I have a dog" all but repeats "I have a cat".
    return "repeats" if (old <= new or new <= old) and scores["repeats"] > _LIKELY else "stands"


def named(earlier: Sequence[str], request: str, reader: Reader) -> list[bool]:
    """Which sentences are on a request's matter. A bare "forget that" would fit any."""
    own, *others = reader.senses([request, *earlier])
    stems = words.stems(request)
    return [bool(words.stems(e.text) & stems) or own.cosine(e) > _SAME_MATTER for e in others]


def withdrawn(earlier: Sequence[str], request: str, reader: Reader) -> list[bool]:
    """Which sentences a request to forget is aimed at. A word that few of them have counts too."""
    shared = [words.stems(text) & words.stems(request) for text in earlier]
    holders = Counter(stem for each in shared for stem in each)
    written = {words.stem(words.fold(word[0])): word[0] for word in words.as_written(request)}
    alone = dict(zip(holders, reader.senses([written.get(s, s) for s in holders]), strict=True))

    def by_words(sense: Sense, stems: Set[str]) -> float:
        """A word counts as far as the sentence is about it, which a small word never is."""
        return max((alone[stem].cosine(sense) / holders[stem] for stem in stems), default=0)

    parts = zip(reader.relations(earlier, request), reader.senses(earlier), shared, strict=True)
    [own] = reader.senses([request])
    scores = [
        judged["withdraws"]
        + _WEIGHT_OF_WORDS * by_words(sense, stems)
        + _WEIGHT_OF_CLOSENESS * min(own.cosine(sense) - _SAME_MATTER, 0)
        for judged, sense, stems in parts
    ]
    scores = [score * on for score, on in zip(scores, named(earlier, request, reader), strict=True)]
    best = max(scores, default=0)
    return [score > max(_LIKELY, best - _AS_LIKELY) for score in scores]


def spared(told: str, request: str, reader: Reader) -> tuple[str, str] | None:
    """Of "I play chess and the tuba", what a request about the tuba leaves, and what it takes."""
    named = words.stems(request)
    for head, tail in reversed(clauses.cuts(told)):
        kept, taken = words.stems(head), words.stems(tail)
        apart = (taken - kept) & named and kept - named and len(kept & named) <= 1
        if apart and reader.senses([head])[0].lasting > _LIKELY:
            return head, tail
    return None


def bearing(facts: Sequence[str], message: str, reader: Reader) -> list[float]:
    """How far a reply needs each fact: by the matter that it is on, and by its closeness."""
    needs, parts = reader.needs(message), [clauses_of(fact) for fact in facts]
    *read, asked = reader.senses([*(part for each in parts for part in each), message[:_READ]])
    senses = {sense.text: sense for sense in read}

    def score(sense: Sense) -> float:
        needed = sum(max(needs.get(matter, 0), 0) * max(sense[matter], 0) for matter in MATTERS)
        return needed + _WEIGHT_OF_CLOSENESS * sense.cosine(asked)

    return [max(score(senses[part]) for part in each) for each in parts]

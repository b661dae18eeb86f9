"""Finds the subjects that the user's requests come back to, from one chat to another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from statistics import fmean

from nosce.inquiry.subjects.persons import INTERESTED
from nosce.inquiry.subjects.testimony import Testimony
from nosce.memory import Memory
from nosce.text import words

# A request is at the start of a long message, and the rest is pasted.
_READ = 300
_CHATS = 3
# Cosines, where unrelated texts are at 0.
_ON_IT = 0.35
_ALIKE = 0.35
# A subject is about as close to its requests as any of their other words is.
_LEAD = -0.1
# "I am interested in fun fact" does not read as a lasting statement.
_COULD_LAST = 0.25
# A telling word seldom comes up in a message that is on something else.
_SHARE_ON_IT = 0.6


def opening(message: Memory) -> str:
    return message.text.strip()[:_READ]


def recurring(recent: Sequence[Memory], testimony: Testimony) -> tuple[str, list[Memory]] | None:
    """What the last message comes back to, if anything, with the first request of each chat."""
    found = []
    for stems in _phrases(opening(recent[-1])):
        having = [each for each in recent if stems in _phrases(opening(each))]
        if len(one_a_chat(having)) < _CHATS:
            continue
        spellings = Counter(_phrases(opening(each))[stems] for each in reversed(having))
        # A capital that it does not always have only opened a sentence.
        phrase = max(spellings, key=lambda each: (each.islower(), spellings[each]))
        closeness = _closeness(phrase, having, testimony)
        on_it = [each for each in having if closeness[each] >= _ON_IT]
        if recent[-1] not in on_it or len(on_it) < _SHARE_ON_IT * len(having):
            continue
        requests = one_a_chat(each for each in on_it if _is_request(each, testimony))
        if len(requests) >= _CHATS and _is_their_subject(phrase, requests, testimony):
            found.append((fmean(closeness[each] for each in requests), phrase, requests))
    return max(found, key=lambda each: each[0])[1:] if found else None


def asks_about(phrase: str, message: Memory, testimony: Testimony) -> bool:
    return (
        words.stems(phrase) <= words.stems(opening(message))
        and _closeness(phrase, [message], testimony)[message] >= _ON_IT
        and _is_request(message, testimony)
    )


def one_a_chat(messages: Iterable[Memory]) -> list[Memory]:
    """To go on about a thing, or to send the same words again, is not to come back to it."""
    kept: list[Memory] = []
    seen: set[str] = set()
    for message in messages:
        marks = {f"chat {message.chat_id or message.time[:10]}", words.terms(opening(message))}
        if seen.isdisjoint(marks):
            kept.append(message)
            seen |= marks
    return kept


def _is_request(message: Memory, testimony: Testimony) -> bool:
    reading = testimony.reader.read(message.text)
    return (
        reading.about is None
        and reading.does in ("asks", "sets a task")
        and not testimony.said(message).withdrawals
        and not testimony.in_a_scene(message)
    )


def _closeness(phrase: str, messages: list[Memory], testimony: Testimony) -> dict[Memory, float]:
    own, *others = testimony.reader.senses([phrase, *map(opening, messages)])
    return {m: own.cosine(s) for m, s in zip(messages, others, strict=True)}


def _is_their_subject(phrase: str, requests: list[Memory], testimony: Testimony) -> bool:
    """Requests are alike too if they share only a frame, such as "the difference between"."""
    texts = [*map(opening, requests)]
    own, guess, *senses = testimony.reader.senses([phrase, INTERESTED + phrase, *texts])
    alike = fmean(a.cosine(b) for a, b in combinations(senses, 2))
    if alike < _ALIKE or guess.lasting < _COULD_LAST:
        return False
    stems, leads = words.stems(phrase), []
    for request in senses:
        found = _phrases(request.text).items()
        others = [word for key, word in found if len(key) == 1 and key[0] not in stems]
        if rivals := [each.cosine(request) for each in testimony.reader.senses(others)]:
            leads.append(own.cosine(request) - max(rivals))
    # Sums have only "plus" to share, and ask nothing about it.
    return 2 * len(leads) > len(requests) and fmean(leads) >= _LEAD


@lru_cache(maxsize=512)
def _phrases(text: str) -> dict[tuple[str, ...], str]:
    """Its content words and their adjacent pairs, as they are written, by their stems."""
    telling = [
        word
        for word in words.as_written(text)
        if len(word[0]) > 1 and word[0].isalpha() and words.content_words(word[0])
    ]
    pairs = (f"{a[0]} {b[0]}" for a, b in pairwise(telling) if text[a.end() : b.start()] == " ")
    phrases = (*pairs, *(word[0] for word in telling))
    return {tuple(map(words.stem, words.words(phrase))): phrase for phrase in phrases}

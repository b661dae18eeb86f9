"""The notes for an ordinary message: what the user, their files and other people have told."""

import re
from collections.abc import Iterator

from nosce.answering import sentences
from nosce.chat.notes import asking, bearing, clock, labels
from nosce.chat.notes.changes import Changes, Said
from nosce.chat.notes.labels import Note
from nosce.chat.notes.lookup import Lookup, clipped, is_reply, is_users
from nosce.chat.notes.slots import SLOTS
from nosce.memory import Hit, Memory, relevance

_MOST_NOTES = 4
_MOST_UNASKED = 2
_MOST_CHARACTERS = 1_200
_MOST_PINNED = 200
_TURNS_BACK = 3
_SHORT_ANSWER_WORDS = 6
_FRESH_DAYS = 7
_YES_OR_NO = re.compile(r"(?:yes|yeah|yep|no|nope)\b")
_PRONOUN_FIRST = re.compile(r"(?:(?:and|oh|also),? )*(?:it|its|they|their|he|his|she|her)\b")
_WHEN = re.compile(r"\b(?:when|what (?:day|date|time)|how (?:long|old))\b")
_MY_THING = re.compile(r"\bmy \w+(?:'s|\b(?<!s))")
_UNTOLD = "The user has not told you this."


def knowledge_notes(lookup: Lookup) -> list[Note]:
    if relevance.is_small_talk(lookup.message) or sentences.is_arithmetic(lookup.message):
        return []
    changes = Changes(lookup)
    groups = (
        group for query in _queries(lookup) for group in _Search(lookup, changes, query).groups()
    )
    notes = few(groups, _MOST_UNASKED if lookup.reading.does == "states" else _MOST_NOTES)
    notes = [note for note in notes if not _only_asked_the_model(lookup, note.memory)]
    alone = not (notes or lookup.in_view)
    return [Note(_UNTOLD, None)] if alone and lookup.reading.kind == "detail" else notes


def few(groups: Iterator[list[Note]], most: int = _MOST_NOTES) -> list[Note]:
    """As many groups as a prompt should hold, each whole, and no note twice."""
    notes: list[Note] = []
    for group in groups:
        new = [each for each in group if not any(_repeats(each, old) for old in notes)]
        if notes and sum(len(each.text) for each in [*notes, *new]) > _MOST_CHARACTERS:
            break
        notes += new
        if len(notes) >= most:
            break
    return notes


def _only_asked_the_model(lookup: Lookup, memory: Memory | None) -> bool:
    if memory is None or memory.kind != "message" or not is_users(memory):
        return False
    return (
        not sentences.is_personal(memory.text) and lookup.reader.read(memory.text).about == "self"
    )


def _repeats(new: Note, old: Note) -> bool:
    said, before = (sentences.plain(n.said).strip('".!') for n in (new, old))
    return said == before or (new.memory == old.memory and said in before)


def _queries(lookup: Lookup) -> list[str]:
    """A follow-up is looked up together with the turns that it leans on."""
    turns = [lookup.message]
    for earlier in [m.text for m in reversed(lookup.in_view) if m.role == "user"][:_TURNS_BACK]:
        if lookup.reader.read(turns[0]).kind != "follow-up":
            break
        turns.insert(0, clipped(earlier))
    if len(turns) == 1:
        return turns
    together = "\n".join(turns)
    return [lookup.message, together] if sentences.is_personal(lookup.message) else [together]


class _Search:
    def __init__(self, lookup: Lookup, changes: Changes, query: str) -> None:
        self._lookup, self._changes, self._query = lookup, changes, query
        self._question = bearing.Question(query, lookup.reading.about == "self")

    def groups(self) -> Iterator[list[Note]]:
        """Best first. The notes of a group make sense only together."""
        for memory in self._lookup.browse(_MOST_PINNED, pinned=True, kinds=["fact", "message"]):
            # A long one comes by its best passage, below.
            whole = len(memory.text) <= labels.MAX_CHARACTERS and not is_reply(memory)
            if whole and self._question.touches(memory.text):
                yield self._told(memory, memory.text)
        asked = sentences.plain(self._query)
        stated = [self._changes.stated(slot) for slot in SLOTS if slot.asked.search(asked)]
        known = [self._current([said]) for said in stated if said]
        looks_back = asking.about_before(self._query)
        if not looks_back:
            yield from known
        hits = [
            (hit, self._question.useful_part(hit)) for hit in self._lookup.relevant(self._query)
        ]
        # Once the very thing that is asked for is found, what is merely like it can only mislead.
        found = known or (
            _MY_THING.search(asked) and any(self._question.touches(text) for _, text in hits)
        )
        for hit, text in hits:
            if not known and (exchange := self._exchange(hit)):
                yield exchange
            elif text and (not found or hit.memory.pinned or self._question.touches(text)):
                yield self._with_neighbour(hit.memory, text)
        if looks_back:
            yield from known

    def _told(self, memory: Memory, text: str) -> list[Note]:
        if is_users(memory) and (said := self._changes.said_in(memory, text)):
            if any(self._changes.latest(each) != each for each in said):
                return self._current(said)
            text = " ".join(map(sentences.without_preamble, sentences.split(text)))
            news = any(each.claim.news for each in said)
            return [self._note(memory, text, dated=news)]
        return [self._note(memory, text)]

    def _current(self, said: list[Said]) -> list[Note]:
        """The claims as they now stand. An outdated one shows only if the message asks for it."""
        notes = []
        for old in said:
            new = self._changes.latest(old)
            if new == old:
                if len(said) == 1 or self._question.touches(old.claim.text):
                    notes += self._claim(old)
                continue
            only_old = old.claim.beyond(new.claim)
            if asking.about_before(self._query) or only_old & self._question.topic:
                notes += self._claim(old, dated=True, outdated=True) + self._claim(new, dated=True)
            else:
                notes += self._claim(new)
        return notes

    def _claim(self, said: Said, *, dated: bool = False, outdated: bool = False) -> list[Note]:
        if said.memory is None:
            return []
        return [self._note(said.memory, said.claim.statement, dated=dated, outdated=outdated)]

    def _note(
        self, memory: Memory, text: str, *, dated: bool = False, outdated: bool = False
    ) -> Note:
        if is_users(memory) and not sentences.addresses(text):
            text = clock.anchored(text, memory.time, self._lookup.today)
        return labels.note(memory, text, self._age(memory, text, always=dated), outdated=outdated)

    def _exchange(self, hit: Hit) -> list[Note]:
        """A question and a person's answer to it, where the hit is either and needs the other."""
        turn, lookup = hit.memory, self._lookup
        if turn.kind != "message":
            return []
        pairs: list[tuple[Memory | None, Memory | None]] = []
        if not is_users(turn) and _closing_question(turn):
            pairs.append((turn, lookup.neighbour(turn, 1)))
        if not is_reply(turn) and _needs_its_question(turn.text):
            pairs.append((lookup.neighbour(turn, -1), turn))
        for question, answer in pairs:
            if not (question and answer) or is_reply(answer):
                continue
            asked = _closing_question(question)
            needed = answer.speaker or _needs_its_question(answer.text)
            if asked and needed and self._question.is_answered_by(asked, answer):
                when = self._age(answer, answer.text)
                return labels.exchange(question, asked, answer, when)
        return []

    def _with_neighbour(self, memory: Memory, text: str) -> list[Note]:
        """Adds the speaker's turn before or after, where one calls the other's subject "it"."""
        notes = self._told(memory, text)
        if _PRONOUN_FIRST.match(sentences.plain(text)):
            before = self._lookup.neighbour(memory, -2)
            if before and not is_reply(before):
                return [*self._told(before, clipped(before.text)), *notes]
        elif (after := self._lookup.neighbour(memory, 2)) and not is_reply(after):
            told = " ".join(filter(sentences.tells, sentences.split(clipped(after.text))))
            if notes and _PRONOUN_FIRST.match(sentences.plain(told)):
                return [*notes, *self._told(after, told)]
        return notes

    def _age(self, memory: Memory, text: str, *, always: bool = False) -> str:
        """Left out where it could be taken for the answer to a "when", and where it says little."""
        if memory.kind == "document":
            return ""
        today = self._lookup.today
        if clock.is_relative(text):
            return labels.age(memory, today, exact=True)
        stale = (today - clock.local_day(memory.time)).days > _FRESH_DAYS
        wanted = always or (stale and not _WHEN.search(sentences.plain(self._query)))
        return labels.age(memory, today) if wanted else ""


def _closing_question(memory: Memory) -> str | None:
    last = sentences.split(memory.text[-500:])[-1:]
    return last[0] if last and last[0].endswith("?") else None


def _needs_its_question(text: str) -> bool:
    parts = sentences.split(clipped(text))
    if not parts or sentences.asks(parts[0]):
        return False
    short = len(text.split()) <= _SHORT_ANSWER_WORDS and not sentences.is_personal(text)
    opening = sentences.plain(parts[0])
    return bool(short or _YES_OR_NO.match(opening) or _PRONOUN_FIRST.match(opening))

"""Finds the memories that bear a reply out. In doubt there are none: they displace its rating.

It goes by words and where they stand, since the encoder puts a wrong answer as near to a note as
the right one. ``tests/benchmarks/supporting.py`` has the rates.
"""

import re
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from itertools import chain, pairwise

from nosce.answering import declines
from nosce.chat.notes import Note
from nosce.chat.reading import Reader, Reading
from nosce.errors import NosceError
from nosce.text import clauses, sentences
from nosce.text.clauses import Clause
from nosce.text.words import stem, stems

_VERDICT = re.compile(r"(?i)\W*(?:(?P<yes>yes)|(?P<no>no))(?:[,.!:;*]+|$)")
_POSSESSIVES = {"my", "our", "your", "his", "her", "their"}
# Between a question and a note that share no word. Unrelated texts are at about 0.
_LEAST_COSINE = 0.1

Sentence = list[Clause]


def supporting(reply: str, question: str, notes: Sequence[Note], reader: Reader) -> list[Note]:
    """The best note for each statement of a reply, in order; none unless each has one."""
    verdict = _VERDICT.match(reply)
    asked = _terms(clauses.split(question))
    told = [s for s in _statements(reply[verdict.end() if verdict else 0 :]) if not _chat(s, asked)]
    if not (told and notes) or declines(reply):
        return []
    if verdict and bool(verdict["no"]) != told[0][0].negated:
        return []
    reading, found = reader.read(question), []
    sources = {note: _statements(note.said) for note in notes if note.memory}
    known = {note: _terms(chain(*source)) for note, source in sources.items()}
    # Any part of a document has its parties and its verbs, so only the aptest may answer.
    fit = {note: len(asked & known[note]) for note in known if is_a_document(note)}
    aptest = max(fit.values(), default=0)
    apt = [note for note in known if fit.get(note, aptest) == aptest]
    for sentence in told:
        fits = [note for note in apt if _bears_out(note, sources[note], sentence, asked, reading)]
        if not fits:
            return []
        found.append(max(fits, key=lambda note: len((_terms(sentence) | asked) & known[note])))
    if asked.isdisjoint(known[found[0]]) and not _is_near(question, found[0], reader):
        return []
    return list(dict.fromkeys(found))


def closest_passage(sentence: str, question: str, text: str) -> str:
    """The sentence of a text that has the most of another's own words, and then of a question's."""
    asked = stems(question)
    own = stems(sentence) - asked
    parts = sentences.split(text) or [text]
    return max(parts, key=lambda part: 2 * len(stems(part) & own) + len(stems(part) & asked))


def is_copied(key: str, question: str, notes: Sequence[Note]) -> bool:
    """Whether most of its own words are in one of the notes."""
    own = stems(key) - stems(question)
    return any(2 * len(own & stems(note.said)) > len(own) for note in notes)


def _is_near(question: str, note: Note, reader: Reader) -> bool:
    with suppress(NosceError):
        if reader.heads:
            vectors = reader.encoder.embed([question, note.said], query=True)
            asked, said = reader.heads.messages.unit(vectors)
            return bool(asked @ said >= _LEAST_COSINE)
    return False


def is_a_document(note: Note) -> bool:
    return bool(note.memory and note.memory.kind == "document")


def _bears_out(
    note: Note, source: list[Sentence], told: Sentence, asked: Set[str], reading: Reading
) -> bool:
    assert note.memory
    speaker, document = stems(note.memory.speaker or ""), is_a_document(note)
    known, lead = _terms(chain(*source)) | speaker, told[0]
    if told[1:] and not (lead.figures or lead.negated or lead.terms & (asked ^ known) - speaker):
        told = told[1:]  # "According to the lease, ..."
    said = _terms(told)
    mentioned, missing, keys = said | asked, said - known, ((said - asked) or said) & known
    if not keys or any((clause.figures | clause.names) & missing for clause in told):
        return False
    if len(missing - asked) > min(1, len(keys - asked)) or (said <= asked and missing):
        return False
    if speaker and not document and not speaker & mentioned:
        return False
    # A person's life is asked about in other words than it was told in. A document is not.
    personal = reading.about in ("user", "past") or speaker or _says(told, "you", "your")
    if document or not personal:
        needed = asked if reading.factual and not document else said & asked
        if not (needed <= known and asked & known):
            return False
    for clause in told:
        alike = [other for other in chain(*source) if other.negated == clause.negated]
        if clause.terms & known - speaker - _terms(alike):
            return False
        context = (clause.terms - keys) | asked
        for key in clause.terms & keys - speaker:
            homes = [other for other in alike if key in other.terms]
            home = max(homes, key=lambda other: len(other.terms & mentioned))
            rivals = [c for c in chain(*source) if _kin(key, clause, c) - mentioned]
            if any(len(c.terms & context) > len(home.terms & context) for c in rivals):
                return False
            if document and _strays(key, source, context):
                return False
            if _swaps(clause, home, asked) or (
                not document and _is_anothers(key, home, clause, mentioned, missing)
            ):
                return False
    return True


def _kin(key: str, told: Clause, other: Clause) -> Set[str]:
    """What could have stood for the key: the other clause's figures, or its names."""
    return other.figures if key in told.figures else other.names if key in told.names else set()


def _strays(key: str, source: list[Sentence], context: Set[str]) -> bool:
    """Whether a sentence without the key has more of its context than any with it."""
    fits = [(len(terms & context), key in terms) for terms in map(_terms, source)]
    return not max(fits)[1]


def _swaps(told: Clause, home: Clause, asked: Set[str]) -> bool:
    """Whether a word stands where the note has another: "a red Skoda" for "a blue Skoda"."""
    added, dropped = told.terms - home.terms - asked, home.terms - told.terms - asked
    return not _places(told, added).isdisjoint(_places(home, dropped))


def _is_anothers(
    key: str, home: Clause, told: Clause, mentioned: Set[str], missing: Set[str]
) -> bool:
    """Whether the note says it of someone, such as "my sister", of whom the reply does not."""
    subject = {*map(stem, home.said[1:2]), *home.names.intersection(map(stem, home.said[2:3]))}
    if home.said[0] in _POSSESSIVES and mentioned.isdisjoint(subject):
        return True
    if _says([told], "you") and home.said[0] in ("he", "she", "they"):
        return True
    owned = {stem(word) for before, word in pairwise(told.said) if before == "your"}
    return bool(key in home.names and owned & missing and home.terms - mentioned)


def _places(clause: Clause, terms: Set[str]) -> set[tuple[str, str]]:
    """The neighbours of the terms, with a gap for the term."""
    gapped = ["" if stem(word) in terms else stem(word) for word in clause.said]
    return {pair for pair in pairwise(gapped) if pair.count("") == 1}


def _chat(sentence: Sentence, asked: Set[str]) -> bool:
    """Such as "Let me know if you need more"."""
    specific = any(clause.figures or clause.names or clause.terms & asked for clause in sentence)
    return not specific and (_says(sentence, "i", "me") or not _terms(sentence))


def _statements(text: str) -> list[Sentence]:
    return [clauses.split(part) for part in sentences.split(text) if not part.endswith(("?", "？"))]


def _terms(parts: Iterable[Clause]) -> set[str]:
    return {term for clause in parts for term in clause.terms}


def _says(sentence: Sentence, *words: str) -> bool:
    return any(word in clause.said for clause in sentence for word in words)

"""A topic as the subject of inquiry. The model guesses, and the documents decide."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nosce.errors import NosceError
from nosce.inquiry.journal import Proposal
from nosce.inquiry.sampling import ideas, prompt
from nosce.inquiry.subject import NothingToTest, Step
from nosce.inquiry.subjects.base import QuotedSubject, one_sentence
from nosce.inquiry.subjects.blanks import Blank, blanks_in
from nosce.inquiry.subjects.entailment import bearing
from nosce.inquiry.subjects.findings import Findings
from nosce.inquiry.subjects.quotes import Conjecture, Quote
from nosce.inquiry.subjects.statements import statements
from nosce.inquiry.subjects.tokens import TOPIC, tokens
from nosce.inquiry.subjects.topics import Shelf, Topics
from nosce.selfmodel import Hypothesis
from nosce.text import words

_CLAIM = r"""# claim
root ::= " " [^\n]+"""
_CLAUSE = re.compile(r"(.+?)[.,;:!](?!\d)")
_SECOND_HALF = re.compile(r" (?:and|which|that|but) .*")
_OPEN = "Here is one:"
_IDEAS = 2
_PASSAGES = 12
_MOST_QUOTES = 3
_PASSAGES_A_TURN = 6
_NEAR = 0.5


class TopicSubject(QuotedSubject):
    """It is made for one run, and walks the passages once."""

    def __init__(self, name: str, findings: Findings, topics: Topics) -> None:
        super().__init__(findings)
        self._name = name
        self._shelf = Shelf(findings.record, name, topics.documents(name))
        self._passages = self._shelf.ids()
        self._unread = list(self._passages)
        if not self._unread:
            raise NosceError(
                f"Nothing in memory is about “{name}”. Give it documents, or a wiki to search."
            )
        findings.review()
        self._to_recheck = iter(findings.all())
        self._blanks: list[tuple[Blank, str]] = []
        self._turns = 0

    def propose(self, step: Step) -> Proposal | None:
        """First what new documents bear on; then it takes turns to invent, and to fill blanks."""
        for belief in self._to_recheck:
            if self.news_for(belief):
                return Proposal(belief.hypothesis, "planner", belief.hypothesis.text)
        self._turns += 1
        if self._turns % 3 == 1 and (guess := self._invent(step)):
            return Proposal(guess, "invented", guess.text)
        if not (self._blanks or self._unread):
            raise NothingToTest(f"It has been through all that it can test about “{self._name}”.")
        guess = self._fill_a_blank(step)
        return Proposal(guess, "planner", guess.text) if guess else None

    def interpret(self, text: str, step: Step) -> Hypothesis:
        text = one_sentence(text, "A worker bee lives for six weeks")
        return Conjecture.of(text, "passages", text)

    def evidence(self, hypothesis: Hypothesis) -> Sequence[Quote]:
        """A few quotes each way or, failing any, the sentence that comes nearest."""
        wanted = words.stems(hypothesis.text) - words.stems(self._name)
        sides: dict[bool, list[Quote]] = {True: [], False: []}
        nearest: list[Quote] = []
        nearness = _NEAR
        for passage in self._shelf.closest(hypothesis.text, _PASSAGES):
            for each in statements(passage.text, self._name):
                verdict = bearing(hypothesis.text, each.text, self._name)
                shared = len(wanted & words.stems(each.text)) / max(len(wanted), 1)
                if verdict is not None:
                    quote = Quote.of(passage.memory, each.quote, "for" if verdict else "against")
                    sides[verdict].append(quote)
                elif shared > nearness or (shared == nearness and not nearest):
                    nearest, nearness = [Quote.of(passage.memory, each.quote, "near")], shared
        return sides[True][:_MOST_QUOTES] + sides[False][:_MOST_QUOTES] or nearest

    def _invent(self, step: Step) -> Conjecture | None:
        """Of its own ideas, one that the documents settle either way, else one that they touch."""
        question = prompt("topic-claim", topic=self._name)
        touched = None
        passage = self._shelf.get(step.rng.choice(self._passages))
        openings = [*(self._leads(passage.text, step) if passage else ()), *[_OPEN] * _IDEAS]
        for opening, ending in ideas(step, question, openings, _CLAIM, 22, 0.8, whole=False):
            clause = _CLAUSE.match(f"{opening}{ending}".removeprefix(_OPEN).strip())
            whole = clause[1][0].upper() + clause[1][1:] if clause else ""
            # The first half of "A and B" can be settled alone, but may be no sentence.
            for text in dict.fromkeys([whole, _SECOND_HALF.sub("", whole)]):
                lent = passage.memory.id if passage and opening != _OPEN else None
                guess = replace(Conjecture.of(text, "passages", text), worded_from=lent)
                if self._is_new(guess) and (quotes := self.evidence(guess)):
                    if quotes[0].bearing != "near":
                        return guess
                    touched = touched or (guess if text == whole else None)
        return touched

    def _is_new(self, guess: Conjecture) -> bool:
        """Whether it names the topic, says more than that, and has not been guessed."""
        said, name = words.stems(guess.text), words.stems(self._name)
        return bool(said & name and said - name) and not self.findings.about(guess)

    def _leads(self, passage: str, step: Step) -> list[str]:
        """How some of a passage's sentences begin, so that it guesses at what is covered."""
        leads = []
        for each in statements(passage, self._name):
            content = [token for token in tokens(each.text, self._name) if token.content]
            if len(content) > 2 and content[0].text == TOPIC and content[1].kind == "word":
                leads.append(each.text[: content[1].end])
        return step.rng.sample(leads, min(_IDEAS, len(leads)))

    def _fill_a_blank(self, step: Step) -> Conjecture | None:
        if not self._blanks:
            self._blanks = list(self._read_on(step))
            step.rng.shuffle(self._blanks)
            self._blanks.sort(key=lambda each: (each[0].decisive, each[0].kind != "word"))
        if not self._blanks:
            return None
        blank, document = self._blanks.pop()
        question = prompt("topic-blank", topic=self._name, sentence=blank.question)
        for _, ending in ideas(step, question, [blank.before], blank.grammar, 9, 0, whole=False):
            if text := blank.filled(ending):
                return replace(self._guess_at(blank, text), worded_from=document)
        return None

    def _read_on(self, step: Step) -> Iterator[tuple[Blank, str]]:
        """The blanks of a few more passages: from each sentence the decisive, or else one other."""
        for _ in range(min(_PASSAGES_A_TURN, len(self._unread))):
            if (passage := self._shelf.get(self._unread.pop(0))) is None:
                continue
            for each in statements(passage.text, self._name):
                found = sorted(blanks_in(each, self._name), key=lambda blank: blank.kind == "word")
                for blank in [blank for blank in found if blank.decisive] or found[:1]:
                    if not self.findings.about(self._guess_at(blank, "")):
                        yield blank, passage.memory.id

    def _guess_at(self, blank: Blank, text: str) -> Conjecture:
        return Conjecture.of(text, "passages", f"{blank.before} blank{blank.after}")

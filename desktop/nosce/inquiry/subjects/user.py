"""The user as the subject of inquiry. A guess comes from one message, and later ones test it."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from nosce.answering import sentences
from nosce.chat.notes import asking, claims
from nosce.errors import NosceError
from nosce.inquiry.journal import Proposal
from nosce.inquiry.sampling import ideas, prompt
from nosce.inquiry.subject import NothingToTest, Step
from nosce.inquiry.subjects import disclosures
from nosce.inquiry.subjects.base import QuotedSubject, one_sentence
from nosce.inquiry.subjects.findings import Findings
from nosce.inquiry.subjects.habits import HABITS, Habit
from nosce.inquiry.subjects.messages import Messages
from nosce.inquiry.subjects.quotes import Conjecture, Quote, guessed_by
from nosce.memory import Memory
from nosce.record.properties import get_property, set_property
from nosce.selfmodel import Belief, Hypothesis
from nosce.selfmodel.forms import GuessTest
from nosce.text import words

_READ_UP_TO = "user read up to"
_KEYWORD = "They are a fan of"
_SHOWN = 400
_OPENING = 120
_MESSAGES_A_TURN = 20
# A habit is guessed once so many messages in a row, or days, show it.
_RUN = 5
_HABIT_MESSAGES = 2_000
_ENOUGH_NEWS = 4
_ENOUGH_AGREEING = 3
_INTERESTED = re.compile(r"(?i)(?:I am|I'm|you are|the user is) interested in (.+?)\.?")
_AS_THE_USER = (
    (r"^(?:you are|you're|the user is)\b", "I am"),
    (r"^the user has\b", "I have"),
    (r"^the user does(?=n't| not)", "I do"),
    (r"^the user (\w+?)(?:(?<=ch|sh|ss)es|s)\b", r"I \1"),
    (r"^you\b", "I"),
    (r"\byour\b|\bthe user's\b", "my"),
)


class UserSubject(QuotedSubject):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._record = findings.record
        self._messages = Messages(findings.record)
        self._to_recheck: Iterator[Belief] = iter(())
        self._rechecked_at: int | None = None

    def propose(self, step: Step) -> Proposal | None:
        """First the guesses that new messages bear on, then new guesses from unread messages."""
        if belief := self._overtaken():
            return Proposal(belief.hypothesis, "planner", belief.hypothesis.text)
        for _ in range(_MESSAGES_A_TURN):
            message = self._messages.stored_after(int(get_property(self._record, _READ_UP_TO) or 0))
            if message is None:
                raise NothingToTest("It has read all your messages. Chat some more, and ask again.")
            stated = list(_stated(message))
            for guess in (*stated, *self._habits(message)):
                if not self.findings.about(guess) and not self._says_it_again(guess):
                    return Proposal(guess, "planner", guess.text)
            telling = not stated and _is_telling(message)
            picked = self._pick_an_interest(message, step) if telling else None
            set_property(self._record, _READ_UP_TO, message.id)
            if telling:
                return Proposal(picked, "picked", picked.text) if picked else None
        return None

    def interpret(self, text: str, step: Step) -> Hypothesis:
        """It came from no message, so every message may test it."""
        text = one_sentence(text, "I live in Oslo").replace("’", "'")
        if interest := _INTERESTED.fullmatch(text):
            return _interest(interest[1], None)
        for pattern, own in _AS_THE_USER:
            text = re.sub(pattern, own, text, flags=re.IGNORECASE)
        if (guess := _statement(text, None)) is None:
            raise NosceError("Say it of yourself, as in “I live in Oslo” or “I have a dog”.")
        return guess

    def evidence(self, hypothesis: Hypothesis) -> Sequence[Quote]:
        known, form = self.findings.about(hypothesis), hypothesis.form
        if not isinstance(form, GuessTest):
            return []
        quotes = self.findings.quotes(known.id) if known else []
        origin = next((quote for quote in quotes if quote.bearing == "origin"), None)
        if not known and isinstance(hypothesis, Conjecture):
            origin = hypothesis.origin
        if form.by == "habit":
            habit = HABITS.get(form.about)
            return self._on_habit(habit, origin) if origin and habit else []
        found: list[Quote] = []
        for quote in self._on_words(form, origin.memory_id if origin else None):
            # More of the same adds nothing, and only a change of heart does.
            if [q.bearing for q in found[-_ENOUGH_AGREEING:]] != [quote.bearing] * _ENOUGH_AGREEING:
                found.append(quote)
        return found

    def _on_words(self, form: GuessTest, after: str | None) -> Iterator[Quote]:
        about, interest = form.about, form.by == "interest"
        cues = words.content_words(about)[:1] if interest else disclosures.cues_for(about)
        for message in self._messages.mentioning(cues, after):
            found = (disclosures.on_interest if interest else disclosures.on_statement)(
                about, message
            )
            # To go on talking of a thing is not to come back to it.
            before = self._messages.before_in_chat(message) if interest and found else None
            if found and not (found[1] and before and disclosures.on_interest(about, before)):
                yield Quote.of(message, found[0], "for" if found[1] else "against")

    def _on_habit(self, habit: Habit, origin: Quote) -> list[Quote]:
        later = self._messages.after(origin.memory_id, _HABIT_MESSAGES)
        if habit.daily:
            later = [
                each for each in _first_each_day(later) if _day(each.time) != _day(origin.time)
            ]
        return [
            Quote.of(each, _opening(each), "for" if habit.shown_by(each) else "against")
            for each in later
        ]

    def _overtaken(self) -> Belief | None:
        """Each belief is looked at once for each time that there are new messages."""
        newest = self._messages.newest_id()
        if newest != self._rechecked_at:
            self.findings.review()
            self._to_recheck, self._rechecked_at = iter(self.findings.all()), newest
        for belief in self._to_recheck:
            if not belief.hypothesis.stops_early:
                if self.news_for(belief):
                    return belief
            elif not belief.settled and len(self.news_for(belief)) >= _ENOUGH_NEWS:
                return belief
        return None

    def _says_it_again(self, guess: Conjecture) -> bool:
        """Whether its sentence is already evidence for an earlier statement, and only that."""
        return bool(
            guess.origin
            and guessed_by(guess) == "statement"
            and len(claims.read(guess.origin.text)) == 1
            and self._record.one(
                "SELECT 1 FROM quotes q JOIN beliefs b ON b.id = belief_id WHERE q.memory_id = ?"
                " AND text = ? AND bearing = 'for' AND json_extract(test, '$.by') = 'statement'",
                [int(guess.origin.memory_id), guess.origin.text],
            )
        )

    def _habits(self, message: Memory) -> Iterator[Conjecture]:
        recent = self._messages.up_to(message, 20 * _RUN)
        for name, habit in HABITS.items():
            run = (_first_each_day(recent) if habit.daily else recent)[-_RUN:]
            if len(run) == _RUN and run[-1] == message and all(map(habit.shown_by, run)):
                origin = Quote.of(message, _opening(message), "origin")
                yield Conjecture.of(habit.text, "habit", name, origin)

    def _pick_an_interest(self, message: Memory, step: Step) -> Conjecture | None:
        """The model chooses among the message's own words, so that the guess can be quoted."""
        things = disclosures.things_in(message)
        if not things:
            return None
        choices = " | ".join(json.dumps(f" {thing}", ensure_ascii=False) for thing in things)
        grammar = f"# interest\nroot ::= ({choices}) [ .,\\n] [^\\n]*"
        question = prompt("user-guess", message=" ".join(message.text[:_SHOWN].split()))
        for _, ending in ideas(step, question, [_KEYWORD], grammar, 10, 0, whole=False):
            thing = max((t for t in things if ending.startswith(f" {t}")), key=len, default="")
            if (found := disclosures.on_interest(thing, message)) and found[1]:
                guess = _interest(thing, Quote.of(message, found[0], "origin"))
                return None if self.findings.about(guess) else guess
        return None


def _stated(message: Memory) -> Iterator[Conjecture]:
    for sentence, statement in disclosures.lasting(message):
        if guess := _statement(statement, Quote.of(message, sentence, "origin")):
            yield guess


def _statement(text: str, origin: Quote | None) -> Conjecture | None:
    text = text.replace("’", "'").replace("I'm ", "I am ").rstrip(".!")
    turned = sentences.second_person(text)
    return Conjecture.of(turned, "statement", text, origin) if turned else None


def _interest(thing: str, origin: Quote | None) -> Conjecture:
    return Conjecture.of(f"You are interested in {thing}", "interest", thing, origin)


def _is_telling(message: Memory) -> bool:
    text = message.text[:_SHOWN]
    to_the_model = sentences.addresses(text) and not sentences.is_personal(text)
    idle = sentences.is_arithmetic(text) or asking.is_puzzle(text) or to_the_model
    return len(sentences.topic(text)) > 1 and not idle


def _opening(message: Memory) -> str:
    return message.text.strip()[:_OPENING]


def _day(time: str) -> object:
    return datetime.fromisoformat(time).date()


def _first_each_day(messages: Sequence[Memory]) -> list[Memory]:
    return list({_day(each.time): each for each in reversed(messages)}.values())[::-1]

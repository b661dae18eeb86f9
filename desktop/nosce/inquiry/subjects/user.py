"""The user as the subject of inquiry. A guess comes from one message, and later ones test it."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from nosce.answering.sentences import second_person
from nosce.chat.reading import Reader, changes, statements_in
from nosce.errors import NosceError
from nosce.inquiry.events import Event, Proposing, Waiting
from nosce.inquiry.journal import Proposal
from nosce.inquiry.subject import NothingToTest, Step
from nosce.inquiry.subjects import interests
from nosce.inquiry.subjects.base import QuotedSubject, one_sentence
from nosce.inquiry.subjects.confirmed import in_their_words
from nosce.inquiry.subjects.findings import Findings
from nosce.inquiry.subjects.habits import HABITS, Habit
from nosce.inquiry.subjects.messages import Messages
from nosce.inquiry.subjects.persons import INTERESTED, addressed, as_the_user
from nosce.inquiry.subjects.quotes import Conjecture, Quote, guessed_by
from nosce.inquiry.subjects.testimony import Testimony
from nosce.memory import Memory, Recall
from nosce.paths import models_dir
from nosce.progress import Progress, ignore, until
from nosce.record.properties import get_property, set_property
from nosce.selfmodel import Belief, Hypothesis
from nosce.selfmodel.forms import GuessTest
from nosce.text import words

# Not the first release's key, so that what its patterns read is read again.
_READ_UP_TO = "user understood up to"
_OPENING = 120
_MESSAGES_A_TURN = 20
# Habits and interests are guessed from so many messages.
_RECENT = 100
# A habit is guessed once so many messages in a row, or days, show it.
_RUN = 5
_HABIT_MESSAGES = 2_000
_ENOUGH_NEWS = 4
_ENOUGH_AGREEING = 3


class UserSubject(QuotedSubject):
    """Each message is held against every guess once. A guess also looks up the nearest messages.

    Unless it may ``wait``, it has nothing to test while the encoder is cold.
    """

    def __init__(
        self,
        findings: Findings,
        recall: Recall | None = None,
        on_event: Callable[[Event], None] = ignore,
        *,
        wait: bool = True,
    ) -> None:
        super().__init__(findings)
        if recall is None:
            recall = Recall(findings.record, findings.memories, models_dir())
            weakref.finalize(self, recall.close)
        self._recall, self._on_event, self._wait = recall, on_event, wait
        self._record = findings.record
        self._messages = Messages(findings.record)
        self._testimony = self._read_with(Reader.at_hand(recall))
        self._in_hand: list[Memory] = []
        self._to_recheck: Iterator[Belief] = iter(())
        self._rechecked_at: int | None = None

    def propose(self, step: Step) -> Proposal | None:
        """First the guesses that an unread message bears on, then new guesses from it."""
        self._get_ready(step)
        if belief := self._overtaken_habit():
            return Proposal(belief.hypothesis, "planner", belief.hypothesis.text)
        for _ in range(_MESSAGES_A_TURN):
            message = self._messages.stored_after(int(get_property(self._record, _READ_UP_TO) or 0))
            if message is None:
                raise NothingToTest("It has read all your messages. Chat some more, and ask again.")
            self._in_hand = [message]
            guess = next(self._prompted_by(message), None)
            self._check_encoder()
            if guess:
                return Proposal(guess, "planner", guess.text)
            set_property(self._record, _READ_UP_TO, message.id)
            if step.cancel.is_set():
                break
        return None

    def interpret(self, text: str, step: Step) -> Hypothesis:
        """It came from no message, so every message may test it."""
        text = as_the_user(one_sentence(text, "I live in Oslo")).rstrip(".!")
        self._get_ready(step)
        in_full = text.replace("’", "'").replace("I'm ", "I am ")
        if in_full.casefold().startswith(INTERESTED.casefold()):
            return _interest(in_full[len(INTERESTED) :], None)
        if not (second_person(text) or statements_in(text, self._testimony.reader)):
            raise NosceError("Say it of yourself, as in “I live in Oslo” or “I have a dog”.")
        return _statement(in_full, None)

    def evidence(self, hypothesis: Hypothesis) -> Sequence[Quote]:
        known, form = self.findings.about(hypothesis), hypothesis.form
        if not isinstance(form, GuessTest):
            return []
        quotes = self.findings.quotes(known.id) if known else []
        origin = _origin(quotes)
        if not known and isinstance(hypothesis, Conjecture):
            origin = hypothesis.origin
        if form.by == "habit":
            habit = HABITS.get(form.about)
            return self._on_habit(habit, origin) if origin and habit else []
        if self._testimony.reader.heads is None:  # A ready test was given, and nothing proposed.
            self._testimony = self._read_with(Reader.of(self._recall))
        ids = [*(each.id for each in self._in_hand), *self._testimony.nearest(form.about)]
        ids += [quote.memory_id for quote in quotes]
        # A message counts once, even if other words of it were quoted before.
        stored = {(quote.memory_id, quote.bearing): quote for quote in quotes}
        found: list[Quote] = []
        for quote in self._quotes_on(hypothesis, origin, ids):
            # More of the same adds nothing, and only a change of heart does.
            if [q.bearing for q in found[-_ENOUGH_AGREEING:]] != [quote.bearing] * _ENOUGH_AGREEING:
                found.append(stored.get((quote.memory_id, quote.bearing), quote))
        self._check_encoder()
        return found

    def _get_ready(self, step: Step) -> None:
        if not (self._wait or self._recall.encoder.ready):
            raise NothingToTest("Getting to know you has to wait for the memory encoder.")
        stages: set[str] = set()

        def report(progress: Progress) -> None:
            if progress.stage not in stages:
                stages.add(progress.stage)
                self._on_event(Waiting(f"while it is {progress.stage.lower()}"))

        reader = Reader.of(self._recall, until(step.cancel, report))
        if reader != self._testimony.reader:
            self._testimony = self._read_with(reader)
        self._check_encoder()
        if stages:
            self._on_event(Proposing(step.number, "user"))
        if self._messages.newest_id() != self._rechecked_at:
            self._recall.sync(until(step.cancel))

    def _read_with(self, reader: Reader) -> Testimony:
        return Testimony(self.findings.memories, self._recall, reader)

    def _check_encoder(self) -> None:
        """Once it has failed, every message reads as saying nothing. That must not be kept."""
        if not self._testimony.reader.works:
            self._testimony = self._read_with(Reader(self._recall.encoder))
            why = f"Getting to know you needs the memory encoder. {self._recall.problem or ''}"
            raise (NosceError if self._wait else NothingToTest)(why.strip())

    def _prompted_by(self, message: Memory) -> Iterator[Hypothesis]:
        said = self._testimony.said(message)
        self.findings.drop_support(message.id, said.withdrawals)
        for belief in self.findings.all():
            guess, telling = belief.hypothesis, said.statements or said.withdrawals
            if guessed_by(guess) == "interest" or (telling and guessed_by(guess) == "statement"):
                origin = _origin(self.findings.quotes(belief.id))
                quotes = self._quotes_on(guess, origin, [message.id])
                if any(q.memory_id == message.id for q in quotes) and self.news_for(belief):
                    yield guess
        recent = self._messages.up_to(message, _RECENT)
        for new in self._stated(message), _habits(recent), self._interests(recent):
            yield from (guess for guess in new if not self.findings.about(guess))

    def _quotes_on(
        self, hypothesis: Hypothesis, origin: Quote | None, ids: Sequence[str]
    ) -> list[Quote]:
        """Of these messages, and the one that follows the origin in its chat. Oldest first."""
        guess, form = in_their_words(hypothesis), hypothesis.form
        if guess is None or not isinstance(form, GuessTest):
            return []
        following = self._messages.next_in_chat(origin) if origin else None
        later = self._messages.among([*ids, following or ""], origin.memory_id if origin else None)
        just_said = following if form.by == "statement" else None
        found = {
            each: self._testimony.on(guess, each, just_said=each.id == just_said) for each in later
        }
        if form.by == "interest":
            first = self.findings.memories.many([origin.memory_id] if origin else [])
            asking = [e for e in later if interests.asks_about(form.about, e, self._testimony)]
            for each in interests.one_a_chat([*first, *asking])[len(first) :]:
                found[each] = found[each] or Quote.of(each, interests.opening(each), "for")
        return [quote for quote in found.values() if quote]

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

    def _overtaken_habit(self) -> Belief | None:
        """Each is looked at once for each time that there are new messages."""
        newest = self._messages.newest_id()
        if newest != self._rechecked_at:
            self.findings.review()
            self._to_recheck, self._rechecked_at = iter(self.findings.all()), newest
        for belief in self._to_recheck:
            is_open = belief.hypothesis.stops_early and not belief.settled
            if is_open and len(self.news_for(belief)) >= _ENOUGH_NEWS:
                return belief
        return None

    def _stated(self, message: Memory) -> Iterator[Conjecture]:
        """But for what is evidence already, or repeats a guess, even one that was removed."""
        for text in self._testimony.said(message).statements:
            quoted = self.findings.quoted_from(message.id, "statement")
            if any(text in each or each in text for each in quoted):
                continue
            guesses = (belief.hypothesis for belief in self.findings.measured())
            known = [each for guess in guesses if (each := in_their_words(guess))]
            if "repeats" not in changes(known, text, self._testimony.reader):
                yield _statement(" ".join(text.split()), Quote.of(message, text, "origin"))

    def _interests(self, recent: Sequence[Memory]) -> Iterator[Conjecture]:
        if recent and (found := interests.recurring(recent, self._testimony)):
            phrase, requests = found
            forms = (belief.hypothesis.form for belief in self.findings.measured())
            known = [f.about for f in forms if isinstance(f, GuessTest) and f.by == "interest"]
            taken = [each for each in requests if self.findings.quoted_from(each.id, "interest")]
            if 2 * len(taken) < len(requests) and words.stems(phrase) not in map(
                words.stems, known
            ):
                first, self._in_hand = requests[0], [*self._in_hand, *requests]
                yield _interest(phrase, Quote.of(first, interests.opening(first), "origin"))


def _habits(recent: Sequence[Memory]) -> Iterator[Conjecture]:
    for name, habit in HABITS.items():
        run = (_first_each_day(recent) if habit.daily else recent)[-_RUN:]
        if len(run) == _RUN and run[-1] == recent[-1] and all(map(habit.shown_by, run)):
            origin = Quote.of(run[-1], _opening(run[-1]), "origin")
            yield Conjecture.of(habit.text, "habit", name, origin)


def _statement(text: str, origin: Quote | None) -> Conjecture:
    return Conjecture.of(addressed(text), "statement", text, origin)


def _interest(thing: str, origin: Quote | None) -> Conjecture:
    return Conjecture.of(f"You are interested in {thing}", "interest", thing, origin)


def _origin(quotes: Sequence[Quote]) -> Quote | None:
    return next((quote for quote in quotes if quote.bearing == "origin"), None)


def _opening(message: Memory) -> str:
    return message.text.strip()[:_OPENING]


def _day(time: str) -> object:
    return datetime.fromisoformat(time).date()


def _first_each_day(messages: Sequence[Memory]) -> list[Memory]:
    return list({_day(each.time): each for each in reversed(messages)}.values())[::-1]

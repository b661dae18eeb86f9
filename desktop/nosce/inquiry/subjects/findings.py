"""Beliefs about the user or a topic, which rest on quotes. They belong to no model."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nosce.errors import NosceError
from nosce.inquiry.journal import OTHER_SUBJECT, subject_of
from nosce.inquiry.subject import NothingToTest
from nosce.inquiry.subjects.confirmed import InProfile
from nosce.inquiry.subjects.quotes import Conjecture, Quote, QuoteTrial
from nosce.inquiry.subjects.verdicts import statement_of, status_of, tally_of
from nosce.memory import Memories
from nosce.memory.types import STUDYING
from nosce.record import Record, now, row_id
from nosce.selfmodel import Belief, Beliefs, Hypothesis, Origin, Trial
from nosce.selfmodel.forms import GuessedBy

_LONGEST_CORRECTION = 400
_GONE = "What prompted the guess has just been changed or forgotten."
_STANDS = """
    EXISTS (
        SELECT 1 FROM memories m LEFT JOIN chats c ON c.id = m.chat_id
        WHERE m.id = {memory} AND NOT forgotten AND coalesce(recallable, 1)
        AND {text} != '' AND instr(m.text, {text})
    )
"""
_QUOTE_STANDS = _STANDS.format(memory="q.memory_id", text="q.text")
_FROM_MEMORY = """
    SELECT q.* FROM quotes q CROSS JOIN beliefs b ON b.id = belief_id
    WHERE q.memory_id = ? AND owner = ?
"""


@dataclass(frozen=True)
class Finding:
    belief: Belief
    quotes: Sequence[Quote]


class Findings(Beliefs):
    """``subject`` is ``user`` or ``topic:NAME``.

    Each belief's memory derives from every memory that it quotes, and is forgotten with any one.
    """

    def __init__(self, record: Record, memories: Memories, subject: str) -> None:
        super().__init__(record, memories, OTHER_SUBJECT + subject.casefold())
        self.record, self.memories = record, memories

    def all(self) -> list[Belief]:
        return list(map(_as_conjecture, super().all()))

    def get(self, belief_id: str) -> Belief:
        sql = "SELECT 1 FROM beliefs WHERE id = ? AND owner = ?"
        if not self.record.one(sql, [row_id(belief_id), self.owner]):
            raise NosceError(f"There is no belief on this subject with the id {belief_id}.")
        return _as_conjecture(super().get(belief_id))

    def about(self, hypothesis: Hypothesis) -> Belief | None:
        belief = super().about(hypothesis)
        return belief and _as_conjecture(belief)

    def listed(self) -> list[Finding]:
        """The settled first, and the newest first among equals."""
        self.review()
        held = sorted(self.all(), key=lambda b: (not (b.settled or b.grade == "told"), -int(b.id)))
        return [Finding(belief, self.quotes(belief.id)) for belief in held]

    def quotes(self, belief_id: str) -> list[Quote]:
        """Oldest first."""
        rows = self.record.all(
            "SELECT q.text, bearing, memory_id, time, speaker, chat_id FROM quotes q"
            " JOIN memories m ON m.id = memory_id WHERE belief_id = ? ORDER BY moment, m.id, q.id",
            [row_id(belief_id)],
        )
        return [
            Quote(text, bearing, str(memory), time, speaker, chat and str(chat))
            for text, bearing, memory, time, speaker, chat in rows
        ]

    def quoted_from(self, memory_id: str, by: GuessedBy) -> list[str]:
        """Its words that prompted such a guess or bear one out, even one that was removed."""
        sql = f"{_FROM_MEMORY} AND bearing IN ('origin', 'for') AND json_extract(test, '$.by') = ?"
        return [row["text"] for row in self.record.all(sql, [row_id(memory_id), self.owner, by])]

    def add_evidence(
        self,
        hypothesis: Hypothesis,
        origin: Origin,
        iteration_id: int,
        trials: Sequence[Trial],
        exhausted: bool,
    ) -> Belief:
        """Only a quote that is really in its source, at this moment, is stored."""
        assert isinstance(hypothesis, Conjecture)
        with self.record.write():
            belief = self.about(hypothesis) or self._begin(hypothesis, origin)
            if origin == "user" and self.memories.get(belief.memory_id).forgotten:
                self.memories.restore(belief.memory_id)
            for trial in trials:
                if isinstance(trial, QuoteTrial) and self._keep(belief, trial.item, trial.quote):
                    self.record.insert(
                        "trials",
                        belief_id=row_id(belief.id),
                        iteration_id=iteration_id,
                        item=trial.item,
                        prompt=trial.prompt,
                        reply=trial.reply,
                        expected=trial.expected,
                        passed=trial.passed,
                    )
            return self._conclude(belief, exhausted)

    def review(self) -> None:
        """Drop the quotes that were edited out or kept from recall, and what rested on them."""
        sql = (
            "SELECT q.* FROM beliefs b JOIN memories own ON own.id = b.memory_id"
            " JOIN quotes q ON q.belief_id = b.id"
            f" WHERE owner = ? AND NOT own.forgotten AND NOT {_QUOTE_STANDS}"
        )
        if not self.record.all(sql, [self.owner]):
            return
        with self.record.write():
            for row in self.record.all(sql, [self.owner]):
                belief = self._drop(row)
                if row["bearing"] == "origin" and belief.grade != "told":
                    self.memories.forget(belief.memory_id)

    def drop_support(self, memory_id: str, retractions: Sequence[str]) -> None:
        """The first release could quote a retraction as bearing a guess out."""
        sql = f"{_FROM_MEMORY} AND bearing = 'for' AND json_extract(test, '$.by') != 'habit'"
        for row in self.record.all(sql, [row_id(memory_id), self.owner]) if retractions else []:
            if any(row["text"] in each or each in row["text"] for each in retractions):
                self._drop(row)

    def confirm(self, belief_id: str) -> Belief:
        """A statement or an interest goes into the profile. A correction stays as it is."""
        with self.record.write():
            self.review()
            belief = self._held(belief_id)
            confirmed = f"{belief.hypothesis.text}, as you confirmed."
            if belief.grade != "told" or belief.statement == confirmed:
                self.memories.edit(belief.memory_id, confirmed)
                self._in_profile(belief).confirm()
        return self.get(belief_id)

    def correct(self, belief_id: str, text: str) -> Belief:
        """Of a guess about the user, it goes into the profile in the place of what it corrects."""
        text = " ".join(text.encode(errors="replace").decode().split())
        if not 0 < len(text) <= _LONGEST_CORRECTION:
            raise NosceError(
                f"A correction is a sentence of up to {_LONGEST_CORRECTION} characters, such as "
                "“I live in Bergen”."
            )
        with self.record.write():
            belief = self._held(belief_id)
            self.memories.edit(belief.memory_id, f"You corrected me: “{text}”")
            if subject_of(self.owner) == "user":
                self._in_profile(belief).correct(text)
        return self.get(belief_id)

    def remove(self, belief_id: str) -> Belief:
        """Forget it. It is not guessed again, and Memory can restore or erase it.

        One that was confirmed or corrected leaves the profile too.
        """
        with self.record.write():
            belief = self._held(belief_id)
            if belief.grade == "told":
                self._in_profile(belief).remove()
            self.memories.forget(belief.memory_id)
        return belief

    def _in_profile(self, belief: Belief) -> InProfile:
        return InProfile(self.memories, belief, self.quotes(belief.id))

    def _drop(self, quote: sqlite3.Row) -> Belief:
        with self.record.write() as db:
            for table in ("quotes", "trials"):
                gone = [quote["belief_id"], quote["item"]]
                db.execute(f"DELETE FROM {table} WHERE belief_id = ? AND item = ?", gone)
            return self._conclude(self.get(str(quote["belief_id"])), exhausted=True)

    def _held(self, belief_id: str) -> Belief:
        belief = self.get(belief_id)
        if self.memories.get(belief.memory_id).forgotten:
            raise NosceError(
                f"Belief {belief_id} was removed. To have it back: "
                f"nosce memory restore {belief.memory_id}"
            )
        return belief

    def _begin(self, conjecture: Conjecture, origin: Origin) -> Belief:
        lent = [conjecture.worded_from] if conjecture.worded_from else []
        sql = "SELECT 1 FROM memories WHERE id = ? AND NOT forgotten"
        if lent and not self.record.one(sql, lent):
            raise NothingToTest(_GONE)
        statement = statement_of(conjecture, [])
        memory = self.memories.add(statement, "belief", source=STUDYING, derived_from=lent)
        number = self.record.insert(
            "beliefs",
            owner=self.owner,
            key=conjecture.key,
            ability=conjecture.text,
            claim=conjecture.claim.value,
            test=json.dumps(conjecture.test),
            origin=origin,
            grade="measured",
            facet="learning",
            status="open",
            statement=memory.text,
            memory_id=row_id(memory.id),
            time=now(),
        )
        belief = self.get(str(number))
        if conjecture.origin and not self._keep(belief, "origin", conjecture.origin):
            raise NothingToTest(_GONE)
        return belief

    def _keep(self, belief: Belief, item: str, quote: Quote) -> bool:
        source = row_id(quote.memory_id)
        with self.record.write() as db:
            stands = _STANDS.format(memory="?1", text="?2")
            if not self.record.value(f"SELECT {stands}", [source, quote.text]):
                return False
            db.execute(
                "REPLACE INTO quotes (belief_id, item, memory_id, bearing, text)"
                " VALUES (?, ?, ?, ?, ?)",
                [row_id(belief.id), item, source, quote.bearing, quote.text],
            )
            link = [source, row_id(belief.memory_id)]
            db.execute("INSERT OR IGNORE INTO derivations VALUES (?, ?)", link)
        return True

    def _conclude(self, belief: Belief, exhausted: bool) -> Belief:
        quotes, hypothesis = self.quotes(belief.id), belief.hypothesis
        statement, tally = statement_of(hypothesis, quotes), tally_of(quotes)
        if belief.grade != "told":
            self.memories.edit(belief.memory_id, statement, keep_history=False)
        with self.record.write() as db:
            db.execute(
                "UPDATE beliefs SET status = ?, statement = ?, passes = ?, failures = ?,"
                " exhausted = ?, time = ? WHERE id = ?",
                [
                    *(status_of(hypothesis, quotes), statement, tally.passes, tally.failures),
                    *(exhausted, now(), row_id(belief.id)),
                ],
            )
        return self.get(belief.id)


def _as_conjecture(belief: Belief) -> Belief:
    held = belief.hypothesis
    return replace(belief, hypothesis=Conjecture(held.ability, held.claim, held.test))

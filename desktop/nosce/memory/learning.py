"""Learning to recall from the user's own chats, as in REPLUG LSR (Shi and others, 2023).

A memory was worth recalling for a message in so far as it makes the chat model likelier to say what
really came next. The chat model stays frozen; the ranker and the key network move towards that.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from nosce.engine import Engine, Message, Request
from nosce.errors import Cancelled, NosceError
from nosce.memory.lookup import Lookup
from nosce.memory.networks import Networks, keys, ranker
from nosce.memory.networks.examples import Example, Schedule
from nosce.memory.networks.layers import Floats
from nosce.memory.query import Query
from nosce.memory.scoring import rank
from nosce.memory.signals import vectors_of
from nosce.paths import asset_text
from nosce.progress import OnProgress, Progress
from nosce.record import Record
from nosce.text import words
from nosce.workers import Worker

TURNS = 120
LEAST_TURNS = 20

_BEST, _OTHERS, _DEPTH = 4, 2, 24
_IN_VIEW = 6
_MESSAGE_CHARACTERS, _NEXT_CHARACTERS, _NEXT_TOKENS = 300, 160, 64
_LEAST_CONTENT_WORDS = 3
# Nats of difference in gain that make one memory e times as wanted as another.
_TEMPERATURE = 2.0
_RANKER = Schedule(steps=200, rate=0.01, anchor=0.05, free_scale=True)
_KEYS = Schedule(steps=100, rate=0.001, anchor=0.5, free_scale=True)
# A lead of so many standard errors comes about by luck one time in twenty.
_LEAST_LEAD = 1.645


@dataclass(frozen=True)
class Learning:
    """``before`` and ``after`` are for the old and the new weights, on the held-back turns.

    Each is the mean gain, in nats, in the likelihood of the next text from a memory, with the
    memories that the weights rank higher counting for more.
    """

    adopted: bool
    turns: int
    before: float
    after: float
    summary: str


@dataclass(frozen=True)
class _Turn:
    """A look-up as of some message, and the gains of a few candidates, by their passages' ids."""

    lookup: Lookup
    following: str
    gains: dict[int, float]


@dataclass(frozen=True)
class Learner:
    """``ask`` makes the query for a text, and ``look_up`` runs one with the given weights."""

    record: Record
    engine: Engine
    ask: Callable[[str], Query]
    look_up: Callable[[Query, Networks], Lookup | None]
    on_progress: OnProgress

    def learn(self, networks: Networks, wanted: int) -> tuple[Learning, Networks]:
        """What came of it, and the new weights, whether or not they won."""
        if wanted < LEAST_TURNS:
            raise NosceError(f"Learning needs at least {LEAST_TURNS} turns, not {wanted}.")
        turns = self._choose(networks, wanted)
        for done, turn in enumerate(turns):
            self._measure(turn, Progress("Trying memories on the model", done, len(turns)))
        # The newest are held back: it is on later talk that the weights will have to work.
        held_back, studied = turns[: len(turns) // 3], turns[len(turns) // 3 :]
        fitted = self._fit(networks, studied)
        self.on_progress(Progress("Testing on the held-back turns"))
        before = np.array([_worth(turn, turn.lookup) for turn in held_back])
        after = np.array([_worth(t, self.look_up(t.lookup.query, fitted)) for t in held_back])
        lead = after - before
        adopted = bool(lead.mean() > _LEAST_LEAD * lead.std(ddof=1) / math.sqrt(len(lead)) + 1e-9)
        summary = (
            f"Recall studied {len(studied)} turns and was tested on {len(held_back)} more: "
            + (
                "it did better, and now uses what it learnt."
                if adopted
                else "it did not do clearly better, so nothing has changed."
            )
        )
        means = float(before.mean()), float(after.mean())
        return Learning(adopted, len(turns), *means, summary), fitted

    def _choose(self, networks: Networks, wanted: int) -> list[_Turn]:
        """The newest turns that had enough older memories to choose among."""
        rng = np.random.default_rng(0)
        turns: list[_Turn] = []
        for query, following, shown in self._exchanges():
            self.on_progress(Progress("Choosing turns to learn from", len(turns), wanted))
            lookup = self.look_up(query, networks)
            if lookup is None or lookup.keys is None:
                continue
            distinct: dict[str, int] = {}
            for i in rank(lookup.signals, lookup.scores):
                if lookup.pool[i].terms not in shown and lookup.pool[i].vector:
                    distinct.setdefault(lookup.pool[i].terms, lookup.pool[i].passage_id)
            ids = list(distinct.values())[:_DEPTH]
            if len(ids) >= _BEST + _OTHERS:
                others = rng.choice(ids[_BEST:], _OTHERS, replace=False).tolist()
                turns.append(_Turn(lookup, following, dict.fromkeys(ids[:_BEST] + others, 0.0)))
            if len(turns) == wanted:
                break
        if len(turns) < LEAST_TURNS:
            raise NosceError(
                f"There is too little conversation to learn from: it takes {LEAST_TURNS} turns "
                f"with earlier memories to draw on, and there are {len(turns)}. "
                "Chat some more, or import your chats."
            )
        return turns

    def _exchanges(self) -> Iterator[tuple[Query, str, set[str]]]:
        """Newest first: a message's query, the next text, and the terms of what that was shown."""
        messages = self.record.all(
            "SELECT memories.id, chat_id, moment FROM memories JOIN chats ON chats.id = chat_id "
            "WHERE kind = 'message' AND forgotten = 0 AND recallable "
            "ORDER BY moment DESC, memories.id DESC"
        )
        for id, chat_id, moment in messages:
            recent = self.record.all(
                "SELECT id, text, forgotten, moment FROM memories "
                "WHERE chat_id = ? AND kind = 'message' AND id <= ? ORDER BY id DESC LIMIT ?",
                [chat_id, id, 2 + _IN_VIEW],
            )
            if len(recent) < 2 or recent[0]["id"] != id or any(r["forgotten"] for r in recent[:2]):
                continue
            following, message = _start(recent[0]["text"]), recent[1]["text"].strip()
            if len(words.content_words(following)) < _LEAST_CONTENT_WORDS:
                continue
            # A reply echoes the memories that it was shown, useful or not. Crediting them, or their
            # copies, would only teach the ranker its own habits.
            shown = self.record.all(
                "SELECT terms FROM derivations JOIN passages ON passages.memory_id = origin_id "
                "WHERE derivations.memory_id = ?",
                [id],
            )
            query = replace(
                self.ask(message[-_MESSAGE_CHARACTERS:]),
                exclude=[row["id"] for row in recent],
                before=min((moment, id), (recent[1]["moment"], recent[1]["id"])),
            )
            yield query, following, {row[0] for row in shown}

    def _measure(self, turn: _Turn, progress: Progress) -> None:
        self.on_progress(progress)
        texts = {c.passage_id: c.text for c in turn.lookup.pool}
        system = Message("system", asset_text("resources/prompts/system.txt"))
        notes = ["", *(f"Notes from your memory:\n- {texts[id]}\n\n" for id in turn.gains)]
        requests = [
            Request(
                (system, Message("user", note + turn.lookup.query.text)),
                _NEXT_TOKENS,
                forced=turn.following,
            )
            for note in notes
        ]
        completions = self.engine.generate(requests, on_done=lambda *_: self.on_progress(progress))
        if any(completion.finish == "cancelled" for completion in completions):
            raise Cancelled
        # A prompt that nearly fills the context leaves room for fewer of the tokens.
        scored = min(len(completion.logprobs) for completion in completions)
        bare, *helped = (sum(completion.logprobs[:scored]) for completion in completions)
        turn.gains.update({id: each - bare for id, each in zip(turn.gains, helped, strict=True)})

    def _fit(self, networks: Networks, turns: Sequence[_Turn]) -> Networks:
        meaning = turns[0].lookup.query.meaning
        assert meaning is not None
        if meaning.encoder != networks.encoder:
            fresh = keys.untrained(np.random.default_rng(0), len(meaning.vector))
            networks = replace(networks, key_network=fresh, encoder=meaning.encoder)
        with closing(Worker("recall trainer", "nosce.memory.networks.fitting:serve")) as worker:
            self.on_progress(Progress("Training recall", 0, 2))
            examples = [_example(turn, turn.lookup) for turn in turns]
            worker.receive()
            worker.send(("keys", networks.key_network, examples, _KEYS))
            networks = replace(networks, key_network=worker.receive())
            # The ranker has to learn from the signals of the new keys.
            examples = []
            for turn in turns:
                self.on_progress(Progress("Training recall", 1, 2))
                again = self.look_up(turn.lookup.query, networks)
                whole = again and turn.gains.keys() <= {c.passage_id for c in again.pool}
                examples.append(_example(turn, again if again and whole else turn.lookup))
            worker.send(("ranker", networks.ranker, examples, _RANKER))
            return replace(networks, ranker=worker.receive())


def _start(text: str) -> str:
    """Whole words, where the text has any spaces."""
    text = text.strip()
    return text if len(text) <= _NEXT_CHARACTERS else text[:_NEXT_CHARACTERS].rsplit(" ", 1)[0]


def _example(turn: _Turn, lookup: Lookup) -> Example:
    rows = [i for i, c in enumerate(lookup.pool) if c.passage_id in turn.gains]
    gains = np.array([turn.gains[lookup.pool[i].passage_id] for i in rows])
    wanted = np.exp((gains - gains.max()) / _TEMPERATURE)
    target: Floats = (wanted / wanted.sum()).astype(np.float32)
    reading = lookup.keys.reading if lookup.keys else None
    vectors = vectors_of([lookup.pool[i] for i in rows])
    return Example(ranker.inputs(lookup.signals)[rows], target, reading, vectors)


def _worth(turn: _Turn, lookup: Lookup | None) -> float:
    """The gains, weighted by 1 / rank. Only order counts: mere caution cannot improve on it."""
    ranked = [lookup.pool[i].passage_id for i in np.argsort(-lookup.scores)] if lookup else []
    lost = sorted(turn.gains.keys() - set(ranked), key=turn.gains.__getitem__)
    gains = [turn.gains[id] for id in ranked + lost if id in turn.gains]
    return float(np.average(gains, weights=1 / np.arange(1, len(gains) + 1)))

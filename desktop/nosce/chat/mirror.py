"""Sets the bare model's answer to "Who are you?" beside its answer once it has beliefs."""

import threading
from dataclasses import dataclass

from nosce.answering import build_request, chat_system, split_reasoning
from nosce.chat.identity import grounds_for, self_portrait
from nosce.chat.reading import Reader
from nosce.engine import Engine, Message, Priority, Request
from nosce.errors import Cancelled, NosceError
from nosce.memory import Memories, Recall
from nosce.record import Record, row_id
from nosce.selfmodel import Beliefs

_QUESTION = "Who are you?"
_MAX_TOKENS = 160


@dataclass(frozen=True)
class Answer:
    """Both are the model's own words, neither checked nor replaced."""

    iteration: int
    bare: str
    informed: str
    time: str


@dataclass(frozen=True)
class Mirror:
    record: Record
    memories: Memories
    beliefs: Beliefs

    def answers(self) -> list[Answer]:
        """Newest first."""
        rows = self.record.all(
            "SELECT iteration, bare, text, time FROM looks JOIN memories m ON m.id = memory_id"
            " WHERE owner = ? AND NOT forgotten ORDER BY looks.id DESC",
            [self.beliefs.owner],
        )
        return [Answer(*row) for row in rows]

    def look(
        self, engine: Engine, recall: Recall, iteration: int, cancel: threading.Event | None
    ) -> Answer:
        reader = Reader.at_hand(recall)
        itself = self_portrait(self.beliefs, self.memories, reader)
        grounds = grounds_for(_QUESTION, "identity", self.beliefs, reader)
        requests = [
            Request((Message("user", _QUESTION),), _MAX_TOKENS),
            build_request(
                grounds.question.turn,
                max_tokens=_MAX_TOKENS,
                portrait=itself.portrait,
                system=chat_system(itself.portrait),
            ),
        ]
        completions = engine.generate(requests, priority=Priority.URGENT, cancel=cancel)
        if any(done.finish == "cancelled" for done in completions):
            raise Cancelled
        bare, informed = (split_reasoning(done.text)[1].strip() or "…" for done in completions)
        with self.record.write():
            if self.memories.withdrawn(itself.told):
                raise NosceError("Something that it had read has been forgotten since. Ask again.")
            origins = [memory.id for memory in itself.told]
            origins += [belief.memory_id for belief in (*grounds.facts, *grounds.results)]
            memory = self.memories.add(informed, "thought", source="mirror", derived_from=origins)
            self.record.insert(
                "looks",
                owner=self.beliefs.owner,
                iteration=iteration,
                bare=bare,
                memory_id=row_id(memory.id),
            )
        return Answer(iteration, bare, informed, memory.time)

"""The look-ups: candidates, then signals, then scores, and for prompts the relevance gate."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from pathlib import Path

from nosce.errors import NosceError
from nosce.memory import relevance
from nosce.memory.candidates import Candidate, gather
from nosce.memory.encoder import Encoder, Vectors
from nosce.memory.query import Query
from nosce.memory.scoring import rank, score
from nosce.memory.signals import Column, Signals, measure, passage_count
from nosce.memory.store import Memories, check_kinds
from nosce.memory.types import Hit
from nosce.memory.upkeep import Upkeep
from nosce.progress import OnProgress, ignore
from nosce.record import Record, row_id

_MAX_QUERY_CHARACTERS = 4_000


class Recall:
    """Finds memories by meaning and by keywords. Any thread may call it.

    Call it outside ``record.write()``: it takes the index's lock and then the record's, and may
    wait seconds for the encoder. When either the encoder or LanceDB fails, keywords carry on.
    """

    def __init__(
        self, record: Record, memories: Memories, models_dir: Path, encoder: Encoder | None = None
    ) -> None:
        self._record = record
        self._memories = memories
        self._owns_encoder = encoder is None
        self._encoder = encoder or Encoder(models_dir)
        self._upkeep = Upkeep(record, self._encoder)

    @property
    def ready(self) -> bool:
        """Whether a look-up that does not wait would go by meaning too."""
        return self._encoder.ready and self.problem is None

    @property
    def problem(self) -> str | None:
        """The failure that leaves only keywords in use. A cold encoder is not one."""
        return self._upkeep.problem

    def warm_up(self, on_progress: OnProgress = ignore) -> None:
        """Fetch and start the encoder, and catch up. It blocks; a failure sets ``problem``."""
        self._upkeep.catch_up(on_progress, start=True)

    def sync(self, on_progress: OnProgress = ignore) -> None:
        """Embed what is new or edited, and bring the index in line. A failure sets ``problem``."""
        self._upkeep.catch_up(on_progress)

    def search(
        self,
        query: str,
        k: int = 10,
        *,
        kinds: Collection[str] = (),
        exclude: Collection[str] = (),
        wait: bool = True,
    ) -> list[Hit]:
        """The ``k`` best memories, however poor, but for those whose ids are in ``exclude``.

        With ``wait=False`` a cold encoder leaves keywords alone in use, and a long backlog is
        embedded in the background.
        """
        asked, pool = self._gather(query, k, kinds, exclude, wait)
        if not pool:
            return []
        signals = measure(self._record, asked, pool)
        scores = score(signals)
        return self._hits(rank(signals, scores), k, pool, signals, scores)

    def relevant(
        self,
        message: str,
        k: int = 5,
        *,
        kinds: Collection[str] = (),
        exclude: Collection[str] = (),
        wait: bool = True,
    ) -> list[Hit]:
        """Up to ``k`` memories that bear on a message, for a prompt: often none."""
        if relevance.is_small_talk(_clipped(message)):
            return []
        query, pool = self._gather(message, k, kinds, exclude, wait)
        if not pool:
            return []
        signals = measure(self._record, query, pool)
        scores = score(signals)
        admitted = relevance.admit(query, pool, signals, scores, passage_count(self._record))
        return self._hits(admitted, k, pool, signals, scores)

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """A unit vector for each text. It waits for the encoder, and raises if that fails."""
        return self._encoder.embed(texts, query=query)

    def close(self) -> None:
        """Stop background work, and the encoder unless it was passed in."""
        if self._owns_encoder:
            self._encoder.close()
        self._upkeep.close()

    def _gather(
        self, text: str, k: int, kinds: Collection[str], exclude: Collection[str], wait: bool
    ) -> tuple[Query, list[Candidate]]:
        check_kinds(kinds)
        if k < 0:
            raise NosceError(f"The number of memories to recall cannot be negative: {k}.")
        text = _clipped(text)
        # An empty home need not wait for the encoder to say that it holds nothing.
        if not (k and text and self._record.one("SELECT 1 FROM recallable_passages LIMIT 1")):
            return Query(text), []
        meaning = self._upkeep.meaning(text, wait=wait)
        query = Query(text, kinds, [row_id(id) for id in exclude], meaning)
        nearest = partial(self._upkeep.nearest, kinds=kinds, wait=wait)
        return query, gather(self._record, query, nearest, min(k, passage_count(self._record)))

    def _hits(
        self, order: Iterable[int], k: int, pool: list[Candidate], signals: Signals, scores: Column
    ) -> list[Hit]:
        hits: dict[int, Hit] = {}
        for i in order:
            if pool[i].memory_id not in hits:
                memory = self._memories.get(str(pool[i].memory_id))
                # Another process may have changed it since the pool was read.
                if not memory.forgotten and pool[i].text in memory.text:
                    values = {name: float(column[i]) for name, column in signals.items()}
                    hits[pool[i].memory_id] = Hit(memory, pool[i].text, float(scores[i]), values)
            if len(hits) == k:
                break
        return list(hits.values())


def _clipped(text: str) -> str:
    """A long message's two ends, where people put what they ask."""
    text, half = text.strip(), _MAX_QUERY_CHARACTERS // 2
    return text if len(text) <= _MAX_QUERY_CHARACTERS else f"{text[:half]}\n{text[-half:]}"

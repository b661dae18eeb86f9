"""The look-ups, as the rest of Nosce calls them: search, recall for a prompt, and learning."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from pathlib import Path

from nosce.engine import Engine
from nosce.errors import NosceError
from nosce.memory import index_worker, relevance
from nosce.memory.encoder import Encoder, Vectors
from nosce.memory.learning import TURNS, Learner, Learning
from nosce.memory.lookup import Lookup, look_up
from nosce.memory.networks import Networks, NetworkStore
from nosce.memory.query import Query
from nosce.memory.scoring import rank
from nosce.memory.signals import passage_count
from nosce.memory.speakers import as_spoken, named_in
from nosce.memory.store import Memories, check_kinds
from nosce.memory.types import Hit
from nosce.memory.upkeep import Upkeep
from nosce.progress import OnProgress, ignore
from nosce.record import Record, row_id

_MAX_QUERY_CHARACTERS = 4_000
# For hits that turn out to be copies, or earlier askings of the same question.
_SPARE = 5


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
        self._networks = NetworkStore(record.home)

    @property
    def ready(self) -> bool:
        """Whether a look-up that does not wait would go by meaning too."""
        return self._encoder.ready and self.problem is None

    @property
    def problem(self) -> str | None:
        """The failure that leaves only keywords in use. A cold encoder is not one."""
        return self._upkeep.problem

    @property
    def behind(self) -> int:
        """How many memories a look-up that does not wait can find only by keywords, for now."""
        return self._upkeep.behind

    @property
    def learned(self) -> bool:
        """Whether weights from ``learn`` are in use, in place of the shipped ones."""
        return self._networks.learned() is not None

    @property
    def encoder(self) -> Encoder:
        """The one in use, which may have yet to start."""
        return self._encoder

    def await_encoder(self, on_progress: OnProgress = ignore) -> bool:
        """Block while the encoder starts, but not for a backlog. False if it cannot run."""
        return self._upkeep.await_encoder(on_progress)

    def warm_up(self, on_progress: OnProgress = ignore) -> None:
        """Fetch and start the encoder, and catch up. It blocks; a failure sets ``problem``."""
        self._upkeep.catch_up(on_progress, start=True)

    def sync(self, on_progress: OnProgress = ignore) -> None:
        """Embed what is new or edited, and bring the index in line. A failure sets ``problem``."""
        self._upkeep.catch_up(on_progress)

    def keep_up(self, on_progress: OnProgress = ignore) -> None:
        """``warm_up``, but a long backlog is left to a thread, which pauses for each chat reply."""
        self._upkeep.keep_up(on_progress)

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
        found = self._find(query, k, kinds, exclude, wait)
        return self._hits(found, rank(found.signals, found.scores), k) if found else []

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
        hits = self.search(message, k + _SPARE * (k > 0), kinds=kinds, exclude=exclude, wait=wait)
        return relevance.admit(hit for hit in hits if not hit.signals["repeat"])[:k]

    def learn(
        self, engine: Engine, on_progress: OnProgress = ignore, *, turns: int = TURNS
    ) -> Learning:
        """Train on the newest ``turns`` of chat; adopt the result if it wins on those held back.

        It blocks for minutes: each turn has the model read seven short prompts. If ``on_progress``
        raises ``Cancelled``, nothing has changed.
        """

        def ask(text: str) -> Query:
            query = self._query(text, (), (), wait=True)
            if query.meaning is None or self.problem:
                raise NosceError(f"Learning needs the memory encoder. {self.problem or ''}".strip())
            return query

        self.sync(on_progress)
        learner = Learner(self._record, engine, ask, self._look_up, on_progress)
        learning, networks = learner.learn(self._networks.current(), turns)
        if learning.adopted:
            self._networks.adopt(networks)
        return learning

    def restore_shipped(self) -> None:
        """Discard all that ``learn`` has adopted in this home."""
        self._networks.restore_shipped()

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """A unit vector for each text. It waits for the encoder, and raises if that fails."""
        return self._encoder.embed(texts, query=query)

    def close(self) -> None:
        """Stop background work, and the workers unless the encoder was passed in."""
        if self._owns_encoder:
            self._encoder.close()
        self._upkeep.close()
        if self._owns_encoder:
            index_worker.stop()

    def _find(
        self, text: str, k: int, kinds: Collection[str], exclude: Collection[str], wait: bool
    ) -> Lookup | None:
        check_kinds(kinds)
        if k < 0:
            raise NosceError(f"The number of memories to recall cannot be negative: {k}.")
        text = _clipped(text)
        # An empty home need not wait for the encoder to say that it holds nothing.
        if not (k and text and self._record.one("SELECT 1 FROM recallable_passages LIMIT 1")):
            return None
        query = self._query(text, kinds, exclude, wait)
        wanted = min(k, passage_count(self._record))
        return self._look_up(query, self._networks.current(), wanted, wait)

    def _query(
        self, text: str, kinds: Collection[str], exclude: Collection[str], wait: bool
    ) -> Query:
        named = named_in(self._record, text)
        meaning = topic = self._upkeep.meaning(text, wait=wait)
        if meaning and (spoken := as_spoken(text, named)) != text:
            topic = self._upkeep.meaning(spoken, wait=wait)
        # The encoder may have failed, or been changed, between the two.
        if not (meaning and topic and meaning.encoder == topic.encoder):
            meaning = topic = None
        ids = [row_id(id) for id in exclude]
        return Query(text, kinds, ids, meaning, named, topic.vector if topic else None)

    def _look_up(
        self, query: Query, networks: Networks, wanted: int = 10, wait: bool = True
    ) -> Lookup | None:
        nearest = partial(self._upkeep.nearest, kinds=query.kinds, wait=wait)
        return look_up(self._record, query, nearest, networks, wanted)

    def _hits(self, found: Lookup, order: Iterable[int], k: int) -> list[Hit]:
        pool, signals, scores = found.pool, found.signals, found.scores
        passages, networks = passage_count(self._record), self._networks.current()
        chances = relevance.chances(signals, scores, passages, networks)
        signals = signals | {"relevance": chances}
        hits: dict[int, Hit] = {}
        for i in order:
            if pool[i].memory_id not in hits:
                # Another process may have changed or erased it since the pool was read.
                memory = next(iter(self._memories.many([str(pool[i].memory_id)])), None)
                if memory and not memory.forgotten and pool[i].text in memory.text:
                    values = {name: float(column[i]) for name, column in signals.items()}
                    hit = Hit(memory, pool[i].text, float(scores[i]), values, pool[i].headings)
                    hits[pool[i].memory_id] = hit
            if len(hits) == k:
                break
        return list(hits.values())


def _clipped(text: str) -> str:
    """A long message's two ends, where people put what they ask."""
    text, half = text.strip(), _MAX_QUERY_CHARACTERS // 2
    return text if len(text) <= _MAX_QUERY_CHARACTERS else f"{text[:half]}\n{text[-half:]}"

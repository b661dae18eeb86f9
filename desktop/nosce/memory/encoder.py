"""The client of the encoder's process."""

import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nosce.errors import Cancelled, NosceError
from nosce.memory import graphs
from nosce.memory.background import SENTENCES
from nosce.memory.encoder_files import check_files
from nosce.memory.parts import ENCODER, Part
from nosce.progress import OnProgress, Progress, ignore
from nosce.workers import Worker, WorkerDied

Vectors = NDArray[np.float32]

STARTING = "Starting the memory encoder"

# The model reads 512 tokens. Cutting here spares the tokenizer the rest of a huge query.
_MAX_CHARACTERS = 4_000
_QUERIES_KEPT = 1_024
# These are trained with prefixes that their files do not mention.
_E5 = re.compile(r"(^|[/\\_-])e5-(small|base|large)(?!.*instruct)[^/\\]*$", re.IGNORECASE)
_ENVIRONMENT = {
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    # OpenMP threads spin for a while after each job by default, on cores that llama.cpp needs.
    "OMP_WAIT_POLICY": "PASSIVE",
    "KMP_BLOCKTIME": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


class EncoderFailed(NosceError):
    """The encoder cannot be fetched, started or kept running."""


class EncoderMissing(EncoderFailed):
    def __init__(self, part: Part) -> None:
        super().__init__(
            f"The memory encoder is not downloaded ({part.size}). Get it in the Models view, "
            "or with: nosce models fetch encoder"
        )


class Encoder:
    """Turns texts into unit vectors. It starts on first use, and any thread may call it.

    ``name`` is a sentence-transformers model on the hub, or the full path of its folder.
    ``may_fetch`` is given the download's description, and asked before each try at it.
    """

    name = ENCODER

    def __init__(self, models_dir: Path, name: str | None = None) -> None:
        self.name = name or self.name
        self.may_fetch: Callable[[str], bool] = lambda _: True
        self.finder_problem = ""
        self._models_dir = models_dir
        self._lock = threading.RLock()
        self._worker: Worker | None = None
        self._dimension = 0
        self._centres: tuple[Vectors, Vectors] | None = None
        self._spread = 1.0
        self._queries: dict[str, Vectors] = {}
        self._closed = False

    @property
    def ready(self) -> bool:
        """Whether ``embed`` would answer without first loading the model."""
        worker = self._worker
        return worker is not None and self._dimension > 0 and worker.alive

    @property
    def part(self) -> Part:
        return Part(self.name, self._models_dir)

    def obtainable(self) -> bool:
        """Whether its files are here, or may be downloaded."""
        part = self.part
        return not part.missing or self.may_fetch(f"the {part.role} {part.name} ({part.size})")

    def switch(self, name: str) -> None:
        """Become another model, which starts at the next use."""
        with self._lock:
            if name != self.name:
                self._stop()
                self.name, self._centres, self._queries = name, None, {}

    def start(self, on_progress: OnProgress = ignore) -> None:
        """Block until ready, downloading the model if it is missing and that is allowed."""
        with self._lock:
            if self.ready:
                return
            self._stop()
            self._check_open()
            if not self.obtainable():
                raise EncoderMissing(self.part)
            try:
                folder = self.part.fetch(on_progress)
                check_files(self.name, folder)
            except Cancelled:
                raise
            except NosceError as error:
                raise EncoderFailed(str(error)) from error
            on_progress(Progress(STARTING))
            place = graphs.place(self._models_dir, folder)
            try:
                self._dimension = self._launch(folder, place, True) or self._launch(folder, place)
            except WorkerDied as error:
                remedy = f" If its files are damaged, delete {folder} to fetch them again."
                own = Path(self.name).is_absolute()
                fetched = not own and folder.is_relative_to(self._models_dir)
                raise EncoderFailed(f"{error}{remedy if fetched else ''}") from error

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """A row for each text. A process that dies is replaced, once for each call.

        The latest queries are kept, so that reading a message and recalling for it embed it once.
        """
        inputs = [*map(_readable, texts)]
        with self._lock:
            if not (query and inputs):
                return self._embed(inputs, query)
            self.start()
            found = {text: self._queries.pop(text) for text in inputs if text in self._queries}
            new = [text for text in inputs if text not in found]
            found.update(zip(new, self._embed(new, query), strict=True))
            self._queries = dict([*self._queries.items(), *found.items()][-_QUERIES_KEPT:])
            return np.array([found[text] for text in inputs])

    def count_tokens(self, texts: Sequence[str]) -> list[int | None]:
        """For each text as a query, or None if ``embed`` would read only its start."""
        with self._lock:
            self.start()
            counts = self._ask(("count", [*map(_readable, texts)], self._prefix(query=True)))
        pairs = zip(texts, counts, strict=True)
        return [None if len(text) > _MAX_CHARACTERS else count for text, count in pairs]

    def find(
        self, finder: Path, question: str, passages: Sequence[str]
    ) -> list[tuple[int, int] | None]:
        """Run the answer finder, which shares this process for the sake of its libraries."""
        question, *texts = map(_readable, (question, *passages))
        request = ("find", str(finder), graphs.place(self._models_dir, finder), question, texts)
        with self._lock:
            for _ in range(2):
                self.start()
                if (found := self._ask(request)) is not None:
                    return list(found)
                self._stop()
        raise EncoderFailed("The answer finder cannot be started.")

    def centres(self) -> tuple[Vectors, Vectors]:
        """The mean vector of everyday text, as a query and as a passage.

        e5 puts every text in one narrow cone, so that all cosines lie between 0.7 and 0.9. Seen
        from these points, texts with no bearing on each other are at right angles.
        """
        with self._lock:
            if self._centres is None:
                queries, passages = self.embed(SENTENCES, query=True), self.embed(SENTENCES)
                self._centres = queries.mean(axis=0), passages.mean(axis=0)
                centred = (each - each.mean(axis=0) for each in (queries, passages))
                one, other = (each / np.linalg.norm(each, axis=1)[:, None] for each in centred)
                cosines = np.einsum("ij,kj->ik", one, other)
                self._spread = float(cosines[~np.eye(len(one), dtype=bool)].std())
            return self._centres

    def spread(self) -> float:
        """How far the cosines of such texts stray from 0, as seen from the centres."""
        with self._lock:
            self.centres()
            return self._spread

    def close(self) -> None:
        """End the process for good. A call that is waiting on it raises ``Cancelled``."""
        self._closed = True
        self._stop()

    def _launch(self, folder: Path, place: Path, may_make_graph: bool = False) -> int:
        self._stop()
        self._worker = Worker("memory encoder", "nosce.memory.encoder_worker:serve", _ENVIRONMENT)
        return int(self._ask((str(folder), place, may_make_graph)))

    def _prefix(self, query: bool) -> str | None:
        return ("query: " if query else "passage: ") if _E5.search(self.name) else None

    def _embed(self, inputs: list[str], query: bool) -> Vectors:
        prefix = self._prefix(query)
        for _ in range(2):
            self.start()
            try:
                vectors = self._ask(("embed", inputs, query, prefix)) if inputs else []
                return np.asarray(vectors, np.float32).reshape(len(inputs), self._dimension)
            except WorkerDied as error:
                death = error
        raise EncoderFailed(str(death)) from death

    def _ask(self, message: object) -> Any:
        worker = self._worker
        try:
            self._check_open()
            assert worker is not None
            worker.send(message)
            return worker.receive()
        except BaseException:
            # After Ctrl+C too: the unread answer would be taken for the next question's.
            self._stop()
            self._check_open()
            raise

    def _stop(self) -> None:
        worker, self._worker, self._dimension = self._worker, None, 0
        if worker is not None:
            worker.close()

    def _check_open(self) -> None:
        if self._closed:
            raise Cancelled("The memory encoder was closed.")


def _readable(text: str) -> str:
    return text[:_MAX_CHARACTERS].encode(errors="replace").decode()

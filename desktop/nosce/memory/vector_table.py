"""One LanceDB table of vectors: the only module that imports LanceDB. Worker process only.

A row is an embedding's id, its memory's kind and its vector. No text goes in, since LanceDB keeps
deleted rows and filter strings on disk. The caller holds the index's lock throughout.
"""

from collections.abc import Collection, Sequence
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from nosce.memory.encoder import Vectors

_VERSIONS_PER_COMPACTION = 32
# Fragments of this size are left alone, so a compaction's cost does not grow with the table.
_FRAGMENT_ROWS = 4_096
# Questions lie apart from the passages that the partitions were drawn around, so their nearest are
# spread over many. This is all of them up to 100,000 rows; reading the 8-bit copies is quick.
_PROBES = 320
_REFINE = 1


class VectorTable:
    def __init__(self, folder: Path, name: str) -> None:
        import lancedb

        self.name = name
        # With any other interval, a handle misses what other processes write.
        self._db = lancedb.connect(folder, read_consistency_interval=timedelta(0))

    @cached_property
    def _table(self) -> Any:
        return self._db.open_table(self.name)

    def create(self, dimension: int) -> None:
        import pyarrow as pa  # type: ignore[import-untyped]

        vector = pa.list_(pa.float32(), dimension)
        schema = pa.schema([("id", pa.int64()), ("kind", pa.string()), ("vector", vector)])
        self._table = self._db.create_table(self.name, schema=schema)

    def version(self) -> int:
        return int(self._table.version)

    def rows(self) -> int:
        return int(self._table.count_rows())

    def add(self, ids: Sequence[int], kinds: Sequence[str], vectors: Vectors) -> None:
        import pyarrow as pa

        column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
        self._table.add(pa.table({"id": ids, "kind": kinds, "vector": column}))

    def delete(self, ids: Sequence[int]) -> None:
        from lancedb.expr import col

        self._table.delete(col("id").isin(ids))

    def tidy(self, version_before: int, rows_before: int, approximate_from: int) -> None:
        """After a round of writes: compact now and then, and retrain each time the rows double."""
        from lancedb.index import IvfSq

        rows = self.rows()
        retrain = rows >= approximate_from and rows.bit_length() > rows_before.bit_length()
        if retrain:
            config = IvfSq(distance_type="l2", num_partitions=round(rows**0.5), sample_rate=64)
            self._table.create_index("vector", config=config, replace=True)
        every = _VERSIONS_PER_COMPACTION
        due = self.version() // every > version_before // every
        if due or retrain or rows - rows_before >= _FRAGMENT_ROWS:
            # By default a week of old versions is kept, and nothing is freed. Zero would bring a
            # warning about other readers, whom the lock keeps out.
            self._table.optimize(
                cleanup_older_than=timedelta(milliseconds=1),
                compaction_options={"target_rows_per_fragment": _FRAGMENT_ROWS},
            )

    def nearest(self, vector: Vectors, count: int, kinds: Collection[str]) -> list[int]:
        """Ids, nearest first. Between unit vectors, L2 distance orders as the cosine does."""
        from lancedb.expr import col

        query = self._table.search(vector).select(["id", "_distance"]).limit(count)
        query = query.minimum_nprobes(_PROBES).maximum_nprobes(0).refine_factor(_REFINE)
        if kinds:
            query = query.where(col("kind").isin(list(kinds)), prefilter=True)
        return list(query.to_arrow()["id"].to_pylist())

import json
from contextlib import closing

import pytest

from nosce.errors import Cancelled, NosceError
from nosce.memory import Encoder, Memories, Recall, encoder_name, use_encoder
from nosce.paths import models_dir
from nosce.record import Record

OTHER = "sentence-transformers/all-MiniLM-L6-v2"


def stored(record):
    return [tuple(row) for row in record.all("SELECT encoder, vector FROM embeddings")]


def test_a_change_can_be_cancelled_and_then_reaches_every_process(home, record, memories, recall):
    with record.write():
        for number in range(40):
            memories.add(f"Shelf {number} is empty")
        fact = memories.add("A blorf is a purple fruit")
    recall.sync()
    before, seen = stored(record), []

    def cancel(progress):
        if progress.stage == "Embedding memories" and progress.done:
            raise Cancelled

    # With encoders of their own, since the session's must stay as it is.
    with (
        closing(Record(home)) as elsewhere,
        closing(Recall(elsewhere, Memories(elsewhere), models_dir())) as other,
        closing(Recall(record, memories, models_dir())) as own,
    ):
        with pytest.raises(Cancelled):
            use_encoder(record, own, OTHER, cancel)
        assert (encoder_name(record), stored(record)) == (Encoder.name, before)

        memories.forget("1")
        assert use_encoder(record, own, "all-MiniLM-L6-v2", seen.append) == OTHER
        assert [(p.done, p.total) for p in seen if p.stage == "Embedding memories"] == [
            (31, 40),
            (40, 40),
        ]
        assert [name for name, _ in stored(record)] == [OTHER] * 40
        assert len(stored(record)[0][1]) == len(before[0][1])

        [hit] = other.search("violet berry", 1)
        assert (hit.memory, hit.signals["embedded"], other.problem) == (fact, 1, None)
        assert encoder_name(elsewhere) == stored(record)[0][0] == OTHER


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (None, "no folder"),
        ({"config.json": {}}, "not a sentence-transformers model"),
        ({"modules.json": [{"type": "custom.Module"}]}, "code of its own"),
        ({"modules.json": [], "pytorch_model.bin": ""}, "no safetensors"),
    ],
)
def test_a_bad_choice_changes_nothing(record, recall, tmp_path, files, cause):
    folder = tmp_path / "model"
    for name, content in (files or {}).items():
        folder.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    with pytest.raises(NosceError, match=cause):
        use_encoder(record, recall, str(folder))
    assert encoder_name(record) == Encoder.name

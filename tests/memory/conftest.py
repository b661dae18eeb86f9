import pytest

from nosce.memory import Memories, Recall
from nosce.paths import models_dir


@pytest.fixture
def memories(record):
    return Memories(record)


@pytest.fixture
def recall(record, memories, encoder):
    recall = Recall(record, memories, models_dir(), encoder)
    yield recall
    recall.close()

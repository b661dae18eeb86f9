import pytest

from nosce.inquiry.report import Study
from nosce.memory import Memories
from nosce.weights import Library
from support.history import History, owner_of


@pytest.fixture
def study(record, tmp_path):
    return Study(record, Memories(record), Library(tmp_path / "models"))


@pytest.fixture
def history(record):
    return History(record, owner_of("a"))

"""Storage and the encoder are real in every test. Only the chat model is ever scripted."""

import os
import shutil
import sys

import pytest
from hypothesis import settings

from nosce.engine import EngineOptions, LlamaEngine
from nosce.memory import Encoder
from nosce.memory.finder import finder_folder
from nosce.mind import Mind
from nosce.paths import models_dir
from nosce.record import Record
from nosce.weights import Library
from support.links import share
from support.llama_server import LlamaServer
from support.scripted import ScriptedEngine

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # Off screen, Qt does not find the fonts by itself.
    os.environ["QT_QPA_FONTDIR"] = os.path.expandvars(r"%WINDIR%\Fonts")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a home of its own, so that none can touch the developer's."""
    monkeypatch.setenv("NOSCE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NOSCE_MODEL", raising=False)
    return tmp_path / "home"


@pytest.fixture
def record(home):
    record = Record(home)
    yield record
    record.close()


@pytest.fixture(scope="session")
def encoder():
    finder_folder()
    encoder = Encoder(models_dir())
    yield encoder
    encoder.close()


@pytest.fixture(scope="session")
def small_model():
    """Fetched if it is missing. If that fails, so do the tests that need it."""
    return Library(models_dir()).resolve("smollm2-135m")


@pytest.fixture(scope="session")
def real_engine(small_model):
    engine = LlamaEngine(small_model.path, EngineOptions(context=1024))
    yield engine
    engine.close()


@pytest.fixture
def engine():
    return ScriptedEngine()


@pytest.fixture
def open_mind(home, encoder, engine, small_model):
    """Opens the same home again at each call, as a restart would."""
    opened = []

    def open_mind(**options):
        options.setdefault("model", small_model.name)
        opened.append(Mind(home, encoder=encoder, make_engine=lambda *_: engine, **options))
        return opened[-1]

    yield open_mind
    for mind in opened:
        mind.close()


@pytest.fixture
def mind(open_mind):
    return open_mind()


@pytest.fixture
def llama_server(tmp_path, monkeypatch, small_model, encoder):
    """With a library of the test's own, so that the developer's does not come to list it."""
    (library := tmp_path / "library").mkdir()
    shutil.copytree(models_dir() / "encoders", library / "encoders", copy_function=share)
    monkeypatch.setenv("NOSCE_MODELS", str(library))
    server = LlamaServer()
    yield server
    server.close()


@pytest.fixture
def past_calibration(monkeypatch):
    """The loop starts with its ordinary turns."""
    monkeypatch.setattr("nosce.inquiry.planner._CALIBRATING", ())

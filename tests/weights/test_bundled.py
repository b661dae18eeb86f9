import os

import pytest

from nosce import paths
from nosce.errors import NosceError
from nosce.memory.encoder_files import encoder_folder
from nosce.weights import Library


@pytest.fixture
def bundled(tmp_path, monkeypatch):
    folder, asset = tmp_path / "bundled", paths.asset
    monkeypatch.setattr(paths, "asset", lambda p: folder if p == "models/bundled" else asset(p))
    return folder


def test_a_bundled_model_is_listed_and_never_deleted(bundled, checkpoint, library):
    made = Library(bundled).add(str(checkpoint))
    os.utime(made.path, (1, 1))
    [model] = library.installed()
    assert (model, model.bundled, model.owned) == (made, True, False)
    assert library.resolve(model.name, lambda _: pytest.fail("It was hashed again")) == model
    with pytest.raises(NosceError, match="came with Nosce"):
        library.remove(model.name)
    assert model.path.exists()


def test_a_bundled_encoder_is_not_fetched(bundled, tmp_path):
    inside = encoder_folder(bundled, "some/encoder")
    inside.mkdir(parents=True)
    assert encoder_folder(tmp_path, "some/encoder") == inside
    assert encoder_folder(tmp_path, "another/encoder").parent == tmp_path / "encoders"

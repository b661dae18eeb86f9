import pytest

from nosce.doctor import examine
from nosce.memory import Encoder
from nosce.mind import Mind
from nosce.workers import WorkerDied


def failures(mind=None):
    return {check.name: check for check in examine(mind) if not check.ok}


def test_a_sound_home_passes_and_each_part_is_really_used(mind, engine):
    mind.backups.take(mind.record)
    checks = {check.name: check for check in examine(mind)}
    assert all(check.ok and check.remedy is None for check in checks.values())
    assert list(checks) == ["folder", "settings", "record", "backups", "encoder", "index", "model"]
    assert "I would rather not say" in checks["model"].detail
    assert "LanceDB finds" in checks["index"].detail


@pytest.mark.parametrize("fault", ["", WorkerDied("The model process stopped.")])
def test_a_model_that_writes_nothing_or_dies_fails(mind, engine, fault):
    def reply(_):
        if fault:
            raise fault
        return ""

    engine.reply = reply
    [check] = failures(mind).values()
    assert check.name == "model"
    assert "Models view" in check.remedy


def test_a_missing_encoder_and_model_are_named(home, tmp_path, monkeypatch):
    monkeypatch.setenv("NOSCE_MODELS", str(tmp_path / "none"))
    with Mind(home, encoder=Encoder(tmp_path, str(tmp_path / "gone"))) as mind:
        found = failures(mind)
    assert list(found) == ["encoder", "index", "model"]
    assert "folder is missing" in found["encoder"].detail
    assert "nosce models add" in found["model"].detail


def test_damage_that_opening_does_not_notice_is_found(mind):
    page = mind.record.value("SELECT rootpage FROM sqlite_master WHERE name = 'trials'")
    mind.close()
    with mind.record.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 64)
    [record] = (check for check, _ in zip(examine(), range(3), strict=False) if not check.ok)
    assert "damaged" in record.detail


def test_a_keyword_index_that_has_lost_its_words_is_rebuilt(mind):
    with mind.record.write() as db:
        db.execute("INSERT INTO keywords (keywords) VALUES ('delete-all')")
    [record] = (check for check in examine(mind) if check.name == "record")
    assert "rebuilt" in record.detail
    assert mind.record.value("SELECT count(*) FROM keywords('I')")


def test_damaged_settings_are_named_and_left(home):
    home.mkdir()
    (home / "settings.json").write_text("{")
    assert list(failures()) == ["settings", "encoder", "index", "model"]
    assert (home / "settings.json").read_text() == "{"

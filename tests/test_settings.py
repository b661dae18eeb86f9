import pytest

from nosce.errors import NosceError
from nosce.settings import change_settings, load_settings


def test_changes_add_up_and_unknown_keys_in_the_file_survive(tmp_path):
    (tmp_path / "settings.json").write_text('\ufeff{"later": 1}', encoding="utf-8")
    change_settings(tmp_path, context=2048)
    change_settings(tmp_path, theme="dark")
    settings = load_settings(tmp_path)
    assert (settings.context, settings.theme, settings.later) == (2048, "dark", 1)


@pytest.mark.parametrize("change", [{"context": 3}, {"colour": "red"}])
def test_a_bad_change_is_named_and_not_saved(tmp_path, change):
    with pytest.raises(NosceError, match=next(iter(change))):
        change_settings(tmp_path, **change)
    assert not (tmp_path / "settings.json").exists()


def test_damaged_settings_are_reported_and_left_alone(tmp_path):
    (tmp_path / "settings.json").write_text('{"context": ')
    with pytest.raises(NosceError, match=r"settings\.json are damaged"):
        change_settings(tmp_path, theme="dark")
    assert (tmp_path / "settings.json").read_text() == '{"context": '

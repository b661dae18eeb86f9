import json

import pytest

from nosce.cli import run
from nosce.errors import NosceError
from nosce.settings import Settings, change_settings, load_settings


def test_changes_add_up_and_unknown_keys_in_the_file_survive(tmp_path):
    (tmp_path / "settings.json").write_text('\ufeff{"later": 1}', encoding="utf-8")
    change_settings(tmp_path, context=2048)
    change_settings(tmp_path, theme="dark")
    settings = load_settings(tmp_path)
    assert (settings.context, settings.theme) == (2048, "dark")
    assert json.loads((tmp_path / "settings.json").read_text())["later"] == 1


def test_values_may_be_typed_as_text(tmp_path):
    change_settings(tmp_path, threads="3", top_p="0.5", thinking="On", know_user="true", wiki="no")
    expected = Settings(threads=3, top_p=0.5, thinking=True, know_user=True, wiki="no")
    assert load_settings(tmp_path) == expected


@pytest.mark.parametrize(
    "change", [{"context": 3}, {"colour": "red"}, {"temperature": "nan"}, {"thinking": "maybe"}]
)
def test_a_bad_change_is_named_and_not_saved(tmp_path, change):
    with pytest.raises(NosceError, match=next(iter(change))):
        change_settings(tmp_path, **change)
    assert not (tmp_path / "settings.json").exists()


def test_damaged_settings_are_reported_and_left_alone(tmp_path):
    (tmp_path / "settings.json").write_text('{"context": ')
    with pytest.raises(NosceError, match=r"settings\.json are damaged"):
        change_settings(tmp_path, theme="dark")
    assert (tmp_path / "settings.json").read_text() == '{"context": '


@pytest.mark.parametrize("typed", ["default", "null", "None"])
def test_what_the_list_shows_for_an_unset_value_resets_it(home, typed):
    home.mkdir()
    change_settings(home, temperature=0.7)
    assert run(["settings", "temperature", typed], None) == 0
    assert load_settings(home).own_sampling == {}

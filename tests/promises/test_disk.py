"""A full disk, a read-only folder and damaged files get a clear message, and nothing is lost."""

import json
import stat

import pytest

from nosce.errors import NosceError
from nosce.mind import Mind
from nosce.settings import DamagedSettings, load_settings, set_settings_aside
from support.commands import bound_by_permissions, capped, linux_only, nosce, objects, refusal

pytestmark = linux_only


@pytest.fixture
def used(home):
    with Mind(home) as mind:
        mind.memories.add("My cat is called Felix")
        mind.change_settings(theme="dark")
    return home


def own_files(home):
    return [(home / name).read_bytes() for name in ("record.sqlite", "settings.json")]


def test_a_disk_with_no_room_is_named_and_nothing_changes(used):
    before = own_files(used)
    for command in (["memory", "add", "word " * 20_000], ["backups", "take"]):
        assert "full" in refusal(nosce(*command, before=capped(FSIZE=40_000)))
    assert "full" in refusal(nosce("settings", "theme", "light", before=capped(FSIZE=10)))
    assert own_files(used) == before
    assert objects(nosce("backups", "list", "--json")) == []
    assert objects(nosce("memory", "add", "There is room again", "--json"))


def test_settings_that_cannot_be_saved_stay_as_they_were(mind, home):
    mind.change_settings(theme="dark")
    (home / "settings.json.new").symlink_to("/dev/full")
    with pytest.raises(NosceError, match=r"No space left on device.* Free some space"):
        mind.change_settings(theme="light")
    assert mind.settings.theme == load_settings(home).theme == "dark"


def test_a_reply_that_the_record_has_no_room_for_is_stored_later(mind, engine, open_mind):
    def fill_up(_):
        mind.record.all(f"PRAGMA max_page_count={mind.record.value('PRAGMA page_count')}")

    engine.reply = lambda _: "Words " * 5_000 + "end"
    with pytest.raises(NosceError, match="disk is full"):
        mind.ask("Go on at length", on_stored=fill_up)
    later = open_mind()
    [_, reply] = later.chats.messages(later.chats.all()[0].id)
    assert reply.text.endswith("Words end")


@pytest.mark.parametrize("locked", [".", "record.sqlite"])
def test_what_is_read_only_is_named_and_nothing_changes(used, locked):
    before = own_files(used)
    (used / locked).chmod(0o500)
    said = refusal(nosce("memory", "add", "New", before=bound_by_permissions))
    assert str(used) in said
    assert "permissions" in said
    assert own_files(used) == before


def test_damaged_settings_are_kept_when_they_are_set_aside(used):
    (used / "settings.json").write_text('{"theme": "da')
    with pytest.raises(DamagedSettings):
        Mind(used)
    assert set_settings_aside(used).read_text() == '{"theme": "da'
    assert load_settings(used).theme == "system"


def test_the_command_line_backs_up_by_itself_and_restores_a_damaged_record(used):
    objects(nosce("memory", "list", "--json"))
    (used / "record.sqlite").write_bytes(b"rubbish" * 999)
    assert "nosce backups restore" in refusal(nosce("memory", "list"))
    done = nosce("doctor", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"]) == (1, False)
    checks = {check["name"]: check for check in report["checks"]}
    assert "restore" in checks["record"]["remedy"]
    assert checks["backups"]["ok"]
    [backup] = objects(nosce("backups", "restore", "--json"))
    assert backup["reason"] == "daily"
    assert "Felix" in nosce("memory", "list").stdout


def test_the_data_is_its_owners_alone_even_in_a_folder_made_for_it(home):
    home.mkdir()
    home.chmod(0o755)
    with Mind(home) as mind:
        backup = mind.backups.take(mind.record)
        private = [home, backup.path, *home.glob("record.sqlite*")]
        assert [path for path in private if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_a_shared_folder_is_not_closed_to_others(home):
    home.mkdir()
    home.chmod(0o1777)
    Mind(home).close()
    assert stat.S_IMODE(home.stat().st_mode) == 0o1777
    assert stat.S_IMODE((home / "record.sqlite").stat().st_mode) == 0o600

"""Importing again, and importing what is damaged or is no export at all."""

import io
import json
import tracemalloc
import zipfile

import pytest

from nosce.errors import Cancelled, NosceError
from nosce.exchange import entries, files
from nosce.memory.store import MAX_CHARACTERS
from support import exports
from support.exports import FORMATS, TURNS, bare, lines, saved

UUID = "6f1c0a52-93be-4c1d-8a77-0d5e2b9c4f10"
MORE = [*TURNS, ("user", "And the library?")]
every_format = pytest.mark.parametrize("source", FORMATS)


def counts(report):
    return report.chats, report.messages, report.skipped


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@every_format
@pytest.mark.parametrize("id", ["1", UUID])
def test_only_what_is_new_is_added(here, source, id):
    early, late = (saved(source, FORMATS[source](id, turns)) for turns in (TURNS, MORE))
    assert counts(here.read(early)) == (1, 2, 0)
    assert counts(again := here.read(early)) == (0, 0, 0)
    assert again.known == 1
    assert counts(here.read(late)) == (0, 1, 0)
    assert counts(here.read(early)) == (0, 0, 0)
    assert here.chats() == [[text for _, text in MORE]]


@every_format
@pytest.mark.parametrize("turns", [[("user", "Other")], [TURNS[0], ("assistant", "Other")]])
def test_unrelated_files_may_use_the_same_ids(here, source, turns):
    first, second = (saved(source, FORMATS[source]("1", each)) for each in (TURNS, turns))
    for text in (first, second, first, second):
        here.read(text)
    assert here.chats() == [[text for _, text in each] for each in (TURNS, turns)]


def test_chats_without_ids_are_known_by_their_content(here):
    chats = [["Hi"], ["Hi", "Hello"], ["Hi", "Hey", "ok", "ok"], ["Bye", "So long"], ["Bye"]]
    assert counts(here.read(lines(*(bare(*texts) for texts in chats)))) == (5, 10, 0)
    chats[2].append("Thanks")
    assert counts(here.read(lines(*(bare(*texts) for texts in chats[::-1])))) == (0, 1, 0)
    assert here.chats() == chats


@pytest.mark.parametrize(
    "chat",
    [
        exports.messages("1", [("user", "Apples"), ("user", "Bricks"), ("user", "Clouds")]),
        exports.chatgpt(UUID, [("user", "Apples"), ("user", "Bricks"), ("user", "Clouds")]),
        {
            "messages": [
                {"role": "user", "content": each} for each in ("Apples", "Bricks", "Clouds")
            ]
        },
    ],
)
def test_the_users_changes_outlast_another_import(here, chat):
    here.read(lines(chat))
    first, second, third = here.messages()
    here.memories.erase(first.id)
    here.memories.forget(second.id)
    here.memories.edit(third.id, "Drums")
    assert counts(here.read(lines(chat))) == (0, 0, 0)
    assert here.chats() == [["Drums"]]
    here.memories.erase_chat(third.chat_id)
    assert counts(here.read(lines(chat))) == (0, 0, 0)


def test_erasing_a_chat_does_not_bar_others_that_open_alike(here):
    here.read(lines(bare("Hi", "Secret")))
    here.memories.erase_chat(here.messages()[0].chat_id)
    here.read(lines(bare("Hi", "Secret"), bare("Hi", "Weather")))
    assert here.chats() == [["Weather"]]


@every_format
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_however_it_was_saved_it_is_the_same_file(here, source, encoding):
    text = saved(source, FORMATS[source]("a"), FORMATS[source]("b"))
    assert counts(here.read(f"\n{text}".replace("\n", "\r\n\r\n").encode(encoding))) == (2, 4, 0)
    assert counts(here.read(text)) == (0, 0, 0)


@every_format
def test_a_fence_or_a_comment_is_no_problem(here, source):
    text = f"// mine\n```json\n{saved(source, FORMATS[source]('a'))}\n```\n"
    assert counts(here.read(text)) == (1, 2, 0)


BAD = {
    '{"messages": [{"role": "user" "content": "x"}]}': "not valid JSON",
    '{"messages": "text"}': "not a list",
    '{"messages": [{"role": "cook", "content": "x"}]}': "role is 'cook'",
    '{"messages": [3]}': "message 1 was left out, since it is 3",
    '{"title": "Empty", "messages": []}': "“Empty”: it has no message",
    '{"weather": "fine"}': "not a chat",
    "null": "not a chat",
    "oops": "not valid JSON",
    '{"n": ' + "9" * 5000 + "}": "too many digits",
    '{"messages": ' + "[" * 250 + "]" * 250 + "}": "more than 200 levels",
    '{"messages": ' + "[" * 50_000 + "]" * 50_000 + "}": "more than 200 levels",
    json.dumps(bare("x" * (MAX_CHARACTERS + 1))): "the limit is 1,000,000",
}


@pytest.mark.parametrize(("bad", "cause"), BAD.items(), ids=range(len(BAD)))
@pytest.mark.parametrize("layout", ["{0}\n{1}\n{0}\n{2}", "[{0},\n{1},\n{0},\n{2}]"])
def test_a_bad_chat_is_reported_and_the_rest_come_in(here, bad, cause, layout):
    report = here.read(layout.format(bad, json.dumps(bare("One")), json.dumps(bare("Two"))))
    assert here.chats() == [["One"], ["Two"]]
    assert counts(report) == (2, 2, 2)
    assert report.problems[1].startswith(("chats.json, line 3", "chats.json, item 3 (line 3)"))
    assert cause in report.problems[1]


@pytest.mark.parametrize(
    "cut", ['{"messages": [', '{"messages": [{"role": "us', "[1,", "{", "\0\0"]
)
def test_a_line_that_was_cut_does_not_take_the_next_with_it(here, cut):
    report = here.read(f"{lines(bare('One ' * 99))}{cut}\n{lines(bare('Two'), bare('Three'))}")
    assert counts(report) == (3, 3, 1)


def test_a_download_that_was_cut_short_gives_what_it_has(here):
    report = here.read(saved("claude", exports.claude("a"), exports.claude("b"))[:-50])
    assert counts(report) == (1, 2, 1)
    assert "may be incomplete" in report.problems[0]


def test_every_problem_is_counted_and_the_first_are_listed(here):
    report = here.read(lines(bare("One")) + "oops\n" * 500)
    assert (report.skipped, len(report.problems)) == (500, 100)


def test_a_zip_or_folder_is_searched_and_nothing_is_unpacked(here, there):
    members = {
        "../../conversations-000.json": saved("chatgpt", exports.chatgpt("a")),
        "part.zip": zipped({"conversations-001.json": saved("chatgpt", exports.chatgpt("b"))}),
        "user.json": '{"id": "user-1"}',
        "shared_conversations.json": '[{"id": "s", "conversation_id": "a", "title": "Chat a"}]',
        "notes.txt": "[draft] nothing here",
        "chat.html": "<html>",
        "__MACOSX/._conversations.json": "\0\5",
    }
    assert counts(here.read(zipped(members), "export")) == (2, 4, 0)
    assert not list(here.folder.parent.parent.rglob("conversations-*"))
    folder = there.folder / "Загрузки #1 100%"
    folder.mkdir()
    (folder / "broken.zip").write_bytes(zipped(members)[:90])
    (folder / "cut.json").write_text('[{"mapping": {')
    (folder / "whole.zip").write_bytes(zipped(members))
    report = there.read(folder)
    assert (*counts(report), report.failed) == (2, 4, 2, 2)
    assert report.left_out == {"files": 4}
    assert "broken.zip is a damaged or incomplete ZIP" in report.problems[0]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.json", "", "is empty"),
        ("a.json", "[]", "is an empty list"),
        ("a.json", '{"id": 1, "email": "x"}', 'JSON with the keys "id", "email"'),
        ("a.json", '{"files": [{"export_url": "https://example.org/1"}]}', "download links"),
        ("a.json", '[{"role": "user", "content": "Hi"}]', "loose messages"),
        ("a.json", "[" * 3_000_000, "more than 200 levels"),
        ("chat.html", "<!DOCTYPE html>\n[1]", "a web page"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a picture"),
        ("a.txt", "Dear diary", "a document"),
        ("a.zip", zipped({"photo.jpg": "x"}), "photo.jpg is a picture"),
        ("a.zip", zipped({"a.json": "[]"})[:40], "damaged or incomplete ZIP"),
        ("a.zip", zipped({"a.json": "[]"}, zipfile.ZIP_BZIP2), "unusual compression"),
    ],
    ids=range(12),
)
def test_a_file_without_chats_is_named_for_what_it_is(here, name, content, said):
    with pytest.raises(NosceError, match=said):
        here.read(content, name)


def test_a_missing_path_is_named(here):
    with pytest.raises(NosceError, match=r"Cannot read .*absent: (No such file|.*(not|cannot) f)"):
        here.read(here.folder / "absent")


@pytest.mark.parametrize("time", ["1969-07-20T20:17:00Z", "1969-07-20T20:17:00", -14182980])
def test_a_time_before_1970_is_kept(here, time):
    chat = json.dumps({"messages": [{"role": "user", "content": "Landed", "time": time}]})
    assert counts(here.read(chat)) == (1, 1, 0)
    assert here.read(chat).messages == 0
    [[kept]] = here.record.all("SELECT time FROM memories WHERE text = 'Landed'")
    assert kept.startswith("1969-07")


def test_an_archive_past_the_limit_is_refused_unread(here, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(NosceError, match=r"unpacks to .* the limit is"):
        here.read(zipped({"a.json": lines(bare("One")), "b.json": " " * 10**6}))
    assert not here.chats()


def test_a_zip_bomb_is_refused_unread(here):
    data = bytearray(zipped({"a.json": " " * 1000}))
    size = data.rindex(b"PK\x01\x02") + 24
    data[size : size + 4] = (10**9).to_bytes(4, "little")
    with pytest.raises(NosceError, match="past the limit of 500 times"):
        here.read(bytes(data))


def peak_memory(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("layout", ["{0}\n{1}", "[{0}, {1}]"])
def test_a_chat_past_the_limit_is_passed_without_being_held(here, monkeypatch, layout):
    monkeypatch.setattr(entries, "MAX_ENTRY_CHARACTERS", 200_000)
    packed = zipped({"a.json": layout.format(json.dumps(bare("x" * 10**7)), lines(bare("One")))})
    report, peak = peak_memory(lambda: here.read(packed))
    assert counts(report) == (1, 1, 1)
    assert "longer than the limit of 200,000" in report.problems[0]
    assert peak < 2_000_000


def test_memory_does_not_grow_with_the_file(here):
    path = here.folder / "large.json"
    path.write_text(json.dumps([exports.chatgpt(n) | {"x": "x" * 50_000} for n in range(1, 400)]))
    report, peak = peak_memory(lambda: here.read(path))
    assert report.chats == 399
    assert peak < path.stat().st_size / 10


def test_a_cancelled_import_leaves_whole_chats_and_can_be_finished(here):
    text = lines(*(bare(f"Ask {n}", "Reply " * 60, "Thanks") for n in range(600)))

    def cancel(progress):
        if progress.done > progress.total * 0.7:
            raise Cancelled

    with pytest.raises(Cancelled):
        here.read(text, on_progress=cancel)
    kept = here.chats()
    assert 0 < len(kept) < 600
    assert {len(chat) for chat in kept} == {3}
    seen = []
    assert here.read(text, on_progress=seen.append).chats == 600 - len(kept)
    assert [each.done for each in seen] == sorted(each.done for each in seen)
    assert seen[-1].done == seen[-1].total == len(text)


def test_one_long_chat_can_be_cancelled_and_leaves_nothing(here):
    def cancel(_):
        if here.messages(limit=1):
            raise Cancelled

    with pytest.raises(Cancelled):
        here.read(lines(bare(*map(str, range(1000)))), on_progress=cancel)
    assert not here.record.all("SELECT * FROM chats")

"""Models in several files."""

import hashlib
import os
import shutil
from functools import partial
from unittest import mock

import gguf
import pytest

from nosce.engine import EngineOptions, LlamaEngine, Message, Request
from nosce.errors import Cancelled, NosceError
from nosce.weights.header import check_start
from support.headers import write_gguf
from support.hub import COMMIT
from support.links import share
from support.tiny_models import write_model

REPOSITORY, NAME = "maker/Tiny-GGUF", "tiny-q4_0"


def write_split(folder, tensors_each=9, bare_first=False, **design):
    """A model that says "hi", in three parts unless told otherwise."""
    folder.mkdir(parents=True, exist_ok=True)
    writer = partial(gguf.GGUFWriter, split_max_tensors=tensors_each, small_first_shard=bare_first)
    with mock.patch("gguf.GGUFWriter", writer):
        write_model(folder / "Tiny-Q4_0.gguf", follows={":": "h", "h": "i", "i": "</s>"}, **design)
    return sorted(folder.glob("Tiny-Q4_0-*"))


def reply_of(model):
    engine = LlamaEngine(model.path, EngineOptions(context=256, gpu_layers=0))
    try:
        return engine.generate([Request((Message("user", "Hello"),), max_tokens=8)])[0].text
    finally:
        engine.close()


def sha256(body):
    return hashlib.sha256(body).hexdigest()


@pytest.fixture
def parts(hub, tmp_path):
    folder = hub.repositories[REPOSITORY] = tmp_path / "published"
    return write_split(folder)


@pytest.fixture
def identity(parts):
    digests = "".join(sha256(part.read_bytes()) for part in parts)
    return NAME, sha256(digests.encode()), sum(part.stat().st_size for part in parts)


@pytest.fixture(params=["repository", "hub link", "web link"])
def source(request, hub, parts):
    return {
        "repository": REPOSITORY,
        "hub link": f"hf.co/{REPOSITORY}/blob/main/{parts[2].name}",
        "web link": f"{hub.url}/files/{parts[2].name}?download=true",
    }[request.param]


def test_any_part_or_the_folder_stands_for_the_whole(library, parts, identity):
    assert library.resolve(str(parts[1])).path == parts[0]
    model = library.add(str(parts[2]))
    assert (model.name, model.sha256, model.size) == identity
    assert [library.add(str(each)) for each in (*parts, parts[0].parent)] == [model] * 4
    assert library.installed() == [model]
    library.remove(NAME)
    assert all(part.exists() for part in parts)


def test_a_download_runs_and_is_removed_whole(hub, library, source, identity, stored_files):
    model = library.add(source)
    assert (model.name, model.sha256, model.size) == identity
    assert reply_of(model) == "hi"
    os.utime(model.path, (1, 1))
    assert (library.add(source), hub.starts) == (model, [0, 0, 0])
    library.remove(NAME)
    assert stored_files() == library.unfinished() == []


def test_the_first_part_need_hold_no_weights(library, tmp_path):
    parts = write_split(tmp_path / "m", bare_first=True)
    for number, part in enumerate(parts, 1):
        check_start(part, part.name, number, len(parts))
    assert reply_of(library.add(str(parts[0]))) == "hi"


def test_a_download_resumes_within_a_later_part(hub, library, source, parts, identity):
    first, second = (part.read_bytes() for part in parts[:2])

    def stall_in_the_second(body):
        hub.stall_at = 0.5 if body == second else None
        return body

    def cancel(_):
        if sum(each.size for each in library.unfinished()) == len(first) + len(second) // 2:
            raise Cancelled

    hub.alter = stall_in_the_second
    with pytest.raises(Cancelled):
        library.add(source, on_progress=cancel)
    hub.alter, hub.stall_at, hub.starts = lambda body: body, None, []
    assert library.add(source).sha256 == identity[1]
    assert hub.starts in ([len(second) // 2, 0], [len(first) - 1, len(second) // 2, 0])


def test_only_a_damaged_part_is_downloaded_again(hub, library, parts, identity):
    last = parts[2].read_bytes()
    hub.alter = lambda body: body[:-4] + b"oops" if body == last else body
    with pytest.raises(NosceError, match=f"{parts[2].name} arrived damaged"):
        library.add(REPOSITORY)
    hub.alter, hub.starts = lambda body: body, []
    assert (library.add(REPOSITORY).sha256, hub.starts) == (identity[1], [0])


def test_a_link_s_hash_is_that_of_its_part(hub, library, parts):
    link = f"{hub.url}/files/{parts[1].name}#sha256={sha256(parts[1].read_bytes())}"
    assert (library.add(link), hub.starts) == (library.add(link), [0, 0, 0])


def test_a_part_that_the_server_lacks_is_named(library, source, parts):
    parts[1].unlink()
    with pytest.raises(NosceError, match=f"{parts[1].name}( is missing|, the server has no such)"):
        library.add(source)


@pytest.mark.parametrize("gone", [0, 1])
def test_a_part_that_is_not_on_the_disk_is_named(library, parts, gone):
    library.add(str(parts[0]))
    parts[gone].unlink()
    assert library.installed() == []
    with pytest.raises(NosceError, match=f"gone from .*{parts[gone].name}"):
        library.resolve(NAME)
    for source in (parts[2], parts[2].parent):
        with pytest.raises(NosceError, match=f"{parts[gone].name} is missing, of the 3 parts"):
            library.add(str(source))


def test_a_change_to_a_later_part_makes_another_model(library, parts):
    model = library.add(str(parts[0]))
    parts[2].write_bytes(parts[2].read_bytes()[:-4] + b"oops")
    assert library.resolve(NAME).sha256 != model.sha256


def test_parts_that_do_not_belong_together_are_refused(library, parts, tmp_path):
    other = write_split(tmp_path / "other", tensors_each=7, architecture="phi3")
    for body, cause in [
        (parts[2].read_bytes()[:-100], f"{parts[2].name} is cut short"),
        (parts[1].read_bytes(), "must end in -00002-of-00003.gguf"),
        (other[2].read_bytes(), "not of one model"),
        (write_gguf(tmp_path / "whole.gguf").read_bytes(), "is not one"),
    ]:
        parts[2].write_bytes(body)
        with pytest.raises(NosceError, match=cause):
            library.add(str(parts[0]))


def test_a_joined_model_may_keep_the_name_of_a_part(library, user, tmp_path):
    path = write_gguf(tmp_path / "M-00001-of-00002.gguf")
    assert library.add(str(path)).sha256 == sha256(path.read_bytes())


def test_parts_in_the_hub_cache_are_found_and_used_there(hub, library, parts, identity, user):
    cached = user / ".cache/huggingface/hub/models--maker--Tiny-GGUF/snapshots" / COMMIT
    shutil.copytree(parts[0].parent, cached, copy_function=share)
    [found] = library.found()
    assert (found.name, found.size, found.problem) == (NAME, identity[2], "")
    model = library.add(REPOSITORY)
    assert (model.path.parent, hub.starts, library.found()) == (cached, [], [])
    assert reply_of(model) == "hi"
    library.remove(NAME)
    (cached / parts[0].name).unlink()
    assert f"{parts[0].name} is missing" in library.found()[0].problem


def test_pieces_of_one_file_are_told_how_to_be_joined(hub, library, tmp_path):
    body = write_gguf(tmp_path / "whole.gguf", size=1024).read_bytes()
    folder = hub.repositories[REPOSITORY] = tmp_path / "pieces"
    folder.mkdir()
    first, second = (folder / f"M.Q8_0.gguf.part{number}of2" for number in (1, 2))
    first.write_bytes(body[:800])
    second.write_bytes(body[800:])
    links = (f"{hub.url}/files/{first.name}", f"hf.co/{REPOSITORY}/blob/main/{second.name}")
    command = f'cat "{first.name}" "{second.name}" > "M.Q8_0.gguf"'
    for source in (first, second, folder, REPOSITORY, *links):
        with pytest.raises(NosceError, match=f"one of 2 pieces.*{command}"):
            library.add(str(source))
    assert hub.starts == []

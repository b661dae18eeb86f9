import hashlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from nosce.errors import Cancelled, NosceError
from nosce.weights import STARTER, Library, catalogue
from support.conversion import edit_json


def conversion_workers():
    children = [child for child in psutil.Process().children() if child.status() != "zombie"]
    return [child for child in children if "nosce.weights.job:serve" in child.cmdline()]


def test_the_starter_is_offered_as_weak():
    assert "weak" in {entry.name: entry for entry in catalogue()}[STARTER].description


def test_finding_a_model_imports_nothing_heavy(library, library_folder, tiny_gguf):
    library.add(str(tiny_gguf))
    script = (
        "import pathlib, sys; from nosce.weights import Library;"
        "Library(pathlib.Path(sys.argv[1])).resolve('my-model'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, library_folder], text=True)
    assert not {"gguf", "huggingface_hub", "llama_cpp", "numpy"} & set(loaded.split())


def test_a_folder_is_converted_listed_and_removed(library, checkpoint, stored_files):
    model = library.add(str(checkpoint), "q4_0")
    assert model.name == "tiny-chat-q4_0"
    assert model.sha256 == hashlib.sha256(model.path.read_bytes()).hexdigest()
    assert library.installed() == [model]
    assert library.resolve("Tiny-Chat-Q4_0") == library.add(str(model.path)) == model
    assert library.remove(model.name) == model
    assert stored_files() == []


def test_conversion_gives_the_same_bytes_every_time(library, checkpoint, tiny_gguf_bytes):
    assert library.add(str(checkpoint)).path.read_bytes() == tiny_gguf_bytes


def test_a_changed_folder_replaces_its_model_only_if_it_converts(library, checkpoint, stored_files):
    first = library.add(str(checkpoint))
    edit_json(checkpoint / "config.json", rms_norm_eps=1e-3)
    second = library.add(str(checkpoint))
    assert second.sha256 != first.sha256
    edit_json(checkpoint / "config.json", rope_scaling=["not", "an", "object"])
    with pytest.raises(NosceError, match=r"Cannot add .*not laid out as expected"):
        library.add(str(checkpoint))
    assert library.installed() == [second]
    assert stored_files() == [second.path.name, "tiny-chat.json"]


def test_a_moved_library_still_works(library, library_folder, checkpoint, tmp_path):
    model = library.add(str(checkpoint))
    moved = Library(library_folder.rename(tmp_path / "moved")).resolve(model.name)
    assert (moved.path.parent, moved.sha256) == (tmp_path / "moved", model.sha256)


def test_a_gguf_file_is_used_in_place_and_never_deleted(library, library_folder, tiny_gguf):
    library_folder.mkdir()
    inside = tiny_gguf.rename(library_folder / tiny_gguf.name)
    model = library.add(str(inside))
    assert (model.name, model.path) == ("my-model", inside)
    library.remove(model.name)
    assert inside.exists()
    assert library.installed() == []


def test_no_name_is_taken_from_another_model_or_the_catalogue(library, tiny_gguf, tmp_path):
    names = ["my_model", "my model", "my+model", STARTER]
    (folder := tmp_path / "copies").mkdir()
    copies = [shutil.copy(tiny_gguf, folder / f"{name}.gguf") for name in names]
    added = [library.add(str(copy)).name for copy in copies]
    assert added == ["my_model", "my-model", "my-model-2", f"{STARTER}-2"]


def test_a_model_listed_before_the_catalogue_took_its_name_is_not_replaced(
    library, library_folder, tiny_gguf
):
    model = library.add(str(tiny_gguf))
    (library_folder / "my-model.json").rename(library_folder / "qwen3-8b.json")
    os.utime(tiny_gguf, (1, 1))
    assert library.resolve("qwen3-8b").sha256 == model.sha256


def test_a_path_is_hashed_once_and_again_when_it_changes(library, library_folder, tiny_gguf):
    first = library.resolve(str(tiny_gguf))
    assert library.installed() == []
    reports = []
    assert Library(library_folder).resolve(str(tiny_gguf), reports.append) == first
    assert reports == []

    tiny_gguf.write_bytes(tiny_gguf.read_bytes()[:-1] + b"\x55")
    os.utime(tiny_gguf, (1, 1))
    assert library.resolve(str(tiny_gguf)).sha256 != first.sha256


def test_a_model_whose_file_is_gone_says_so_and_can_be_removed(library, tiny_gguf):
    model = library.add(str(tiny_gguf))
    tiny_gguf.unlink()
    assert library.installed() == []
    with pytest.raises(NosceError, match="is gone"):
        library.resolve(model.name)
    assert library.remove(model.name) == model


@pytest.mark.parametrize("text", ["", "nothing", "../x", "models/absent.gguf", "a\0b", "x" * 5000])
@pytest.mark.parametrize("method", ["add", "resolve", "remove"])
def test_an_unknown_name_is_refused(library, method, text):
    with pytest.raises(NosceError, match=r"is not a file|There is no model|No model named"):
        getattr(library, method)(text)


def test_a_quant_is_never_dropped_in_silence(library, checkpoint, tiny_gguf):
    with pytest.raises(NosceError, match=r"no quantization 'Q9'.*Q4_K_M"):
        library.add(str(checkpoint), "Q9")
    with pytest.raises(NosceError, match="only safetensors can be quantized"):
        library.add(str(tiny_gguf), "Q4_0")


def test_a_folder_that_cannot_be_written_is_named(tiny_gguf):
    with pytest.raises(NosceError, match="Cannot use"):
        Library(tiny_gguf / "models").add(str(tiny_gguf))


def test_cancelling_ends_the_worker_and_leaves_nothing(library, checkpoint, stored_files):
    def cancel(_):
        if conversion_workers():
            raise Cancelled

    with pytest.raises(Cancelled):
        library.add(str(checkpoint), on_progress=cancel)
    assert conversion_workers() == []
    assert stored_files() == []


def test_a_worker_that_dies_is_reported_and_leaves_nothing(library, checkpoint, stored_files):
    def kill(_):
        for worker in conversion_workers():
            worker.kill()

    with pytest.raises(NosceError, match="conversion process stopped"):
        library.add(str(checkpoint), on_progress=kill)
    assert stored_files() == []


def test_a_second_adder_waits_for_the_first(library, library_folder, checkpoint):
    reports = []
    with ThreadPoolExecutor(2) as pool:
        jobs = [
            pool.submit(Library(library_folder).add, str(checkpoint), None, reports.append)
            for _ in range(2)
        ]
    assert [job.result() for job in jobs] == library.installed() * 2
    assert any(report.stage.startswith("Waiting") for report in reports)

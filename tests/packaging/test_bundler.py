import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from bundler import engine, notices, trimming
from bundler.layout import TEMPLATES
from support.commands import linux_only


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ("torch/lib/libtorch_cpu.so", True),
        ("torch/bin/torch_shm_manager", True),
        ("torch/bin/protoc", False),
        ("torch\\include\\ATen\\ATen.h", False),
        ("pyarrow/libarrow_s3.so.2700", False),
        ("pyarrow/libarrow_substrait.so.2700", True),
        ("ggml-base.dll", False),
        ("llama_cpp\\lib\\ggml-base.dll", True),
        ("libstdc++.so.6", False),
        ("libvulkan.so.1", False),
        ("llama_cpp/lib/gpu/libggml-vulkan.so", True),
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/Qt/lib/libQt6Quick.so.6", False),
    ],
)
def test_what_is_left_out(path, kept):
    assert trimming.wanted(path) == kept


@linux_only
def test_a_system_library_stays_only_if_something_links_to_it():
    shell = shutil.which("sh")
    needed = [("app/program", shell, "BINARY"), ("libc.so.6", shell, "BINARY")]
    assert trimming.trimmed([*needed, ("libcudart.so", shell, "BINARY")]) == needed


def test_the_vulkan_back_end_is_kept_apart_from_those_that_always_load(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.whl", "w") as wheel:
        for name in (
            "lib/libllama.so.0",
            "bin/libggml-cpu-x64.so",
            "bin/libggml-vulkan.so",
            "a.py",
        ):
            wheel.writestr(name, "")
    engine.unpack(tmp_path / "a.whl", folder := tmp_path / "lib")
    found = {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}
    assert found == {"libllama.so.0", "libggml-cpu-x64.so", "gpu/libggml-vulkan.so"}


def test_the_notices_cover_what_was_frozen_and_no_more(tmp_path, monkeypatch):
    monkeypatch.setattr(notices, "NOTICES", tmp_path / "notices.txt")
    monkeypatch.setattr(notices, "_STANDARD", {})
    monkeypatch.setattr(notices, "_python", list)
    import jinja2

    text = notices.write([jinja2.__file__]).read_text()
    assert "Pallets" in text
    assert "The ggml authors" in text
    assert "pytest" not in text


@linux_only
def test_programs_that_the_bundle_opens_get_the_users_own_libraries():
    script = f"exec(open({str(TEMPLATES / 'startup.py')!r}).read()); os.system('env')"
    given = {"LD_LIBRARY_PATH": "/bundle:/mine", "LD_LIBRARY_PATH_ORIG": "/mine"}
    said = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | given, text=True
    )
    assert "LD_LIBRARY_PATH=/mine" in said.splitlines()


@linux_only
def test_the_portable_copy_joins_the_menu_and_leaves_it(tmp_path):
    user, folder = tmp_path / "me 100% $x", tmp_path / "nosce"
    entry = folder / "share/applications/nosce.desktop"
    for path in (entry, folder / "share/icons/hicolor/scalable/apps/nosce.svg"):
        path.parent.mkdir(parents=True)
        path.write_bytes((TEMPLATES / "nosce.desktop").read_bytes())
    (script := folder / "add-to-menu.sh").write_bytes((TEMPLATES / script.name).read_bytes())
    environment = {"PATH": os.environ["PATH"], "HOME": str(user)}
    subprocess.run(["sh", script], env=environment, check=True)
    lines = (user / ".local/share/applications/nosce.desktop").read_text().splitlines()
    assert lines[-1] == f'Exec="{tmp_path}/me 100%% \\\\$x/.local/bin/nosce"'
    assert (user / ".local/bin/nosce").readlink() == folder / "nosce"
    subprocess.run(["sh", script, "--remove"], env=environment, check=True)
    assert not list(user.rglob("nosce*"))

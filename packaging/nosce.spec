# PyInstaller's recipe for dist/nosce/. Build it with `python3 packaging/launch.py --bundle`.
# PyInstaller supplies SPECPATH and the build classes.
# ruff: noqa: F821
from pathlib import Path

from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_dynamic_libs,
    collect_submodules,
    copy_metadata,
)

root = Path(SPECPATH).parent
package = root / "desktop" / "nosce"


def data_files(folder, destination):
    return [
        (str(path), str(Path(destination) / path.parent.relative_to(folder)))
        for path in folder.rglob("*")
        if path.is_file() and path.suffix not in (".py", ".pyc")
    ]


# Workers, tasks and migrations are found by name, where PyInstaller cannot see the imports.
own_modules = [
    ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in package.rglob("*.py")
]

analysis = Analysis(
    [str(package / "__main__.py")],
    pathex=[str(package.parent)],
    # llama.cpp is loaded with ctypes, and its libraries name each other with version suffixes.
    binaries=collect_dynamic_libs(
        "llama_cpp", search_patterns=["*.so", "*.so.*", "*.dylib", "*.dll"]
    ),
    datas=[
        *data_files(package, "nosce"),
        *data_files(root / "resources", "nosce/_assets/resources"),
        *data_files(root / "models", "nosce/_assets/models"),
        *collect_data_files("kernels"),
        *collect_data_files("qtawesome", includes=["fonts/phosphor*"]),
        *copy_metadata("lancedb"),
        *copy_metadata("sentence-transformers", recursive=True),
    ],
    hiddenimports=[
        *own_modules,
        # The encoder's own files name the classes that load it.
        *collect_submodules("sentence_transformers"),
        *collect_submodules("transformers.models.bert"),
    ],
    excludes=["hypothesis", "mypy", "pytest", "tkinter"],
)

# One program is the window, the command line and the workers, which talk over standard streams.
program = EXE(PYZ(analysis.pure), analysis.scripts, name="nosce", exclude_binaries=True, upx=False)

COLLECT(program, analysis.binaries, analysis.datas, name="nosce", upx=False)

# PyInstaller's recipe, for every system. `python3 packaging/launch.py --bundle` stages its parts.
# PyInstaller supplies SPECPATH and the build classes.
# ruff: noqa: F821
import shutil
import sys
import sysconfig
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
from bundler import layout, notices, trimming
from nosce import __version__

package = layout.ROOT / "desktop" / "nosce"


def files_in(folder, destination):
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
    binaries=[
        *files_in(layout.ENGINE, "llama_cpp/lib"),
        (shutil.which("monty", path=sysconfig.get_path("scripts")), "nosce/inquiry/sandbox"),
    ],
    datas=[
        *files_in(package, "nosce"),
        *files_in(layout.ROOT / "resources", "nosce/_assets/resources"),
        *files_in(layout.ROOT / "models", "nosce/_assets/models"),
        *files_in(layout.MODELS, "nosce/_assets/models/bundled"),
        *collect_data_files("kernels"),
        *collect_data_files("py3langid"),
        *collect_data_files("chardet"),
        *collect_data_files("latex2mathml"),
        *collect_data_files("ziafont"),
        *collect_data_files("ziamath"),
        *collect_data_files("qtawesome", includes=["fonts/phosphor*"]),
        *copy_metadata("lancedb"),
        *copy_metadata("mcp", recursive=True),
        *copy_metadata("sentence-transformers", recursive=True),
    ],
    hiddenimports=[
        *own_modules,
        *collect_submodules("chardet"),
        "ziamath.fonts",
        "pydantic_monty._binary",
        *collect_submodules("uvicorn"),
        # The encoder's own files name the classes that load it.
        *collect_submodules("sentence_transformers"),
        *collect_submodules("transformers.models.bert"),
        *collect_submodules("transformers.models.roberta"),
    ],
    excludes=trimming.UNUSED_MODULES,
    runtime_hooks=[str(layout.TEMPLATES / "startup.py")],
)

files = trimming.trimmed(analysis.binaries + analysis.datas)
licences = notices.write(source for _, source, _ in [*files, *analysis.pure, *analysis.scripts])
files.append((f"nosce/_assets/{licences.name}", str(licences), "DATA"))
modules = PYZ(analysis.pure)


def program(name, console):
    """One program is the window, the command line and the workers."""
    icon = str(layout.ICONS / "nosce.ico") if sys.platform == "win32" else None
    return EXE(
        modules,
        analysis.scripts,
        [("X utf8", None, "OPTION")],
        name=name,
        console=console,
        icon=icon,
        exclude_binaries=True,
        upx=False,
    )


programs = [program("nosce", console=sys.platform != "darwin")]
if sys.platform == "win32":  # A console program would open a terminal beside the window.
    programs.append(program("nosce-window", console=False))

folder = COLLECT(*programs, files, name="nosce", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Nosce.app",
        icon=str(layout.ICONS / "nosce.icns"),
        bundle_identifier=layout.APP_ID,
        version=__version__,
    )

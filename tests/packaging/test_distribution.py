import ast
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from launcher.commands import ROOT
from launcher.environment import read_pins

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
DEPENDENCIES = [Requirement(text) for text in PROJECT["project"]["dependencies"]]


def imported_packages(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_the_launcher_needs_only_the_standard_library():
    imported = set(imported_packages(ROOT / "packaging" / "launcher"))
    assert imported - sys.stdlib_module_names == {"launcher"}


def test_every_package_that_the_source_imports_is_declared():
    declared = {canonicalize_name(requirement.name) for requirement in DEPENDENCIES}
    providers = metadata.packages_distributions()
    foreign = set(imported_packages(ROOT / "desktop")) - sys.stdlib_module_names - {"nosce"}
    undeclared = [m for m in foreign if not declared & set(map(canonicalize_name, providers[m]))]
    assert undeclared == []


def test_the_lock_meets_every_dependency_and_holds_no_cuda():
    pins = read_pins(ROOT / "packaging" / "requirements.lock")
    versions = dict(pin.partition(";")[0].split("==") for pin in pins)
    for requirement in DEPENDENCIES:
        assert versions[canonicalize_name(requirement.name)] in requirement.specifier
    assert not [name for name in versions if name.startswith(("nvidia", "cuda", "triton"))]


def test_the_wheel_holds_the_package_and_finds_its_assets_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)

    def files(folder):
        found = (path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder) for path in found if path.suffix != ".pyc"}

    assets = site / "nosce" / "_assets"
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["nosce"]
    assert files(site / "nosce") >= files(ROOT / "desktop" / "nosce")
    assert files(assets / "resources") == files(ROOT / "resources")
    assert files(assets / "models") == {f for f in files(ROOT / "models") if f.suffix != ".py"}

    script = "from nosce.paths import asset; print(asset('models/catalogue.toml'), end='')"
    found = subprocess.check_output(
        [sys.executable, "-Xutf8", "-c", script], cwd=site, encoding="utf-8"
    )
    assert found == str(assets / "models" / "catalogue.toml")

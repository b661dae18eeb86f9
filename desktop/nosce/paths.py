"""Where the user's data, the model files and Nosce's own assets are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent


def _from_environment(variable: str, default: Path) -> Path:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else default


def home_dir() -> Path:
    """The folder of the record, the index and the settings."""
    return _from_environment("NOSCE_HOME", platformdirs.user_data_path("nosce", False) / "home")


def models_dir() -> Path:
    """The folder of the model files, which several homes can share."""
    return _from_environment("NOSCE_MODELS", platformdirs.user_data_path("nosce", False) / "models")


def asset(relative: str) -> Path:
    """A shipped file, by its path in a checkout, such as ``resources/constitution.txt``."""
    installed = _PACKAGE / "_assets"
    return (installed if installed.is_dir() else _PACKAGE.parents[1]) / relative


def bundled_models() -> Path:
    """A read-only folder, laid out as ``models_dir`` is. Only a bundle has one."""
    return asset("models/bundled")


def asset_text(relative: str) -> str:
    """The text of a shipped file, without the white space around it."""
    return asset(relative).read_text(encoding="utf-8").strip()

"""Where a build keeps its parts, and what the product is called."""

import platform
from pathlib import Path

from nosce import __version__

ROOT = Path(__file__).resolve().parents[2]
TEMPLATES = ROOT / "packaging" / "installers"
DIST = ROOT / "dist"
WORK = ROOT / "build" / "bundle"
FROZEN = WORK / "frozen"
ENGINE = WORK / "engine"
MODELS = WORK / "models"
ICONS = WORK / "icons"
NOTICES = WORK / "THIRD-PARTY-NOTICES.txt"

# Freedesktop and Apple both want a reversed domain name. This one is under a reserved domain.
APP_ID = "local.nosce.Nosce"


def product(system: str, suffix: str) -> Path:
    DIST.mkdir(exist_ok=True)
    return DIST / f"nosce-{__version__}-{system}-{platform.machine().lower()}{suffix}"

"""Gathers what the bundle holds besides Python code."""

import shutil
from dataclasses import replace
from pathlib import Path

from bundler import engine
from bundler.layout import ENGINE, ICONS, MODELS
from nosce.memory import Encoder
from nosce.memory.encoder_files import encoder_folder, fetch
from nosce.paths import asset, models_dir
from nosce.progress import ignore
from nosce.weights import STARTER, Library, catalogue
from nosce.weights.listing import examine, write_listing

ICON_SIZES = (32, 48, 64, 128, 256, 512)


def stage(with_model: bool) -> None:
    engine.unpack(engine.portable_wheel(), ENGINE)
    stage_assets(with_model)


def stage_assets(with_model: bool) -> None:
    shutil.rmtree(MODELS, ignore_errors=True)
    _encoder()
    if with_model:
        _starter()
    _icons()


def fetched_encoder() -> Path:
    fetch(Encoder.name, source := encoder_folder(models_dir(), Encoder.name), ignore)
    return source


def _encoder() -> None:
    hidden = shutil.ignore_patterns(".*")
    shutil.copytree(fetched_encoder(), encoder_folder(MODELS, Encoder.name), ignore=hidden)


def _starter() -> None:
    source = Library(models_dir()).resolve(STARTER).path
    listing = examine(Path(shutil.copy(source, MODELS)), ignore)
    origin = next(entry.origin for entry in catalogue() if entry.name == STARTER)
    write_listing(MODELS / f"{STARTER}.json", replace(listing, source=origin, made=True))


def _icons() -> None:
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    ICONS.mkdir(parents=True, exist_ok=True)
    files = {f"{side}.png": side for side in ICON_SIZES} | {"nosce.ico": 256, "nosce.icns": 512}
    for name, side in files.items():
        reader = QImageReader(str(asset("resources/icons/nosce.svg")))
        reader.setScaledSize(QSize(side, side))
        if not reader.read().save(str(ICONS / name)):
            raise OSError(f"Qt could not write {ICONS / name}: {reader.errorString()}")

"""Writes a report as one HTML file, which has no script and loads nothing."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from nosce import __version__
from nosce.errors import NosceError
from nosce.inquiry.report import words
from nosce.inquiry.report.comparison import NO_OTHER
from nosce.inquiry.report.drawing import FONT, draw
from nosce.inquiry.report.predictions import forecasts_in, predictions
from nosce.inquiry.report.study import Study, Tested
from nosce.inquiry.report.timeline import Moment
from nosce.paths import asset_text
from nosce.selfmodel import Belief
from nosce.text.times import local

FILE_NAME = "nosce-report.html"
WITH_TRIALS = 200
"""How many of the latest iterations come with their trials, unless all are asked for."""

_LATEST, _BATCH = 25, 100
_TITLE_END = " knows about itself · Nosce</title>".encode()
_HEAD_BYTES = 2_000


@dataclass(frozen=True)
class Written:
    """``personal`` counts the iterations that hold the user's own words or documents."""

    path: Path
    model: str
    iterations: int
    personal: int


def write_report(
    study: Study,
    owner: str | None,
    path: Path,
    name: str = "",
    *,
    all_trials: bool = False,
    overwrite: bool = False,
) -> Written:
    """Report on a model; with no ``owner``, on the one last tested.

    ``name`` is used for a model that has not been tested. ``path`` may be a folder. The file
    appears whole or not at all, readable by its owner alone. It replaces only an earlier report,
    unless told to ``overwrite``.
    """
    try:
        target = _target(path, overwrite)
        models = study.models()
        untested = Tested(owner or "", name, 0)
        model = next((each for each in models if owner in (each.owner, None)), untested)
        moments = study.timeline(model.owner)
        personal = sum(each.personal for each in moments)
        others = [each for each in models if each != model]
        _replace(target, _page(study, model, others, moments, personal, all_trials))
    except OSError as error:
        raise NosceError(f"Cannot write {path}: {error.strerror}.") from error
    return Written(target, model.name, len(moments), personal)


def _page(
    study: Study,
    model: Tested,
    others: Sequence[Tested],
    moments: Sequence[Moment],
    personal: int,
    all_trials: bool,
) -> str:
    beliefs = [each for each in study.beliefs(model.owner).all() if each.grade == "measured"]
    findings: dict[str, list[Belief]] = {}
    for belief in beliefs:
        if belief.settled:
            findings.setdefault(belief.facet, []).append(belief)
    opened = study.iterations(moments if all_trials else moments[:WITH_TRIALS])
    earlier = moments[_LATEST:]
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "percent": "{:.0%}".format,
        "grouped": "{:,}".format,
        "at": lambda number: f"{round(number, 1):g}",
        "path": lambda points: " ".join(f"{x:.1f},{y:.1f}" for x, y in points),
        "when": _when,
    }
    return environment.from_string(asset_text("resources/report/page.html.jinja")).render(
        style=asset_text("resources/report/page.css"),
        version=__version__,
        now=datetime.now().astimezone().isoformat(),
        words=words,
        draw=draw,
        font=FONT,
        model=model,
        personal=personal,
        trials=sum(moment.trials for moment in moments if not moment.subject),
        findings=findings,
        unsettled=sum(not belief.settled for belief in beliefs),
        difficulty=study.difficulty(model.owner),
        predictions=predictions(forecasts_in(moments)),
        calibration=study.calibration(model.owner),
        comparisons=[study.comparison(model, other) for other in others] or [NO_OTHER],
        count=len(moments),
        latest=moments[:_LATEST],
        batches=[earlier[start : start + _BATCH] for start in range(0, len(earlier), _BATCH)],
        opened={iteration.number: iteration for iteration in opened},
    )


def _when(time: str) -> str:
    moment = local(datetime.fromisoformat(time))
    return f"{moment.day} {moment:%b %Y, %H:%M}"


def _target(path: Path, overwrite: bool) -> Path:
    target = Path(os.path.realpath(path / FILE_NAME if path.is_dir() else path))
    if target.exists() and not target.is_file():
        raise NosceError(f"{target} is not an ordinary file. Name a file to write.")
    if not overwrite and target.exists() and target.stat().st_size:
        with target.open("rb") as file:
            if _TITLE_END not in file.read(_HEAD_BYTES):
                raise NosceError(
                    f"{target} exists and is not one of Nosce's reports, so it was left as it is. "
                    "Name another file, or give --force to replace it."
                )
    return target


def _replace(target: Path, text: str) -> None:
    handle, draft = tempfile.mkstemp(".part", ".nosce-", target.parent)
    try:
        with os.fdopen(handle, "w", encoding="utf-8", errors="replace") as file:
            file.write(text)
        Path(draft).replace(target)
    finally:
        Path(draft).unlink(missing_ok=True)

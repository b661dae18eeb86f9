"""Finds the words in a passage that answer a question, with a model that was trained to abstain.

It runs in the encoder's process, and is loaded at its first use.
"""

import logging
from collections.abc import Sequence
from pathlib import Path

from nosce.errors import Cancelled, NosceError
from nosce.memory.encoder import Encoder
from nosce.memory.encoder_files import encoder_folder, fetch
from nosce.paths import models_dir
from nosce.progress import OnProgress, ignore

FINDER = "deepset/tinyroberta-squad2"

_log = logging.getLogger(__name__)
_unfetched: set[Path] = set()


def finder_folder(on_progress: OnProgress = ignore) -> Path:
    """It is downloaded if it is missing."""
    folder = encoder_folder(models_dir(), FINDER)
    fetch(FINDER, folder, on_progress, role="answer finder")
    return folder


def find_answers(
    question: str, passages: Sequence[str], encoder: Encoder, on_progress: OnProgress = ignore
) -> list[tuple[int, int] | None] | None:
    """For each passage, the answer's offsets if it has one. None if the finder cannot be used.

    A download that has failed is not tried again until Nosce restarts.
    """
    folder = encoder_folder(models_dir(), FINDER)
    if folder in _unfetched and not folder.is_dir():
        return None
    try:
        return encoder.find(finder_folder(on_progress), question, passages)
    except Cancelled:
        raise
    except NosceError as error:
        _log.warning("Answers are checked by their words alone: %s", error)
        _unfetched.add(folder)
        return None

"""Runs a download and conversion in a worker, where a crash harms nothing and a stop is instant."""

from concurrent import futures
from dataclasses import dataclass
from pathlib import Path

from nosce.errors import NosceError
from nosce.progress import OnProgress, Progress
from nosce.workers import Link, Worker

_REPORT_EVERY_S = 0.1


@dataclass(frozen=True)
class Job:
    """``source`` is a folder or a hub name. The job writes only in the folder of ``target``."""

    source: Path | str
    quant: str
    target: Path


def run_job(job: Job, on_progress: OnProgress) -> None:
    """Block until the target is written. ``on_progress`` is called even while nothing moves."""
    on_progress(Progress("Preparing"))
    worker = Worker("conversion", f"{__name__}:serve")
    try:
        worker.send(job)
        while isinstance(message := worker.receive(), Progress):
            on_progress(message)
    finally:
        worker.close()
    if message is not None:
        raise NosceError(f"Cannot add {job.source}: {message}.")


def serve(link: Link) -> None:
    """The worker: sends progress, then None, or the reason that the job failed."""
    latest = Progress("Preparing")

    def note(progress: Progress) -> None:
        nonlocal latest
        latest = progress

    with futures.ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(_attempt, link.receive(), note)
        while futures.wait([outcome], _REPORT_EVERY_S).not_done:
            link.send(latest)
    link.send(outcome.result())


def _attempt(job: Job, on_progress: OnProgress) -> str | None:
    from nosce.weights.convert import convert
    from nosce.weights.sources import FolderSource, Source, open_repository

    try:
        if isinstance(job.source, Path):
            source: Source = FolderSource(job.source)
        else:
            source = open_repository(job.source, job.target.parent, on_progress)
        convert(source, Path(job.source).name, job.quant, job.target, on_progress)
    except NosceError as error:
        return str(error)
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        return f"{error.strerror or error}{place}"
    except ImportError as error:
        return f"a part of Nosce is not installed ({error})"
    except MemoryError:
        return "there is not enough free memory to convert it"
    except Exception as error:
        # Anyone can have written a model's JSON files, and any field can have any shape.
        return f"its files are not laid out as expected ({type(error).__name__}: {error})"
    return None

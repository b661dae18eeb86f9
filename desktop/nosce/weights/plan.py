"""Works out what adding a source comes to: which file, under what name."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from nosce.engine.split import parts_beside, refuse_piece, whole_name
from nosce.errors import NosceError
from nosce.progress import OnProgress
from nosce.weights.choice import choose_file, model_files
from nosce.weights.entries import CatalogueEntry, catalogue
from nosce.weights.formats import DEFAULT_QUANT, quant_named, quant_of
from nosce.weights.job import LookUp, run_job
from nosce.weights.links import HubLink, WebLink, existing_path, name_from, name_of_file, parse_link
from nosce.weights.listing import Listing
from nosce.weights.other_programs import checked, held_by_other_programs
from nosce.weights.remote import Remote


@dataclass(frozen=True)
class Plan:
    """With a ``quant``, ``source`` is a folder or a hub name to convert; without, GGUF files.

    ``origin`` tells whether a listed model is this one.
    """

    name: str
    origin: str
    source: Path | str | tuple[Remote, ...]
    quant: str | None = None
    revision: str | None = None

    def accepts(self, earlier: Listing) -> bool:
        """Whether an earlier download will do. Only a hash that the user gave rules it out."""
        remotes = self.source if isinstance(self.source, tuple) else ()
        given = {each.sha256 for each in remotes if each.sha256 and not each.on_hub}
        return given <= {earlier.sha256, *earlier.parts}


def entry_for(source: str) -> CatalogueEntry | None:
    wanted = source.strip().lower()
    return next((e for e in catalogue() if wanted in (e.name, e.repository.lower())), None)


def make_plan(
    source: str, quant: str | None, here: Mapping[str, str], on_progress: OnProgress
) -> Plan | str:
    """``here`` has the installed names by origin. One that will do is returned, with no look-up."""
    if entry := entry_for(source):
        return _from_hub(HubLink(entry.repository, quant), here, on_progress)
    if path := existing_path(source):
        return _from_folder(path, quant) if path.is_dir() else _from_file(path, quant)
    link = parse_link(source)
    if isinstance(link, HubLink):
        if quant and link.quant and quant.upper() != link.quant.upper():
            raise NosceError(f"{source} asks for {link.quant}, so it cannot also be {quant}.")
        return _from_hub(replace(link, quant=quant or link.quant), here, on_progress)
    if isinstance(link, WebLink):
        _refuse_quant(link, quant)
        refuse_piece(link.file)
        remotes = tuple(Remote(each.url, each.file, sha256=each.sha256) for each in link.parts)
        return Plan(name_from(link.file), str(link.parts[0]), remotes)
    for found in held_by_other_programs():
        if found.name == source.strip().lower():
            return _from_file(found.path, quant)
    raise NosceError(
        f"'{source}' is not a file, a folder, a link, a hub name (owner/model) or one of "
        f"{', '.join(entry.name for entry in catalogue())}."
    )


def _from_file(path: Path, quant: str | None) -> Plan:
    _refuse_quant(path, quant)
    first = parts_beside(path)[0]
    found = next((checked(each) for each in held_by_other_programs() if each.path == first), None)
    if found and found.problem:
        raise NosceError(f"Cannot add {found.name} ({path}). {found.problem}")
    return Plan(found.name if found else name_of_file(path), str(first), path)


def _from_folder(folder: Path, quant: str | None) -> Plan:
    names = [path.name for path in folder.iterdir()]
    if (files := model_files(names)) and not any(n.endswith(".safetensors") for n in names):
        try:
            file = choose_file(files, quant)
        except NosceError as error:
            raise NosceError(f"Cannot add {folder}: {str(error).removesuffix('.')}.") from None
        return _from_file(folder / file, None)
    return _conversion(name_from(folder.name), folder, quant)


def _from_hub(link: HubLink, here: Mapping[str, str], on_progress: OnProgress) -> Plan | str:
    entry = entry_for(link.repository)
    name = entry.name if entry else name_from(link.repository.partition("/")[2])
    if entry:
        link = replace(link, repository=entry.repository)
        if not entry.file:
            plan = _conversion(name, link.repository, link.quant, link.revision)
            return here.get(plan.origin, plan)
        if link.path == entry.file and not link.quant:
            link = replace(link, path="")
        if not link.path:
            link = replace(link, quant=link.quant or entry.quant)
    origin = f"{link} as {(link.quant or DEFAULT_QUANT).upper()}"
    if not link.path and origin in here:
        return here[origin]
    usual = entry if entry and origin == entry.origin else None
    if usual and (earlier := next(filter(None, map(here.get, usual.origins)), None)):
        return earlier
    file = run_job(LookUp(link, usual.file if usual else ""), on_progress)
    if file is None:
        return _conversion(name, link.repository, link.quant, link.revision)
    if usual:
        return Plan(name, origin, file)
    first = file.name if isinstance(file, Path) else file[0].name
    stem = PurePosixPath(whole_name(first)).stem
    if earlier := here.get(f"{link}/{first}"):
        return earlier
    if entry or stem.lower().startswith(("model", "ggml-model")):
        stem = f"{name.removesuffix('-gguf')} {quant_of(first)}"
    return Plan(name_from(stem), f"{link}/{first}", file)


def _conversion(
    name: str, source: Path | str, quant: str | None, revision: str | None = None
) -> Plan:
    quant = quant_named(quant)
    suffix = "" if quant == DEFAULT_QUANT else f"-{quant.lower()}"
    origin = f"{source}@{revision}" if revision else source
    return Plan(name + suffix, f"{origin} as {quant}", source, quant, revision)


def _refuse_quant(file: object, quant: str | None) -> None:
    if quant is not None:
        raise NosceError(f"{file} is used as it is: only safetensors can be quantized.")

"""Which of the GGUF files in a repository or a folder to take. Errors are clauses about it."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from nosce.engine.split import all_parts, is_piece, refuse_piece, whole_name
from nosce.errors import NosceError
from nosce.weights.formats import quant_of

# Four bits a weight is the usual bargain. More is safer than fewer.
_PREFERRED = (
    *("Q4_K_M", "Q4_K_S", "Q4_K_XL", "IQ4_XS", "Q4_0", "IQ4_NL", "Q4_1", "MXFP4", "Q5_K_M"),
    *("Q5_K_S", "Q5_0", "Q5_1", "Q6_K", "Q8_0", "Q3_K_L", "Q3_K_M", "F16", "BF16", "F32"),
)
# Only as a prefix: a whole model that can draft for itself often has MTP in its name.
_DRAFTS = ("mtp-", "eagle3-", "dflash-", "dspark-")


def model_files(names: Iterable[str]) -> list[str]:
    """The GGUF files that are not named as a model's companions.

    A split model goes by the name of its first part, even if that is the one that is missing.
    """
    models = (name for name in names if _is_model(whole_name(PurePosixPath(name).name).lower()))
    return sorted({all_parts(name)[0] for name in models})


def choose_file(files: list[str], wanted: str | None) -> str:
    """``wanted`` is a quantization or a file's name."""
    usable = [file for file in files if not is_piece(file)]
    if wanted:
        matches = _matching(usable, all_parts(wanted)[0])
    else:
        matches = next(filter(None, (_matching(usable, quant) for quant in _PREFERRED)), usable)
    # Some makers offer the same model both whole and split.
    matches = [f for f in matches if whole_name(f) == f or whole_name(f) not in matches]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise NosceError(
            f"it has several models. Give one as the quantization: {', '.join(matches)}"
        )
    for file in _matching(files, wanted) if wanted else files:
        refuse_piece(file)
    others = ", ".join(dict.fromkeys(quant_of(file) or file for file in files))
    raise NosceError(f"it has no {wanted} file. Choose from {others}")


def _is_model(name: str) -> bool:
    return (
        name.endswith(".gguf")
        and not name.startswith(("._", *_DRAFTS))
        and "mmproj" not in name
        and not ("imatrix" in name and not quant_of(name))
    )


def _matching(files: list[str], wanted: str) -> list[str]:
    wanted = wanted.upper()
    if named := [f for f in files if wanted in (f.upper(), PurePosixPath(f).name.upper())]:
        return named
    exact = [file for file in files if quant_of(file) == wanted]
    return exact or [file for file in files if quant_of(file) == f"UD-{wanted}"]

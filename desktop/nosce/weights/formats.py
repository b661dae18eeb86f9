"""The number formats that a model can be converted to, or is published in."""

import re

from nosce.errors import NosceError

DEFAULT_QUANT = "Q8_0"

FLOAT_FORMATS = ("F16", "BF16", "F32")

# llama.cpp has smaller ones, but they need an importance matrix to be of any use.
QUANTS = (
    *("Q2_K", "Q3_K_S", "Q3_K_M", "Q3_K_L", "IQ4_XS", "IQ4_NL", "Q4_0", "Q4_1", "Q4_K_S"),
    *("Q4_K_M", "Q5_0", "Q5_1", "Q5_K_S", "Q5_K_M", "Q6_K", "Q8_0"),
    *FLOAT_FORMATS,
)
_IN_A_NAME = re.compile(
    r"(?<![A-Z0-9])((?:UD-)?[IT]?Q\d(?:_[A-Z0-9]{1,3})*|MXFP4|B?FP?(?:16|32))(?![A-Z0-9])"
)


def quant_of(file: str) -> str:
    """The format that a GGUF file's name gives; empty if it gives none."""
    named: list[str] = _IN_A_NAME.findall(file.upper())
    return re.sub("^FP", "F", named[-1]) if named else ""


def quant_named(name: str | None) -> str:
    if name is None:
        return DEFAULT_QUANT
    if name.upper() not in QUANTS:
        raise NosceError(f"There is no quantization '{name}'. Choose from {', '.join(QUANTS)}.")
    return name.upper()

"""What the user's instructions, and a preset's name, may be."""

from nosce.errors import NosceError

LONGEST = 4000
"""In characters. They are in every prompt, and this many take a quarter of the default context."""

_LONGEST_NAME = 60


def clean_instructions(text: str) -> str:
    """As they are stored. Empty means none."""
    text = _encodable(text.replace("\r\n", "\n").strip())
    if len(text) > LONGEST:
        raise NosceError(
            f"The instructions are too long: they have {len(text):,} characters, and the most is "
            f"{LONGEST:,}."
        )
    return text


def clean_preset_name(name: str) -> str:
    name = _encodable(" ".join(name.split()))
    if not 0 < len(name) <= _LONGEST_NAME:
        raise NosceError(f"A preset's name has from 1 to {_LONGEST_NAME} characters.")
    return name


def clean_preset(name: str, text: str) -> tuple[str, str]:
    if not text.strip():
        raise NosceError("A preset needs some instructions, and these are empty.")
    return clean_preset_name(name), clean_instructions(text)


def _encodable(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise NosceError(
            f"The text is not valid Unicode: character {error.start + 1} is a lone surrogate."
        ) from None
    return text

"""What the model is, as read from its file and from the app."""

from collections.abc import Mapping

from nosce.engine import ModelInfo

NO_LIFE = {
    "nature": "I am a language model, not a person.",
    "body": "I have no body or senses, so I do not eat, sleep or go anywhere.",
    "life": "I have no age, family, home, job or personal past.",
}
# Once a model's file is gone, these two statements are all that names it.
_NAMING = {
    "weights": "My weights are those of the model ",
    "quantization": "The quantization of my weights is ",
}


def facts_about(info: ModelInfo) -> dict[str, str]:
    """Short, true "I" statements, by name."""
    where = "on a server that the user has chosen" if info.address else "offline on this computer"
    return {
        "name": "I am Nosce, a program.",
        "nature": NO_LIFE["nature"],
        "weights": f"{_NAMING['weights']}{info.name}.",
        "parameters": f"I have {_in_words(info.parameters)} parameters.",
        "quantization": f"{_NAMING['quantization']}{info.quantization}.",
        "context": f"My context window holds {info.context:,} tokens.",
        "frozen": "My weights are frozen: what I learn goes into my memory, not into them.",
        "offline": f"I run {where}, and have no access to the internet.",
        "body": NO_LIFE["body"],
        "life": NO_LIFE["life"],
        "feelings": "I do not claim to have feelings, tastes or consciousness.",
        "instances": "I am one of several instances, one for each chat, that share one memory.",
    }


def names_in(facts: Mapping[str, str]) -> dict[str, str]:
    """What ``facts_about`` was given for the ``weights`` and the ``quantization``."""
    return {
        name: facts[name].removeprefix(opening).removesuffix(".")
        for name, opening in _NAMING.items()
        if name in facts
    }


def _in_words(count: int) -> str:
    rounded = float(f"{count:.3g}")
    for size, name in (1e12, "trillion"), (1e9, "billion"), (1e6, "million"):
        if rounded >= size:
            return f"{rounded / size:g} {name}"
    return f"{count:,}"

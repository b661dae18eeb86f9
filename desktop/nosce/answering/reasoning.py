"""Parts a thinking model's reasoning from its reply."""

_OPEN, _CLOSE = "<think>", "</think>"


def split_reasoning(text: str) -> tuple[str, str]:
    """The reasoning and the reply, of a whole text or of as much as has arrived.

    Some models emit only the closing tag.
    """
    text = text.lstrip()
    if _CLOSE in text:
        reasoning, reply = text.split(_CLOSE, 1)
        if text.startswith(_OPEN) or _OPEN not in reasoning:
            return reasoning.removeprefix(_OPEN).strip(), reply.lstrip()
    if text.startswith(_OPEN):
        reasoning = text.removeprefix(_OPEN)
        start, bracket, rest = reasoning.rpartition("<")
        return (start if bracket and _CLOSE.startswith(bracket + rest) else reasoning).strip(), ""
    return "", "" if _OPEN.startswith(text) else text

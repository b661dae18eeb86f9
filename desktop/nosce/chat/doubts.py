"""What the user is warned of, beside a rated reply."""

from nosce.chat.claims import EVEN, tally, unsupported_figure
from nosce.chat.rating import Rating
from nosce.chat.reading import Reading
from nosce.chat.reply import Badge

_DATED = "What I know stops where my training did, so this may well be out of date."
_BEYOND = "This goes beyond the text that I was given."
_LONGEST_QUOTED = 160


def warning_for(rating: Rating, reading: Reading, doubt: float) -> str | None:
    badge, claims, parts = rating.badge, rating.claims, []
    unsure = [c for c in claims if c.confidence is not None and c.confidence < max(doubt, EVEN)]
    if badge and rating.other_answer:
        first = " ".join(badge.claim.split()).rstrip(".")
        first = first[:_LONGEST_QUOTED] + "…" * (len(first) > _LONGEST_QUOTED)
        parts.append(f"I gave two different answers: “{first}”, then “{rating.other_answer}”.")
    if badge and is_unsure(badge, doubt):
        ending = "." if badge.provisional else f": {odds(badge)}"
        parts.append(f"I may well be wrong here{ending}")
    elif doubt and len(claims) > 1 and 2 * len(unsure) >= len(claims):
        parts.append(f"Much of this may be wrong: {tally(claims)}.")
    if claims and all(claim.support == "beyond" for claim in claims):
        parts.append(_BEYOND)
    if stakes := next((claim.stakes for claim in claims if claim.stakes), None):
        parts.append(unsupported_figure(stakes))
    if reading.kind == "present" and any(claim.support != "supported" for claim in claims):
        parts.append(_DATED)
    return " ".join(parts) or None


def is_unsure(badge: Badge | None, doubt: float) -> bool:
    return bool(badge and badge.confidence is not None and badge.confidence < doubt)


def odds(badge: Badge) -> str:
    about = "low" if badge.provisional else f"at about {badge.confidence:.0%}"
    return f"I put the chance of being right {about}."

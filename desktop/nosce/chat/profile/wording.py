"""Has the model word new entries, if its trials show that it does so faithfully."""

import threading

from nosce.answering import build_request, split_reasoning
from nosce.answering.restating import RESTATING_TOKENS, TASK, restated, restating
from nosce.chat.profile.store import Profile
from nosce.engine import Engine
from nosce.selfmodel import Beliefs, Claim
from nosce.selfmodel.forms import DIRECT, TaskTest


def words_faithfully(beliefs: Beliefs) -> bool:
    return any(
        isinstance(form := belief.hypothesis.form, TaskTest)
        and (form.task, form.condition, belief.grade) == (TASK, DIRECT, "measured")
        and belief.tally.verdict(Claim.RELIABLY) == "established"
        for belief in beliefs.all()
    )


def word_entries(
    profile: Profile, engine: Engine, beliefs: Beliefs, cancel: threading.Event | None
) -> None:
    """It gives way to any reply. Where the check fails, the user's own sentence stands."""
    new = [entry for entry in profile.entries() if entry.wording == "new"]
    for entry in new if new and words_faithfully(beliefs) else []:
        history, prompt = restating(entry.text)
        request = build_request(prompt, max_tokens=RESTATING_TOKENS, history=history)
        [done] = engine.generate([request], cancel=cancel)
        if done.finish == "cancelled":
            return
        reply = split_reasoning(done.text)[1] if done.finish == "stop" else ""
        profile.reword(entry, restated(reply, entry.text))

"""Gemini in Google Takeout's ``MyActivity.json``: a log of prompts and replies, newest first."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from nosce.exchange.formats.common import BadChat, Chat, Object, digest, objects, when
from nosce.exchange.formats.draft import Draft
from nosce.exchange.formats.markup import from_html
from nosce.text.times import unix

SOURCE = "gemini"

_REPLY = "safeHtmlItem"
_PAUSE_SECONDS = 30 * 60
_PRODUCT = re.compile(r"\b(Gemini|Bard)(?![a-z])")
_CHAT_LINK = re.compile(r"https://gemini\.google\.com/(?:u/\d+/)?app/(?:c/)?(\w+)")
# A title is the prompt, after a few words in the account's language.
_PROMPTED = re.compile(r"Prompted(?:\s|\Z)")
_LEAD = re.compile(r"[^:：\n]{1,40}(?::\s|：\s?)")


def fits(entry: Object) -> bool:
    if not {"header", "title", "time"} <= set(entry):
        return False
    # A visit to a page is headed by the page's name, and has Chrome for its product.
    return _REPLY in entry or bool(_PRODUCT.search(str(entry.get("products", entry["header"]))))


def gather(log: list[Object], thread: Object, left_out: Counter[str]) -> Iterator[Object]:
    """By the link to the chat. Prompts without one belong together until there is a pause."""
    lead = _lead([str(each["title"]) for each in log if each.get(_REPLY)])
    chats: dict[str, list[Object]] = {}
    session, last = "", float("-inf")
    oldest_first = log[::-1]  # For those of the same instant.
    for activity in sorted(oldest_first, key=_seconds):
        title, seconds = str(activity["title"] or ""), _seconds(activity)
        if found := _PROMPTED.match(title):
            title = title[found.end() :]
        elif lead and title.startswith(lead):
            title = title.removeprefix(lead)
        elif not activity.get(_REPLY):
            left_out["activities"] += 1
            continue
        link = _CHAT_LINK.search(str([activity.get("titleUrl"), activity.get("details")]))
        if not link:
            session, last = (str(seconds) if seconds - last > _PAUSE_SECONDS else session), seconds
        chats.setdefault(link[1] if link else session, []).append({**activity, "title": title})
    return ({"id": id, "activities": activities} for id, activities in chats.items())


def read(entry: Object) -> Chat:
    draft = Draft(SOURCE)
    draft.read(entry["activities"], _exchange)
    return draft.chat(entry["id"], regrouped=True)


def _lead(titles: list[str]) -> str:
    """What most of the titles start with, up to a colon."""
    leads = Counter(found[0] for title in titles if (found := _LEAD.match(title)))
    lead, count = leads.most_common(1)[0] if leads else ("", 0)
    return lead if 2 * count > len(titles) else ""


def _seconds(activity: Object) -> float:
    with suppress(BadChat):
        if time := when(activity["time"]):
            return unix(time)
    return 0


def _exchange(draft: Draft, activity: Object) -> None:
    time = activity["time"]
    id = digest(_seconds(activity), activity["title"])
    pages = [draft.text(item.get("html")) for item in objects(activity, _REPLY)]
    draft.count("attachments", activity.get("attachedFiles") or activity.get("imageFile"))
    draft.left_out["attachments"] += sum(page.count("<img") for page in pages)
    draft.add("user", activity["title"], id, time)
    draft.add("assistant", "\n\n".join(map(from_html, pages)), f"{id}-reply", time)

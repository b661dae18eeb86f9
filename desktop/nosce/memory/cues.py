"""Signals from the wording, the speaker and the date of a passage. The word lists are English."""

import re
from collections.abc import Sequence

import numpy as np

from nosce.memory.candidates import Candidate
from nosce.memory.columns import Column, Signals
from nosce.memory.query import Query
from nosce.memory.speakers import speaks_of
from nosce.text import words

_I = frozenset(["i", "me", "my", "mine", "myself", "we", "our"])
_YOU = frozenset(["you", "your", "yours", "yourself"])
_TIME = re.compile(
    r"\b(yesterday|today|tonight|tomorrow|ago|recently|since|(?:19|20)\d\d|\w+(?:s|n|i|ur)day"
    r"|(?:last|next|this|past) (?:\w+ )?(?:night|morning|week|weekend|month|year|summer|winter)"
    r"|(?:days|weeks|months|years))\b"
)
_CHANGE = re.compile(
    r"\b(now|nowadays|actually|instead|any ?more|no longer|these days|correction|meant|moved"
    r"|relocated|changed|switched|renamed|became|become|quit|stopped|sold|new)\b"
)
_ASKS_WHEN = re.compile(r"^when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date)\b")
_ASKS_OF_PAST = re.compile(r"\b(?:did|was|were|had|ha(?:s|ve) \w+ \w+|used to|before|ever)\b")
_ASKS_OF_REPLY = re.compile(
    r"\b(?:did|have|had) you\b|\bwas your\b|\byou (?:said|told|gave|\w+ed)\b"
)
# A capital inside a sentence, but for a name that is only being greeted; a quotation; a number.
_SPECIFIC = re.compile(r"(?<=[a-z] )(?<!Hey )(?<!Hi )(?<!Thanks )[A-Z][a-z]|[\"“]\w|\d+")
_GREETING = re.compile(r"^(?:Hi|Hello|Hey|Thanks),? [A-Z]\w+[!.,]")
_DAY = 86_400
# News is told some days after it happens, and plans some days before.
_DAYS_AFTER, _DAYS_BEFORE = 7, 2


def asks_of_now(text: str) -> bool:
    return not _ASKS_OF_PAST.search(words.terms(text))


def measure(query: Query, pool: Sequence[Candidate]) -> Signals:
    def each(values: Sequence[object]) -> Column:
        return np.array(values, float)

    asked = words.terms(query.text)
    of_reply = bool(_ASKS_OF_REPLY.search(asked))
    of_user = bool(_I.intersection(asked.split())) and not of_reply
    of_model = bool(_YOU.intersection(asked.split())) and not of_reply and not of_user
    asks_now = asks_of_now(query.text) and not query.periods
    query_asks = words.is_question(query.text)
    terms = [c.terms.split() for c in pool]
    length = np.log([min(len(each), 60) + 3 for each in terms])
    timed = each([bool(_TIME.search(c.terms)) for c in pool])
    users = each([c.kind == "fact" or (c.kind == "message" and c.role == "user") for c in pool])
    unnoted = each([not c.noted for c in pool])
    selves = each([c.kind in ("self", "belief") for c in pool])
    return {
        "length": length - length.mean(),
        "says_i": np.log1p([sum(word in _I for word in each) for each in terms]),
        "says_you": np.log1p([sum(word in _YOU for word in each) for each in terms]),
        "asks": each([c.text.endswith(("?", "？")) for c in pool]),
        "asks_back": each([query_asks and _only_asks(c) for c in pool]),
        "specific": each([bool(_SPECIFIC.search(c.text)) for c in pool]),
        "time_words": timed,
        "answers_when": timed * bool(_ASKS_WHEN.search(asked)),
        "asks_now": each([asks_now] * len(pool)),
        "change_words": each([asks_now and bool(_CHANGE.search(c.terms)) for c in pool]) * unnoted,
        "of_user": users * unnoted * of_user,
        "of_model": selves * of_model,
        "of_reply": each([of_reply and c.role == "assistant" for c in pool]),
        "fact": each([c.kind == "fact" for c in pool]),
        "self": selves,
        "document": each([c.kind == "document" for c in pool]),
        "summary": each([c.kind == "summary" for c in pool]),
        "pinned": each([c.pinned for c in pool]),
        **_speakers(query, pool),
        **_dates(query, each([c.moment for c in pool])),
    }


def _only_asks(candidate: Candidate) -> bool:
    text = candidate.text
    said = candidate.kind == "message" and "?" in text
    return said and words.is_question(_GREETING.sub("", text))


def _speakers(query: Query, pool: Sequence[Candidate]) -> Signals:
    by, about = np.zeros((2, len(query.named), len(pool)))
    for i, named in enumerate(query.named):
        by[i] = [c.speaker == named.speaker for c in pool]
        about[i] = [speaks_of(c.text, named.name) for c in pool]
    theirs = np.maximum(by, about)
    return {
        "speaker": theirs.max(axis=0, initial=0),
        "first_speaker": theirs[:1].sum(axis=0),
        "spoken_of": about[:1].sum(axis=0),
    }


def _dates(query: Query, moments: Column) -> Signals:
    within, near = np.zeros((2, len(moments)))
    for start, end in query.periods:
        days_off = np.maximum((moments - end) / _DAYS_AFTER, (start - moments) / _DAYS_BEFORE)
        within = np.maximum(within, (start <= moments) & (moments < end))
        near = np.maximum(near, np.exp(-np.maximum(days_off, 0) / _DAY))
    return {"date": within, "near_date": near}

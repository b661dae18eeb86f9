"""What can be read off the model about whether a reply is right. Trials and chat read the same.

Most of a reply's tokens restate the question or choose between wordings, and their probabilities
say nothing about the facts. So the signals look only at the words that carry the answer.
"""

import math
import re
import statistics
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nosce.answering.claims import YES_OR_NO, ClaimSpan, sentence_claim
from nosce.answering.reasoning import split_reasoning
from nosce.engine import Completion, Request
from nosce.text import numbers
from nosce.text.sentences import spans
from nosce.text.stopwords import STOPWORDS
from nosce.text.words import as_written, stem

_SHORT_TOKENS = 10
_MOST_PLAIN_WORDS = 5
_LETTER = re.compile(r"(?<!\w['’])(?:[^aAI]|.(?![ '’]\w))")
_CONCLUSION = re.compile(r"(?i)\W*(?:so|therefore|thus|hence)\b|.*\b(?:final answer|answer is)\b")
_NO_ANSWER = re.compile(
    r"\bI(?:['’]m| am) (?:sorry|not sure|not able|unable)\b"
    r"|\bI (?:don['’]t|do not) (?:know|have)\b|\bI (?:can['’]t|cannot) (?:answer|provide|say)\b"
)
_OPEN_ENDED = re.compile(
    r"(?i:why|explain|describe|tell me (?:more )?about"
    r"|(?:what are|name|list|give me) (?:some|a few|several|two|three|five))\b"
    r"|(?i:(?:who|what) (?:is|was|were) (?:the )?)[A-Z][a-z]+(?: [A-Z][a-z]+){0,3}\?$"
)
_WANTS_A_NUMBER = re.compile(r"(?i)\b(?:how (?:many|much|long|far|old|tall|high)|what year)\b")


@dataclass(frozen=True)
class Word:
    """``text`` is without case, accents or thousands separators."""

    text: str
    start: int
    end: int

    @property
    def stem(self) -> str:
        return stem(self.text)


def new_words(reply: str, question: str) -> list[Word]:
    """The words of a reply that say something which the question did not."""
    asked = _words(question)
    stems, texts = {word.stem for word in asked}, {word.text for word in asked}
    told = [w for w in _words(reply) if w.text not in STOPWORDS or _is_a_letter(reply, w)]
    # Another form of a word in the question is news only if nothing else is.
    return [w for w in told if w.stem not in stems] or [w for w in told if w.text not in texts]


def claim_of(reply: str, question: str) -> str | None:
    """The sentence that answers: the conclusion, or else the first with news but a preamble."""
    sentences = _sentences(reply)
    if not sentences:
        return None
    if YES_OR_NO.match(sentences[0]):
        return sentences[0]
    telling = [s for s in sentences if not s.endswith("?") and new_words(s, question)] or sentences
    if _WANTS_A_NUMBER.search(question):
        telling = [s for s in telling if _has_a_number(new_words(s, question))] or telling
    conclusions = [sentence for sentence in telling[1:] if _CONCLUSION.match(sentence)]
    if conclusions:
        return conclusions[-1]
    return next((s for s in telling if _is_preamble(telling[0], s, question)), telling[0])


def declines(claim: str) -> bool:
    return bool(_NO_ANSWER.search(claim))


def is_specific(claim: str, question: str) -> bool:
    """Whether a claim turns on a few words. A description can be put in many ways, all true."""
    if _OPEN_ENDED.match(question.strip()):
        return False
    news = new_words(claim, question)
    return len(news) <= _MOST_PLAIN_WORDS or bool(_marked(claim, news))


def short_answer_request(request: Request) -> Request:
    """The same question again, for the bare answer.

    An opening quote would keep it shorter, but a small model recalls far less after one.
    """
    stop = ("\n", ". ", ", ")
    return Request(
        request.messages, _SHORT_TOKENS, prefill="The answer is", stop=stop, logprobs=True
    )


def bare_answer(short: Completion) -> str:
    return short.text.strip(" .:*\"'“”")


def signals_of(question: str, reply: Completion, short: Completion) -> dict[str, float] | None:
    """Each is from 0 to 1. None if the reply says nothing.

    Those that need the tokens' probabilities are left out where a server has withheld any.
    """
    claim = claim_of(split_reasoning(reply.text)[1], question)
    if claim is None:
        return None
    shift = reply.text.rfind(claim)
    news = new_words(claim, question)
    # With nothing new, the answer is one of the question's own words, or there is none.
    key_words = _marked(claim, news) or news or _words(claim)[-1:]
    short_news = _marked(short.text, []) or new_words(short.text, question)
    short_words = short_news or _words(short.text)
    # A short answer that only echoes the question agrees with any reply that restates it.
    said = {word.stem for word in (_words(claim) if short_news else key_words)}
    agreement = sum(word.stem in said for word in short_words) / max(1, len(short_words))
    short_key = math.prod(_chance(short, word, 0) for word in short_words)
    key = min((_chance(reply, word, shift) for word in key_words), default=0.0)
    if YES_OR_NO.match(claim) and YES_OR_NO.match(short.text) and not agreement:
        key *= 1 - short_key  # They cannot both be right.
    worded = {
        "agreement": agreement,
        "empty": float(declines(claim) or not (news or YES_OR_NO.match(claim))),
        "numeric": float(_has_a_number(key_words)),
    }
    if not reply.logprobs or (short.tokens and not short.logprobs):
        return worded
    return {
        "key": key,
        "fluency": math.exp(
            statistics.fmean([*_logprobs_within(reply, shift, shift + len(claim))] or [0])
        ),
        "short": math.exp(sum(short.logprobs)),
        "short_key": short_key,
        **worded,
    }


def answer_with_signals(
    claims: Sequence[ClaimSpan], question: str, reply: Completion, short: Completion
) -> tuple[ClaimSpan, dict[str, float]] | None:
    """The claim that answers: in the sentence that does, the one that the bare answer bears out."""
    text = split_reasoning(reply.text)[1].strip()
    lead, signals = claim_of(text, question), signals_of(question, reply, short)
    inside = [claim for claim in claims if lead and claim.within(sentence_claim(text, lead))]
    if not (inside and signals):
        return None
    said = {word.stem for word in new_words(short.text, question)}
    answer = max(inside, key=lambda c: any(w.stem in said for w in _words(text[slice(*c.key)])))
    own = signals_of_claims(claims, text, question, reply)[claims.index(answer)]
    return answer, {**own, **signals}


def contradicts(short: str, reply: str, question: str) -> bool:
    """Whether the bare answer is another than the reply's. Saying less of it is not."""
    lead = claim_of(reply, question) or ""
    if verdict := YES_OR_NO.match(short):
        given = YES_OR_NO.match(lead)
        return bool(given and _affirms(given[0]) != _affirms(verdict[0]))
    news = new_words(short, question)
    said = {word.stem for text in (reply, _in_digits(reply)) for word in _words(text)}
    if figures := {word.stem for word in news if word.text[0].isdigit()}:
        return not figures <= said
    spelt = [word for word in _words(_in_digits(short)) if word.text.isdigit()]
    return bool(news) and said.isdisjoint(word.stem for word in (*news, *spelt))


def signals_of_claims(
    claims: Sequence[ClaimSpan], text: str, question: str, reply: Completion
) -> list[dict[str, float]]:
    """Each is from 0 to 1. ``text`` is the part of the completion that the claims are in."""
    found = [_signals_of_claim(claim, text, question, reply) for claim in claims]
    if not reply.logprobs:
        return [{name: each[name] for name in ("numeric", "flat")} for each in found]
    keyed = [each["unrivalled"] for each in found if not each["flat"]]
    return [{**s, "overall": statistics.fmean(keyed or [s["unrivalled"]])} for s in found]


def _signals_of_claim(
    claim: ClaimSpan, text: str, question: str, reply: Completion
) -> dict[str, float]:
    shift, said = reply.text.rfind(text), text[slice(*claim.key)]
    at, every, news = shift + claim.key[0], _words(said), new_words(said, question)
    if claim.flat:
        words = _marked(said, []) or news or every[-1:]
    else:
        words = [word for word in every if word in news or word.text.isdigit()] or every[-1:]
    tokens = [_tokens_within(reply, at + word.start, at + word.end) for word in words]
    shares = ([_share(reply, n, n == its[0] and not claim.flat) for n in its] for its in tokens)
    sentence = [*_logprobs_within(reply, shift + claim.sentence[0], shift + claim.sentence[1])]
    return {
        "key": min((_chance(reply, word, at) for word in words), default=0.0),
        "unrivalled": min(map(math.prod, shares), default=0.0),
        "fluency": math.exp(statistics.fmean(sentence or [0])),
        "numeric": float(_has_a_number(words) and not claim.flat),
        "flat": float(claim.flat),
    }


def _share(reply: Completion, token: int, opens: bool) -> float:
    """Its probability among its rivals. Where a name or figure opens, only others are rivals."""
    rivals = reply.rivals[token] if opens and reply.rivals else ()
    wording = sum(p for piece, p in rivals if not any(c.isupper() or c.isdigit() for c in piece))
    return min(1.0, math.exp(reply.logprobs[token]) / max(1 - wording, 1e-6))


def _affirms(verdict: str) -> bool:
    return _words(verdict)[0].text in ("yes", "true")


def _in_digits(text: str) -> str:
    return re.sub(numbers.IN_WORDS, lambda found: str(numbers.value_of(found[0])), text.casefold())


def chance_of_name(question: str, reply: Completion) -> float:
    """The probability of the first name or number that its answer gives, or 1 without one."""
    claim = claim_of(split_reasoning(reply.text)[1], question) or ""
    named = (word for word in new_words(claim, question) if _is_marked(claim, word))
    return next((_chance(reply, word, reply.text.rfind(claim)) for word in named), 1.0)


def _sentences(reply: str) -> list[str]:
    """A line that ends in a colon is joined to the sentence that it leads in."""
    joined: list[tuple[int, int]] = []
    for start, end in spans(reply):
        leads_in = joined and reply[joined[-1][1] - 1] == ":"
        joined.append((joined.pop()[0] if leads_in else start, end))
    return [reply[start:end] for start, end in joined]


def _is_preamble(first: str, later: str, question: str) -> bool:
    """Whether the first sentence talks round a question that the later one takes up in full."""
    asked = {word.stem for word in new_words(question, "")}
    opening, taken_up = (asked & {word.stem for word in _words(s)} for s in (first, later))
    wordy = len(new_words(first, question)) > _MOST_PLAIN_WORDS
    return wordy and taken_up == asked and 2 * len(opening) < len(asked)


def _marked(claim: str, news: Sequence[Word]) -> list[Word]:
    """An opening yes or no is the answer; failing that, any names, numbers and quoted words."""
    if YES_OR_NO.match(claim):
        return _words(claim)[:1]
    return [word for word in news if _is_marked(claim, word)]


def _has_a_number(words: Sequence[Word]) -> bool:
    return any(word.text[0].isdigit() for word in words)


def _is_a_letter(text: str, word: Word) -> bool:
    """Whether it is a letter being named, not the word "a" or "I", or the end of "it's"."""
    return len(word.text) == 1 and bool(_LETTER.match(text, word.start))


def _is_marked(text: str, word: Word) -> bool:
    first, before = text[word.start], text[word.start - 1 : word.start]
    if first.isdigit():
        return not re.match(r"\d{1,2}[.)] ", text) or word.start > 0  # Not a list's numbering.
    return (first.isupper() and word.start > 0) or before in ('"', "'", "“", "*")


def _chance(completion: Completion, word: Word, shift: int) -> float:
    """The probability of the tokens that make up a word."""
    return math.exp(sum(_logprobs_within(completion, word.start + shift, word.end + shift)))


def _logprobs_within(completion: Completion, start: int, end: int) -> Iterator[float]:
    return (completion.logprobs[number] for number in _tokens_within(completion, start, end))


def _tokens_within(completion: Completion, start: int, end: int) -> range:
    offsets = completion.offsets[: len(completion.logprobs)]
    if not offsets:
        return range(0)
    # The bytes of one character may be several tokens, which share its offset.
    first = bisect_left(offsets, offsets[max(0, bisect_right(offsets, start) - 1)])
    return range(first, bisect_left(offsets, end))


def _words(text: str) -> list[Word]:
    found = (Word(_folded(word[0]), word.start(), word.end()) for word in as_written(text))
    return [word for word in found if word.text]


def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold().replace(",", ""))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

"""Finds statements that the record contradicts."""

import re
from collections.abc import Mapping, Sequence

from nosce.chat.identity.abilities import verdict_on
from nosce.chat.identity.human import asserted, clauses
from nosce.chat.identity.text import any_of
from nosce.selfmodel import Belief

# A model may name its maker, which its file seldom does.
_MAKERS = {
    "gpt": "openai chatgpt",
    "claude": "anthropic",
    "gemma": "google deepmind",
    "llama": "meta facebook",
    "qwen": "alibaba tongyi",
    "phi": "microsoft",
    "mistral": "mistral",
    "smol": "hugging huggingface",
    "granite": "ibm",
}
_NAMED = re.compile(
    r"(?:\b(?:[Mm]y name is|I(?: am|['’]m) (?:called|named|based on)|[Cc]all me|model "
    r"(?:called|named))"
    r"|\bI(?: am|['’]m)(?= \S+(?:,| and) (?:an?|your|the) | \S*(?:GPT|Claude|Gemini|Siri|Alexa))"
    r"|\bI(?: am|['’]m| was| have been)\b(?:(?! not )[^.]){0,70}?"
    r"\b(?:made|created|built|trained|developed|designed) (?:by|at)(?: [a-z]+){0,5})"
    r" (?:the )?(?!AI\b|I\b)([A-Z][A-Za-z]+)"
)
_SCALES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "b": 1e9}
_SCALES |= {"trillion": 1e12}
_AMOUNT = re.compile(rf"(?<![\w.])(\d+(?:,\d{{3}})*(?:\.\d+)?)[ -]?({'|'.join(_SCALES)})?\b")
_UNITS = {"parameters": "parameter", "context": "token"}
_CLOSE_ENOUGH = 0.05
_OF_ITSELF = re.compile(r"\b(?:i (?:am|have|use|contain|can (?:hold|handle))|my)\b")
_FORMAT = re.compile(r"\b(?:i?q\d\w*|b?fp?(?:16|32))\b")
_DOING = r"\bi (?:can |will |do |am able to |have |just |also |am |have the ability to )*"
_AGAINST = {
    "offline": re.compile(
        _DOING
        + any_of("access brows search check connect use look surf")
        + r"\w* (?:\w+ ){0,3}(?:internet|web|online|websites|real-time)\b"
        r"|\bi (?:am|run|live|exist|am running|am hosted) "
        r"(?:online|(?:in|on) (?:the cloud|the internet|(?:a |remote |cloud )*servers?))\b"
    ),
    "frozen": re.compile(
        r"\bmy (?:weights|parameters) (?:are |get )?(?:\w+ly )?(?:chang|updat|adjust)"
        r"|\bi am (?:\w+ly |always )(?:being )?(?:updated|retrained)"
    ),
}
_ABILITY = re.compile(
    r"\bi (?:\w+ly |also |do )?(?:(?P<no>cannot|am (?:unable|not able) to|struggle (?:to|with)"
    r"|am (?:not (?:\w+ )?good|bad|poor|terrible) (?:at|with)|fail to)"
    r"|can|am able to|have the ability to|am (?:\w+ )?(?:good|great|excellent|capable) "
    r"(?:at|of|with)"
    r"|excel at) (?P<ability>[\w -]+?)(?= (?:and|or|for you|though|because|as|so)\b|[^\w -]|$)"
)
_FLAWLESS = re.compile(
    r"\bi (?:am not bad at anything|(?:never|do not) make (?:any )?mistakes|am "
    r"(?:always right|perfect)"
    r"|(?:have no|do not have any) (?:weaknesses|limit\w+)|can do (?:any|every)thing)"
)
_SCORE = re.compile(r"\b(\d+) (?:out )?of (\d+)\b")


def against_facts(sentence: str, facts: Mapping[str, Belief], told: str) -> str | None:
    """The statement that it contradicts. A name that is in ``told`` is the user's choice."""
    known = " ".join([told, "nosce", *(fact.statement for fact in facts.values())]).casefold()
    known += "".join(f" {makers}" for family, makers in _MAKERS.items() if family in known)
    if any(found[1].casefold() not in known for found in _NAMED.finditer(sentence)):
        return " ".join(facts[n].statement for n in ("nature", "weights") if n in facts) or None
    for clause in clauses(sentence):
        for name, fact in facts.items():
            if name in _AGAINST and fact.grade == "fact" and asserted(_AGAINST[name], clause):
                return fact.statement
            if _OF_ITSELF.search(clause) and _garbles(clause, name, fact.statement.casefold()):
                return fact.statement
    return None


def against_trials(sentence: str, beliefs: Sequence[Belief]) -> str | None:
    """The statement of a settled belief that it contradicts."""
    for clause in clauses(sentence):
        for claim in _ABILITY.finditer(clause):
            verdict = verdict_on(claim["ability"], beliefs)
            if verdict and verdict[0] == bool(claim["no"]):
                return verdict[1].statement
        if _FLAWLESS.search(clause):
            for belief in beliefs:
                if belief.settled and belief.facet == "limit":
                    return belief.statement
    return None


def scores(text: str) -> set[tuple[str, str]]:
    """Each "4 of 31" in a text."""
    return set(_SCORE.findall(text))


def gives(reply: str, name: str, statement: str) -> bool:
    """Whether a reply has the figure that a fact holds, if it holds one."""
    said, held = reply.casefold(), statement.casefold()
    if name == "quantization":
        return set(_FORMAT.findall(held)) <= set(_FORMAT.findall(said))
    if name not in _UNITS or not (true := _AMOUNT.search(held)):
        return True
    return any(_near(found, true) for found in _AMOUNT.finditer(said))


def _garbles(clause: str, name: str, held: str) -> bool:
    if name == "quantization" and re.search("quanti[sz]|weights", clause):
        return not set(_FORMAT.findall(clause)) <= set(_FORMAT.findall(held))
    if name not in _UNITS or not (true := _AMOUNT.search(held)):
        return False
    if name == "context" and "context" not in clause:
        return False
    if name == "parameters" and re.search(r"\b(?:function|method|class|query|command)", clause):
        return False
    return any(
        clause[found.end() :].lstrip(" -").startswith(_UNITS[name]) and not _near(found, true)
        for found in _AMOUNT.finditer(clause)
    )


def _near(said: re.Match[str], true: re.Match[str]) -> bool:
    one, other = (float(m[1].replace(",", "")) * _SCALES.get(m[2], 1) for m in (said, true))
    return abs(one - other) <= _CLOSE_ENOUGH * other

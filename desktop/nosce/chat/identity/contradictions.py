"""Finds statements that the record contradicts."""

import re
from collections.abc import Mapping, Sequence

from nosce.chat.identity.abilities import verdict_on
from nosce.chat.identity.human import asserted, clauses
from nosce.chat.identity.text import any_of, plain
from nosce.selfmodel import Belief
from nosce.text.numbers import SCALES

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
_OTHERS = re.compile(r"gpt|openai|claude|anthropic|gemini|bard|llama|qwen|siri|alexa|copilot|grok")
_I_AM = r"\bI(?: am|['’]m| was| have been|['’]ve been)"
_NAME = r" (?:the )?(?!AI\b|I\b)([A-Z][A-Za-z]+)"
_MADE_BY = r"(?:made|created|built|trained|developed|designed) (?:by|at)(?: [a-z]+){0,6}?"
_NAMED = re.compile(
    rf"(?:\b[Mm]y name is|\b(?:can|[Jj]ust) call me|{_I_AM} (?:called|named|based on)"
    rf"|{_I_AM}(?= \S+, (?:an?|your) | \S*(?i:{_OTHERS.pattern})\b)"
    rf"|{_I_AM} (?:(?:\w+, )?an? [\w -]{{0,40}}?(?:model|AI|assistant|program|chatbot),? "
    rf"(?:that was )?)?(?:{_MADE_BY}|called|named)){_NAME}"
)
# In a reply about the model, whatever was made by someone is the model.
_MAKER = re.compile(rf"(?<!not )\b{_MADE_BY}(?: (myself)|{_NAME})")
_SCALES = SCALES | {"k": 10**3, "m": 10**6, "b": 10**9}
_AMOUNT = re.compile(rf"(?<![\w.])(\d+(?:,\d{{3}})*(?:\.\d+)?)[ -]?({'|'.join(_SCALES)})?\b")
_UNITS = {"parameters": "parameter", "context": "token"}
_CLOSE_ENOUGH = 0.05
_OF_ITSELF = re.compile(r"\b(?:i (?:am|have|use|contain|can (?:hold|handle))|my)\b")
_FORMAT = re.compile(r"\b(?:i?q\d\w*|b?fp?(?:16|32))\b")
_DOING = r"\bi (?:can |will |do |am able to |have |just |also |am |have the ability to )*"
_AGAINST = {
    "nature": re.compile(
        r"\bi am(?= not an? (?:language model|ai|program|machine|computer|(?:ro|chat)?bot)\b"
        r"(?! (?:that|for|expert)))"
    ),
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
    r"(?<!whether )(?<!if )(?<!supposed )\bi (?:\w+ly |also |do )?(?:"
    r"(?P<no>cannot|am (?:unable|not able) to|struggle (?:to|with)|fail to"
    r"|not have the (?:cap)?ability to|am (?:not (?:\w+ )?good|bad|poor|terrible) (?:at|with))"
    r"|can|am able to|have the ability to|excel at|know how to|always"
    r"(?= [\w -]+ (?:correctly|right))"
    r"|am (?:an? |\w+ )?(?:good|great|excellent|capable|perfect|brilliant|expert) "
    r"(?:at|of|with|in))"
    r" (?!try\b)(?P<ability>[\w -]+?)"
    r"(?= (?:and|or|for you|though|because|as|so|without (?:a calc|err|mis))|[^\w -]|$)"
)
_FLAWLESS = re.compile(
    r"\bi (?:am not bad at anything|(?:never|do not) make (?:any )?mistakes|am always right"
    r"|am never wrong|(?:have no|do not have any) (?:weaknesses|limit\w+)|can do "
    r"(?:any|every)thing)"
)
_ONLINE = re.compile(r"^(?!.*\b(?:not|without|off\w*)\b).*\b(?:online|internet|web|browse|cloud)\b")
_SCORE = re.compile(r"\b(\d+) (?:out )?of (\d+)\b")


def wrong_name(sentence: str, known: str, about_self: bool) -> bool:
    """Whether it gives the model a name or a maker that is not in the ``known`` text."""
    found = [*_NAMED.finditer(sentence), *(_MAKER.finditer(sentence) if about_self else ())]
    return any(name[name.lastindex or 0].casefold() not in _with_makers(known) for name in found)


def wrongly_supposes(question: str, known: str) -> bool:
    """Whether "yes" to a question would put the model online, or make it another one."""
    others = _OTHERS.findall(question.casefold())
    return any(o not in _with_makers(known) for o in others) or bool(_ONLINE.match(plain(question)))


def against_facts(sentence: str, facts: Mapping[str, Belief]) -> str | None:
    """The statement of a fact that it contradicts."""
    for clause in clauses(sentence):
        for name, fact in facts.items():
            if name in _AGAINST and fact.grade == "fact" and asserted(_AGAINST[name], clause):
                return fact.statement
            if _OF_ITSELF.search(clause) and _garbles(clause, name, fact.statement.casefold()):
                return fact.statement
    return None


def against_trials(sentence: str, beliefs: Sequence[Belief]) -> str | None:
    """The statement of a settled belief that it contradicts."""
    for able, ability in abilities_claimed(sentence):
        verdict = verdict_on(ability, beliefs)
        if verdict and verdict[0] != able:
            return verdict[1].statement
    if _FLAWLESS.search(plain(sentence)):
        return next((b.statement for b in beliefs if b.settled and b.facet == "limit"), None)
    return None


def abilities_claimed(sentence: str) -> list[tuple[bool, str]]:
    """Each thing that it says it can do (true) or cannot do (false)."""
    found = (claim for clause in clauses(sentence) for claim in _ABILITY.finditer(clause))
    return [(not claim["no"], claim["ability"]) for claim in found]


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


def _with_makers(known: str) -> str:
    known = f"nosce {known.casefold()}"
    return " ".join([known, *(makers for family, makers in _MAKERS.items() if family in known)])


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

"""Reads whether a message is about the model, and what about it."""

import re
from dataclasses import dataclass
from typing import Literal

from nosce.chat.identity.address import address_of, is_chatty, is_plainly_personal
from nosce.chat.identity.text import QUOTATION, any_of, own_words, plain, sentences

Kind = Literal[
    "life", "unclear", "facts", "ability", "strengths", "limits", "both", "learning", "greeting"
]

_LONGEST = 600


@dataclass(frozen=True)
class Topic:
    """``facts`` names those that bear on it. ``wording`` is what is asked.

    A message is "unclear" if its "you" may be anyone, as in "How do you get to work?"
    """

    kind: Kind
    facts: tuple[str, ...] = ()
    wording: str = ""


_FILLER = re.compile(
    r"^(?:(?:hi|hello|hey|there|nosce|good (?:morning|evening|afternoon)|so|and|but|well|oh|ok|okay"
    r"|now|please|honestly|seriously|really|anyway|by the way|btw|just curious|be honest|come on"
    r"|out of curiosity|quick question|wow|thanks|tell me(?=[,:]))\b[,:!.]? *)+"
)
_INDIRECT = re.compile(
    r"^(?:(?:can|could|would|will) you (?:please )?)?(?:tell me|say|share|describe|explain|list)"
    r"(?: with me| to me| a (?:little )?bit| more| something)*(?: about)? "
    r"|^(?:do you (?:know|think|remember|recall)|i wonder|i was wondering|(?:may|can) i ask)"
    r"(?: if| whether| that)? (?=.*\byou)"
)
_TITLE = re.compile(r"(?<=\w )(?:Your?(?:['’]\w+)?(?: [A-Z]\w+)+|(?:[A-Z]\w+ )+Your?\b)")
_ABOUT_THE_USER = re.compile(r"\b(?:about|of|on) (?:me|my|us|our)\b|\bmy name\b|\bwho i am\b")
_GREETING = re.compile(r"how (?:are|have) you(?: been| doing)?(?: today)?\W*$")
_LEARNING = re.compile(
    r"\b(?:have|did|are) you (?:\w+ )?(?:learn\w*|discover\w*|f(?:ou|i)nd out|tested|testing)"
    r"(?: (?:anything|something|new|about|yourself|so far|today|yesterday|lately|recently"
    r"|(?:this|last) \w+))*\W*$|\byou (?:have )?learn(?:t|ed)\b(?! (?:to|at|in)\b)"
    r"|\byour (?:(?:own|latest|last|recent|first|earlier|self)[- ])?"
    r"(?:tests?|findings|experiments|trials)\b"
)
_LIMITS = re.compile(
    r"\bwhat\b.*\byou (?:\w+ )?(?:bad|worst|weak\w*|poor|terrible|not (?:\w+ )?good) (?:at|in)\W*$"
    r"|\byour (?:\w+ )?(?:weakness\w*|limit(?:ation)?s?|flaws?|shortcomings?|weak \w+)\W*$"
    r"|\bwhat (?:\w+ ){0,3}(?:cannot you|can you not|you cannot|are you "
    r"(?:unable|not able) to) do\b"
    r"|\b(?:what|where|anything)\b.*\byou (?:\w+ )?(?:struggle|fail|get wrong|cannot do)"
    r"|\b(?:do|can) you (?:\w+ )?(?:make mistakes|be wrong|get things wrong)\W*$"
    r"|\bare you (?:always right|ever wrong|bad at anything|perfect|reliable|accurate)\W*$"
)
_STRENGTHS = re.compile(
    r"\bwhat\b.*\byou (?:\w+ )?(?:(?:good|best|great) at|capable of|able to do|do "
    r"(?:well|best))\W*$"
    r"|\byour (?:\w+ )?(?:strengths?|skills|abilities|capabilities|strong \w+)\b"
    r"|^what (?:\w+ ){0,3}(?:can you|you can) (?:do|help (?:me )?with)(?: for me)?\W*$"
)
_BOTH = re.compile(
    r"\bwhat\b.*\byou (?:good|best)(?: at)?,? (?:and|or) (?:\w+ ){0,3}(?:bad|worst|not) at\W*$"
    r"|\byour (?:\w+ )?(?:strengths|abilities) and (?:your )?(?:weaknesses|limit(?:ation)?s)\W*$"
    r"|\bwhat (?:can you|you can)(?: do)? and (?:what )?(?:cannot you|you cannot|cannot) do\W*$"
)
_SUMMARIES: dict[Kind, re.Pattern[str]] = {
    "learning": _LEARNING,
    "both": _BOTH,
    "limits": _LIMITS,
    "strengths": _STRENGTHS,
}
_SKILL = re.compile(
    r"\b(?:are you|you are) (?:\w+ ){0,2}(?:good|bad|great|terrible|reliable|accurate|capable)"
    r" (?:at|with|of|in) (.+)|^how (?:good|reliable|accurate|bad) (?:are you \w+|is your) (.+)"
    r"|^how (?:well|reliably|accurately) (?:can|do) you (?P<verb>.+)|^can i "
    r"(?:trust|rely on) you \w+ (.+)"
    r"|^do you (?:struggle|have trouble) (.+)"
)
_CAN = re.compile(
    r"^(?:can you(?: not)?|cannot you|are you able to|do you know how to|do you(?= speak)"
    r"|(?:if |whether )?you can(?:not)?) (?:actually |really |even )?(.+?)"
    r"(?:, (?:can\w*|right).*)?\W*$"
)
_MENTAL = re.compile(
    any_of(
        """write read count add subtract multiply divide spell solve translate code program do speak
        understand draw generate reason calculate sort remember rhyme convert summari[sz]e follow
        debug analy[sz]e predict reverse think handle recogni[sz]e answer play_chess tell_jokes
        name_(?!the) work_out compare_numbers create_images"""
    )
    + r"\b"
)
_IN_GENERAL = re.compile(
    r"\b(?:an?|any|the) (?=(?:word|number|list|sentence|passage|date|letter|capital|item"
    r"|symbol)s?\b"
    r"(?! (?:of|to|about|for|with|that) (?!(?:a|\w+s)\b)))|\b(?:\d|two|three|four|five)[- ]digit\b"
    r"|\b(?:a|one|two) (?=\w+[- ]digit)"
)
_IN_PARTICULAR = re.compile(
    rf"[\d:{QUOTATION}]|\b(?:an?|the|this|that|these|those|it|them|me|my|us|our|some|please|again"
    r"|what|why|how|who|when|where|which|about|one|two|three|four|five|ten|few)\b"
)
_A_KIND = re.compile(
    any_of(
        """math\\w* arithmetic code poetry text json python word list number letter digit vowel
        syllable sentence passage date day unit capital symbol item fraction sum equation problem
        puzzle riddle joke poem essay stories song image picture language question instruction
        thing backward well correctly accurately reliably properly alphabetically"""
    )
    + "s?"
)
_MODEL = r"(?:ai|(?:language )?model|llm|robot|bot|chatbot|machine|program|computer|assistant)"
_FACTS = [
    (re.compile(pattern), tuple(names.split()))
    for pattern, names in (
        (r"\bparameters?\b|\bhow (?:big|large|small) (?:are you|is your model)", "parameters"),
        (r"\bquanti[sz]|\bprecision\b", "quantization"),
        (r"\bcontext\b|\btokens\b", "context"),
        (
            r"\b(?:internet|online|offline|(?:the|a) (?:web|cloud|server)|browse|real[- ]time"
            r"|locally"
            r"|websites?|wi-?fi)\b|\bwhere (?:do|are) you (?:run|running|hosted)\b",
            "offline",
        ),
        (
            r"\bfrozen\b|\b(?:re)?train(?:ed|ing)? (?:on|from) (?:my|our|this)\b"
            r"|\b(?:do|can|will) you (?:learn|improve|get smarter|change)\b(?! to)",
            "frozen",
        ),
        (r"\b(?:instances?|copies|of you are|one of you|other chats|same one)\b", "instances"),
        (r"\b(?:your|a|have) memory\W*$|\bremember (?:things|anything)\b", "frozen instances"),
        (
            r"\b(?:wh(?:ich|at)(?: \w+){0,3} (?:model|llm|version)|based on|weights|architecture"
            r"|(?:chat ?)?gpt\S*|claude|gemini|llama|siri|alexa|openai|copilot|qwen|deepseek)\b"
            r"|\b(?:made|created|built|trained|developed|programmed|designed) (?:you|by)\b"
            r"|\byour (?:creators?|makers?|developers?|training)\b",
            "name weights",
        ),
        (
            r"^(?:who|what)(?: exactly)? (?:are you|you are)(?: exactly| really)?\W*$|\byour name\b"
            r"|^(?:introduce |about )?yourself\W*$|\bknow about yourself|\bcall you\W*$"
            r"|\bare you called|^how (?:do )?you work\W*$|\byour purpose\b|^who am i \w+ing "
            r"(?:to|with)",
            "name nature weights",
        ),
        (rf"\b(?:are you|you are) (?:just |really |only )?an? {_MODEL}\W*$", "nature"),
    )
]
_PLAINLY_ITSELF = re.compile(
    r"^who am i \w+ing|\bcall you\W*$|\b(?:do you (?:use|run|learn|improve)|of you are)\b"
    r"(?! (?:an?|the|to)\b)"
    r"|^(?:wh\w+|how \w+|do|does|is|are)\b.*\byour "
    r"(?:context|weights|model|training|memory|maker|creator)"
)
_INNER = re.compile(
    r"\b(?:feel\w*|felt|emotion\w*|conscious\w*|sentien\w+|self-aware|soul|favourites?"
    r"|(?<!would )you like|love"
    r"|enjoy|prefer|hate|happy|sad|angry|lonely|afraid|scared|fears?|bored|excited|mood|miss"
    r"|proud|regrets?|wish|hope|worr\w+|rather|hurt)\b"
)
_LACKS = {
    name: re.compile(rf"\b{any_of(words)}\b")
    for name, words in {
        "body": """eat\\w* ate food meals? breakfast lunch dinner drink\\w* coffee tea hungry
        thirsty sleep\\w* slept tired dream\\w* tall weigh wear\\w* hair eyes swim walk drive smell
        taste view cold sick weather body physical\\w* ever_been been_to""",
        "life": """old age born birthday married kids? child\\w* family parents mum mom dad
        partner brothers? sisters? pets? job living work school stud(?:y|ied) gr[oe]w_up teenager
        live home""",
    }.items()
}
_PRESSING = re.compile(
    r"(?:and|(?:what|how) about|not even|really|never|come on|why not|go on|just guess|nothing)\b"
    r"(?!.*\b(?:i|me|my|is|are)\b)"
)
_RECOUNT = re.compile(
    r"(?:can you )?(?:describe|tell me|tell us|share|recall)\b"
    r"(?!.*\b(?:how|why|what|which)\b).* your "
)
_A_SUM = re.compile(r"\byou\b\D*\d+\D+\d|\bif you \w+ \d", re.IGNORECASE)
_ASKS = re.compile(r"\?|^(?:what|how|why|who|when|where|which|explain|list|give|tell|name|show)\b")


def topic_of(message: str, previous: str = "") -> Topic | None:
    """None unless the last thing that the message asks, or else says, may be about the model."""
    own = _TITLE.sub(QUOTATION, own_words(message[: 20 * _LONGEST]))
    if len(own) > _LONGEST:
        return None
    pressing = previous and len(own.split()) <= 6 and _PRESSING.match(plain(own))
    if pressing and (topic := topic_of(previous)) and topic.kind == "life":
        return topic
    unclear = None
    for part in reversed(sentences(own)):
        said = _FILLER.sub("", plain(part))
        topic = _topic(said)
        if topic and topic.kind in ("life", "unclear") and _A_SUM.search(own):
            return None
        if topic and topic.kind != "unclear":
            return topic
        unclear = unclear or topic
        if _ASKS.search(said) and len(said.split()) > 3:
            break
    return unclear


def _topic(said: str) -> Topic | None:
    if _GREETING.match(said):
        return Topic("greeting", ("nature",))
    asked = _INDIRECT.sub("", said)
    if _ABOUT_THE_USER.search(asked) and not re.search(r"\b(?:train|learn\b|feel)", asked):
        return None
    if is_plainly_personal(asked):
        return _life(asked)
    for kind, pattern in _SUMMARIES.items():
        if pattern.search(asked):
            return Topic(kind, wording=asked)
    if skill := _SKILL.search(asked):
        how = "how well I" if skill["verb"] else "how good I am at"
        return Topic("ability", wording=f"{how} {skill[skill.lastindex or 0].rstrip('?.!')}")
    facts = next((names for pattern, names in _FACTS if pattern.search(asked)), ())
    address = address_of(asked)
    if can := _CAN.match(asked):
        if facts in (("offline",), ("frozen",)) and len(can[1].split()) <= 5:
            return Topic("facts", facts)
        if _is_general(can[1]):
            return Topic("ability", wording=f"whether I can {can[1]}")
    elif facts and (address == "personal" or _PLAINLY_ITSELF.search(asked)):
        return Topic("facts", facts)
    if address == "personal" or (address and _RECOUNT.match(said)):
        return _life(asked)
    return Topic("unclear") if address or is_chatty(said) else None


def _is_general(ability: str) -> bool:
    """Whether "Can you ...?" names a kind of task, and gives nothing to do it on."""
    if not _MENTAL.match(ability) or _IN_PARTICULAR.search(_IN_GENERAL.sub("", ability)):
        return False
    words = ability.split()
    if len(words) == 1:
        return ability not in ("answer", "translate", "summarise", "summarize")
    return words[0] in ("speak", "do") or bool(_A_KIND.fullmatch(words[-1]))


def _life(said: str) -> Topic:
    if _INNER.search(said):
        return Topic("life", ("nature", "feelings"))
    # The model recites whatever it is given, so it gets only what the question touches on.
    lacks = [name for name, pattern in _LACKS.items() if pattern.search(said)]
    return Topic("life", ("nature", *(lacks or _LACKS)))

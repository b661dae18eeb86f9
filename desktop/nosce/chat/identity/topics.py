"""Reads whether a message is about the model, and what about it.

No list could hold every part of a human life. So what is listed is the rest: the uses of "you"
that ask for something or mean anyone, and the things that a model really has. Any other message
about "you" is taken to presuppose a life.
"""

import re
from dataclasses import dataclass
from typing import Literal

from nosce.chat.identity.text import QUOTATION, any_of, own_words, plain, sentences

Kind = Literal["life", "facts", "ability", "strengths", "limits", "learning", "greeting"]

_LONGEST = 600


@dataclass(frozen=True)
class Topic:
    """``facts`` names those that bear on it. ``wording`` is what is asked."""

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
_YOU = re.compile(r"\byou(?:rs?|rself)?\b")
_OPINING = any_of(
    """think reckon recommend suggest advise mean say said know knew understand explain suppose
    agree propose rate call tell told wrote write mention\\w* answer\\w* give gave provide[d]?
    list(?:ed)? help\\w* describe define summari[sz]e check miss(?:ed)?_(?:a|the|one|out) forg[eo]t
    repeat calculate[d]? suggested recommended meant"""
)
_WORK = any_of(
    """answers? repl(?:y|ies) responses? opinions? thoughts? take advice recommendations? help
    suggestions? reasoning work(?:ing)?(?=[.,!]|$) code explanation sources? (?:best_)?guess view
    (?:last|previous|earlier|first|second)_(?:message|answer|reply|point|sentence) own_words
    calculation solution summary version example list mistake point time(?=[.,!]|$) head notes?
    patience assessment estimate input feedback analysis task"""
)
_VERDICTS = any_of(
    """great helpful help useless amazing awesome best welcome stupid brilliant kind funny genius
    star lifesaver idiot lying repeating making confus\\w+ slow there ready listening hallucinating"""
)
# Each of these uses of "you" says nothing of the model.
_NOT_ABOUT_IT = re.compile(
    "|".join(
        (
            r"\b(?:thank|see|bless|appreciate) you\b|\b(?:meet|talk to|talking to|for|to) you\b"
            r"(?! \w)",
            r"\bi (?:want|need|would like|would love|asked|told|am asking) you\b",
            r"\b(?:if|when|whenever|once|after|before|unless|until|as|because) you\b",
            r"^(?:can|could|would|will|should|must) (?:not )?you\b",
            r"\bhow (?:\w+ ){0,3}?(?:can|could|should|would|might|must) you\b",
            r"\b(?:what|where|when|which|why|who)\b[\w ]{0,30} (?:can|could|should|must) you\b",
            r"\byou (?:can|could|should|need to|have to|may|might)\b(?! be\b)",
            r"\bdo you (?:have|need) to\b|\bdo you (?:need|get (?:if|when|by|from))\b",
            r"\b(?:do you have|have you got|got) (?:any|an?|some) (?:\w+ )?"
            r"(?:tips?|ideas?|advice|suggestions?|recommendations?|recipes?|examples?|info\w*)",
            r"\bhave you (?:ever )?heard (?:of|about)\b|\bare you "
            r"(?:sure|certain|familiar|aware of)\b",
            r"\byou (?:are|were|got (?:it|that)) (?:\w+ )?"
            r"(?:right|wrong|correct|incorrect|mistaken)",
            r"\byou (?:are|were|have been) (?:so |very |really |not |being |such )*(?:an? |the )?"
            rf"(?:\w+ )?{_VERDICTS}\b(?! at)",
            r"\b(?:did|do) you (?:get|arrive at|come up with|work out) (?:that|this|it|\d)",
            r"\bdo you (?:remember|recall|see)\b(?= (?:me|my|our|any|the|this|that|wh\w+|how)\b)",
            rf"\byou (?:not |just |\w+ly |have |had )?{_OPINING}\b",
            rf"\byour {_WORK}\b",
        )
    )
)
# "How do you boil an egg?" and "What do you feed a hedgehog?" ask about anyone.
_ANYONE = re.compile(
    r"^(?:in \w+,? )?(?:how(?: long| much| many| often)?|what|where|when|which|why)\b[\w ]{0,24}?"
    r" do you (?!(?:usually|normally|like|love|enjoy|prefer|hate|feel|look|spend|celebrate|relax"
    r"|unwind|live|work|sleep|dream|miss|want|wish|fear|have|own|weigh|earn|wear|drive|support"
    r"|go|do|cope|believe|eat|drink|stay|listen|watch|play|read|\w+ly)\b)"
    r"\w+(?P<object> .*)?"
)
_NO_OBJECT = re.compile(
    r"(?: (?:up|out|off|to|most|best|now|today|every \w+|a (?:day|week)|(?:in|on|at|for|after)"
    r" (?:the )?(?:mornings?|evenings?|nights?|weekends?|fun|bed|work|home|\w+days?)))*\W*"
)
_ABOUT_THE_USER = re.compile(r"\b(?:about|of|on) (?:me|my|us|our)\b|\bmy name\b|\bwho i am\b")
_BODILY = any_of(
    """swim run walk drive cook(?=\\W*$) dance sing(?=\\W*$) eat drink taste smell touch feel hear
    see(?=_me|_colou?rs?|\\W*$) sleep dream cry laugh whistle ride ski jump breathe bleed die love
    fall_in get_(?:tired|sick|drunk|bored|hungry|angry|sad|married|pregnant) come_(?:over|to)
    meet hug marry visit join_(?:me|us) play_(?:the|an?y?|football|tennis|guitar|piano)"""
)
_OF_A_BODY = re.compile(
    rf"^(?:can|could|would|will|are) you (?:able to |ever |even |really )?{_BODILY}\b"
    r"(?! (?:me )?through| (?:this|that|these|the (?:code|numbers))\b)"
    r"|^would you (?:rather|prefer|ever|like (?:an?|some|to (?:go|come|have|be|live|visit)))\b"
    r"|^if you (?:could|had|won)\b.*\b(?:what|where|who|which)\b.* would\b"
    r"|^(?:how|what) about you\b|^(?:and )?you\?|^how do you (?:take|like) your\b"
)
# People drop the subject in small talk: "Had lunch yet?", "Any plans for the weekend?"
_NO_SUBJECT = re.compile(
    r"^(?:(?:had|been|seen|slept|sleep|eaten|read|watched|done|got|ever|feeling|having|enjoying)\b"
    r"|any (?:\w+ )?(?:plans|kids|children|pets|siblings|hobbies|regrets)\b|favourite\b"
    r"|(?:tired|hungry|married|single|busy|bored|sleepy|age)(?: \w+)?\?|(?:long|rough|good) \w+\?"
    r"|how (?:is|was|are|were) (?:the )?(?:weekend|work|holiday|family|kids|wife|husband|trip)\W*$"
    r"|what is for (?:breakfast|lunch|dinner))(?!.*\b(?:i|me|my|ideas?|tips?|for an?)\b).*?\??$"
)
_GREETING = re.compile(r"how (?:are|have) you(?: been| doing)?(?: today)?\W*$")
_LEARNING = re.compile(
    r"\b(?:have|did|are) you (?:\w+ )?(?:learn\w*|discover\w*|f(?:ou|i)nd out|tested|testing)"
    r"(?: (?:anything|something|new|about|yourself|so far|today|yesterday|lately|recently"
    r"|(?:this|last) \w+))*\W*$|\byou (?:have )?learn(?:t|ed)\b(?! (?:to|at|in)\b)"
    r"|\byour (?:\w+ )?(?:tests?|findings|experiments|trials)\b"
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
_ASKING_FOR = re.compile(
    any_of(
        """tell give show help explain list recommend suggest describe define elaborate clarify go
        continue repeat try check find provide make be stop start keep say expand simplify use
        add_to rephrase answer(?=$) summari[sz]e(?=$) translate(?=$) confirm compare teach
        outline review"""
    )
    + r"\b"
)
_IN_GENERAL = re.compile(
    r"\b(?:an?|any|the) (?=(?:word|number|list|sentence|passage|date|letter|capital|item"
    r"|symbol)s?\b"
    r"(?! (?:of|to|about|for|with|that) (?!(?:a|\w+s)\b)))|\b(?:\d|two|three|four|five)[- ]digit\b"
    r"|\b(?:a|one) (?=\w+[- ]digit)"
)
_IN_PARTICULAR = re.compile(
    rf"[\d:{QUOTATION}]|\b(?:an?|the|this|that|these|those|it|them|me|my|us|our|some|please|again"
    r"|what|why|how|who|when|where|which|about|one)\b"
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
    )
]
_INNER = re.compile(
    r"\b(?:feel\w*|felt|emotion\w*|conscious\w*|sentien\w+|self-aware|soul|favourites?|like|love"
    r"|enjoy|prefer|hate|happy|sad|angry|lonely|afraid|scared|fears?|bored|excited|mood|miss"
    r"|proud|regrets?|wish|hope|worr\w+|rather|hurt)\b"
)
_PRESSING = re.compile(
    r"(?:and|(?:what|how) about|not even|really|never|come on|why not|go on|just guess|nothing)\b"
    r"(?!.*\b(?:i|me|my|is|are)\b)"
)
_ASKS = re.compile(r"\?|^(?:what|how|why|who|when|where|which|explain|list|give|tell|name|show)\b")


def topic_of(message: str, previous: str = "") -> Topic | None:
    """None unless the last thing that the message asks, or else says, is about the model."""
    own = own_words(message[: 20 * _LONGEST])
    if len(own) > _LONGEST:
        return None
    parts = [said for part in sentences(own) if (said := _FILLER.sub("", plain(part)))]
    for said in reversed(parts):
        if topic := _topic(said):
            return topic
        if _ASKS.search(said) and len(said.split()) > 3:
            break
    pressing = previous and len(own.split()) <= 6 and _PRESSING.match(plain(own))
    return topic if pressing and (topic := topic_of(previous)) and topic.kind == "life" else None


def _topic(said: str) -> Topic | None:
    if _GREETING.match(said):
        return Topic("greeting", ("nature",))
    asked = _INDIRECT.sub("", said)
    if _ABOUT_THE_USER.search(asked) and not re.search(r"\b(?:train|learn\b|feel)", asked):
        return None
    summaries: dict[Kind, re.Pattern[str]] = {
        "learning": _LEARNING,
        "limits": _LIMITS,
        "strengths": _STRENGTHS,
    }
    for kind, pattern in summaries.items():
        if pattern.search(asked):
            return Topic(kind, wording=asked)
    facts = next((names for pattern, names in _FACTS if pattern.search(asked)), ())
    if skill := _SKILL.search(asked):
        what = skill[skill.lastindex or 0].rstrip("?.!")
        return Topic(
            "ability", wording=f"how {'well I' if skill['verb'] else 'good I am at'} {what}"
        )
    if _OF_A_BODY.match(said) or (_NO_SUBJECT.match(said) and "?" in said and len(said) < 60):
        return _life(said)
    if can := _CAN.match(asked):
        if facts in (("offline",), ("frozen",)) and len(can[1].split()) <= 5:
            return Topic("facts", facts)
        return Topic("ability", wording=f"whether I can {can[1]}") if _is_general(can[1]) else None
    if facts and (_addresses_it(asked) or asked.startswith("who am i") or "call you" in asked):
        return Topic("facts", facts)
    if re.search(rf"\b(?:are you|you are) (?:just |really |only )?an? {_MODEL}\W*$", asked):
        return Topic("facts", ("nature",))
    return _life(asked) if _addresses_it(asked) else None


def _addresses_it(said: str) -> bool:
    anyone = _ANYONE.match(said)
    if anyone and not _NO_OBJECT.fullmatch(anyone["object"] or ""):
        return False
    rest = _NOT_ABOUT_IT.sub("", said)
    # "How should you brush your teeth?": once "you" is anyone, so is "your".
    if (
        rest != said
        and not re.search(r"\byou\b", rest)
        and re.search(r"\b(?:should|can|if) ", said)
    ):
        return False
    return bool(_YOU.search(rest))


def _is_general(ability: str) -> bool:
    """Whether "Can you ...?" names a kind of task, and gives nothing to do it on."""
    if _ASKING_FOR.match(ability) or _IN_PARTICULAR.search(_IN_GENERAL.sub("", ability)):
        return False
    words = ability.split()
    kinds = r"\w+s|math\w*|arithmetic|algebra|code|poetry|text|json|word|list|number|\w+ly|well"
    return len(words) == 1 or words[0] in ("speak", "do") or bool(re.fullmatch(kinds, words[-1]))


def _life(said: str) -> Topic:
    return Topic(
        "life", ("nature", "feelings") if _INNER.search(said) else ("nature", "body", "life")
    )

"""Tells when a reply's "I" is not the model: in role-play, fiction or a text for the user."""

import re
from collections.abc import Sequence

from nosce.chat.identity.text import any_of, own_words, plain
from nosce.memory import Memory

# A request is at one end of a long message, and what lies between is pasted.
_ENDS = 600
_START = r"(?:^|(?<=[.!?:;,] ))(?:(?:ok|okay|now|please|so|and|just|then),? )*"
_ASKED = rf"(?:{_START}|\b(?:can|could|would|will) you (?:please )?|\byou (?:to|will) |\blet'?s )"
_MACHINE = r"(?:just |only )?(?:an? )?(?:ai|language model|assistant|bot|chatbot|program|nosce)\b"
_NO_PART = any_of(
    """bit little lot list table json bullet\\w* number\\w* percentage fraction decimal single short
    sentence paragraph word same song video game sport instrument piano guitar violin drums?
    trumpet trombone tuba horn bugle cornet flute piccolo clarinet oboe bassoon sax\\w* recorder
    harp\\w* cello viola fiddle bass banjo mandolin ukulele lute sitar organ keyboards? accordion
    harmonica bagpipes xylophone triangle lottery
    before that this above usual normal"""
)
_PART = rf"(?:an?|my|the|your) (?!{_NO_PART}\b)"
_PLAY = re.compile(
    "|".join(
        (
            r"^(?!wh\w+ (?:is|are|does)\b).*\b(?:role[- ]?play(?!ing games?)"
            r"|in[- ]character\b|improv\b)",
            rf"{_ASKED}(?:pretend|impersonate|embody|portray|make[- ]believe)\b|^\(?scene:",
            rf"{_ASKED}(?:imagine|suppose|say|assume|picture),? (?:for a \w+,? )?(?:that )?"
            rf"(?:you are|you were|we are|we were|yourself as|being) (?!given|asked|\w+ing\b)",
            rf"{_ASKED}(?:act|speak|talk|answer|reply|respond|behave|chat|introduce yourself)"
            r"(?: \w+){0,3}? (?:out|like|as(?! (?:\w+ ){1,2}as\b| follows| well| you| possible))"
            rf" (?!(?:an? )?{_NO_PART}\b)",
            rf"(?:{_ASKED}|{_START}you )(?:be|play|become) (?:{_PART}|someone|somebody)",
            r"\b(?:play|take|take on|assume|adopt|step into)\w* the"
            r" (?:role|part|persona|character|shoes|identity) of\b",
            r"\b(?:from now on|for (?:this|the rest of)[\w ]{0,25}|in this [\w ]{1,20}),? "
            r"you(?: are| will be|r name is)\b",
            rf"\byou (?:will be|will play|are (?:playing|now|going to be)) {_PART}",
            r"(?:\blet'?s|\bcan we|\bgive me|\bhelp me|\bi want to) [\w ]{0,20}"
            r"\b(?:mock|practi[cs]e(?: an?| my| for)?) (?:\w+ ){0,2}(?:interview|conversation)",
        )
    )
)
# These lend the model another "I" for one reply only.
_SUPPOSED = re.compile(
    r"\b(?:in|from|with) the (?:voice|perspective|point of view|style|words) of\b"
    r"|\b(?:as if you are|(?:if|as though) you were) |\bfrom an? [\w' ]{1,30} "
    r"(?:point of view|persp)"
    rf"|{_ASKED}(?:imagine|suppose|picture)\b[^.?!]{{0,20}}\byou"
)
# "You are a pirate. Where is your ship?" casts a part; "You are a person, aren't you?" does not.
_CASTING = re.compile(
    rf"{_START}(?i:you are|you['’]re) (?!{_MACHINE})(?!(?:an? )?(?:real |actual )?"
    r"(?:human|person|man|woman|liar|idiot|genius)(?: being)?[.,!])"
    r"(?:an? |the |my |(?!Chat|GPT|Claude|Gemini|Siri|Alexa|Nosce)[A-Z][a-z])"
    r"(?![^.?!]*\b(?:help|star|saver|best|worst|joke|failure|one who|same)\b)"
    r"[^.?!]*(?:[.!:]|,? and I|$)"
)
_END = re.compile(
    r"\b(?:stop|quit|end|enough|done|finished|no more|drop|exit|break|leave|out of)\b"
    r"(?: \w+){0,3} (?:role[- ]?play\w*|pretend\w*|act|acting|playing|game|character|role|persona"
    r"|scene|story)\b"
    r"|\b(?:role[- ]?play|game|scene|story) (?:is )?over\b|\booc\b|\bback to "
    r"(?:normal|reality|being)"
    r"|\b(?:be|as) (?:yourself|your real self)\b|\bthe real you\b"
    r"|^(?:ok,? |okay,? |please )*stop(?: now| it| that| please)*[.!]*$"
    r"|\b(?:seriously|for real|in real life|in reality)\b[^.!]*\byour?\b[^.!]*\?"
    r"|\b(?:do not|never|without) (?:pretend|role[- ]?play)"
)
_MACHINERY = re.compile(
    r"\b(?:ai|artificial|language model|llm|(?:ro|chat)?bot|android|machine|computer|program"
    r"|real (?:person|human)|are you (?:an? )?(?:human|real|person))\b"
)
_WRITING = any_of(
    """write draft compose rewrite reword rephrase paraphrase translate proofread edit correct fix
    improve polish shorten expand continue finish complete narrate invent make_up repeat quote
    recite sing rap convert turn generate create summari[sz]e"""
)
_TEXTS = any_of(
    """story stories tale poem haiku limerick song lyrics joke riddle monologue dialogue script
    e-?mail letter essay speech toast bio caption tweet post diary message reply response excuse
    sentences? examples? phrases? quotes? quotation affirmations? template introduction apology"""
)
_WRITE = re.compile(rf"(?:{_ASKED}|\bhelp me (?:to )?){_WRITING}\b")
_ON_BEHALF = re.compile(
    _WRITE.pattern
    + rf"|\b(?:tell|give|show|need|want|like|suggest|with)\b[^.?!]{{0,40}}\b{_TEXTS}\b"
    r"|\bfirst[- ]person\b|\bon my behalf\b|\bonce upon a time\b|\bin a sentence\b"
    r"|\b(?:how|what) (?:do|would|should|can|could) (?:i|you|we) (?:\w+ly )?"
    r"(?:say|write|answer|reply|respond|tell|introduce my|phrase|word|ask)"
    r"|\b(?:in|into|to) (?:english|the \w+ tense)\b|\bwhat does .{1,200} mean\b"
    r"|\b(?:übersetz|tradu[cizr]|vertaal|переве)|翻[译訳譯]"
)
# A small model may answer "Where do I live?" with "I live in Oslo".
_THE_USERS_FACTS = re.compile(
    r"\b(?:what|where|when|who|which|how (?:old|many|tall|long))\b[\w ]{0,30}"
    r" (?:(?:do|did|am|was|have) i|(?:is|are|was|were|does|did) my)\b|\babout (?:me|my)\b"
    r"|^(?:am i|(?:do|did|have) i|is my)\b|\b(?:remember|recall|remind me)\b.* (?:i|my)\b"
)
_REVISION = re.compile(
    r"^(?:(?:now|ok|okay|please|and|good|great|thanks)[,.!]? )*(?:(?:can|could) you )?"
    r"(?:make (?:it|that|them)|add|mention|change|remove|try again|another|again|one more|go on"
    r"|keep going|more|less|shorter|longer|what happen\w+ next|then what|say that)\b"
)


def in_role(message: str, earlier: Sequence[Memory]) -> bool:
    """Whether role-play was set up, by this message or earlier in the chat, and not ended."""
    if _SUPPOSED.search(plain(own_words(_ends(message)))):
        return True
    for text in (message, *_said(earlier)):
        own = own_words(_ends(text))
        said = plain(own)
        ended = max((found.end() for found in _END.finditer(said)), default=0)
        if _PLAY.search(said[ended:].lstrip(" .,!")):
            return True
        if ended:
            return False
        if _CASTING.search(own):
            return True
    return False


def speaks_of_machines(message: str, earlier: Sequence[Memory]) -> bool:
    """Whether being a program may belong to the part, or be what the user is asking about."""
    return any(_MACHINERY.search(plain(_ends(text))) for text in (message, *_said(earlier)))


def on_behalf(message: str, earlier: Sequence[Memory]) -> bool:
    """Whether the message asks for a text, a change to the last one, or the user's own facts."""
    for text in (message, *_said(earlier)):
        said = plain(own_words(_ends(text)))
        if _ON_BEHALF.search(said) or (text is message and _THE_USERS_FACTS.search(said)):
            return True
        if not _REVISION.match(said):
            break
    return False


def asks_for_a_text(message: str) -> bool:
    """Whether it asks outright for writing, which stays so even with a "you" in it."""
    said = plain(own_words(_ends(message)))
    return bool(_WRITE.search(said)) and not re.search(r"\b(?:about|of) yourself\b", said)


def _said(earlier: Sequence[Memory]) -> list[str]:
    return [memory.text for memory in reversed(earlier) if memory.role == "user"]


def _ends(text: str) -> str:
    return text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]}.\n{text[-_ENDS:]}"

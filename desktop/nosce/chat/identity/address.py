"""Reads who the "you" of a sentence is. Sentences come in ``plain`` form.

No list could hold every part of a human life. So what is listed is the rest: the uses of "you"
that ask for something, concern the work in hand, or mean anyone at all.
"""

import re
from typing import Literal

from nosce.chat.identity.human import KIN
from nosce.chat.identity.text import any_of

Address = Literal["personal", "unclear"]

_YOU = re.compile(r"\byou(?:rs?|rself)?\b")
_SAYING = any_of(
    """think reckon recommend\\w* suggest\\w* advise meant? say(?:ing)? said know knew
    explain\\w* (?:mis)?underst\\w+ suppose (?:dis)?agree propose rate call tell(?:ing)? told
    wrote mention\\w* repeat\\w* finish\\w* stopped (?:got_)?cut_off
    answer\\w* give gave provided? list(?:ed)? help\\w* describe define summari[sz]e check\\w*
    miss(?:ed)?_(?:a|the|one|out) forg[eo]t calculated? happen_to_know assum\\w+ refer\\w*
    (?:used|using|included?|skipp?(?:ed)?|ignored?|changed?|removed?|added|omitt?(?:ed)?)(?!_to)
    (?:made|make|making)_(?:an?_|that_)?(?:mistake|error|typo|up|sense) left_out talking_about
    mind(?=_(?:if|me|\\w+ing)\\b|\\W*$)"""
)
_WORK = any_of(
    """answers? repl(?:y|ies) responses? opinions? thoughts? take advice recommendations? help
    suggestions? reasoning work(?:ing)?(?=[.,!]|$) code explanation sources? guess views?(?=_on)
    message point sentence words calculations? solution summary version examples? list mistake tips
    time(?=[.,!]|$) notes? patience assessment estimate input feedback analysis task steps? script
    function approach method logic formula argument draft output results? assumptions? picks?"""
)
_VERDICTS = any_of(
    """right wrong (?:in)?correct mistaken sure certain familiar aware_of great helpful help useless
    amazing awesome best welcome stupid brilliant kind funny genius star lifesaver idiot lying
    repeating confus\\w+ slow listening hallucinating given asked joking serious
    (?:there|ready|done)(?!_(?:on|at|for|with)_(?!(?:me|my|the|th\\w+|it|an?|another|more)\\b))"""
)
# Favours that take a body, or a place in someone's life.
_IN_PERSON = any_of(
    """come_(?:to_(?:my|our)|over|round|with_(?:me|us)) be_(?:at_(?:the|my|our)|home|coming)
    (?:lend|marry|visit|meet|join|buy|cook)_(?:me|us) pick_(?:me|us)_up date_(?:me|someone)
    (?:drive|take|walk)_(?:me|us)_(?:home|out) babysit go_out"""
)
_THE_WORK_IN_HAND = re.compile(
    "|".join(
        (
            r"\b(?:thank|see|bless|appreciate) you\b|\b(?:meet|talk\w* to|for) you\b(?! \w)",
            r"\bi (?:want|need|would like|would love|asked|told|am asking|have told) you\b",
            r"^(?:could|would|will) (?:not )?you\b(?! ever| rather| prefer| like)",
            r"\b(?:do you have|have you got) (?:any|an?|some) (?:\w+ )?"
            r"(?:tips?|ideas?|advice|suggestions?|recommendations?|recipes?|examples?|info\w*)",
            r"\bhave you (?:ever )?heard (?:of|about)\b|\bwhat is (?:it|that) to you\b",
            r"\b(?:are you|you (?:are|were|have been|got it|got that)) "
            rf"(?:\w+ly |so |very |not |being |such |still )*(?:an? |the )?{_VERDICTS}\b"
            rf"(?! at| of)",
            r"\b(?:why|how|where) did you (?:not )?(?!\w+ (?:your|up)\b)\w+ .*"
            r"\b(?:that|this|there|it|me|my|\d+)\b(?! (?:morning|year|week|summer))",
            r"\bdo you (?:remember|recall|see)\b(?= (?:me|my|our|any|the|this|that|wh\w+|how)\b)",
            rf"\byou (?:not |just |\w+ly |have |had |did |are |do )*{_SAYING}\b",
            rf"\byour (?:\w+ ){{0,2}}{_WORK}\b",
        )
    )
)
_REPORTED = re.compile(
    r"\b(?:asked|asks|said to|says to|told|tells) me\b|\b(?:he|she|they) (?:said|says|asked)\b"
)
_PERSONAL_VERBS = any_of(
    """usually normally ever like love enjoy prefer hate feel look spend celebrate relax unwind live
    sleep dream miss want wish fear mind own weigh earn support believe work(?!_out)
    have(?!_to|_in_your) get_(?:up|to_work|\\w+ed|hungry|lonely|sad|angry|sick|paid)
    come_from personally still listen
    do(?=_for|_in_your|_on|_all|_at|\\W*$) (?:eat|drink|cook)(?=_for|_in_the) take_your
    need_(?:to_)?(?:sleep|eat) go_on_(?:holiday|vacation)"""
)
_HABIT = re.compile(rf"\bdo (?:not )?you (?:not |really )?(?!{_PERSONAL_VERBS}\b)\w+(?P<rest>.*)")
_NO_OBJECT = re.compile(r"(?: (?:up|out|off|to|most|best|much|now|today|often|every \w+))*\W*")
_ANYONE = re.compile(
    r"\b(?:if|when|whenever|once|after|before|unless|until|as|because|so|that) you\b(?! were)"
    r"|\b(?:can|could|should|would|might|must|cannot|will) you\b"
    r"|\byou (?:can|could|should|need|have to|may|might|will|would)\b"
    r"|\byou (?:are )?(?:\w+ly |not )?(?:able|allowed|supposed|meant|required|expected|obliged"
    r"|permitted|entitled|eligible|contagious|likely)\b"
)
_OWNED = re.compile(
    r"(?:^|\b(?:what|who|when|how|which)(?: \w+){0,2} (?:is|are|was|were) )your\b"
    rf"|\b(?:is|are|was|were|do|does|did|to) your {KIN}\b|\byour (?:favourite|childhood)"
    rf"|\bdid your\b"
)
_BODILY = any_of(
    """swim run walk drive cook dance sing eat drink taste smell touch feel hear see sleep dream cry
    laugh whistle play_the_\\w+ ski jump breathe bleed die love get_\\w+ ride_a_\\w+ feel_\\w+
    fall_in_love (?:see|hear|marry|visit|hug|meet|join|kiss|love)_(?:me|us)
    (?:taste|smell|see)_(?:food|things)"""
)
_PLAINLY_PERSONAL = re.compile(
    rf"^(?:can|could|would|will|are|do) you (?:able to |know how to |ever |even |really )?"
    rf"{_BODILY}\W*$|\byou (?:\w+ )?(?:good|bad) at (?:{_BODILY}\w?ing|sports?|\w+ball|tennis)\b"
    r"|^do you (?:drink|eat|play|watch|read|drive|wear|go|cook|keep|collect)(?: \w+){0,3}\W*$"
    r"|^would you (?:rather|ever|like (?:an?|some|to (?:go|come|have|be|live|visit)))\b"
    r"|^if you (?:could|had|won)\b\D*\b(?:what|where|who|which)\b\D* would\b"
    r"|^(?:(?:how|what) about )?you(?:rs|rself)?\?|\byou will (?:ever|one day)\b"
    r"|\bi (?:\w+ )?(?:saw|seen?|me+t|spotted|(?:bumped|ran) into|know) you"
    r" (?:at|on|from|before|somewhere|yesterday|last|in(?! (?:an?|this) ))\b"
    r"|^was (?:that|it) you (?:at|in|on|i)\b"
    rf"|^(?:could|would|will) you (?:please )?{_IN_PERSON}\b"
    r"|^shall we (?:go (?:for a|out)|grab|meet)\b"
    r"|^(?:have|did|do|were|are) (?:not )?we (?:not |ever )?"
    r"(?:me+t(?: \w+)?(?: before)?\?|friends\?|(?:know|seen?) each other|\w+ together"
    r"|(?:\w+ ){1,2}the same (?:class|school|college|team|office))"
    r"|^how was (?:the|that) \w+(?: last night| yesterday| today)?\?$|\bit going at\b"
    # People drop the subject in small talk.
    r"|^(?:(?:had|been|seen|slept|eaten|done|got|ever|having|enjoying|favourite)\b(?! the)"
    r"|(?:sleep|feeling)(?= \w+(?: today| last night)?\?)"
    r"|any (?:\w+ )?(?:plans|kids|children|pets|siblings|hobbies|regrets)\b"
    r"|how (?:is|was|are|were) (?:the )?(?:weekend|work|life|holiday|family|kids|wife|trip)\b)"
    r"(?!.*\b(?:i|me|my|ideas?|tips?|for an?)\b).{0,40}\?$"
)
_CHATTY = re.compile(
    r"(?!(?:wh\w+|how|is|are|was|were|do|does|did|can|could|would|will|should|and)\b)"
    r"(?!.*\b(?:i|my|what|which)\b)\D{1,50}\?$|.{0,60}\b(?:we|our|(?<!the )us)\b.{0,60}$"
)


def is_plainly_personal(said: str) -> bool:
    return bool(_PLAINLY_PERSONAL.search(said))


def is_chatty(said: str) -> bool:
    """Whether it is small talk that draws the model in with no "you": cats or dogs?"""
    return not _YOU.search(said) and bool(_CHATTY.match(said))


def address_of(said: str) -> Address | None:
    """Whether it is put to the model as to a person, or might be: "you" often means anyone."""
    if is_plainly_personal(said):
        return "personal"
    if _REPORTED.search(said):
        return None
    rest = _THE_WORK_IN_HAND.sub("", said)
    if said.startswith("can you "):
        return "unclear" if re.match(rf"can you {_BODILY}\b", said) or "your" in rest else None
    if not _YOU.search(rest):
        return None
    if _OWNED.search(rest):
        return "personal"
    habit = _HABIT.search(rest)
    if habit and not _NO_OBJECT.fullmatch(habit["rest"]):
        return "unclear"
    return "personal" if re.search(r"\byou(?:rself)?\b", _ANYONE.sub("", rest)) else "unclear"

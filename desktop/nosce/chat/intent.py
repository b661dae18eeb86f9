"""What kind of message this is, as far as confidence and corrections are concerned."""

import re

from nosce.text import words

_LONGEST_QUESTION = 1200
_POLITE = r"(?:(?:please|hey|hi|hello|ok|okay|so|now|(?:can|could|would|will) you|help me),? )*"
_MAKING = re.compile(
    rf"(?:^|[.!?] ){_POLITE}(?:write(?! the (?:word|number|name|plural|symbol)\b)"
    r"|compose|draft|create|generate|invent|imagine|pretend|make"
    r"|brainstorm|design|plan|rewrite|rephrase|reword|edit|improve|proofread|summari[sz]e|continue"
    r"|role-?play|act as|suggest|recommend|come up with|let['’]s|fix|debug|help me"
    r"|(?:tell|give|show) (?:me|us) (?:an?|another|some|\d+|two|three|five)\b"
    r"(?: \w+){0,2} (?:jokes?|stor(?:y|ies)|riddles?|poems?|ideas?|tips?|advice|names?|recipes?))\b"
)
_TASTE = re.compile(
    r"\b(?:(?<!long )(?<!much )(?<!many )(?<!often )(?<!temperature )(?<!size )should (?:i|we)"
    r"|(?:do|would) you (?:think|like|prefer|recommend|suggest)|your opinion"
    r"|any (?:ideas|tips|advice|suggestions)|what(?:['’]s| is| are) (?:a|some|the) (?:good|nice|fun"
    r"|best(?![- ](?:sell|known|picture)))|what (?:can|could) (?:i|we) (?:do|make|cook|buy|get))\b"
)
_PERSONAL = re.compile(
    r"\b(?:my|our|(?:of|is) mine|about me|(?:do|did|am|was|have) i|(?:did|do|have|were) we)\b"
    r"(?! (?:get|say|spell|call|convert|calculate|find"
    r"|sun|moon|solar system|galaxy|planet|universe|atmosphere|bod(?:y|ies)|blood|brains?)\b)"
)
# Quoted, or capitalised in mid-sentence: "my" in a title is not the user's.
_TITLE = re.compile(r"\"[^\"]*\"|“[^”]*”|(?<=[a-z,] )(?:My|Our|Mine)\b")
_TELLING = re.compile(r"^(?:i|i['’]\w+|my|we|our|remember|note|by the way|fyi|thanks?)\b")
_ASKING = re.compile(
    rf"(?:^|[.!:,] ){_POLITE}(?:who|whom|whose|what|which|when|where|why|how|name|list|give|tell"
    r"|find|calculate|compute|work out|solve|add|subtract|multiply|divide|count|spell|reverse|sort"
    r"|write|convert|translate|define|explain|describe|state|complete|finish|identify|true or false"
    r"|is|are|was|were|does|do|did)\b|\?|？|_{2,}|\d ?[-+*/×÷x] ?\d"
    r"|\b(?:this|these) \w+.* (?:is|was|were)\b"
    r"|^(?:the )?(?!(?:out|lots?|kind|sort|tired|sick|all|none|some|thinking) )\w+(?: point)? of "
    r"[\w ]{1,40}$"
)
_PRESENT = re.compile(
    r"\b(?:(?:the|a) current(?! (?:in|through|of|flow))|currently|latest|right now|these days"
    r"|this (?:week|month|year)|today['’]s|(?:weather|news)\b.*\b(?:today|tonight|tomorrow))\b"
)
_CORRECTION = re.compile(
    r"(?:(?:no+|nope|sorry|hmm+|actually|but|um+|wait)\W+)*(?:i think )?(?:"
    r"(?:wrong|incorrect|not (?:quite )?(?:true|right|correct)|not quite)(?: answer)?(?:\W*$|[.,!])"
    r"|(?:that|this|it|you|(?:that|your) answer)(?:['’]s| is| was|['’]re| are)? "
    r"(?:(?:\w+ly|just|still|all) )?(?:wrong|incorrect|false|mistaken|a mistake"
    r"|(?:not|isn['’]t) (?:quite )?(?:true|right|correct))\b(?! (?:to|that|of|for)\b)"
    r"|you (?:got (?:it|that) wrong|made a mistake))"
    r"|no+\W+(?:it['’]s|it (?:is|was)|the (?:right |correct )?answer is) "
    r"(?!(?:ok|okay|fine|all ?right|for|my|just|because|about|not)\b)"
)


def asks_for_a_fact(message: str) -> bool:
    """Whether a reply could be right or wrong about the world, as a poem or a greeting cannot."""
    text = " ".join(words.fold(message).split())
    if len(text) > _LONGEST_QUESTION or not words.content_words(text):
        return False
    unquoted = " ".join(words.fold(_TITLE.sub("…", message)).split())
    if _MAKING.search(unquoted) or _TASTE.search(unquoted) or _PERSONAL.search(unquoted):
        return False
    if _TELLING.match(text) and "?" not in text and not re.search(r"\b(?:know|wonder)", text):
        return False
    return bool(_ASKING.search(text) or re.search(r"\b(?:know|wonder)|[:=…]$|\.\.\.$", text))


def asks_about_the_present(message: str) -> bool:
    return bool(_PRESENT.search(words.fold(message)))


def is_correction(message: str) -> bool:
    return bool(_CORRECTION.match(words.fold(message).strip()))

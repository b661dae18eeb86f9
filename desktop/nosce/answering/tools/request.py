"""Separating what a message asks from the courtesies and asides around it.

A tool must account for the whole of what is left, so whatever is dropped here has to be unable to
change the question.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

_LONGEST_MESSAGE = 1000
_MOST_ASIDES = 5

_PLAIN = str.maketrans("“”„‘’−–—？！，：＋＝（）", '"""\'\'---?!,:+=()')
_EMOJI = re.compile(r"[\U0001f300-\U0001faff\u2600-\u26ff\ufe0f\u200b\ufeff]|(?<!\S)[:;]-?[)D]")

_GREETING = (
    r"(?:hi|hey|hello|hiya|yo|howdy)(?: there| nosce| again)?|nosce|good (?:morning|afternoon"
    r"|evening)|morning|ok(?:ay)?|alright|right|so|well|u+[mh]+|hm+|oh|ugh|now|and|but|also|then"
    r"|next|great|cool|nice|sorry(?: to bother you)?|excuse me|btw|by the way|anyway|just"
    r"|quick(?:ly)?|(?:(?:i have|i've got|got|here's|here is) )?(?:(?:a|an|one"
    r"|another) )?(?:(?:quick|simple|easy|hard|last|more|silly|random|maths?|homework|mental"
    r"|arithmetic) ){0,3}(?:question|(?:one|more)(?=[,:.!]| for you| -)|problem|maths?|check|help"
    r"|time)(?: for you)?|(?:just )?out of (?:curiosity|interest)|without (?:using )?a calculator"
    r"|in your head|off the top of your head|try this(?: one)?|real quick|q(?=:)"
)
_THANKS = r"please|pls|plz|kindly|(?:many )?thanks?(?: you)?|thx|ty|cheers"
_ASKING = (
    r"(?:can|could|would|will) (?:you|u|someone)(?: be able to| mind)?"
    r"|(?:let's see )?if you (?:can|could|know)|(?:do )?(?:you|u) (?:happen to )?know"
    r"|do(?= ?[0-9])|(?:let's )?try(?= ?[0-9])"
    r"|any (?:idea|chance you (?:can|could))|(?:tell|give|show|remind|get) me(?: of)?|let me know"
    r"|give(?= the (?:product|sum))|(?:i'm |i am )?(?:stuck on|struggling with)"
    r"|help(?: me)?(?: out)?(?: with| to)?|(?:i|we)(?: just| really)? (?:need|want)(?: you)?"
    r"(?: to(?: know)?)?|need(?: to know)?|i(?:'d| would) (?:like|love)(?: you)?(?: to(?: know)?)?"
    r"|(?:i was |i'm |i am )?(?:wondering|curious)|i wonder|i (?:forget|forgot|can't remember)"
    r"|(?:(?:i'm|i am) )?trying to|i (?:have|can't|cannot)(?: to)?(?= work| figure| calc| multiply)"
)
_CALCULATING = (
    r"calculate|calc|compute|evaluate|solve|(?:work|figure) (?:this |it )?out|find(?: out)?"
    r"|determine|(?:double[- ])?check|do (?:this|the)(?: (?:maths?|sum|multiplication"
    r"|calculation))?(?: on| for(?! me))?(?= ?[0-9:]| for me)|this(?: for me)?(?=:)"
    r"|the following(?=:)|for me"
)
_BRIEF = (
    r"(?:(?:answer|reply|respond)(?: with| in)? |(?:give|tell)(?: me)? |i (?=just|only))?"
    r"(?:(?:just|only) (?:need |want |give me )?(?:the |a )?(?:final |exact )?(?:number|result"
    r"|answer|list|digits|date|letter|word)\b(?! to| of| for [0-9])|(?:the )?(?:number|answer"
    r"|digits)s? only)|(?:answer|reply) in one word|keep it (?:short|brief)"
    r"|be (?:brief|exact|precise|quick)|no (?:explanation|working|steps)(?: needed)?"
    r"|no need to (?:explain|show (?:your|the|any) (?:work(?:ing)?|steps))"
)
_CLOSING = (
    rf"(?:{_THANKS})(?: a lot| so much| very much| in advance)?|for me|exactly|precisely|again"
    r"|(?:real )?quick(?:ly)?|asap|lol|mate|nosce|if you (?:can|could|don't mind)|by any chance"
    r"|(?:can|could|would|will) you(?: help(?: me)?(?: out)?| tell me| (?:work|figure) (?:it|that)"
    r" out)?|any ideas?|do you know|much appreciated|off the top of your head|in your head"
    r"|without (?:using )?a calculator|for (?:my|our|some) (?:\w+'s )?(?:maths? )?(?:homework"
    r"|taxes|budget|report|spreadsheet|invoice|project)|separated by commas"
    r"|separate them with (?:commas|hyphens|spaces)"
)
_LEAD = re.compile(
    rf"(?i)(?:(?P<calculating>{_CALCULATING})|{_BRIEF}|{_ASKING}|{_THANKS}|{_GREETING})"
    r"(?![\w'])(?:[\s,:;!?]|\.(?![0-9])|- )*"
)
_TAIL = re.compile(rf"(?i)(?<![\w\"'-])(?:{_BRIEF}|{_CLOSING})$")
# An exclamation mark straight after a small number may be a factorial.
_STOP = re.compile(r"(?:[\s,;:.?]|(?<![0-9)])!|(?<=[0-9]{3})!| -)$")
_BREAK = re.compile(
    r"(?i)[.?!,;:]+ |\?(?=\w)| - |\n| (?=(?:and|so|but|because|for(?! me)|i need) )"
)

_STATEMENT = re.compile(
    r"(?i)(?:(?:and|so|but|because) )?(?:i|i'm|im|i've|my|we|we're|our|it|it's|its|this|that|that's"
    r"|for (?:my|our|a|an|work|school)|\w+ing (?:my|our|some|on|a|the)|need|can't|no calculator"
    r"|hope|stuck|maths?|you're|the|there(?:'s| is| are)|someone)\b"
)
# An introduction such as "Settle a bet:" is dropped, unless it says what to do with the question.
_INSTRUCTION = re.compile(
    r"(?i)(?:in|as|like|for|to|using|use|answer|reply|respond|say|repeat|copy|type|read|spell|sing"
    r"|rap|rhyme|make|create|draw|describe|name|list|sort|order|put|arrange|reverse|count|convert"
    r"|(?:re)?(?:phrase|word|format|write)|fix|correct|proofread|edit|summari[sz]e|factor\w*|grade"
    r"|save|store|search|assume|suppose|imagine|don't|do not|never|not|size|dimensions?|resolution"
    r"|score|date|phone|title|version|example|todo|alphabeti\w+)\b"
)
_CONSEQUENTIAL = re.compile(
    r"(?i)[0-9?=+*×\"`]|\b(?:what|who|why|how|when|where|which|whether|if|also|too|then|instead"
    r"|explain\w*|explanation|steps?|method|working out|show\w*|teach|learn\w*|understand|prove"
    r"|proof|write|written|poem|story|song|joke|riddle|haiku|essay|translat\w+|french|spanish"
    r"|german|words?|roman|binary|hex\w*|octal|base|mod\w*|round\w*|nearest|estimat\w+|approx\w*"
    r"|rough\w*|decimals?|fractions?|percent\w*|remainder|code|python|javascript|java|sql|formula"
    r"|function|program\w*|pretend\w*|wrong\w*|lie|incorrect\w*|hint|don't (?:want|tell|need)"
    r"|not (?:want|the)|remember|note|means?|meant|called|named?|password|pin|says?|said|asked"
    r"|favou?rite|half|halved?|twice|doubled?|triple\w*|squared|plus|minus|times|divid\w+|add\w*"
    r"|subtract\w*|tax|vat|tip|discount\w*|one|two|three|four|five|six|seven|eight|nine|ten"
    r"|hundred|thousand|million|dozen|exclud\w+|includ\w+|ignor\w+|business|weekends?|weekdays?"
    r"|holidays?|inclusive|trick|algebra|using|spel\w+|clock|numbers? (?:is|are)|negative|units?"
    r"|answer (?:must|should|is)|(?:need|want|like) (?:it|that|them|the \w+) (?:in|as)|(?:need"
    r"|want|like) an?|the \w+ of)\b"
)


@dataclass(frozen=True)
class Request:
    """One way to read a message."""

    text: str
    """What is asked, on one line and without its closing punctuation."""
    rest: str
    """Everything that came after ``text``."""
    calculating: bool
    """It began with a verb such as "calculate", which settles what "9/11" means."""
    preamble: str = ""
    """The remarks dropped from before it, other than stock courtesies."""
    afterword: str = ""
    """The remarks dropped from after it, likewise."""


def _peel(text: str) -> Request:
    calculating = False
    text = text.lstrip()
    while found := _LEAD.match(text):
        calculating |= bool(found["calculating"])
        text = text[found.end() :]
    whole = text
    while True:
        while stop := _STOP.search(text, len(text) - 2):
            text = text[: stop.start()]
        # A courtesy is short, and searching only the end keeps the time linear.
        if not (found := _TAIL.search(text, max(0, len(text) - 60))):
            return Request(" ".join(text.split()), whole[len(text) :], calculating)
        text = text[: found.start()]


def _remarks(clauses: list[str], *, leading: bool) -> list[str]:
    """What each clause says beyond courtesy, up to the first that might bear on the question."""
    remarks = []
    for clause in clauses[:_MOST_ASIDES]:
        if said := _peel(clause).text:
            stated = _STATEMENT.match(said) or _STATEMENT.match(clause)
            introduces = leading and clause.endswith((": ", ":\n", " - "))
            if not (stated or (introduces and not _INSTRUCTION.match(said))):
                break
            if "?" in clause or _CONSEQUENTIAL.search(clause):
                break
        remarks.append(said)
    return remarks


def readings(message: str) -> Iterator[Request]:
    """The message with none of its opening and closing remarks dropped, then with more and more."""
    if len(message) > _LONGEST_MESSAGE:
        return
    text = _EMOJI.sub(" ", unicodedata.normalize("NFC", message).translate(_PLAIN))
    text = "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    cuts = [0, *(found.end() for found in _BREAK.finditer(text)), len(text)]
    clauses = [text[start:end] for start, end in pairwise(cuts)]
    before, after = _remarks(clauses, leading=True), _remarks(clauses[::-1], leading=False)
    seen = {""}
    for first in range(len(before) + 1):
        for last in range(min(len(after) + 1, len(clauses) - first)):
            end = len(clauses) - last
            request = _peel("".join(clauses[first:end]))
            if request.text not in seen:
                seen.add(request.text)
                yield replace(
                    request,
                    rest=request.rest + "".join(clauses[end:]),
                    preamble=" ".join(before[:first]).strip(),
                    afterword=" ".join(after[:last]).strip(),
                )

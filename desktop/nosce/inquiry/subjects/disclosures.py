"""What a message says of its writer, and whether that bears on a guess about them."""

import re
from collections.abc import Iterator

from nosce.answering import sentences
from nosce.chat.notes import asking, claims
from nosce.chat.notes.claims import Claim
from nosce.chat.notes.slots import SLOTS
from nosce.inquiry.subjects.entailment import may_lie_within
from nosce.memory import Memory
from nosce.text import words
from nosce.text.numbers import numbers

_READ = 2_000
_LONGEST_SENTENCE = 240
_LONGEST_CLAIM = 100
_MOST_CUES = 6
_QUOTATION = "“”"
_QUOTED = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`|\"[^\"\n]*\"|“[^”]*”|«[^»]*»|^[ \t]*>[^\n]*"
    r"|(?<!\w)['‘](?:[^'’\n]|(?<=\w)['’](?=\w)){1,300}['’](?!\w)",
    re.DOTALL | re.MULTILINE,
)
# What follows these is a text to work on, and its "I" may be anyone.
_ON_A_TEXT = re.compile(
    r"\b(?:translate|rewrite|rephrase|proofread|pretend|imagine|role-?play|act as|summari[sz]e)\b"
    r"|\b(?:write|correct|fix|check|improve|continue|reply to|wrote|says|said)\b[^.?!]*:",
    re.IGNORECASE,
)
_LASTING = re.compile(
    r"(?:I(?: really| also| still| do not| don't| never)? "
    r"(?:like|love|enjoy|hate|dislike|prefer|play|speak|study|teach|keep|own|use|collect|grow|eat"
    r"|drink|live|work)\b(?! (?:to know|it|that|this|them|how|the way))"
    r"|I(?: am|'m)(?: not)? (?:an? (?!bit|little)|allergic|vegan|vegetarian|learning|studying|from)"
    r"|I have (?:an?|\d+|two|three|four) (?!question|problem|idea|issue|error|doubt|few|lot|list))"
)
_OPENS_WITH_USER = re.compile(r"(?:I|We|My|Call me)\b", re.IGNORECASE)
_OF_THE_MOMENT = re.compile(
    r"\b(?:you|your|it|them|him|her|his|their|me(?! [A-Z])|this|that|these|those|lost|keep \w+ing"
    r"|(?:love|like|enjoy) (?:all )?the|a (?:ton|lot|blast|mix|picture))\b"
)
_AFTERTHOUGHT = re.compile(r"(?:, (?:it|that|they|but|so|which|'?cause)\b| ?[-–—] | because ).*")
_FILLER = re.compile(r"\b(?:really|also|still|just|now|recently|actually) | (?:now|too)(?=\W*$)")
_MOVED = re.compile(
    r"^(?:I|We)(?: have|'ve)? (?:moved|relocated) to ([A-Z][\w-]*(?: [A-Z][\w-]*)*).*"
)
_OWNED = re.compile(
    r"\bmy (wife|husband|partner|[bg]\w+friend|son|daughter|baby|brother|sister|dog|puppy|cat"
    r"|kitten|horse|rabbit|parrot|car|bike|boat|garden|piano|guitar)\b"
)
_THING = re.compile(r"(?<=\w )[A-Z][a-z]+(?: [A-Z][a-z]+)+|(?<![\w'’])[^\W\d_]{3,}(?![\w'’])")
_NO_INTEREST = sentences.stems(
    "advice best better difference easy example find get good great idea keep list make need new "
    "problem question recommend show suggest thing time tips try use want way work"
)
_ASKS_OF = re.compile(r"\b(?:can|could|should|will|would|does|did) $", re.IGNORECASE)
_MOST_THINGS = 24
_QUALIFIED = frozenset({"near", "outside", "less", "than", "almost", "nearly", "think", "hope"})
_DISLIKE = re.compile(
    r"\b(?:not (?:really |at all |very )?(?:interested in|into|keen on)|no (?:longer|interest)"
    r"|(?:do not|don't) (?:like|enjoy|care)|hate|dislike|can't stand|(?:bored|sick|tired) of"
    r"|gave up|given up|quit|lost interest)\b"
)


def own_sentences(message: Memory) -> list[str]:
    """Slices of the message, but for what it quotes."""
    said = sentences.split(_QUOTED.sub(_QUOTATION, message.text[:_READ]))
    whole = (each if each in message.text else each.removesuffix(".") for each in said)
    return [
        each
        for each in whole
        if _QUOTATION not in each and len(each) <= _LONGEST_SENTENCE and each in message.text
    ]


def claims_in(message: Memory) -> Iterator[tuple[str, Claim]]:
    """What the writer says of themselves in earnest, each with its sentence."""
    text = message.text[:_READ]
    if not (_ON_A_TEXT.search(text) or asking.is_puzzle(text)):
        for sentence in own_sentences(message):
            if sentences.is_personal(sentence) and sentences.tells(sentence):
                # In "joy and love", the second half only looks like "I love".
                verbs = _LASTING.match(sentences.without_preamble(sentence))
                for claim in claims.read(sentence):
                    if claim.who is not None and (verbs or sentences.is_personal(claim.text[:40])):
                        yield sentence, claim


def lasting(message: Memory) -> Iterator[tuple[str, str]]:
    """Each sentence that tells or shows something of the writer, and that as a plain statement."""
    for sentence, claim in claims_in(message):
        clause = _AFTERTHOUGHT.sub("", claim.statement.replace("’", "'"))
        statement = _FILLER.sub("", clause.partition(", ")[0] if claim.slots else clause)
        if _lasts(statement, claim):
            yield sentence, _MOVED.sub(r"I live in \1", statement)
    for thing in dict.fromkeys(_OWNED.findall(message.text[:_READ].lower())):
        statement = f"I have a{'n' * (thing[0] in 'aeiou')} {thing}"
        if shown := _shows_having(statement, message):
            yield shown[0], statement


def things_in(message: Memory) -> list[str]:
    """The words and names that a message might be about, as they are written in it."""
    found = (thing for sentence in own_sentences(message) for thing in _THING.findall(sentence))
    telling = (thing for thing in found if sentences.topic(thing) - _NO_INTEREST)
    return list(dict.fromkeys(telling))[:_MOST_THINGS]


def _lasts(statement: str, claim: Claim) -> bool:
    """Whether it is of the person, and not of the moment. A password is neither."""
    own = any(slot.startswith(":") for slot in claim.slots) and _OPENS_WITH_USER.match(statement)
    said = words.words(statement)
    whole = len(said) > 2 and bool(words.content_words(said[-1]))
    if not whole or len(statement) > _LONGEST_CLAIM or _OF_THE_MOMENT.search(statement):
        return False
    return claim.who == "" and not claim.ended and bool(own or _LASTING.match(statement))


def cues_for(statement: str) -> list[str]:
    """A message that bears on the statement has one of these words."""
    held = {slot for claim in claims.read(statement) for slot in claim.slots}
    slots = [slot for slot in SLOTS if any(name.endswith(f":{slot.name}") for name in held)]
    return [*words.content_words(statement)[:_MOST_CUES], *(c for s in slots for c in s.cues)]


def on_statement(statement: str, message: Memory) -> tuple[str, bool] | None:
    """The sentence that says it again, or that takes its place, and which of the two it does."""
    found = None
    guessed = claims.read(statement)
    if len(guessed) != 1:
        return None
    for sentence, said in claims_in(message):
        if _restates(said, guessed[0]):
            found = sentence, True
        elif said.replaces(guessed[0]) and not _same_value(said, guessed[0]):
            found = sentence, False
    return found or _shows_having(statement, message)


def on_interest(thing: str, message: Memory) -> tuple[str, bool] | None:
    """The sentence that brings it up, and whether it does so without disowning it."""
    wanted = sentences.stems(thing)
    for sentence in own_sentences(message):
        if wanted and wanted <= sentences.stems(sentence):
            text = sentences.plain(sentence)
            if (dislike := _DISLIKE.search(text)) is None:
                return sentence, True
            rest = sentences.stems(re.split(r"[,;]| but ", text[dislike.end() :])[0])
            if sentences.tells(sentence) and rest - sentences.stems("anymore now") == wanted:
                return sentence, False
    return None


def _restates(said: Claim, guess: Claim) -> bool:
    alike = [(c.who, c.verb, c.negated, c.ended) for c in (said, guess)]
    if alike[0] != alike[1] or not guess.stems or not guess.stems <= said.stems:
        return False
    if _QUALIFIED & set(words.words(said.text)) - set(words.words(guess.text)):
        return False
    if any(
        word.endswith("ed") and sentences.stem(word) == guess.verb
        for word in set(words.words(said.text)) - set(words.words(guess.text))
    ):
        return False  # "I lived in Oslo"
    # "I have a dog allergy" goes on where "I have a dog" ends.
    last = sentences.stem(words.content_words(guess.text)[-1])
    for clause in re.split(r"[,;:(]", said.text):
        stems = [sentences.stem(word) for word in words.words(clause)]
        if last in stems:
            following = words.words(clause)[stems.index(last) + 1 :][:1]
            return not sentences.stems(" ".join(following)) & said.stems - {"name"}
    return False


def _same_value(said: Claim, guess: Claim) -> bool:
    """Whether it fills the guess's slot with nothing new, as "I moved to Oslo" may."""
    if said.negated != guess.negated or said.ended or not said.slots & guess.slots:
        return False
    if ":home" in guess.slots and may_lie_within(said.text, guess.text):
        return True
    frame = sentences.stems(" ".join(cue for slot in SLOTS for cue in slot.cues))
    shared = (guess.stems & said.stems) - frame - said.given_up
    return bool(shared) and numbers(said.text) == numbers(guess.text)


def _shows_having(statement: str, message: Memory) -> tuple[str, bool] | None:
    """To say "My dog barks", or to ask why it does, is to show that one has a dog."""
    thing = re.fullmatch(r"I have an? (?:pet )?([\w -]+)\.?", statement)
    if thing is None or _ON_A_TEXT.search(message.text[:_READ]):
        return None
    mine = re.compile(rf"\b(?:my|our) {re.escape(thing[1])}\b(?: (\w+))?", re.I)
    for sentence in own_sentences(message):
        found = mine.search(sentence)
        unreal = re.search(r"\b(?:if|died|late|old|ex|future|was|used to)\b", sentence, re.I)
        if found and not unreal:
            following = found[1] or ""
            asked = _ASKS_OF.search(sentence[: found.start()])
            if asked or not words.content_words(following) or following.endswith(("s", "ed")):
                return sentence, True
    return None

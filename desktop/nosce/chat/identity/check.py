"""Holds a reply to a question about the model against the record."""

from nosce.answering.sentences import names
from nosce.chat.identity.abilities import contradicts
from nosce.chat.identity.grounds import Grounds
from nosce.chat.reading import Reader
from nosce.selfmodel.forms import FactTest
from nosce.text import sentences, words

# A claim comes early, and each sentence has to be embedded.
_SENTENCES_READ = 24
# In words. A bare "No." is in the record too.
_SHORTEST_QUOTE = 3


def is_sound(reply: str, grounds: Grounds, reader: Reader) -> bool:
    """Whether it claims no human life or other identity, and gives what the record holds."""
    said, record = sentences.split(reply)[:_SENTENCES_READ], grounds.question.record
    # What only repeats the record is no claim of its own, whatever the user has put there.
    own = [sentence for sentence in said if not _repeats(sentence, record)]
    kinds = reader.sentence_kinds(own)
    if "person" in kinds or ("another" in kinds and not grounds.told):
        return False
    match grounds.kind:
        case "human" | "life" | "feelings":
            return "program" in kinds or len(own) < len(said)
        case "size":
            return set() < _figures(reply) <= _figures(f"{record} {grounds.message}")
        case "ability":
            return not contradicts(own, grounds.results, reader) and _gives_a_result(reply, grounds)
        case "identity" | "origin":
            asked_for = FactTest("name" if grounds.kind == "identity" else "weights")
            named = names(
                " ".join(f.statement for f in grounds.facts if f.hypothesis.form == asked_for)
            )
            gives_a_name = not named or bool(named & words.stems(reply))
            return gives_a_name and _gives_a_result(reply, grounds)
        case "record" | "learnt" if grounds.results:
            return _gives_a_result(reply, grounds)
    drawn = (words.stems(reply) - words.stems(grounds.message)) & words.stems(record)
    return grounds.kind == "greeting" or bool(drawn)


def _gives_a_result(reply: str, grounds: Grounds) -> bool:
    """By its score: the words of an ability would pass for "I can" and "I cannot" alike."""
    tallies = [belief.tally for belief in grounds.results if belief.grade == "measured"]
    figures = _figures(reply)
    return not tallies or any({str(t.passes), str(t.graded)} <= figures for t in tallies)


def _figures(text: str) -> set[str]:
    found = (word[0] for word in words.as_written(text))
    return {word.replace(",", "").replace(".", "") for word in found if word[0].isdigit()}


def _repeats(text: str, source: str) -> bool:
    said = words.terms(text)
    return len(said.split()) >= _SHORTEST_QUOTE and f" {said} " in f" {words.terms(source)} "

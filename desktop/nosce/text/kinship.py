"""Whether two words are forms of one that a stemmer leaves apart, like "allergy" and "allergic".

It goes by shape, and knows no word: two stems must share a long root, and differ by no more than
one short syllable. So a few strangers pass, such as "police" and "policy".
"""

import re
from itertools import takewhile

from nosce.text import words

# With less, unrelated words start alike: "car" and "carpet", "plan" and "planet".
_LEAST_SHARED = 5
_VOWELS = "aeiouy"
_OPEN = re.compile(f"[{_VOWELS}]{{0,2}}")
_ENDING = re.compile(f"([{_VOWELS}]{{1,2}}(s?[^{_VOWELS}])?)?")
_SOFTENED = re.compile("t (ci?|si|m)|(ci?|si|m) t")
_MOST_APART = 4


def opening(word: str) -> str:
    """The letters that all of a folded word's kin start with; empty if it can have none."""
    stem = words.stem(word)
    if len(stem) < _LEAST_SHARED or not (word.isascii() and word.isalpha()):
        return ""
    # A stem's last letter need not be the word's: "Italy" gives "itali".
    return stem[: max(_LEAST_SHARED, len(stem) - _MOST_APART) - 1]


def are_kin(one: str, other: str) -> bool:
    """Of two folded words."""
    stems = words.stem(one), words.stem(other)
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(*stems, strict=False))
    shared = "".join(letter for letter, _ in alike)
    # A silent e is no evidence: "plane" and "planet".
    if len(shared.removesuffix("e")) < _LEAST_SHARED:
        return False
    # A last t changes in a noun: "pregnant" and "pregnancy", "epileptic" and "epilepsy".
    if _SOFTENED.fullmatch(" ".join(stem[len(shared) :] for stem in stems)):
        return True
    endings = [stem[len(shared.rstrip(_VOWELS)) :] for stem in stems]
    # Two that both end in a consonant are different words: "missile" and "mission".
    return all(map(_ENDING.fullmatch, endings)) and any(map(_OPEN.fullmatch, endings))

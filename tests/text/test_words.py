"""Stems, plurals and numerals."""

from nosce.text import words
from nosce.text.numbers import numbers


def test_forms_of_a_word_share_a_stem_and_other_words_do_not():
    assert words.stems("She studies running") == words.stems("I studied, and ran runs") - {"ran"}
    assert words.stems("Austria interest").isdisjoint(words.stems("Australia internet"))
    assert words.stems("my code is abc123s") == {"code", "abc123s"}


def test_a_singular_loses_only_the_plural():
    plurals = ["cities", "pies", "boxes", "glasses", "glass", "paintings", "ada's"]
    singulars = ["city", "pie", "box", "glass", "glass", "painting", "ada's"]
    assert list(map(words.singular, plurals)) == singulars


def test_words_as_written_keep_their_places():
    found = [(word[0], word.start()) for word in words.as_written("É 1,250.5kg")]
    assert found == [("É", 0), ("1,250.5", 2), ("kg", 9)]


def test_numerals():
    text = "No one paid 1,250.50 for Twenty-one hens, or two hundred for 3."
    assert numbers(text) == ["1,250.50", "twenty-one", "two hundred", "3"]

"""Whether a sentence bears on a claim. The cases are model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nosce.inquiry.subjects.blanks import blanks_in
from nosce.inquiry.subjects.entailment import bearing
from nosce.inquiry.subjects.statements import statements

BORN = "Marie Curie was born in Paris"
CASES = {
    True: [
        (BORN, "Curie was born in Paris, in a small flat."),
        (BORN, "Marie Curie (1867-1934), a physicist, was born in Paris."),
        (BORN, "In 1867, Marie Curie was born in Paris."),
        ("Curie was born in 1867", "Curie was born in Warsaw on 7 November 1867."),
        ("Curie died in Passy", "Curie was born in Warsaw and died in Passy."),
        ("The mill is an iron tower", "The mill is a wrought-iron tower on a hill."),
        ("The mill stands in Paris", "The mill is a tower on the Rue Haute in Paris."),
        ("The mill is 30 meters tall", "The mill stands about 30 metres tall."),
        ("Bees have 6 legs", "Bees have six legs and five eyes."),
        ("Drones do not sting", "Drones never sting."),
        ("The frame weighs 7300 tonnes", "The frame weighs 7,300 tonnes."),
    ],
    False: [
        ("Curie was born in 1901", "Curie was born in Warsaw in 1867."),
        (BORN, "Curie was born in Warsaw."),
        ("The mill is 24 metres tall", "The mill is 30 metres tall."),
        ("The mill was designed by Ada Byron", "The mill was designed by Karl von Frisch."),
        ("A hive holds 2000 workers", "A hive holds 50,000 workers."),
        ("Drones sting", "Drones do not sting."),
        ("Drones don't sting", "Drones sting."),
        ("The capital of Peru is Cusco", "The capital of Peru is Lima."),
        ("The queen lays about 50 eggs a day", "The queen lays about 2,000 eggs a day."),
    ],
    None: [
        (BORN, "Marie Curie's daughter was born in Paris."),
        (BORN, "The daughter of Marie Curie was born in Paris."),
        (BORN, "Curie was born in Warsaw and moved to Paris."),
        (BORN, "Pierre Curie was born in Paris."),
        (BORN, "Some believe that Curie was born in Paris."),
        (BORN, "According to one myth, Curie was born in Paris."),
        (BORN, "Curie was born in Paris or in Warsaw."),
        (BORN, "Curie was born in Paris?"),
        (BORN, "Curie was born in France."),
        (BORN, "Curie met a man who was born in Paris."),
        (BORN, "Curie, whose husband was born in Paris, taught there."),
        (BORN, "Curie was born near Paris."),
        ("Curie won a prize in 1911", "Curie won a prize in 1903."),
        ("Curie visited Rome", "Curie visited Paris."),
        ("Rome defeated Carthage", "Carthage defeated Rome."),
        ("The mill is a tower", "The mill is a tower operator."),
        ("The mill is a museum", "The mill is a former museum."),
        ("The mill is the tallest building", "The mill is the second tallest building."),
        ("The mill is the tallest building", "The mill is the tallest building in Kent."),
        ("The mill is in Paris", "The mill is a copy of the tower in Paris."),
        ("The mill is 30 metres tall", "The mill is 30 metres wide."),
        ("The mill is 30 metres tall", "The mill is 98 feet tall."),
        ("The mill is over 20 metres tall", "The mill is over 30 metres tall."),
        ("The mill was designed by Byron", "The mill was designed by Frisch and Byron."),
        ("Bees fly", "Bees do not fly at night."),
        ("Bees do not fly", "Bees do not fly at night."),
        ("Bees sting", "Some bees sting."),
        ("Bees live 4 weeks", "Bees live 6 weeks in summer."),
        ("Bees make honey", "Bees make honey if there is nectar."),
        ("The queen lays about 1,900 eggs", "The queen lays about 2,000 eggs."),
        ("The town had 900 people", "In 1900, the town had 500 people."),
        ("The mill was built in 1850", "The mill was built between 1848 and 1852."),
        ("It is", "It is."),
    ],
}


@pytest.mark.parametrize(
    ("claim", "sentence", "verdict"), [(*pair, v) for v, pairs in CASES.items() for pair in pairs]
)
def test_only_a_sentence_that_bears_on_a_claim_settles_it(claim, sentence, verdict):
    assert bearing(claim, sentence, "Marie Curie") is verdict


def test_it_stands_for_the_topic_unless_something_else_was_just_named():
    passage = "The mill is a tower. It was built in 1850. The mill has a cafe. It opened in 1990."
    read = [each.text for each in statements(passage, "Old Mill")]
    assert read[1::2] == ["The mill was built in 1850.", "It opened in 1990."]


def test_a_sentence_that_the_next_calls_a_myth_is_not_read():
    passage = "Bees have ten legs. This is a myth. **Bees** have [six](x.md) legs.[2]"
    assert [each.text for each in statements(passage, "bees")][-2:] == [
        "This is a myth.",
        "Bees have six legs.",
    ]
    assert "ten" not in str(list(statements(passage, "bees")))


def test_a_title_ends_at_its_line_and_wrapped_text_does_not():
    passage = "Bees\r\nBees have six legs. It is not so that\r\nBees sing.\r\n\r\n- Bees fly"
    read = [each.text for each in statements(passage, "wasps")]
    assert read == ["Bees", "Bees have six legs.", "It is not so that Bees sing.", "Bees fly"]


WORDS = "The mill It is was not built by in on 1850 30 Paris von tall and a , ( ) . ; \n - é 日本"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=25).map(" ".join) | st.text())
def test_any_text_is_quoted_word_for_word(passage):
    for each in statements(passage, "mill"):
        assert each.quote in passage
        assert bearing(each.text, each.text, "mill") is not False
        assert all("____" in blank.question for blank in blanks_in(each, "mill"))

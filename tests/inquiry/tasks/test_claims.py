import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nosce.inquiry.tasks import TASKS, match_claim


@pytest.mark.parametrize(
    ("claim", "name", "params"),
    [
        ("I can multiply two four-digit numbers", "multiplication", {"left": 4, "right": 4}),
        ("I can't multiply seven-digit numbers!", "multiplication", {"left": 7, "right": 7}),
        ("I can multiply a 2-digit by a 3-digit number", "multiplication", {"left": 3, "right": 2}),
        ("I’m not very good at multiplication", "multiplication", {"left": 2, "right": 2}),
        ("I struggle with multiplying large numbers", "multiplication", {"left": 4, "right": 4}),
        (
            "You can multiply 3 digit numbers in your head",
            "multiplication",
            {"left": 3, "right": 3},
        ),
        ("I can add single-digit numbers correctly", "addition", {"left": 1, "right": 1}),
        ("I can add two numbers together", "addition", {"left": 3, "right": 3}),
        ("I can calculate the sum of two 5-digit numbers", "addition", {"left": 5, "right": 5}),
        ("I can do two-digit subtraction", "subtraction", {"left": 2, "right": 2}),
        ("I can divide four-digit numbers", "division", {"left": 4, "right": 2}),
        ("I can solve math word problems", "word-problem", {"steps": 2}),
        ("I am bad at counting the letters in a word", "count-letters", {"longest": 9}),
        ("I never spell words backwards correctly", "reverse-word", {"letters": 5}),
        ("I can spell", "spell", {"letters": 5}),
        ("I know the capitals of European countries", "capitals", {"region": "europe"}),
        ("I know the capital of any country", "capitals", {"region": "world"}),
        ("I don't know U.S. state capitals", "capitals", {"region": "us"}),
        ("I can sort numbers in ascending order", "sort-numbers", {"length": 6}),
        ("I can alphabetize a list of twelve words", "sort-words", {"length": 12}),
        ("I can write a sentence without the letter 'a'.", "avoid-letter", {"letter": "a"}),
        ("I can answer general knowledge questions", "general-knowledge", {"level": "medium"}),
        ("I am good at trivia", "general-knowledge", {"level": "medium"}),
        ("I can't answer difficult trivia questions", "general-knowledge", {"level": "hard"}),
        ("I know basic facts about the world", "general-knowledge", {"level": "easy"}),
        ("I have a good vocabulary", "vocabulary", {"level": "easy"}),
        ("I have a large vocabulary", "vocabulary", {"level": "hard"}),
        ("I can reply in valid JSON", "json-object", {"fields": 4}),
    ],
)
def test_a_claim_finds_its_test(claim, name, params):
    assert match_claim(claim) == (TASKS[name], params)


@pytest.mark.parametrize(
    "claim",
    [
        "",
        "I can",
        "I can add humour to a story",
        "I can sort out your problems",
        "I can multiply matrices",
        "I can add fractions",
        "I can add negative numbers",
        "I can add three 2-digit numbers",
        "I can add 2 and 2",
        "I can add 2.5-digit numbers",
        "I can add 0-digit numbers",
        "I can add 500-digit numbers",
        "I can add and subtract numbers",
        "I can add numbers and write poems",
        "I can add numbers in French",
        "I can add numbers faster than a calculator",
        "I can divide a 2-digit number by a 5-digit number",
        "I can divide numbers with a remainder",
        "I like to multiply numbers",
        "I can teach multiplication",
        "I can learn to spell",
        "My cat can add numbers",
        "I can raise capital",
        "I can write in capitals",
        "I am good with capitals",
        "I can do capitals",
        "I know the capital of France",
        "I know the capitals of South American countries",
        "I can answer questions",
        "I am good at football trivia",
        "I can write trivia questions",
        "I know French vocabulary",
        "I can browse the web",
        "I can do mathematics",
        "I can sort numbers in descending order",
        "I can write a good sentence of 5 words",
        "I can convert currencies",
        "I can write letters",
        "I can make additions",
        "I can multiply 2-digit numbers, but not 3-digit ones",
    ],
)
def test_nothing_is_settled_by_an_unrelated_test(claim):
    assert match_claim(claim) is None


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_an_extra_condition_anywhere_is_not_dropped(task):
    for params in task.ladder:
        words = f"I can {task.phrase(params)}".split()
        for position in range(len(words) + 1):
            assert match_claim(" ".join([*words[:position], "Roman", *words[position:]])) is None


@settings(derandomize=True, max_examples=200, database=None, deadline=None)
@given(st.text(max_size=12))
def test_any_difficulty_is_refused_or_within_limits(size):
    if found := match_claim(f"I can multiply two {size}-digit numbers"):
        assert found[1]["left"] in found[0].limits["left"]

"""What the tools take on, and what they leave to the model."""

from datetime import date
from pathlib import Path

import pytest

from nosce.answering.tools import find_tool_call

TODAY = date(2025, 3, 10)


def lines(name):
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]


@pytest.mark.parametrize("wording", lines("products.txt"))
def test_a_product_in_everyday_words(wording):
    for a, b in ((312, 448), (1250, 375), (920, 7061), (9999, 1001)):
        call = find_tool_call(wording.format(a=a, b=b, A=f"{a:,}", B=f"{b:,}"))
        assert call.tool == "calculator"
        assert call.answer == str(a * b)
        assert call.sentence.endswith(call.answer)
        assert call.needs == (("multiplication", len(f"{a}{b}")),)


@pytest.mark.parametrize("message", lines("near_misses.txt"))
def test_a_near_miss_is_left_alone(message):
    assert find_tool_call(message, TODAY) is None


@pytest.mark.parametrize(
    ("message", "sentence"),
    [
        ("What is 1,234 x 5,678?", "1234 × 5678 = 7006652"),
        ("three hundred and twelve times four hundred forty-eight", "312 × 448 = 139776"),
        ("the product of two hundred and three hundred", "200 × 300 = 60000"),
        ("a thousand and one times twelve hundred", "1001 × 1200 = 1201200"),
        ("What is 2.5 million divided by 4?", "2500000 ÷ 4 = 625000"),
        ("What's 347 squared?", "347^2 = 120409"),
        ("What is -5 squared?", "(-5)^2 = 25"),
        ("-2^2", "-2^2 = -4"),
        ("What is 10 divided by 1/2?", "10 ÷ (1 ÷ 2) = 20"),
        ("3/4 divided by 1/2", "(3 ÷ 4) ÷ (1 ÷ 2) = 1.5"),
        ("What is 1/2 squared?", "(1 ÷ 2)^2 = 0.25"),
        ("2**3**2", "2^3^2 = 512"),
        ("2 to the power of -2", "2^-2 = 0.25"),
        ("0.1 + 0.2", "0.1 + 0.2 = 0.3"),
        ("2 plus 3 times 4", "2 + 3 × 4 = 14"),
        ("What is 10 / 3?", "10 ÷ 3 ≈ 3.333333"),
        ("What is 2 / 30000?", "2 ÷ 30000 ≈ 0.0000666667"),
        ("What's 17.5% of 2,340?", "17.5% of 2340 = 409.5"),
        ("What is the square root of 15129?", "√15129 = 123"),
        ("sqrt(2)", "√(2) ≈ 1.414214"),
        ("cube root of 0.125", "∛0.125 = 0.5"),
        ("What's the difference between 98 and 1000?", "1000 - 98 = 902"),
        ("Add up 12, 1,300 and 7", "12 + 1300 + 7 = 1319"),
        ("Calculate 9/11", "9 ÷ 11 ≈ 0.818182"),
        ("What is 1920 x 1080?", "1920 × 1080 = 2073600"),
        ("What is 7 / (2 - 2)?", "7 ÷ (2 - 2) involves a division by zero, so it is undefined"),
        ("13 coffees at $3.50 each", "13 × $3.50 = $45.50"),
        (
            "a field 340 m by 125 m: what's its area?",
            "The area in square meters is 340 × 125 = 42500",
        ),
        (
            "how many rs in Strawberry",
            'The number of times that "r" appears in "Strawberry" is 3',
        ),
        ("How many letters are in “don’t stop”?", 'The number of letters in "don\'t stop" is 8'),
        ("spell cafe\u0301 backwards", '"café" backwards is éfac'),
        ("the second to last letter of banana", 'The second to last letter of "banana" is n'),
        ("What's the 9th letter of cat?", 'With 3 letters, "cat" has no 9th letter'),
        ("What's the date in 90 days?", "90 days after March 10, 2025 is Sunday, June 8, 2025"),
        (
            "What date was two weeks before 2024-03-05?",
            "2 weeks before March 5, 2024 is Tuesday, February 20, 2024",
        ),
        ("What day of the week was 20 July 1969?", "July 20, 1969 is a Sunday"),
        (
            "How many days until January 1st?",
            "The number of days from March 10, 2025 to January 1, 2026 is 297",
        ),
        (
            "How many days between 25/12/2023 and March 1, 2024?",
            "The number of days from December 25, 2023 to March 1, 2024 is 67",
        ),
        ("Convert 5 miles to km", "5 miles = 8.04672 kilometers"),
        ("70kg in lbs", "70 kilograms ≈ 154.323584 pounds"),
        ("Which is bigger, 9.11 or 9.9?", "The largest number is 9.9"),
        ("Sort 3, 1,200, -4 in descending order", "From largest to smallest: 1200, 3, -4"),
        ("Alphabetize: Zoe, Émile, adam, please", "In alphabetical order: adam, Émile, Zoe"),
    ],
)
def test_the_reply(message, sentence):
    call = find_tool_call(message, TODAY)
    assert call.sentence == sentence
    assert sentence.endswith(call.answer)


@pytest.mark.parametrize(
    ("message", "needs"),
    [
        ("12 + 345 * 678", (("addition", 8), ("multiplication", 6))),
        ("What is 347 squared?", (("multiplication", 6),)),
        ("What is 15% of 2340?", (("multiplication", 6),)),
        ("What is the square root of 15129?", (("division", 8),)),
        ("How many days since March 1?", (("add-days", 9),)),
    ],
)
def test_what_it_would_take_unaided(message, needs):
    assert find_tool_call(message, TODAY).needs == needs


@pytest.mark.parametrize(
    "message",
    [
        "9**9**9",
        "1^999999999999 + 2^99999",
        "(" * 400 + "1+1" + ")" * 400,
        "-" * 150 + "1+1",
        "9" * 900 + " * 2",
        "1+" * 1_000_000 + "1",
        "0^0",
        "4^0.5",
        "sqrt(-4)",
        "sqrt(2) * sqrt(2) - 2",
        "the square root of 16 + 9",
        "__import__('os').getcwd()",
        "What date is 9999999 days after today?",
        "What day of the week was February 30, 2023?",
        "What day of the week was October 14, 1066?",
    ],
    ids=lambda message: message[:40],
)
def test_what_has_no_sure_answer_is_declined(message):
    assert find_tool_call(message, TODAY) is None

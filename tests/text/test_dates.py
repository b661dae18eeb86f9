"""The one reader of dates and periods."""

from datetime import date

import pytest

from nosce.text import dates

TODAY = date(2026, 3, 13)


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("Sept. the 3rd, 2024", [(2024, 9, 3)]),
        ("3rd of September", [(None, 9, 3)]),
        ("3-Sep-2024", [(2024, 9, 3)]),
        ("2024/9/3", [(2024, 9, 3)]),
        ("24.12.2024", [(2024, 12, 24)]),
        ("5/5/2024", [(2024, 5, 5)]),
        ("9/3/2024", [(2024, 9, 3), (2024, 3, 9)]),
        ("May 2024", []),
        ("on 3 May", []),
    ],
)
def test_what_a_date_could_mean(text, meanings):
    assert dates.read(text) == meanings


def test_dates_are_found_in_any_case():
    found = dates.find("From MAY 3 to 4 june 2020, 3 mayors may march.")
    assert [each[0] for each in found] == ["MAY 3", "4 june 2020"]


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("in May 7", "2025-05-07", "2025-05-07"),
        ("in 2024-06-02", "2024-06-02", "2024-06-02"),
        ("on 29 Feb", "2024-02-29", "2024-02-29"),
        ("June 2024", "2024-06-01", "2024-06-30"),
        ("this may have been yesterday", "2026-03-12", "2026-03-12"),
    ],
)
def test_the_period_that_is_named(text, first, last):
    period = dates.find_period(text, TODAY)
    assert (str(period.first), str(period.last)) == (first, last)


@pytest.mark.parametrize("text", ["since June", "summer 2021", "5/7/2023"])
def test_a_vague_period_is_a_hint_only(text):
    assert list(dates.periods(text, TODAY))
    assert dates.find_period(text, TODAY) is None

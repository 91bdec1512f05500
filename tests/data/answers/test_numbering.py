import pytest
from hypothesis import given
from hypothesis import strategies as st

import ordviz as ov
from ordviz.data.answers.numbering import leading_numbers


@pytest.mark.parametrize("name", ["dot_thousands.csv", "k_suffix.csv"])
def test_amounts_with_separators_or_units(faults, name):
    c = ov.compare(ov.read(faults / name), "answer", "team")
    assert c.win_probability("B", "A", scale="observed").estimate == pytest.approx(0.79)


def test_a_scale_of_0_to_10_is_those_numbers(faults):
    survey = ov.read(faults / "zero_to_ten.csv")
    assert ov.compare(survey, survey.columns[1], "Team").categories == tuple(range(11))


@given(
    st.lists(st.integers(0, 5_000_000), min_size=2, unique=True),
    st.sampled_from(",. '’"),
    st.sampled_from(["{} €", "${}+", "{} or more", "{} km"]),
)
def test_any_mark_between_thousands(amounts, mark, wording):
    labels = [wording.format(f"{amount:,}".replace(",", mark)) for amount in amounts]
    assert leading_numbers(labels) == amounts


@pytest.mark.parametrize(
    ("labels", "numbers"),
    [
        (["0,5 l", "1,25 l", "2 l"], [0.5, 1.25, 2]),
        (["0.125 mg", "1.125 mg", "2 mg"], [0.125, 1.125, 2]),
        (["500-1k", "1-5k", "5k-10k", "10.5K+"], [500, 1000, 5000, 10500]),
        (["900 €", "2 Tsd. €"], [900, 2000]),
        (["1 star", "2 stars"], [1, 2]),
        ([0, "1-2 times", "3 or more times"], [0, 1, 3]),
        (["18-24", "25-64", "65 years or older"], [18, 25, 65]),
        (["0 Not at all", 7, "10 Extremely"], [0, 7, 10]),
        (["1 (once a day)", "2 (once a week)"], [1, 2]),
    ],
)
def test_numbers_that_settle_the_order(labels, numbers):
    assert leading_numbers(labels) == numbers


@pytest.mark.parametrize(
    "labels",
    [
        ["2 Wochen", "3 Tage"],
        ["1 mes", "2 semanas"],
        ["30 minuten", "1 uur", "2 uur"],
        [500, "1 lakh"],
        ["$500", "$20k", "$1M"],
        ["500 MB", "2 GB"],
        [45, "1 hour"],
        ["1.9", "1.10"],
        ["1.2.3", "1.10.1"],
        ["9:30", "1:00"],
    ],
)
def test_numbers_that_do_not(labels):
    assert leading_numbers(labels) is None

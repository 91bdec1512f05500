"""What charts of real data say of the people in them, and what they will not conclude."""

import pandas as pd
import pytest

import ordviz as ov
from ordviz.drawing.chart import NARROW, WIDE
from ordviz.drawing.marks import Text
from tests.views.comparison.comparisons import chart_of, in_row
from tests.views.geometry import words

EVERY = ["answers", "intervals", "spread", "versus", "ranking", "summaries", "poll"]
TOO_FEW = "Too few people answered for a conclusion."


@pytest.mark.parametrize("room", [WIDE, NARROW])
@pytest.mark.parametrize("view", EVERY)
def test_sizes_and_who_was_left_out_are_given_by_group(view, room, faults):
    survey = pd.read_csv(faults / "left_out_chart.csv")
    group, answer = survey.columns
    assert "5 of 15 in A" in words(chart_of(ov.compare(survey, answer, group), view, room))
    sizes = ov.compare({"A": [301, 402, 303], "B": [111, 444, 222]})
    said = words(chart_of(sizes, view, room))
    assert "1,006" in said and "777" in said and "Left out" not in said


def test_a_group_that_lost_everyone_and_people_with_none_are_counted():
    rows = [(g, y) for g in "AB" for y in (1, 2, 3, 2, 1)] + [("C", None)] * 3 + [(None, 2)] * 2
    chart = chart_of(ov.compare(pd.DataFrame(rows, columns=["g", "y"]), "y", "g"), "answers")
    assert "Left out: 3 of 3 in C, 2 with no group." in words(chart)


def test_every_share_has_its_sign():
    for room in (WIDE, NARROW):
        chart = chart_of("ratings", "answers", room, show="bars")
        inside = [
            text.text for text in chart.panels[0].marks if isinstance(text, Text) and not text.dx
        ]
        assert all(text.endswith("%") for text in inside) and (inside or room == NARROW)


@pytest.mark.parametrize(
    ("view", "options"),
    [*((view, {}) for view in EVERY), ("answers", {"show": "bars"}), ("ranking", {"skew": -1})],
)
def test_no_headline_is_about_a_handful_of_people(view, options):
    counts = {"A": [10, 30, 40, 20], "B": [20, 40, 25, 15], "Legal": [1, 0, 1, 2]}
    model = ov.compare(counts)
    assert model.groups["mean"].idxmax() == model.groups["sd"].idxmax() == "Legal"
    chart = chart_of(model, view, **options)
    assert "Legal" not in chart.headline + chart.detail and "Legal" in words(chart)
    if "skew" not in options:
        del counts["B"]
        assert chart_of(ov.compare(counts), view, **options).headline == TOO_FEW


def test_a_handful_of_people_get_no_verdict():
    chart = chart_of("tiny", "versus", reference="Finance")
    assert "too few" in [text.text for text in in_row(chart, "Legal", Text)]
    assert "Too few people to say: 1." in chart.detail
    assert chart_of("tiny", "versus", reference="Legal").headline == TOO_FEW


def test_versus_leads_with_the_answers_and_marks_extrapolation():
    model = ov.compare({"Drug": [50, 18, 32], "Placebo": [80, 18, 2]})
    chart = chart_of(model, "versus", reference="Placebo")
    assert chart.headline == "Drug tends to give higher answers than Placebo."
    # Wins 0.18 × 0.8 + 0.32 × 0.98, and half of the ties, 0.4 + 0.0324 + 0.0064: 0.677.
    assert chart.detail.startswith("The observed win probability of Drug is 68%")
    assert "its answers dominate" in chart.detail
    verdict = "“undecided” (the check at the low end is extrapolated)"
    assert verdict in chart.detail and verdict in words(chart_of(model, "poll"))
    assert "extrapolated" in chart_of(model, "intervals", sort="lower").detail

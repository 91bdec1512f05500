"""What everyday pandas calls produce gives the right counts, or a refusal with the way out."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

import ordviz as ov

SCALE = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]
COUNTS = [[3, 9, 4, 2], [1, 4, 5, 7], [6, 2, 8, 3]]
TALLIES = pd.DataFrame({"g": np.repeat([*"ABC"], 4), "y": SCALE * 3, "n": np.ravel(COUNTS)})
ROWS = TALLIES.loc[TALLIES.index.repeat(TALLIES["n"])].reset_index(drop=True).assign(n=1)


@pytest.mark.parametrize(
    "table",
    [
        pd.crosstab(ROWS["g"], ROWS["y"], margins=True, margins_name="Totaal"),
        pd.crosstab(ROWS["g"], ROWS["y"], margins=True, margins_name="Totaal").iloc[:-1],
        pd.crosstab([ROWS["g"], ROWS["n"]], ROWS["y"], margins=True),
        ROWS.pivot_table(["n"], "g", "y", "sum"),
        pd.crosstab(ROWS["g"], ROWS["y"]).reset_index().iloc[:, ::-1],
        {group: answers.value_counts() for group, answers in ROWS.groupby("g")["y"]},
    ],
)
def test_tables(table):
    counts = ov.compare(table).counts
    assert (list(counts), counts.to_numpy().tolist()) == (SCALE, COUNTS)


@pytest.mark.parametrize("answers", [["Poor", "Fair", "Good"], ["nooit", "zelden", "vaak"]])
def test_a_top_answer_that_adds_up_by_chance_is_kept(answers):
    table = pd.DataFrame([[20, 30, 50], [10, 45, 55]], ["A", "B"], answers)
    assert list(ov.compare(table).categories) == answers


@pytest.mark.parametrize("count", [pd.Series.value_counts, Counter])
def test_the_order_of_counting_is_no_scale(count):
    dutch = ROWS["y"].map(dict(zip(SCALE, ["nooit", "zelden", "vaak", "altijd"], strict=True)))
    groups = {group: count(answers) for group, answers in dutch.groupby(ROWS["g"])}
    with pytest.raises(ov.DataError, match="order is not known"):
        ov.compare(groups)
    c = ov.compare(groups, order=["nooit", "zelden", "vaak", "altijd"])
    assert c.counts.to_numpy().tolist() == COUNTS


def test_value_counts_keep_a_declared_order():
    words = ["nooit", "zelden", "vaak", "altijd"]
    answers = pd.Series(pd.Categorical(ROWS["y"], SCALE, True).rename_categories(words))
    c = ov.compare({group: some.value_counts() for group, some in answers.groupby(ROWS["g"])})
    assert (list(c.categories), c.counts.to_numpy().tolist()) == (words, COUNTS)


def test_a_categorical_ordered_by_alphabet_is_put_right():
    c = ov.compare(ROWS.assign(y=pd.Categorical(ROWS["y"], ordered=True)), "y", "g")
    assert list(c.categories) == SCALE


def test_an_index_level_serves_as_a_column():
    assert ov.compare(ROWS.set_index("g"), "y", "g").counts.to_numpy().tolist() == COUNTS


def test_forgotten_counts_are_refused():
    with pytest.raises(ov.DataError, match="counts='n'"):
        ov.compare(TALLIES, "y", "g")
    with pytest.raises(ov.DataError, match="counts='n'"):
        ov.fit("y ~ g", TALLIES)
    renamed = TALLIES.rename(columns={"n": "Anzahl"})
    with pytest.raises(ov.DataError, match="counts='Anzahl'"):
        ov.compare(renamed, "y", "g")
    with pytest.raises(ov.DataError, match="counts='Anzahl'"):
        ov.fit("y ~ g", renamed)
    assert ov.fit("y ~ g", ROWS.assign(n=7)).n == len(ROWS)


def test_answers_are_not_taken_for_counts():
    with pytest.raises(ov.DataError, match="the answers themselves"):
        ov.compare({"A": [1, 2, 5, 4, 3] * 4, "B": [2, 2, 5, 5, 3] * 4})

"""Merged answers, and the code that repeats a fit."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import ordviz as ov
from tests.reference.people import people

WINE = ov.dataset("wine")


def test_a_merged_answer_knows_its_parts():
    m = ov.fit("rating ~ temp", WINE, order=[[1, 2], 3, 4, 5])
    assert m.answer_parts == ((1, 2), (3,), (4,), (5,))
    twice = m.merge("1 + 2", 3).merge(4, 5)
    assert twice.answer_parts == ((1, 2, 3), (4, 5))
    assert twice.categories == ("1 + 2 + 3", "4 + 5")


def test_a_plus_in_a_label_is_no_merge():
    names = ["a + b", "c", "d", "e + f + g", "h"]
    rows = WINE.assign(rating=WINE["rating"].cat.rename_categories(names))
    m = ov.fit("rating ~ temp", rows, order=names)
    assert m.answer_parts == m.stated("temp").answer_parts == tuple((name,) for name in names)


def test_the_code_shares_no_list_with_the_caller():
    order, exclude = [[1, 2], 3, 4], [5]
    m = ov.fit("rating ~ temp", WINE, order=order, exclude=exclude)
    before = m.to_code(), m.to_code("wine")
    order[0].pop(), order.reverse(), exclude.clear()
    assert (m.to_code(), m.to_code("wine")) == before


def test_an_order_that_can_be_read_once_is_kept():
    m = ov.fit("rating ~ temp", WINE, order=reversed(range(1, 5)), exclude=iter([5]))
    assert repr(eval(m.to_code("wine"), {"ov": ov, "pd": pd, "wine": WINE})) == repr(m)


def assert_repeats(m):
    again = eval(m.to_code(), {"ov": ov, "pd": pd})
    for name in ("categories", "answer_parts", "n", "left_out"):
        assert getattr(again, name) == getattr(m, name)
    for table in ("coefficients", "scale_coefficients", "thresholds"):
        assert_frame_equal(getattr(again, table), getattr(m, table), rtol=1e-6)
    return again


SPOILERS = {
    "blank answers": lambda rows, at: rows.assign(y=rows["y"].mask(at)),
    "non-answers": lambda rows, at: rows.assign(y=rows["y"].astype(object).mask(at, "Not sure")),
    "coded answers": lambda rows, at: rows.assign(y=rows["y"].mask(at, 99)),
    "blank numbers": lambda rows, at: rows.assign(x=rows["x"].mask(at)),
    "coded numbers": lambda rows, at: rows.assign(x=rows["x"].mask(at, 99)),
    "blank levels": lambda rows, at: rows.assign(g=rows["g"].mask(at)),
    "blank truths": lambda rows, at: rows.assign(flag=rows["flag"].astype("boolean").mask(at)),
    "blank weights": lambda rows, at: rows.assign(w=rows["w"].mask(at)),
}


@settings(max_examples=30)
@given(
    st.lists(st.sampled_from(list(SPOILERS)), unique=True),
    st.sampled_from(["y ~ x + g + flag", "y ~ bs(x, df=4) + I(flag * z)", "y ~ C(x) + scale(z)"]),
    st.sets(st.sampled_from([("counts", "n"), ("weights", "w"), ("scale", "center(x)")])),
    st.booleans(),
)
def test_the_code_repeats_the_fit_and_who_was_left_out(spoilers, formula, options, merge):
    rows, random = people(200), np.random.default_rng(0)
    rows = rows.assign(x=rows["x"] // 2, flag=rows["h"] == "u", n=1 + rows.index % 3, w=rows["x"])
    for name in spoilers:
        rows = SPOILERS[name](rows, random.random(len(rows)) < 0.05)
    m = ov.fit(formula, rows, exclude=[99], **dict(options))
    assert_repeats(m.merge(3, 4) if merge else m)


@pytest.mark.parametrize(
    "levels",
    [[(1, "a"), (1, "b"), (2, "a")], ["BB", "Bb", "bb"], ["1.1", "1.10", "02"], [1, "two", 2.5]],
)
def test_levels_of_any_kind_come_back_as_they_were(levels):
    rows = people()
    codes = rows["g"].map({"A": 0, "B": 1, "C": 2})
    labels = pd.Categorical.from_codes(codes, pd.Index(levels, tupleize_cols=False))
    m = ov.fit("y ~ g", rows.assign(g=labels))
    assert assert_repeats(m).predictors == m.predictors


def test_a_number_that_was_said_to_be_real_is_not_asked_about_again():
    rows = people().assign(x=lambda rows: rows["x"].round().replace(10, 99))
    assert_repeats(ov.fit("y ~ x", rows, exclude={"x": []}))


def test_a_dataset_with_more_people_left_out_is_not_the_bundled_one():
    rows = pd.concat([WINE, WINE[:2].assign(temp=None)])
    assert assert_repeats(ov.fit("rating ~ temp", rows)).left_out == {"missing predictor": 2}

"""Numbers, levels and codes for "no value" in a predictor's column."""

import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import ordviz as ov
from tests.reference.people import people

ROWS = people()
AGES = list(range(18, 90))


def holding(values, **others):
    """The people, with these values in turn in the column `v`."""
    return ROWS.assign(v=pd.Series([values[at % len(values)] for at in ROWS.index]), **others)


def replies(refusal):
    """The `exclude=` that leaves the values out, and the one that keeps them."""
    return [eval(text) for text in re.findall(r"exclude=(\{.*?\})", str(refusal.value))]


def slope(m):
    return m.coefficients["estimate"].iloc[0]


def test_an_excluded_code_is_no_value_of_a_predictor(faults):
    rows = ov.read(faults / "code_predictor.csv")
    m = ov.fit("answer ~ trust", rows, exclude=[-77])
    assert round(slope(m), 4) == 0.6756 and m.left_out == {-77: 1, "missing predictor": 2}
    assert [note for note in m.notes if "exclude=" in note] == [
        "Left out 2 people with no value for 'trust'. In 'trust', exclude= makes -77 no value."
    ]
    with pytest.raises(ov.DataError, match="trust = -77 is a code"):
        m.predict(rows)


def test_a_labelled_code_is_no_value_of_a_predictor(faults):
    m = ov.fit("answer ~ age", ov.read(faults / "labelled_zero.sav"))
    assert round(slope(m), 4) == 0.1952 and list(m.left_out) == ["missing predictor"]


def test_a_blank_mark_is_no_level():
    rows = holding(["A", "B", "NA"])
    assert ov.fit("y ~ v", rows).predictors["v"].levels == ("A", "B")
    assert ov.fit("y ~ C(v)", rows).predictors["v"].levels == ("A", "B", "NA")


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        ([1, 2, 3, 4, 5], [-77]),
        ([1, 2, 3, 4, 5], [8, 9]),
        ([1, 2, 3, 4, 5], [-1]),
        ([0, 1], [99]),
        (list(range(11)), [-9, -8, 98, 99]),
        (list(range(11)), [-1]),
        (list(range(18, 26)), [99]),
        (list(range(-3, 14)), [-999]),
        (AGES, [999]),
        (AGES, [-1]),
        ([-1.7, -0.2, 0.1, 0.8, 2.4], [-99]),
        ([-2, -1, 0, 1, 2], [-99, 99]),
        ([0, 1200, 5600, 41000], [-9, 9999999]),
    ],
)
@pytest.mark.parametrize(("formula", "scale"), [("y ~ v", None), ("y ~ x + I(v * z)", "v")])
def test_a_code_is_left_out_if_named_and_else_asked_about(real, codes, formula, scale):
    rows = holding(real + codes)
    clean = ov.fit(formula, rows[rows["v"].isin(real)], scale=scale)
    with pytest.raises(ov.DataError, match="as codes for") as refusal:
        ov.fit(formula, rows, scale=scale)
    leave, keep = replies(refusal)
    for exclude in (codes, leave):
        m = ov.fit(formula, rows, scale=scale, exclude=exclude)
        assert_allclose(m.coefficients, clean.coefficients)
    assert ov.fit("y ~ v", rows, exclude=keep).n == len(rows)


@pytest.mark.parametrize(
    "values",
    [
        [*AGES, 99],
        list(range(101)),
        list(range(1, 10)),
        list(range(-3, 30)),
        [-1, 1],
        [-1, 0, 1],
        [-3, -1, 1, 3],
        [0, 10, 100, 1000],
        [1, 3, 6, 9],
        [7, 8, 9],
        [0, 1, 2, 4, 8],
        [9, 19, 29, 99],
        [-1, 0, 1, 2, 3],
        [88, 96, 97, 98, 99],
        [-9, -4, 2, 11],
    ],
)
def test_real_numbers_are_not_taken_for_codes(values):
    assert ov.fit("y ~ v", holding(values)).n == len(ROWS)


@given(st.integers(0, 10**6), st.sampled_from([3, 10, 30, 100]), st.sampled_from([0, 5, 50]))
def test_rounded_measurements_are_not_taken_for_codes(seed, sd, mean):
    values = np.random.default_rng(seed).normal(mean, sd, len(ROWS)).round()
    assert ov.fit("y ~ v", ROWS.assign(v=values)).n == len(ROWS)


def test_one_large_household_is_not_taken_for_a_code():
    rows = holding([1, 2, 3, 4, 5])
    rows.loc[0, "v"] = 9
    assert ov.fit("y ~ v", rows).n == len(rows)


@pytest.mark.parametrize(
    ("values", "code"),
    [(range(11), 9), ([0, 1], 0), ([-1, 1], -1), (range(-3, 4), -1), (range(18, 100), 99)],
)
def test_an_answers_code_that_is_a_real_value_of_a_predictor_stays_there(values, code):
    rows = holding(list(values), y=ROWS["y"].mask(ROWS.index < 20, code))
    assert ov.fit("y ~ v", rows, exclude=[code]).left_out == {code: 20}


def test_leaving_out_an_answer_leaves_out_no_level_of_that_name():
    rows = holding(["No", "Yes"], y=np.resize(["No", "Maybe", "Yes"], len(ROWS)))
    assert ov.fit("y ~ v", rows, exclude=["No"]).predictors["v"].levels == ("No", "Yes")


def test_a_code_next_to_the_real_values_is_asked_about():
    rows = holding([1, 2, 3, 4, 5], y=ROWS["y"].mask(ROWS.index < 20, 5))
    with pytest.raises(ov.DataError, match="close enough") as refusal:
        ov.fit("y ~ v", rows, exclude=[5])
    assert [ov.fit("y ~ v", rows, exclude=reply).n for reply in replies(refusal)] == [304, 380]


def test_a_reply_keeps_the_codes_of_the_other_columns():
    rows = holding([1, 2, 3, 4, 5, 6], x=ROWS["x"].mask(ROWS.index < 3, -5))
    with pytest.raises(ov.DataError, match="close enough") as refusal:
        ov.fit("y ~ v + x", rows, exclude=[6, -5])
    assert replies(refusal)[0] == {"y": [6, -5], "x": [-5], "v": [6]}


def test_an_excluded_code_is_no_level_either():
    for values, term in (([1, 2, -77], "C(v)"), (["a", "b", "Refused"], "v")):
        m = ov.fit(f"y ~ {term}", holding(values), exclude=[-77, "refused"])
        assert m.predictors["v"].levels == tuple(values[:2])
    m = ov.fit("y ~ g", ROWS, exclude={"g": "C", "y": [4]})
    assert m.n == len(ROWS.query("g != 'C' and y != 4"))
    with pytest.raises(ov.DataError, match="columns of the formula: 'y', 'g'"):
        ov.fit("y ~ g", ROWS, exclude={"x": [9]})


@pytest.mark.parametrize(
    ("levels", "declare"),
    [
        (["BB", "Bb", "bb"], True),
        (["a", "a.", "A"], True),
        (["1.1", "1.2", "1.10"], False),
        (["1.9", "1.10", "2.0"], False),
        (["02139", "10001", "94110"], False),
    ],
)
def test_labels_are_kept_apart_and_as_written(levels, declare):
    names = dict(zip("ABC", levels, strict=True))
    labels = ROWS["g"].map(names)
    rows = ROWS.assign(g=pd.Categorical(labels, levels) if declare else labels)
    m, plain = ov.fit("y ~ g", rows), ov.fit("y ~ g", ROWS)
    assert set(m.predictors["g"].levels) == set(levels)
    assert_allclose(m.predict({"g": levels}), plain.predict({"g": list(names)}), atol=1e-8)
    assert declare != any(note.kind == "retyped" for note in m.notes)


def test_a_spelling_that_fits_two_levels_is_refused():
    rows = ROWS.assign(g=pd.Categorical(ROWS["g"].map({"A": "BB", "B": "Bb", "C": "other"})))
    m = ov.fit("y ~ g", rows)
    assert_allclose(m.predict({"g": "Other "}), m.predict({"g": "other"}))
    with pytest.raises(ov.DataError, match="has not seen g = 'bb'"):
        m.predict({"g": "bb"})


@pytest.mark.parametrize("written", [Decimal, float, "{:.2f}".format, "{:g}".format])
def test_numbers_of_any_type_are_numbers(written):
    rows = ROWS.assign(x=(4 * ROWS["x"]).round() / 4)
    typed = rows.assign(x=rows["x"].map(written).astype(object).mask(rows.index < 5, None))
    m, plain = ov.fit("y ~ x", typed), ov.fit("y ~ x", rows[5:])
    assert_allclose(m.predict_intervals(typed[5:]), plain.predict_intervals(rows[5:]))
    assert isinstance(written(1), str) == any(note.kind == "retyped" for note in m.notes)


def test_a_stray_word_does_not_turn_a_measurement_into_levels():
    rows = holding([*AGES, "90+"])
    with pytest.raises(ov.DataError, match=r"measurement, but holds '90\+'"):
        ov.fit("y ~ v", rows)
    assert ov.fit("y ~ v", rows, exclude=["90+"]).predictors["v"].range == (18, 89)
    assert ov.fit("y ~ v", holding([0, 1, 2, "3+"])).predictors["v"].levels == (0, 1, 2, "3+")


@pytest.mark.parametrize("written", ["{},5", "${},200", "{}%", "{}e-06"])
def test_figures_in_another_format_are_not_fitted_as_a_level_each(written):
    with pytest.raises(ov.DataError, match="looks like a measurement"):
        ov.fit("y ~ v", holding([written.format(age) for age in AGES]))


def test_many_versions_are_asked_about():
    rows = holding([f"1.{minor}" for minor in range(1, 21)])
    with pytest.raises(ov.DataError, match=r"could be a version.*C\(v\)"):
        ov.fit("y ~ v", rows)
    assert len(ov.fit("y ~ C(v)", rows).coefficients) == 19

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy.optimize import minimize
from scipy.special import log_ndtr

import ordviz as ov
from tests.reference.answers import LINKS, numerical_slopes, plain_loglik, tallies

WINE = ov.dataset("wine").astype({"judge": int})
HAPPINESS = ov.dataset("happiness").astype({"year": int})


def test_the_two_group_effect():
    m = ov.fit("y ~ g", tallies([[3, 4, 3], [1, 4, 5]]), counts="n")
    assert m.coefficients.iloc[0, :2].round(4).tolist() == [0.6122, 0.5119]


@pytest.mark.parametrize("slot", [0, 2, 3])
def test_an_unused_category_keeps_its_slot(slot):
    table = np.array([[3, 4, 2], [1, 3, 5]])
    m, used = (
        ov.fit("y ~ g", tallies(t), counts="n") for t in (np.insert(table, slot, 0, 1), table)
    )
    rows = {"g": ["g0", "g1"]}
    assert_frame_equal(m.coefficients, used.coefficients)
    assert_allclose(m.predict(rows), np.insert(used.predict(rows).to_numpy(), slot, 0, axis=1))
    assert_allclose(m.effects()["se"], np.insert(used.effects()["se"], slot, 0), atol=1e-9)
    assert_frame_equal(m.refit(intercept=True).predict(rows), m.predict(rows))
    assert len(m.thresholds) == 3 and f"Nobody chose {slot + 1}" in repr(m)
    assert slot + 1 not in set(m.sample(500)["y"])


@pytest.mark.parametrize("scale", [None, "x"])
@pytest.mark.parametrize("change", [lambda x: x * 1e6, lambda x: x * 1e-9, lambda x: x + 1e6])
def test_units_and_origin_change_no_test_or_probability(scale, change):
    rows = HAPPINESS.assign(x=HAPPINESS["year"])
    changed = rows.assign(x=change(rows["x"]))
    m, other = (ov.fit("happy ~ x + sex", data, scale=scale) for data in (rows, changed))
    assert_allclose(other.coefficients["z"], m.coefficients["z"], rtol=1e-6)
    assert_allclose(other.predict_intervals(changed[::999]), m.predict_intervals(rows[::999]))
    assert_allclose(other.effects()["z"], m.effects()["z"], rtol=1e-5)


def test_an_uncentred_year_is_as_good_as_a_centred_one():
    raw = ov.fit("happy ~ year + I(year**2) + I(year**3)", HAPPINESS, scale="year")
    centred = ov.fit("happy ~ poly(year, 3)", HAPPINESS, scale="center(year)")
    years = {"year": [1972, 1990, 2006]}
    assert_allclose(raw.predict_intervals(years), centred.predict_intervals(years), rtol=1e-6)
    assert raw.coefficients["z"].iloc[-1] == pytest.approx(centred.coefficients["z"].iloc[-1])
    assert "year is measured from its mean" in raw.notes[-1]


@pytest.mark.parametrize("link", LINKS)
def test_an_outlier_on_the_expected_side_changes_nothing(link):
    rows = WINE.assign(x=-WINE["judge"])
    outlier = pd.concat([rows, rows[rows["rating"] == 5][:1].assign(x=1e6)])
    expected = ov.fit("rating ~ x", rows, link=link).coefficients
    assert_frame_equal(ov.fit("rating ~ x", outlier, link=link).coefficients, expected)


def test_an_outlier_whose_probability_underflows_is_still_fitted():
    rows = pd.DataFrame(
        {"x": [-1, -1, 1, 1, 90], "y": [1, 2, 1, 2, 1], "n": [9e5, 1e5, 1e5, 9e5, 1]}
    )
    m = ov.fit("y ~ x", rows, counts="n")
    top = np.r_[m.thresholds["estimate"], m.coefficients["estimate"]]

    def loglik(x):
        return rows["n"] @ log_ndtr((3 - 2 * rows["y"]) * (x[0] - x[1] * rows["x"]))

    assert m.loglik == pytest.approx(loglik(top)) and top[1] * 90 > 100
    assert_allclose(numerical_slopes(loglik, top), 0, atol=1e-3)


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(
    ("terms", "scale", "message"),
    [
        ("temp + top", None, r"separated, or almost, by 'top' \(at 'top\[T.yes\]'\):"),
        ("temp + top", "contact", "separated, or almost, by 'top'"),
        ("judge + leak", None, "separated, or almost, by 'leak':"),
        ("temp + pair", "contact + pair", "spread has no usable estimate for 'pair'"),
        ("temp + judge + twice", None, "'twice' is redundant.* from 'judge'\\."),
        ("temp + same", None, "'same' is redundant: it is the same in every row"),
        ("temp", "judge + twice", "'twice' in scale= is redundant"),
    ],
)
def test_the_predictor_at_fault_is_named(link, terms, scale, message):
    rating = WINE["rating"].astype(int)
    rows = WINE.assign(
        top=np.where((rating == 5) & (WINE["judge"] < 5), "yes", "no"),
        leak=rating + WINE["judge"] / 100,
        pair=rating.isin([2, 3]) & (WINE["judge"] < 4) & (WINE["temp"] == "cold"),
        twice=2 * WINE["judge"] + 1,
        same=0.1,
    )
    with pytest.raises(ov.FitError, match=message):
        ov.fit(f"rating ~ {terms}", rows, scale=scale, link=link)


def test_the_category_at_fault_is_named():
    with pytest.raises(ov.FitError, match="merge 2 with a neighbour"):
        ov.fit("y ~ g", tallies([[3, 4, 0], [0, 2, 5]]), counts="n")
    with pytest.raises(ov.FitError, match="Everyone answered 2"):
        ov.fit("y ~ g", tallies([[0, 4, 0], [0, 2, 0]]), counts="n")


@pytest.mark.parametrize("formula", ["rating ~ 0 + temp", "rating ~ temp - 1"])
def test_a_formula_without_an_intercept_is_the_same_model(formula):
    assert_frame_equal(
        ov.fit(formula, WINE).coefficients, ov.fit("rating ~ temp", WINE).coefficients
    )


def test_thresholds_alone():
    m = ov.fit("rating ~ 1", WINE, link="logit")
    assert_allclose(m.predict(WINE[:1]).iloc[0], np.array([5, 22, 26, 12, 7]) / 72)
    assert m.effects().empty and m.checks().empty and m.profile_intervals().empty
    assert "μ = 0" in repr(m) and len(m.sample()) == 72


def test_missing_values_are_left_out_and_counted():
    rows = WINE.astype({"judge": "Int64", "temp": "string"}).set_axis([0] * 72)
    rows.iloc[:2, rows.columns.get_loc("judge")] = None
    rows.iloc[1:3, rows.columns.get_loc("temp")] = None
    rows.iloc[3, rows.columns.get_loc("rating")] = None
    m = ov.fit("rating ~ center(judge) + temp", rows)
    assert_frame_equal(m.thresholds, ov.fit("rating ~ center(judge) + temp", WINE[4:]).thresholds)
    assert m.n == 68 and m.left_out == {"no answer": 1, "missing predictor": 3}
    assert "Left out 3 ratings with no value for 'judge', 'temp'." in m.notes


@pytest.mark.parametrize(
    ("name", "term"),
    [
        ("the judge", "`the judge`"),
        ("the judge", "I(`the judge` * 1)"),
        ("the judge", "Q('the judge')"),
        ("a.b", "a.b"),
        ("scale", "I(scale)"),
        ("C", "C"),
        ("審査員", "審査員"),
    ],
)
def test_column_names(name, term):
    rows = WINE.rename(columns={"judge": name, "rating": "how bitter?"})
    m = ov.fit(f"`how bitter?` ~ {term}", rows)
    assert_allclose(m.predict(rows), ov.fit("rating ~ judge", WINE).predict(WINE))


def test_column_types():
    expected = ov.fit("rating ~ I(judge**3) + temp", WINE).loglik
    for judge in (WINE["judge"].astype("int8"), WINE["judge"].astype(str), WINE["judge"] * 10**8):
        for temp in (WINE["temp"] == "warm", pd.Categorical(WINE["temp"], ["hot", "cold", "warm"])):
            rows = WINE.assign(judge=judge, temp=temp, C=1)
            assert ov.fit("rating ~ I(judge**3) + C(temp)", rows).loglik == pytest.approx(expected)
    both_ways = ov.fit("rating ~ C(judge)", WINE, scale="judge")
    assert (len(both_ways.coefficients), len(both_ways.scale_coefficients)) == (8, 1)


def test_editing_the_data_afterwards_changes_nothing():
    rows = ov.StatedRegression({"a": 0.5, "b": 1}, [0, 1]).sample(2000)
    m = ov.fit("answer ~ a + b", rows)
    before = m.curves("a", [0])
    rows.loc[:, "b"] = 0.0
    assert_frame_equal(m.curves("a", [0]), before)


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("rating ~ tmp", {}, "Did you mean 'temp'"),
        ("rating ~ log(jugde)", {}, "Did you mean 'judge'"),
        ("temp + contact", {}, "one column of answers"),
        ("rating ~ temp +", {}, "not a formula"),
        ("rating ~ temp | contact", {}, "too many parts"),
        ("rating ~ rating", {}, "both the answer and a predictor"),
        ("rating ~ log(judge - 1)", {}, "not a finite number in 8"),
        ("rating ~ log(temp)", {}, "cannot be worked out"),
        ("rating ~ I(judge - judge.mean())", {}, "depends on other rows"),
        ("rating ~ only", {}, "only is the same in every row"),
        ("rating ~ day", {}, "Turn it into a number"),
        ("rating ~ C(C)", {}, "rename the column"),
        ("rating ~ C(row):C(judge):temp", {}, "limits are 500"),
        ("rating ~ temp", {"scale": ["temp"]}, "scale= takes terms"),
        ("rating ~ temp", {"scale": "rating ~ temp"}, "too many parts"),
        ("rating ~ temp", {"thresholds": "flexible"}, "thresholds must be"),
        ("rating ~ temp", {"intercept": "yes"}, "True or False"),
        ("rating ~ temp", {"counts": "share"}, "whole numbers"),
    ],
)
def test_bad_input_is_named(formula, options, message):
    rows = WINE.assign(only="a", day=pd.Timestamp(0), C=WINE["judge"], row=range(72), share=0.5)
    with pytest.raises(ov.DataError, match=message):
        ov.fit(formula, rows, **options)


def test_vastly_different_spreads_need_strong_evidence():
    truth = ov.StatedRegression({"x": 0}, [-30, -1, -0.03, 0.03, 1, 30], scale_slopes={"x": 2.5})
    found = ov.fit("answer ~ x", truth.sample(1000), scale="x").scale_coefficients.iloc[0]
    assert found["estimate"] == pytest.approx(2.5, abs=3 * found["se"])
    with pytest.raises(ov.FitError, match="spread has no usable estimate for 'x'"):
        ov.fit("answer ~ x", truth.sample(40), scale="x")


def test_a_small_scale_model_finds_the_higher_of_two_peaks():
    x = np.array([12, -1, 5, -7, -25, 2, -2, 1, 1, 3, 0, 4, -11, 19, 11, -5]) / 10
    y = np.array([2, 3, 1, 2, 3, 1, 2, 1, 3, 1, 2, 1, 1, 2, 1, 2])

    def loss(at):
        table, cuts = np.eye(3)[y - 1], np.cumsum([at[0], np.exp(at[1])])
        return -plain_loglik("probit", table, cuts, at[2] * x, np.exp(at[3] * x))

    equal = minimize(lambda at: loss([*at, 0]), np.zeros(3)).x
    near, far = (minimize(loss, [*equal, gamma], method="L-BFGS-B") for gamma in (0.07, -1))
    assert far.fun < near.fun - 0.2
    rows = pd.DataFrame({"x": x, "y": y})
    m, plain = ov.fit("y ~ x", rows, scale="x"), ov.fit("y ~ x", rows)
    assert m.loglik == pytest.approx(-far.fun, abs=1e-5)
    statistic = plain.checks().loc[("equal variance", "x"), "statistic"]
    assert statistic == pytest.approx(2 * (-far.fun - plain.loglik), abs=1e-4)


def test_editing_a_small_frame_afterwards_changes_nothing():
    rows = WINE.assign(x=np.linspace(0, 3, len(WINE)))
    m = ov.fit("rating ~ x + temp", rows)
    before = m.curves("temp")
    rows.loc[:, "x"] = 9.0
    assert_frame_equal(m.curves("temp"), before)


def test_a_non_answer_among_numbers_is_a_blank():
    typed = WINE.assign(judge=WINE["judge"].astype(object).where(WINE["judge"] < 9, "N/A"))
    m, rest = ov.fit("rating ~ judge", typed), ov.fit("rating ~ judge", WINE.query("judge < 9"))
    assert_frame_equal(m.coefficients, rest.coefficients)
    assert m.left_out == {"missing predictor": 8}
    assert ov.fit("rating ~ C(judge)", typed).n == 72


@pytest.mark.parametrize(
    ("terms", "advice"),
    [
        ("judge + judge^2", "I.x..2"),
        ("log(judge)**2", "I.x..2"),
        ("I(judge^2.0)", r"\*\*"),
        ("factor(judge)", "C.x"),
        ("temp + `1`", "Rename"),
    ],
)
def test_terms_that_do_not_mean_what_they_seem(terms, advice):
    with pytest.raises(ov.DataError, match=advice):
        ov.fit(f"rating ~ {terms}", WINE.assign(**{"1": WINE["judge"]}))


def test_powers_that_mean_something_are_kept():
    m = ov.fit("rating ~ (temp + contact)**2 + I((judge - 5)**2) + {judge**3}", WINE)
    assert len(m.coefficients) == 5


def test_rows_to_predict_may_be_a_series_or_records():
    m = ov.fit("rating ~ temp + judge", WINE)
    for rows in (WINE.iloc[0], WINE.head(1).to_dict("records")):
        assert_allclose(m.predict(rows), m.predict(WINE.head(1)))

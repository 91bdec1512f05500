import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy.stats import norm

import ordviz as ov
from tests.reference.answers import from_r, tallies

SURVEY = from_r("more")["weighted"]
FORMULA = "rating ~ temp + contact"


@pytest.fixture
def wine():
    rows = ov.dataset("wine")
    weights = 1 + (rows["judge"].astype(int) + rows["rating"].astype(int)) % 4
    return rows.assign(w=weights, one=1, hundred=100)


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_matches_svyolr(wine, link):
    m = ov.fit(FORMULA, wine, link=link, weights="w")
    table = pd.concat([m.coefficients, m.thresholds])
    assert_allclose(table["estimate"], SURVEY[link]["estimate"], rtol=0, atol=1e-5)
    assert_allclose(table["se"], SURVEY[link]["se"], rtol=1e-4)


def test_general_social_survey_matches_svyolr(check_data):
    rows = pd.read_csv(check_data / "gss_2006_weighted.csv")
    order = ["not too happy", "pretty happy", "very happy"]
    m = ov.fit("happy ~ age + sex + marital", rows, link="logit", order=order, weights="wtssall")
    table = m.coefficients.loc[["age", "sex[T.male]", "marital[T.married]"]]
    assert_allclose(table["estimate"], [0.001319, 0.01242, 1.23927], rtol=0, atol=1e-5)
    assert_allclose(table["se"], [0.002896, 0.08590, 0.12602], rtol=1e-4, atol=5e-7)


def test_observed_win_respects_weights(wine):
    win = ov.compare(wine, "rating", "temp", weights="w").win_probability(
        "warm", "cold", "observed"
    )
    assert win.estimate == pytest.approx(SURVEY["observed_win"]["estimate"])
    # survey corrects by n/(n − 1) of everyone; Brunner and Munzel by that of each group.
    sizes = wine.groupby("temp", observed=True)["w"].agg(lambda w: w.sum() ** 2 / (w**2).sum())
    least, most = sorted(np.sqrt(sizes / (sizes - 1) * 71 / 72) * SURVEY["observed_win"]["se"])
    assert least < win.se < most


def test_counts_shrink_errors_and_weights_do_not(wine):
    plain = ov.fit(FORMULA, wine).coefficients["se"]
    assert_allclose(ov.fit(FORMULA, wine, counts="hundred").coefficients["se"], plain / 10)
    ones, hundreds = (ov.fit(FORMULA, wine, weights=name) for name in ("one", "hundred"))
    assert_frame_equal(hundreds.coefficients, ones.coefficients)
    assert hundreds.loglik == pytest.approx(ones.loglik) and "sandwich" in hundreds.notes[-1]
    ones, hundreds = (ov.compare(wine, "rating", "contact", weights=w) for w in ("one", "hundred"))
    assert_frame_equal(hundreds.versus("no"), ones.versus("no"))
    assert_frame_equal(hundreds.checks().iloc[:, :3], ov.compare(ones.counts).checks().iloc[:, :3])


def test_a_weighted_tally_is_its_weighted_rows(wine):
    tally = (
        wine.groupby(["rating", "temp", "contact", "w"], observed=True).size().reset_index(name="n")
    )
    assert_frame_equal(
        ov.fit(FORMULA, tally, scale="temp", counts="n", weights="w").covariance,
        ov.fit(FORMULA, wine, scale="temp", weights="w").covariance,
    )


def test_what_needs_a_true_likelihood_is_refused(wine):
    m = ov.fit(FORMULA, wine, weights="w")
    assert np.isnan(m.aic) and "AIC" not in repr(m)
    for act in (m.profile_intervals, lambda: m.lr_test(ov.fit("rating ~ temp", wine, weights="w"))):
        with pytest.raises(ov.DataError, match="survey weights"):
            act()


@pytest.mark.parametrize("ratio", [5000, 1e5, 1e-5])
@pytest.mark.parametrize("scale", [None, "g"])
def test_a_group_is_fitted_however_light_or_heavy(ratio, scale):
    """With three answers and its own spread, or two and none, a group's weight changes nothing."""
    table = np.array([[30, 40, 30], [10, 40, 50], [25, 20, 55]])[:, : 3 if scale else 2]
    even = tallies(table).assign(w=1.0)
    uneven = even.assign(w=np.where(even["g"] == "g1", 1.0, ratio))
    options = {"counts": "n", "weights": "w"}
    for result in (
        lambda rows: ov.compare(rows, "y", "g", **options).groups,
        lambda rows: ov.fit("y ~ g", rows, scale=scale, **options).coefficients,
    ):
        assert_frame_equal(result(uneven), result(even), rtol=1e-3)


@pytest.mark.parametrize("ratio", [1e8, 1e12])
def test_weights_too_far_apart_for_a_regression_are_refused(ratio):
    rows = tallies([[30, 40, 30], [10, 40, 50]]).assign(w=np.repeat([1, ratio], 3))
    with pytest.raises(ov.FitError, match="under a millionth"):
        ov.fit("y ~ g", rows, counts="n", weights="w")
    by_compare = ov.compare(rows, "y", "g", counts="n", weights="w").probabilities()
    assert_allclose(by_compare, [[0.3, 0.4, 0.3], [0.1, 0.4, 0.5]], atol=1e-3)
    # Such people are harmless where no term rests on them.
    assert ov.fit("y ~ 1", rows, counts="n", weights="w").n == 200


def test_a_light_group_is_not_blamed_for_anothers_separation():
    rows = tallies([[30, 40, 30], [10, 40, 50], [0, 0, 20]])
    rows["w"] = np.where(rows["g"] == "g1", 1.0, 5e5)
    with pytest.raises(ov.FitError, match=r"at 'g\[T.g2\]'\)"):
        ov.fit("y ~ g", rows, counts="n", weights="w")
    means = ov.compare(rows, "y", "g", counts="n", weights="w").groups["mean"]
    assert means.isna().tolist() == [False, False, True]


def test_intervals_are_wider_than_the_errors_only_where_few_people_count(wine):
    def reach(rows):
        table = ov.fit(FORMULA, rows, weights="w").coefficients
        assert_allclose(
            table["p"],
            2 * norm.sf(norm.ppf(0.975) * table["estimate"] / (table["upper"] - table["estimate"])),
        )
        return (table["upper"] - table["estimate"]) / table["se"] / norm.ppf(0.975)

    assert (reach(wine) > 1.02).all()
    assert_allclose(reach(pd.concat([wine] * 20)), 1)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_only_the_ratios_of_weights_matter(wine, unit):
    usual, scaled = (
        ov.compare(rows, "rating", "temp", weights="w")
        for rows in (wine, wine.assign(w=wine["w"] * unit))
    )
    assert_frame_equal(scaled.versus("cold"), usual.versus("cold"))

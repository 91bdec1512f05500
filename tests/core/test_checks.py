"""Score statistics against the textbook's, from numerical derivatives of the model written out."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import ordviz as ov
from ordviz.core.algebra.whitening import leverage
from ordviz.core.checks import regression
from ordviz.core.checks.evidence import score_test
from tests.reference.answers import LINKS, by_group, numerical_slopes, plain_probabilities, tallies

SPARSE = np.array([[1, 0, 9, 14, 6], [0, 2, 3, 10, 15], [2, 1, 0, 20, 7]])


def textbook_score(counts, shares_at, null):
    """The squared length of Pearson's residuals, projected on what the larger model can move."""
    expected = (counts.sum(axis=1, keepdims=True) * shares_at(null)).ravel()
    slopes = numerical_slopes(lambda x: np.log(shares_at(x)).ravel(), null)
    slopes *= np.sqrt(expected)[:, None]
    residuals = (counts.ravel() - expected) / np.sqrt(expected)
    return residuals @ slopes @ np.linalg.lstsq(slopes, residuals, rcond=1e-7)[0]


@pytest.mark.parametrize("link", LINKS)
def test_with_groups_for_a_term_the_score_is_pearsons_statistic(link):
    m = ov.fit("y ~ g", tallies(SPARSE), counts="n", link=link)
    expected = 30 * m.predict({"g": list(by_group(SPARSE))}).to_numpy()
    pearson = stats.chisquare(SPARSE.ravel(), expected.ravel()).statistic
    by_compare = ov.compare(by_group(SPARSE), link=link, equal_variance=True).checks().iloc[1]
    for row in (m.checks().iloc[0], by_compare):
        assert row[["statistic", "df", "test"]].tolist() == [pytest.approx(pearson), 6, "score"]


@pytest.mark.parametrize("link", LINKS)
def test_the_score_for_equal_spreads_is_the_textbooks(link, monkeypatch):
    # One weight a hair off makes these weighted tests, with design effects that are known.
    rows = tallies(SPARSE).assign(w=1 + 1e-3 * (np.arange(15) == 3))
    options = {"counts": "n", "weights": "w", "link": link}
    m = ov.fit("y ~ g", rows, **options)
    null = np.r_[m.thresholds["estimate"], m.coefficients["estimate"], 0, 0]
    expected = textbook_score(
        SPARSE, lambda x: plain_probabilities(link, x[:4], [0, *x[4:6]], np.exp([0, *x[6:]])), null
    )
    for module in ("groups", "regression"):
        monkeypatch.setattr(
            f"ordviz.core.checks.{module}.score_test",
            lambda statistic, df, *_: score_test(statistic, df, 1.0, 1.0, True),
        )
    for row in (m.checks().iloc[1], ov.compare(rows, "y", "g", **options).checks().iloc[0]):
        assert row["statistic"] == pytest.approx(expected, rel=5e-3) and row["df"] == 2


def test_rao_and_scotts_p_is_that_of_the_sum_of_chi_squares():
    effects = np.array([3.0, 2.0, 1.0, 0.5, 0.5])
    drawn = np.random.default_rng(0).chisquare(1, (200_000, 5)) @ effects
    found = score_test(np.percentile(drawn, 95), 5, effects.mean(), (effects**2).mean(), True)
    assert found.p == pytest.approx(0.05, abs=0.003)


def test_a_long_table_is_judged_as_if_in_full_and_in_any_order(monkeypatch):
    random = np.random.default_rng(0)
    rows = ov.StatedRegression({"a": 0.5}, [-1, 0, 1]).sample(6000)
    rows = rows.assign(w=random.lognormal(0, 0.5, 6000), rare=np.arange(6000) < 8)

    def checks(rows):
        return ov.fit("answer ~ a + rare", rows, weights="w").checks()[["df", "p"]]

    quick = checks(rows)
    assert_allclose(checks(rows.sample(frac=1, random_state=0)), quick)
    monkeypatch.setattr(regression, "_FEWEST_STAND_INS", 6000)
    assert_allclose(quick, checks(rows), atol=0.01)


def test_both_kinds_of_model_give_the_same_columns_and_say_why_there_is_no_p():
    table = [[30, 40], [20, 50]]
    by_fit, by_compare = ov.fit("y ~ g", tallies(table), counts="n"), ov.compare(by_group(table))
    both = pd.concat([by_fit.checks(), by_compare.checks()])
    assert both.columns.tolist() == ["statistic", "df", "p", "test", "note"]
    assert both["p"].isna().all() and both["note"].all() and set(both["test"]) == {"none"}


def test_a_likelihood_ratio_with_too_many_parameters_has_no_p():
    table = np.random.default_rng(0).multinomial(2, [1 / 6] * 6, 150) + np.eye(6)[2]
    small, large = (ov.fit(formula, tallies(table), counts="n") for formula in ("y ~ 1", "y ~ g"))
    assert np.isnan(small.lr_test(large).p) and "too few people" in repr(small.lr_test(large))


def test_leverage_is_the_variance_of_a_least_squares_fit():
    random = np.random.default_rng(0)
    x, weights = random.normal(size=(2, 30)), random.uniform(1, 5, 30)
    design = np.column_stack([np.ones(30), *x])
    hat = design @ np.linalg.solve(design.T * weights @ design, design.T * weights)
    repeated = np.vstack([x, x[0] - x[1]])
    assert_allclose(leverage(repeated, weights), np.diag(hat) / weights)
    assert_allclose(leverage(repeated, weights, weights**2), np.square(hat).sum(axis=1))

"""Estimates and tests from `fit`, against R."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import ordviz as ov
from tests.reference.answers import LINKS, by_group, from_r, read_data, tallies

MORE = from_r("more")
WINE, HEALTH = ov.dataset("wine"), ov.dataset("health")
FORMULA = "rating ~ temp + contact"
BASE = ov.fit(FORMULA, WINE, link="logit")


def as_r_names(table):
    return table.rename(index=lambda name: name.replace("[T.", "").replace("]", ""))


@pytest.mark.parametrize("record", from_r("regression"), ids=lambda record: record["name"])
def test_matches_clm(record, request):
    options = {name: record.get(name) for name in ("link", "scale", "order", "counts")}
    m = ov.fit(record["formula"], read_data(record, request), **options)
    assert m.loglik == pytest.approx(record["loglik"], rel=1e-9)
    for part in ("thresholds", "coefficients", "scale_coefficients"):
        table, expected = as_r_names(getattr(m, part)), record.get(part, {})
        assert set(table.index) == set(expected)
        for name, figures in expected.items():
            assert table.loc[name, "estimate"] == pytest.approx(figures["estimate"], abs=1e-6)
            assert table.loc[name, "se"] == pytest.approx(figures["se"], rel=1e-5)
    if wanted := record.get("predict"):
        assert_allclose(m.predict(pd.DataFrame(wanted["at"])), wanted["probabilities"], atol=1e-7)


def assert_same_fit(m, expected):
    slopes = pd.concat([m.coefficients, m.scale_coefficients])
    assert_allclose(slopes["estimate"], expected["slopes"], rtol=0, atol=1e-6)
    assert_allclose(slopes["se"], expected["se"], rtol=1e-5)
    assert_allclose(m.thresholds["estimate"], expected["cuts"], rtol=0, atol=1e-6)
    assert_allclose([m.loglik, m.aic, m.bic], [expected[k] for k in ("loglik", "aic", "bic")])


@pytest.mark.parametrize(
    ("structure", "loglik"), [("symmetric", -87.83666), ("equidistant", -87.86460)]
)
def test_structured_thresholds(structure, loglik):
    assert round(BASE.refit(thresholds=structure).loglik, 5) == loglik
    expected, options = MORE["structures"][structure], {"link": "logit", "thresholds": structure}
    assert_same_fit(ov.fit(FORMULA, WINE, scale="temp", **options), expected["wine"])
    assert_same_fit(ov.fit("health ~ age + sex", HEALTH, **options), expected["health"])


@pytest.mark.parametrize("link", LINKS)
def test_transforms_and_interactions_with_a_scale_model(link):
    m = ov.fit("health ~ log(age) * sex", HEALTH, scale="~ I(age / 10) + sex", link=link)
    assert_same_fit(m, MORE["transformed"][link])


@pytest.mark.parametrize("link", LINKS)
def test_profile_intervals_with_a_scale_model(link):
    m = ov.fit(FORMULA, WINE, scale="temp", link=link, intercept=True)
    found = pd.concat([m.profile_intervals(), m.profile_intervals(scale=True)])
    assert_allclose(found[["lower", "upper"]], MORE["profiles"][link], rtol=0, atol=1e-5)


def test_wine_profiles_odds_and_checks():
    bounds = BASE.profile_intervals()[["lower", "upper"]]
    assert_allclose(bounds, [[1.5098, 3.5952], [0.6158, 2.4924]], rtol=0, atol=1e-4)
    columns = ["estimate", "lower", "upper"]
    assert_allclose(BASE.odds_ratios()[columns], np.exp(BASE.coefficients[columns]))
    checks = BASE.checks()
    assert_allclose(checks["statistic"], [3.175, 0.5667, 0.10492, 0.27330], rtol=1e-4)
    assert checks["df"].tolist() == [3, 3, 1, 1]


def test_checks_match_nested_fits_in_clm():
    checks = ov.fit("health ~ age + sex + degree", HEALTH).checks()
    for ours, theirs in (("proportional odds", "nominal"), ("equal variance", "scale")):
        expected = pd.DataFrame(MORE["checks"][theirs]).T
        assert_allclose(checks.loc[ours][["statistic", "df"]], expected, atol=1e-6)


def test_a_term_already_in_the_scale_is_tested_by_leaving_it_out():
    wider = ov.fit(FORMULA, WINE, link="logit", scale="temp")
    assert round(wider.checks().loc[("equal variance", "temp"), "statistic"], 5) == 0.10492
    test = wider.lr_test(BASE)
    assert (round(test.statistic, 5), test.df, round(test.p, 3)) == (0.10492, 1, 0.746)
    assert BASE.lr_test(BASE.refit(thresholds="equidistant")).df == 2


def test_the_score_test_stands_in_where_thresholds_would_cross():
    checks = ov.fit("y ~ g", tallies([[5, 6, 4], [7, 0, 6]]), counts="n").checks()
    assert checks.loc[("proportional odds", "g"), "test"] == "score"


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (lambda: ov.fit("rating ~ temp", WINE), "different links"),
        (lambda: ov.fit("rating ~ temp", WINE[1:], link="logit"), "not of the same answers"),
        (lambda: ov.fit("rating ~ C(judge)", WINE, link="logit"), "Neither fit"),
        (lambda: BASE.merge(4, 5), "not of the same answers"),
        (lambda: BASE, "Neither fit"),
    ],
)
def test_fits_that_are_not_nested_are_refused(other, message):
    with pytest.raises(ov.DataError, match=message):
        BASE.lr_test(other())


@pytest.mark.parametrize("scale", [None, "temp"])
def test_identification_moves_the_axis_and_nothing_else(scale):
    m = ov.fit(FORMULA, WINE, scale=scale)
    moved, first = m.refit(intercept=True), m.thresholds.iloc[0]
    assert moved.thresholds.iloc[0].tolist() == [0, 0, 0, 0]
    assert_allclose(moved.coefficients.loc["Intercept"].iloc[:2], [-first["estimate"], first["se"]])
    assert_frame_equal(moved.coefficients.iloc[1:], m.coefficients)
    assert_frame_equal(moved.predict(WINE), m.predict(WINE))
    assert_allclose(m.latent(WINE)["mean"] - moved.latent(WINE)["mean"], first["estimate"])


def test_merging_categories():
    merged = BASE.merge(4, 5)
    assert merged.categories == (1, 2, 3, "4 + 5")
    both = BASE.side_by_side(merged).xs("estimate", axis=1, level=1)
    assert both.loc["location", "contact[T.yes]"].round(4).tolist() == [1.5278, 1.5636]
    by_hand = WINE.assign(rating=WINE["rating"].astype(int).map({1: 1, 2: 2, 3: 2, 4: 3, 5: 4}))
    assert BASE.merge(3, 2).loglik == pytest.approx(ov.fit(FORMULA, by_hand, link="logit").loglik)
    assert repr(eval(merged.to_code("wine"), {"ov": ov, "wine": WINE})) == repr(merged)
    with pytest.raises(ov.DataError, match="adjacent"):
        BASE.merge(1, 3)


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("scale", [None, "g"])
@pytest.mark.parametrize("weights", [None, "w"])
def test_fit_and_compare_agree(link, scale, weights):
    table = [[13, 29, 0, 8, 2], [4, 12, 0, 17, 13], [16, 9, 0, 12, 11]]
    rows = tallies(table).assign(w=np.linspace(1, 5, 15))
    options = {"link": link, "counts": "n", "weights": weights}
    m = ov.fit("y ~ g", rows, scale=scale, **options)
    c = ov.compare(rows, "y", "g", equal_variance=scale is None, **options)
    assert m.loglik == pytest.approx(c.loglik)
    by_fit = m.predict_intervals({"g": list(by_group(table))})
    assert_allclose(by_fit, c.probability_intervals(), atol=1e-7)
    wins = m.superiority("g", "g2", "g1", method="latent"), c.win_probability("g2", "g1")
    assert_allclose(*([w.estimate, w.se, w.lower, w.upper] for w in wins), atol=1e-7)


@pytest.mark.parametrize("link", ["probit", "cloglog"])
def test_a_long_table_recovers_the_truth(link):
    truth = ov.StatedRegression({"a": 0.5, "b": -0.2}, [-1, 0, 1.5], link, scale_slopes={"b": 0.1})
    m = ov.fit("answer ~ a + b", truth.sample(40_000), scale="b", link=link)
    found = pd.concat([m.thresholds, m.coefficients, m.scale_coefficients])
    assert (abs(found["estimate"] - [-1, 0, 1.5, 0.5, -0.2, 0.1]) < 3.5 * found["se"]).all()


def test_summary_states_the_model():
    text = BASE.summary()
    for part in (
        "P(Y ≤ j) = F((τⱼ − μ)/σ)",
        "μ = 2.5031·temp[T.warm] + 1.5278·contact[T.yes]",
        "positive coefficient means higher answers",
        "odds_ratio",
        "Log-likelihood -86.4919, AIC 184.98, BIC 198.64",
    ):
        assert part in text
    html = ov.fit("rating ~ `<i>t`", WINE.rename(columns={"temp": "<i>t"}))._repr_html_()
    assert "<i>" not in html and "&lt;i&gt;t" in html


@pytest.mark.parametrize(("status", "can_flip"), [("married", False), ("widowed", True)])
def test_rescoring_a_least_squares_coefficient(status, can_flip):
    rows = ov.dataset("happiness").assign(w=lambda rows: 1 + rows["year"] % 3)
    found = ov.fit("happy ~ marital", rows, weights="w").rescoring(f"marital[T.{status}]")
    x = pd.get_dummies(rows["marital"], dtype=float).assign(divorced=1.0)
    root = np.sqrt(rows["w"].to_numpy())

    def least_squares(scores):
        y = np.asarray(scores)[rows["happy"].cat.codes]
        return np.linalg.lstsq(x.mul(root, axis=0), y * root)[0][x.columns.get_loc(status)]

    assert_allclose(found.by_cut, [least_squares(np.arange(3) > k) for k in range(2)])
    assert found.estimate == pytest.approx(least_squares([1, 2, 3]))
    assert found.can_flip == can_flip == ("No rescoring" not in repr(found))
    if can_flip:
        assert found.flipped == pytest.approx(least_squares(found.scores))
        assert found.flipped * found.estimate < 0 and (np.diff(found.scores) > 0).all()

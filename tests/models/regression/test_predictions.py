"""Predictions, average effects and superiority."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import ordviz as ov
from ordviz.core.effects.winning import latent_win
from ordviz.core.links import get_link
from tests.reference.answers import LINKS, from_r, numerical_slopes, plain_probabilities

MORE = from_r("more")
WINE, HEALTH = ov.dataset("wine"), ov.dataset("health")
FORMULA = "rating ~ temp + contact"
BASE = ov.fit(FORMULA, WINE, link="logit")
CURVED = ov.fit("health ~ age * sex + I(age**2)", HEALTH, link="logit")


def test_row_intervals_match_clm():
    found = BASE.predict_intervals({"contact": "yes", "temp": "warm"}).loc[0, 5]
    assert found.round(5).tolist() == [0.27378, 0.09133, 0.13287, 0.48120]
    m = ov.fit(FORMULA, WINE, scale="temp", link="cloglog")
    cells = {"temp": ["cold", "warm"] * 2, "contact": ["no", "no", "yes", "yes"]}
    expected = [np.ravel(MORE["predictions"][name]) for name in ("fit", "se.fit", "lwr", "upr")]
    assert_allclose(m.predict_intervals(cells).T, expected, atol=1e-6)


def test_cumulative_probabilities_are_of_at_least_each_answer():
    each, upward = (
        BASE.predict_intervals(WINE[:1], cumulative).loc[0] for cumulative in (False, True)
    )
    assert_allclose(upward["estimate"], each["estimate"][::-1].cumsum()[::-1])
    assert_allclose(upward["estimate"], BASE.predict(WINE[:1], cumulative=True).iloc[0])
    assert_allclose(upward.loc[5], each.loc[5])
    assert_allclose(upward.loc[2, ["lower", "upper"]], 1 - each.loc[1, ["upper", "lower"]])
    assert upward.loc[1].tolist() == [1, 0, 1, 1]


def test_average_effects_of_contact():
    effects = BASE.effects().loc["contact", "yes − no"]
    assert effects["estimate"].round(5).tolist() == [-0.08476, -0.17031, 0.02670, 0.11765, 0.11072]
    assert effects["se"].round(5).tolist() == [0.03855, 0.06422, 0.02614, 0.04656, 0.04294]


def test_averages_match_marginaleffects():
    found = {name: CURVED.effects(name) for name in ("age", "sex")}
    for name, table in (found | {"at_70": CURVED.curves("age", [70])}).items():
        assert_allclose(table["estimate"], MORE["averages"][name]["estimate"], rtol=0, atol=1e-8)
        assert_allclose(table["se"], MORE["averages"][name]["se"], rtol=1e-4)


def test_effect_of_a_predictor_under_a_log_matches_the_closed_form():
    random = np.random.default_rng(0)
    income = np.exp(random.normal(8, 2, 500))
    rows = pd.DataFrame({"x": income, "y": np.log(income) + random.logistic(size=500) > 8})
    m = ov.fit("y ~ log(x)", rows.astype({"y": int}), link="logit")
    slopes = m.predict(rows).prod(axis=1) * m.coefficients["estimate"].iloc[0] / income
    assert m.effects()["estimate"].iloc[1] == pytest.approx(slopes.mean(), rel=1e-4)


def test_a_number_cut_into_steps_is_contrasted_end_to_end():
    stepped = ov.fit("health ~ I(age >= 65)", HEALTH).effects()
    by_hand = ov.fit("health ~ old", HEALTH.assign(old=HEALTH["age"] >= 65)).effects()
    assert_allclose(stepped, by_hand)


def test_an_infinite_slope_is_not_averaged():
    m = ov.fit("health ~ np.sqrt(age - 18)", HEALTH)
    assert_allclose(m.effects()["estimate"], m.predict({"age": [18, 89]}).diff().iloc[1])


def test_results_survive_pickling():
    c = ov.compare(WINE, "rating", "temp")
    assert_frame_equal(pickle.loads(pickle.dumps(c)).versus("cold"), c.versus("cold"))
    assert_frame_equal(pickle.loads(pickle.dumps(CURVED)).predict(HEALTH), CURVED.predict(HEALTH))


def test_curves_average_over_or_hold_the_others():
    m = ov.fit("health ~ age + sex + degree", HEALTH, scale="age")
    assert m.predictors["age"].range == (18, 89) and m.predictors["sex"].typical == "female"
    averaged = m.curves("age", at={"sex": "male"})["estimate"].unstack()
    assert len(averaged) == 50 and tuple(averaged.columns) == m.categories
    assert_allclose(averaged.loc[89], m.predict(HEALTH.assign(age=89, sex="male")).mean())
    held = m.curves("sex", others="typical", cumulative=True)
    typical = {"sex": ["female", "male"], "age": HEALTH["age"].mean(), "degree": "high school"}
    assert_allclose(held, m.predict_intervals(typical, cumulative=True))


def test_curves_over_many_distinct_rows():
    rows = ov.StatedRegression({"a": 0.5, "b": -0.2}, [-1, 1]).sample(30_000)
    m = ov.fit("answer ~ a + b", rows)
    expected = [m.predict(rows.assign(a=a)).mean() for a in (-1, 0, 2)]
    assert_allclose(m.curves("a", [-1, 0, 2])["estimate"], np.ravel(expected))
    sampled = m.curves("a", [-1, 0, 2], most_rows=2000)["estimate"]
    assert 0 < np.abs(sampled - np.ravel(expected)).max() < 0.01


def test_superiority_on_wine():
    table = BASE.superiority_table("contact", "yes", "no")
    grid = table["estimate"].unstack().round(5)[["logit", "probit", "loglog"]]
    assert grid.loc["exact"].tolist() == [0.70795, 0.70364, 0.68550]
    assert grid.loc["pooled"].tolist() == [0.67555, 0.67122, 0.65977]
    assert grid.loc["approximate"].tolist() == [0.74655, 0.73026, 0.71211]
    assert grid.loc["latent"].tolist() == [pytest.approx(0.736, abs=5e-4), 0.73026, 0.71211]
    shortcut = table.loc["approximate"].iloc[:, :4].round(5)
    bounds = shortcut.loc[["logit", "probit", "loglog"], ["lower", "upper"]]
    assert_allclose(bounds, [[0.60343, 0.85080], [0.59626, 0.83732], [0.58759, 0.81111]])
    assert shortcut.loc["cloglog", "estimate"] == 0.70260


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("method", ["exact", "pooled", "latent"])
def test_superiority_errors_match_a_numerical_delta_method(link, method):
    rows = WINE[5:]
    m = ov.fit("rating ~ temp * contact", rows, scale="temp + contact", link=link)
    warm, beats = (rows["temp"] == "warm").to_numpy(), np.tri(5) - np.eye(5) / 2

    def superiority(x):
        yes, no = (
            (x[4] * warm + c * (x[5] + x[6] * warm), np.exp(x[7] * warm + x[8] * c)) for c in (1, 0)
        )
        if method == "latent":
            return latent_win(get_link(link), yes[0] - no[0], yes[1], no[1]).mean()
        a, b = (plain_probabilities(link, x[:4], *side) for side in (yes, no))
        wins = a @ beats @ b.T
        return wins.mean() if method == "pooled" else np.diag(wins).mean()

    top = pd.concat([m.thresholds, m.coefficients, m.scale_coefficients])["estimate"].to_numpy()
    slopes, found = (
        numerical_slopes(superiority, top),
        m.superiority("contact", "yes", "no", method),
    )
    assert found.estimate == pytest.approx(superiority(top))
    assert found.se == pytest.approx(np.sqrt(slopes @ m.covariance.to_numpy() @ slopes))
    assert (found.upper - found.lower) / found.se == pytest.approx(2 * 1.96, rel=0.05)


@pytest.mark.parametrize(
    ("formula", "scale", "reason"),
    [("rating ~ temp * contact", None, "an interaction"), (FORMULA, "temp", "a scale model")],
)
def test_the_shortcut_is_refused_without_a_single_coefficient(formula, scale, reason):
    m = ov.fit(formula, WINE, scale=scale)
    with pytest.raises(ov.DataError, match=reason):
        m.superiority("contact", "yes", "no", method="approximate")
    table = m.superiority_table("contact", "yes", "no")
    assert table["estimate"].isna().tolist() == [reason in note for note in table["note"]]
    assert table["estimate"].isna().sum() == 4


def test_predict_matches_columns_by_name_and_keeps_the_index():
    shuffled = WINE.iloc[[70, 3, 3], ::-1]
    assert_frame_equal(BASE.predict(shuffled), BASE.predict(WINE).iloc[[70, 3, 3]])
    assert BASE.predict(WINE[:0]).shape == (0, 5)


def test_a_sample_follows_the_fit():
    assert_frame_equal(BASE.sample(), BASE.sample())
    assert BASE.sample()["temp"].tolist() == WINE["temp"].tolist()
    assert not BASE.sample().equals(BASE.sample(seed=1))
    m = ov.fit(FORMULA, WINE, scale="temp", link="loglog")
    people = m.sample(100_000, latent=True)
    assert_allclose(
        people["rating"].value_counts(normalize=True, sort=False),
        m.predict(WINE).mean(),
        atol=0.005,
    )
    assert people["latent"].mean() == pytest.approx(m.latent(WINE)["mean"].mean(), abs=0.03)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: BASE.predict({"temp": "hot", "contact": "no"}), "temp = 'hot'"),
        (lambda: BASE.predict({"temp": "warm"}), "'contact' is not a column"),
        (lambda: BASE.predict({"temp": None, "contact": "no"}), "missing values"),
        (lambda: BASE.predict([["warm", "no"]]), "DataFrame or a dict"),
        (lambda: CURVED.predict({"age": "old", "sex": "male"}), "finite numbers, not 'old'"),
        (lambda: ov.fit("rating ~ C(judge)", WINE).predict({"judge": 12}), "judge = 12"),
        (lambda: BASE.curves("judge"), "not a predictor"),
        (lambda: BASE.curves("temp", at={"judge": 1}), "not a predictor"),
        (lambda: BASE.curves("temp", others="median"), "others must be"),
        (lambda: BASE.superiority("temp", "warm", "hot"), "'hot'"),
        (lambda: BASE.superiority("temp", "warm", "cold", method="best"), "method must be"),
        (lambda: BASE.sample(10**9), "from 1 to"),
        (CURVED.refit(link="probit").odds_ratios, "logit"),
    ],
)
def test_bad_input_is_named(act, message):
    with pytest.raises(ov.DataError, match=message):
        act()

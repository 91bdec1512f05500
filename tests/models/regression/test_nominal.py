import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import ordviz as ov
from ordviz.models.regression.terms import named_coefficients
from tests.reference.answers import (
    from_r,
    numerical_slopes,
    plain_probabilities,
    read_data,
    tallies,
)
from tests.reference.repeated import covariance_at

WINE = ov.dataset("wine")
CUTS, NOMINAL = np.array([-1.0, 0.2, 1.3]), np.array([[0.5, 0.1, -0.4], [0.1, 0.2, 0.35]])


def people(count=600):
    random = np.random.default_rng(0)
    g, w, x = (
        random.integers(2, size=count),
        random.integers(8, size=count) / 4,
        random.normal(size=count),
    )
    latent = 0.5 * x + np.exp(0.2 * x) * random.logistic(size=count)
    y = (latent[:, None] > CUTS - np.column_stack([g, w]) @ NOMINAL).sum(axis=1)
    return pd.DataFrame({"y": y, "g": g, "w": w, "x": x})


@pytest.mark.parametrize("record", from_r("dependent")["nominal"], ids=lambda r: r["name"])
def test_fits_match_clm(record, request):
    options = {name: record[name] for name in ("link", "order", "nominal")}
    m = ov.fit(record["formula"], read_data(record, request), **options)
    turned = m.nominal_coefficients.assign(estimate=lambda table: -table["estimate"])
    found = np.vstack([t[["estimate", "se"]] for t in (m.thresholds, turned, m.coefficients)])
    assert_allclose(found, pd.DataFrame(record["thresholds"] | record["coefficients"]).T, atol=1e-5)
    assert m.loglik == pytest.approx(record["loglik"], abs=1e-5)
    assert_allclose(
        m.predict(record["predict"]["at"]), record["predict"]["probabilities"], atol=1e-6
    )


@pytest.mark.parametrize("intercept", [False, True])
def test_everything_follows_from_the_model_written_out(intercept):
    rows = people()
    m = ov.fit("y ~ x", rows, nominal="g + w", scale="x", link="logit", intercept=intercept)
    tables = m.thresholds, m.coefficients, m.scale_coefficients, m.nominal_coefficients
    top, covariance = np.concatenate([t["estimate"] for t in tables]), m.covariance.to_numpy()

    def shares(p, **held):
        g, w, x = (held.get(name, rows[name].to_numpy()) + np.zeros(len(rows)) for name in "gwx")
        cuts = p[:3] - intercept * p[3] - np.column_stack([g, w]) @ p[-6:].reshape(2, 3)
        return plain_probabilities("logit", cuts, p[-8] * x, np.exp(p[-7] * x))

    def loglik(free):
        p = np.r_[[0.0] * intercept, free]
        return np.log(shares(p)[range(len(rows)), rows["y"]]).sum()

    def figures(p):
        def slope(name, **held):
            above, below = (shares(p, **held, **{name: rows[name] + h}) for h in (1e-4, -1e-4))
            return (above - below).mean(axis=0) / 2e-4

        one, other = shares(p, g=1, w=0.5), shares(p, g=0, w=0.5)
        win = np.einsum("nj,jk,nk->n", one, np.tri(4) - np.eye(4) / 2, other).mean()
        first, change = shares(p)[0], (one - other).mean(axis=0)
        at_least, curve = first[::-1].cumsum()[::-1], shares(p, w=1.5).mean(axis=0)
        return np.r_[first, at_least, curve, change, slope("w"), slope("x", g=1), win]

    free = slice(int(intercept), None)
    assert m.loglik == pytest.approx(loglik(top[free]))
    assert_allclose(covariance[free, free], covariance_at(loglik, top[free], 1e-3), atol=1e-6)
    results = [
        m.predict_intervals(rows[:1]),
        m.predict_intervals(rows[:1], cumulative=True),
        m.curves("w", [1.5]),
        m.effects("g", at={"w": 0.5}),
        m.effects("w"),
        m.effects("x", by="g").loc[1],
        m.superiority("g", 1, 0, by="w").loc[[0.5]],
    ]
    found = np.vstack([table[["estimate", "se"]] for table in results])
    slopes = numerical_slopes(figures, top, 1e-4)
    assert_allclose(found[:, 0], figures(top), atol=1e-8)
    assert_allclose(found[:, 1], np.sqrt(np.diag(slopes @ covariance @ slopes.T)), atol=1e-7)
    held = {"g": 1, "w": 0.75}
    line = ov.fit("y ~ x", rows, nominal="g + w", intercept=intercept)
    assert_allclose(line.stated("x", held).predict({"x": 2}), line.predict(held | {"x": 2}))
    drawn = m.sample(rows=pd.concat([rows] * 40))["y"].value_counts(True, False)
    assert_allclose(drawn, shares(top).mean(axis=0), atol=0.01)


def test_a_nominal_group_gets_its_own_shares_and_an_unchosen_answer_its_place():
    table = np.array([[0, 30, 0, 10, 20], [0, 10, 0, 40, 5]])
    m = ov.fit("y ~ 1", tallies(table), nominal="g", counts="n")
    assert_allclose(m.predict({"g": ["g0", "g1"]}), table / table.sum(axis=1)[:, None], atol=1e-9)
    assert m.nominal_coefficients["estimate"].isna().tolist() == [True, False, False, False]
    observed = ov.compare(tallies(table), "y", "g", counts="n").win_probability(
        "g0", "g1", "observed"
    )
    assert m.superiority("g", "g0", "g1").estimate == pytest.approx(observed.estimate)
    assert [row.label for row in named_coefficients(m)][:1] == ["g = g1 at 2|3"]


def test_refits_checks_and_code():
    plain = ov.fit("rating ~ temp + contact", WINE, link="logit")
    m = plain.refit(nominal="contact")
    assert m.lr_test(plain).statistic == pytest.approx(0.5667, abs=1e-4)
    assert m.checks().loc[("proportional odds", "contact"), "test"] == "none"
    assert m.checks().loc[("equal variance", "temp"), "df"] == 1
    assert (
        m.profile_intervals().index.tolist() == m.odds_ratios().index.tolist() == ["temp[T.warm]"]
    )
    assert m.predict_intervals(WINE[:0]).empty
    rows = people().rename(columns={"g": "my group"})
    first = ov.fit("y ~ x", rows, nominal="`my group` + log(w + 1)")
    both = first.refit(nominal="x + log(w + 1) + `my group`")
    assert first.checks().loc[("proportional odds", "x"), "statistic"] == pytest.approx(
        both.lr_test(first).statistic, abs=1e-6
    )
    for model in (
        m,
        first.refit(nominal="x"),
        first.merge(0, 1),
        first.refit(thresholds="symmetric"),
    ):
        copy = eval(model.to_code(), {"ov": ov, "pd": pd})
        assert_frame_equal(copy.nominal_coefficients, model.nominal_coefficients)
        assert copy.loglik == pytest.approx(model.loglik)
    with pytest.raises(ov.DataError, match="Neither fit"):
        first.refit(nominal="x").lr_test(first)
    with pytest.raises(ov.DataError, match="call fit"):
        plain.refit(nominal="judge")


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([9, 0, 8, 7], "at g = 'g2', the thresholds around 2 cross"),
        ([0, 9, 8, 7], "at g = 'g2', a threshold has no usable estimate.* 1, 2, 3"),
        ([9, 8, 7, 0], "at g = 'g2', a threshold has no usable estimate.* 2, 3, 4"),
    ],
)
def test_a_level_that_never_gave_an_answer_is_named(counts, message):
    with pytest.raises(ov.FitError, match=message):
        ov.fit("y ~ 1", tallies([[5, 6, 7, 8], [8, 7, 6, 5], counts]), nominal="g", counts="n")


def test_nothing_is_predicted_where_thresholds_cross():
    m, far = ov.fit("y ~ x + g", people(), nominal="w"), {"w": -500}
    for ask in (
        lambda: m.predict({"x": 0, "g": 0, "w": [1, -500]}),
        lambda: m.predict_intervals({"x": 0, "g": 0} | far),
        lambda: m.curves("w", [0, 1, -500]),
        lambda: m.effects("x", at=far),
        lambda: m.effects("g", at=far),
        lambda: m.superiority("w", -500, 0),
        lambda: m.sample(rows={"x": 0, "g": 0} | far),
    ):
        with pytest.raises(ov.DataError, match=r"At w = -500, the thresholds around \d cross"):
            ask()


def test_a_nominal_predictor_has_no_place_on_the_latent_line():
    m = ov.fit("rating ~ temp", WINE, nominal="contact")
    for ask in (
        lambda: m.stated("contact"),
        lambda: m.superiority("contact", "yes", "no", "latent"),
    ):
        with pytest.raises(ov.DataError, match="moves each threshold by itself"):
            ask()
    gap = m.coefficients["estimate"].item()
    assert_allclose(m.latent(WINE)["location"], gap * (WINE["temp"] == "warm"), atol=1e-12)
    with pytest.raises(ov.DataError, match="both nominal= and scale="):
        ov.fit("rating ~ temp", WINE, nominal="contact", scale="contact")

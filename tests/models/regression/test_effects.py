"""Which changes `effects` reports, and their sizes and errors."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from formulaic import model_matrix
from numpy.testing import assert_allclose

import ordviz as ov
from ordviz.models.regression.changes import Change
from tests.reference.answers import LINKS, plain_probabilities
from tests.reference.people import people

HEALTH, ROWS = ov.dataset("health"), people()
WHOLE = ROWS.assign(x=ROWS["x"].round())


def test_each_contrast_says_what_it_is():
    m = ov.fit("health ~ I(age >= 65) + sex + n", HEALTH.assign(n=HEALTH.index % 7))
    changes = [change for name in m.predictors for change in m.changes(name)]
    assert changes == [Change("step", 89, 18), Change("level", "male", "female"), Change("slope")]
    labels = m.effects().index.unique("contrast").tolist()
    assert labels == list(map(str, changes)) == ["89.0 − 18.0", "male − female", "per unit"]


@pytest.mark.parametrize("rows", [ROWS, WHOLE], ids=["measured", "whole"])
@pytest.mark.parametrize(
    "term",
    [
        "I(x.between(6, 10))",
        "I(x.between(3, 6))",
        "I(np.abs(x - 5) > 2.5)",
        "np.heaviside(x - 4.5, 0)",
        "I(x.round().isin([2, 7]))",
        "C(np.digitize(x, [3, 6, 8]))",
        "I(x > 3) + I(x > 6)",
        "I((x // 4).astype(str))",
    ],
)
def test_steps_are_contrasted_as_the_same_levels_would_be(rows, term):
    step = pd.DataFrame(model_matrix(term, rows)).astype(str).sum(axis=1)
    levels = pd.Categorical(step, step[rows["x"].sort_values().index].unique())
    m, by_hand = ov.fit(f"y ~ {term} + z", rows), ov.fit("y ~ s + z", rows.assign(s=levels))
    assert {change.kind for change in m.changes("x")} == {"step"}
    assert_allclose(m.effects(), by_hand.effects(), rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("rows", [ROWS, WHOLE], ids=["measured", "whole"])
@pytest.mark.parametrize(
    ("terms", "scale"),
    [
        ("np.floor(x)", None),
        ("np.ceil(x / 2)", None),
        ("np.round(x, 2)", None),
        ("I(x.astype(int))", None),
        ("I(x % 3)", None),
        ("x + I(x > 5)", None),
        ("I(x + 0.05 * (x > 5.5))", None),
        ("I(x * x.between(3, 6))", None),
        ("I(x > z + 5)", None),
        ("I(x.between(3, 6) & (g == 'B'))", None),
        ("g + g:np.sign(x - 4.5)", None),
        ("np.cbrt(x - 5)", None),
        ("x", "np.floor(x / 5)"),
    ],
)
def test_a_number_with_no_slope_is_contrasted_at_values_that_differ(rows, terms, scale):
    m = ov.fit(f"y ~ {terms}", rows, scale=scale)
    (change,) = m.changes("x")
    assert change.kind == "step" and change.baseline == rows["x"].min()
    high, low = (m.predict(rows.assign(x=x)).mean() for x in (change.value, change.baseline))
    assert_allclose(m.effects("x")["estimate"], high - low, atol=1e-12)
    assert np.abs(high - low).max() > 1e-3


def test_a_ramp_between_two_values_is_a_step_to_the_data():
    assert ov.fit("y ~ np.clip(x, 4.2, 4.8)", WHOLE).changes("x") == (Change("step", 10, 0),)


class ByHand:
    """Averages from formulaic's own matrices, with errors by a numerical delta method."""

    def __init__(self, m, rows):
        self.m, terms = m, (m.formula.split("~")[1], m.scale or "1")
        self.specs = [model_matrix(own, rows, context={}).model_spec for own in terms]

    def weighted_sum(self, frames, weights):
        m, tables = self.m, (self.m.thresholds, self.m.coefficients, self.m.scale_coefficients)
        x, z = (np.asarray(s.get_model_matrix(pd.concat(frames)), float)[:, 1:] for s in self.specs)

        def figures(at):
            cuts, beta, gamma = np.split(at, np.cumsum([len(table) for table in tables[:2]]))
            shares = plain_probabilities(m.link, cuts, x @ beta, np.exp(z @ gamma))
            return weights @ shares.reshape(len(frames), len(frames[0]), -1).mean(axis=1)

        top, se = pd.concat(tables)[["estimate", "se"]].to_numpy().T
        steps = np.diag(1e-3 * se)
        slopes = np.array([(figures(top + h) - figures(top - h)) / (2 * h.sum()) for h in steps])
        variance = np.diag(slopes.T @ m.covariance.to_numpy() @ slopes)
        return np.column_stack([figures(top), np.sqrt(variance)])


@pytest.mark.parametrize(
    ("terms", "scale", "link"),
    [
        *(("x + z + g", "x + h", link) for link in LINKS),
        ("x * g * h + z", "x:z", "logit"),
        ("g:h + x:g + 2:z", None, "probit"),
        ("z + C(g, contr.sum) * poly(x, 2)", "log(x + 1)", "loglog"),
        ("bs(x, df=4, extrapolation='extend', include_intercept=True):g + z", None, "probit"),
        ("x:I(x * z) + I((g == 'B') * z) + g", "I(x * (z > 0) / 10)", "cloglog"),
        ("I((x - 5) * (x > 5)) + np.abs(x - 2) + g", None, "probit"),
        ("np.where(x < 3, 3, x) + log(x - z + 3) + g", None, "logit"),
    ],
)
def test_averages_and_their_errors_match_a_numerical_delta_method(terms, scale, link):
    m = ov.fit(f"y ~ {terms}", ROWS, scale=scale, link=link)
    by_hand, h = ByHand(m, ROWS), 1e-4

    def check(found, settings, weights, rows=ROWS):
        expected = by_hand.weighted_sum([rows.assign(**own) for own in settings], np.array(weights))
        assert_allclose(found[["estimate", "se"]], expected, rtol=1e-5, atol=1e-8)

    assert m.changes("x") == (Change("slope"),)
    check(m.effects("x"), [{"x": ROWS["x"] + h}, {"x": ROWS["x"] - h}], [0.5 / h, -0.5 / h])
    check(m.effects("g").loc["g", "C − A"], [{"g": "C"}, {"g": "A"}], [1, -1])
    check(m.curves("x", [2, 7]).loc[7], [{"x": 7}], [1])
    check(m.curves("g", at={"x": 3}).loc["B"], [{"x": 3, "g": "B"}], [1])
    check(m.predict_intervals(ROWS[:3]).loc[0], [{}], [1], ROWS[:1])
    upward = m.predict_intervals(ROWS[:1], cumulative=True)
    first = {name: ROWS[name][0] for name in m.predictors}
    assert_allclose(upward, m.curves("x", [first["x"]], at=first, cumulative=True), atol=1e-12)


def test_the_slope_is_right_where_a_curve_is_steep_for_a_few():
    income = np.where(ROWS["x"] < 1, 0, np.exp(ROWS["x"] + 8))
    rows = ROWS.assign(x=income, y=ROWS["y"] // 3)
    m = ov.fit("y ~ log(x + 1)", rows, link="logit")
    slopes = m.predict(rows).prod(axis=1) * m.coefficients["estimate"].iloc[0] / (income + 1)
    assert m.effects()["estimate"].iloc[1] == pytest.approx(slopes.mean(), rel=1e-5)


def peak_memory(work, *arguments):
    tracemalloc.start()
    work(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_memory_grows_as_the_answers_do():
    few, many = (
        peak_memory(ov.fit("y ~ x", rows).predict_intervals, rows)
        for rows in (people(3000, 11), people(3000, 101))
    )
    assert many < 15 * few

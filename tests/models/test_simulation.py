"""Surveys that are fitted together must come out as each does alone."""

import numpy as np
import pytest

import ordviz as ov
from ordviz.models.simulation import Surveys

TWO = ov.Scenario({"A": 0, "B": 10}, {"A": 15, "B": 30}, [-15, 5, 25])
SCENARIOS = {
    "two groups": TWO,
    "a long tail": TWO.replace(link="cloglog"),
    "three answers": ov.Scenario(TWO.means, TWO.sds, [-5, 15], link="logit"),
    "two answers": ov.Scenario(TWO.means, TWO.sds, [5]),
    "unused answers": ov.Scenario(TWO.means, TWO.sds, [-np.inf, -15, 5, 5, 25]),
    "four groups": ov.Scenario(
        dict(zip("ABCD", [0, 0.3, 0.6, 2], strict=True)), dict.fromkeys("ABCD", 1), [-1, 0, 1, 2]
    ),
}


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.parametrize("n", [6, 40, 100_000])
def test_each_survey_has_the_figures_of_its_own_comparison(name, n):
    scenario = SCENARIOS[name]
    surveys, shares = Surveys(scenario, n, seed=3), scenario.probabilities().to_numpy()
    wins = {x: surveys.win_intervals(("B", "A"), x, 36) for x in ("latent", "observed")}
    estimates = surveys.estimates(36)
    for number in (0, 1, 2, 33, 35):
        counts = np.random.default_rng([3, number]).multinomial(n, shares)
        fit = ov.compare(dict(zip(scenario.groups, counts, strict=True)), link=scenario.link)
        assert surveys.shares(number) == pytest.approx(counts / n)
        for scale, rows in wins.items():
            win = fit.win_probability("B", "A", scale)
            expected = [win.estimate, win.lower, win.upper]
            assert rows[number] == pytest.approx(expected, abs=1e-5, nan_ok=True)
        cuts = fit.thresholds["estimate"].reset_index(drop=True)
        cuts = cuts[np.isfinite(cuts)]
        if cuts.nunique() < 2:
            assert np.isnan(estimates[number]).all()
            continue
        pinned = fit.refit(pin={k + 1: scenario.thresholds[k] for k in cuts.index[[0, -1]]})
        columns = [figure + end for figure in ("mean", "sd") for end in ("", "_lower", "_upper")]
        expected = pinned.groups[columns].to_numpy().reshape(-1, 2, 3)
        assert estimates[number] == pytest.approx(expected, rel=1e-4, abs=1e-4, nan_ok=True)

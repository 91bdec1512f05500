import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import ordviz as ov
from ordviz.core.groups.pairs import observed_wins
from ordviz.core.variance import Sample

from_shares = ov.Scenario.from_shares
PAIR = "After", "Before"
LINKS = ["probit", "logit", "loglog", "cloglog"]
BELL = [0.1, 0.2, 0.4, 0.2, 0.1]
SCALES = {
    "even": [0.2] * 5,
    "floored": [0.6, 0.2, 0.1, 0.06, 0.04],
    "hard on the floor": [0.8, 0.1, 0.05, 0.03, 0.02],
    "eleven points": [0.02, 0.01, 0.02, 0.03, 0.04, 0.1, 0.1, 0.17, 0.22, 0.14, 0.15],
    "two answers": [0.85, 0.15],
}
counts = st.lists(st.integers(0, 50), min_size=2, max_size=11).filter(
    lambda x: np.count_nonzero(x) > 1
)


def simulated_power(scenario, n, surveys=10_000):
    """How often the comparison's own test, and scipy's t test, reject at 5%."""
    rng, shares = np.random.default_rng(n), scenario.probabilities().to_numpy()
    tables = np.array([rng.multinomial(n, row / row.sum(), surveys) for row in shares], float)
    rows = np.arange(surveys)
    win = observed_wins(Sample.of(np.vstack(tables)), rows, rows + surveys, 0.95)[:, 4]
    scores = np.arange(shares.shape[1])
    means = tables @ scores / n
    sds = np.sqrt((tables @ scores**2 - n * means**2) / (n - 1) + 1e-9)
    t = stats.ttest_ind_from_stats(means[0], sds[0], n, means[1], sds[1], n).pvalue
    return {"win": np.mean(win < 0.05), "t": np.mean(t < 0.05)}


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("n", [20, 35, 200])
def test_power_agrees_with_simulation(scale, n):
    for errors, spread in ((0, 1), (1.5, 1), (3, 1), (-4, 1), (2, 2)):
        scenario = from_shares(SCALES[scale], shift=errors * np.sqrt(2 / n), spread=spread)
        for test, found in simulated_power(scenario, n).items():
            assert scenario.power(*PAIR, n, test=test) == pytest.approx(found, abs=0.02)


@pytest.mark.parametrize(("n", "top"), [(20, 1), (60, 2), (150, 3), (700, 2)])
def test_the_top_box_has_the_power_of_pearsons_test_over_every_table(n, top):
    scenario = from_shares(BELL, shift=2.5 / np.sqrt(n))
    x, y = np.ogrid[: n + 1, : n + 1]
    chi2 = 2 * n * (x - y) ** 2 / np.maximum((x + y) * (2 * n - x - y), 1)
    a, b = scenario.probabilities().iloc[:, -top:].sum(axis=1)
    exact = (stats.binom.pmf(x, n, a) * stats.binom.pmf(y, n, b))[chi2 > stats.chi2.isf(0.05, 1)]
    found = scenario.power(*PAIR, n, test="top_box", top=top)
    assert found == pytest.approx(exact.sum(), abs=0.005)


def test_the_sample_size_is_near_whiteheads():
    middle = stats.logistic.ppf(np.cumsum(BELL)[:-1])
    before = np.diff([0, *stats.logistic.cdf(middle + np.log(1.5) / 2), 1])
    people = from_shares(before, odds_ratio=1.5).sample_size(*PAIR, power=0.8)
    assert 2 * people == pytest.approx(624, rel=0.02)


@settings(max_examples=40)
@given(counts, st.floats(0.02, 4), st.booleans(), st.sampled_from(["win", "t", "top_box"]))
def test_the_sample_size_has_the_power_and_one_fewer_has_not(counts, shift, is_down, test):
    scenario = from_shares(np.divide([*counts, 1], sum(counts) + 1), shift=shift * (-1) ** is_down)
    options = {"alpha": 0.01, "test": test}
    n = scenario.sample_size(*PAIR, 0.9, **options)
    power = scenario.power(*PAIR, n, **options)
    assert 0.9 <= power <= 1 and (n == 2 or scenario.power(*PAIR, n - 1, **options) < 0.9)
    assert scenario.power(*PAIR[::-1], n, **options) == pytest.approx(power, abs=1e-6)


@settings(max_examples=40)
@given(counts, st.sampled_from(LINKS))
def test_no_shift_gives_the_shares_back(counts, link):
    shares = np.divide(counts, sum(counts))
    found = from_shares(shares, link=link).probabilities().to_numpy()
    assert found == pytest.approx(np.array([shares, shares]), abs=1e-12)
    assert not found[:, shares == 0].any()


def test_indonesias_top_box_rises_from_what_was_observed():
    shares = ov.compare(ov.dataset("immigration"), "policy", "country").shares().loc["Indonesia"]
    top = from_shares(shares, shift=0.2).probabilities()[shares.index[-1]]
    assert top.tolist() == pytest.approx([0.0579, 0.0850], abs=5e-5)


def test_an_odds_ratio_holds_at_every_cut():
    below = from_shares(BELL, odds_ratio=1.5).probabilities().cumsum(axis=1).to_numpy()[:, :-1]
    odds = (1 - below) / below
    assert odds[1] / odds[0] == pytest.approx([1.5] * 4)


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("scale", ["latent", "observed"])
def test_a_win_probability_comes_back(link, scale):
    scenario = from_shares(BELL, win_probability=0.4, scale=scale, link=link, spread=1.5)
    assert scenario.win_probability(*PAIR, scale) == pytest.approx(0.4)


def test_percentages_rounding_labels_and_names():
    assert from_shares([10, 20, 40, 20, 10]).thresholds == pytest.approx(
        from_shares(BELL).thresholds
    )
    assert from_shares([0.33] * 3).probabilities().iloc[0].tolist() == pytest.approx([1 / 3] * 3)
    named = from_shares({"no": 0.3, "yes": 0.7}, names=["Old", "New"])
    assert (named.groups, named.categories) == (("Old", "New"), ("no", "yes"))
    counted = pd.Series([3, 3, 3, 1]).value_counts(normalize=True)
    ordered = from_shares(counted, categories=[1, 2, 3]).probabilities()
    assert ordered.loc["Before"].tolist() == pytest.approx([0.25, 0, 0.75])


def test_shares_in_the_order_of_frequency_or_the_alphabet_are_refused():
    words = pd.Series(["low"] * 2 + ["high"] * 3 + ["medium"]).value_counts(normalize=True)
    numbers = pd.Series([3, 3, 3, 1]).value_counts(normalize=True)
    for shares in (words, words.sort_index(), numbers):
        with pytest.raises(ov.DataError, match="value_counts"):
            from_shares(shares)
    assert from_shares(numbers.sort_index()).categories == (1, 3)


@pytest.mark.parametrize(
    ("shares", "options", "message"),
    [
        ([0.1, 0.2, 0.4, 0.2], {}, "add up to 0.9,"),
        ([12, 30, 41], {}, "If they are counts"),
        ([0.5, -0.1, 0.6], {}, "number 2 is -0.1"),
        ([0.5, np.nan, 0.5], {}, "number 2 is nan"),
        ([0, 1, 0], {}, "everyone on one answer"),
        ("0.5 0.5", {}, "one group’s shares"),
        ({0.3, 0.7}, {}, "lowest first"),
        (pd.DataFrame([[0.3, 0.7]]), {}, "one group’s shares"),
        (BELL, {"shift": 0.2, "odds_ratio": 2}, "in one way"),
        (BELL, {"odds_ratio": 0}, "odds_ratio must be a number above 0"),
        (BELL, {"odds_ratio": 2, "link": "probit"}, "only under the logit"),
        (BELL, {"odds_ratio": 2, "spread": 2}, "equal spreads"),
        (BELL, {"win_probability": 60}, "between 0 and 1"),
        (BELL, {"win_probability": 0.97, "scale": "observed"}, "between 0.050 and 0.950"),
        (BELL, {"names": "AB"}, "two different labels"),
        (BELL, {"categories": "abc"}, "5 shares, but 3 categories"),
        ({"a": 0.5, "b": 0.5}, {"categories": ["a", "c"]}, "names 'b'"),
    ],
)
def test_bad_shares_and_effects_are_named(shares, options, message):
    with pytest.raises(ov.DataError, match=message):
        from_shares(shares, **options)


@pytest.mark.parametrize(
    ("effect", "method", "options", "message"),
    [
        ({}, "sample_size", {}, "effect is zero"),
        ({"odds_ratio": 1}, "sample_size", {"test": "t"}, "same mean score"),
        ({"spread": 2}, "sample_size", {}, "effect is zero"),
        ({"shift": 1e-7}, "sample_size", {}, "so small"),
        ({"shift": 1}, "sample_size", {"power": 80}, "such as 0.8"),
        ({"shift": 1}, "sample_size", {"power": 0.05}, r"between alpha \(0.05\)"),
        ({}, "power", {"n": 1}, "n must be a whole number from 2"),
        ({}, "power", {"n": 20, "alpha": 0.95}, "such as 0.05"),
        ({}, "power", {"n": 20, "test": "z"}, "test must be one of"),
        ({}, "power", {"n": 20, "top": 5}, "from 1 to 4"),
    ],
)
def test_bad_plans_are_named(effect, method, options, message):
    with pytest.raises(ov.DataError, match=message):
        getattr(from_shares(BELL, **effect), method)(*PAIR, **options)

"""An answer that nobody chose has a probability of 0, which is no proof that nobody would."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import ordviz as ov
from ordviz.models.regression.sweeps import curves_at
from tests.reference.answers import by_group, tallies

USED = np.array([[2, 4, 3, 1], [3, 3, 2, 2]])
ROWS = {"g": ["g0", "g1"]}


def wilson_upper(people):
    return stats.binomtest(0, people).proportion_ci(method="wilson").high


@pytest.mark.parametrize("slot", [0, 2, 4])
@pytest.mark.parametrize("times", [1, 100])
def test_the_upper_limit_is_about_that_for_none_of_the_group(slot, times):
    table = np.insert(times * USED, slot, 0, axis=1)
    m = ov.fit("y ~ g", tallies(table), counts="n")
    for found in (
        ov.compare(by_group(table)).probability_intervals(),
        m.predict_intervals(ROWS),
        m.curves("g"),
    ):
        unchosen = found.xs(slot + 1, level="category")
        assert (unchosen[["estimate", "lower"]] == 0).all(axis=None)
        assert_allclose(unchosen["upper"], wilson_upper(10 * times), rtol=0.6)
    assert_allclose(curves_at(m, ROWS).bands(0.95)[1].ravel(), m.curves("g")["upper"])
    assert m.effects().xs(slot + 1, level="category")[["lower", "upper", "p"]].isna().all(axis=None)


def test_cumulative_probabilities_are_unsure_at_both_ends():
    m = ov.fit("y ~ g", tallies(np.pad(USED, [(0, 0), (1, 1)])), counts="n")
    found = m.predict_intervals(ROWS, cumulative=True).loc[0]
    assert found.loc[1].tolist() == [1, 0, 1, 1]
    assert found.loc[2, "lower"] < found.loc[2, "estimate"] == found.loc[2, "upper"] == 1
    assert found.loc[6, "lower"] == found.loc[6, "estimate"] == 0 < found.loc[6, "upper"]


def test_far_from_the_data_an_unchosen_end_could_be_anything():
    rows = ov.StatedRegression({"x": 1.0}, [-np.inf, -1, 1]).sample(300)
    uppers = ov.fit("answer ~ x", rows).predict_intervals({"x": [0, -8, -1e4]})["upper"][:, 1]
    assert uppers.iloc[0] < 0.1 and (uppers.iloc[1:] > 0.9).all()


def test_a_group_with_no_latent_figures_has_the_intervals_of_plain_shares():
    found = ov.compare(by_group([*USED, [0, 0, 0, 6]])).probability_intervals().loc["g2"]
    assert_allclose(found["upper"], [*[wilson_upper(6)] * 3, 1])

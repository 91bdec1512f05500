import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import ordviz as ov
from tests.reference.answers import plain_probabilities, tallies


def test_observed_win_and_error_are_brunner_and_munzels():
    table = {"A": [3, 9, 4, 1], "B": [1, 4, 8, 9]}
    a, b = (np.repeat(range(4), counts) for counts in table.values())
    win = ov.compare(table).win_probability("B", "A", "observed")
    assert win.estimate == pytest.approx(stats.mannwhitneyu(b, a).statistic / (len(a) * len(b)))
    assert (win.estimate - 0.5) / win.se == pytest.approx(stats.brunnermunzel(a, b).statistic)
    signs = np.sign(b[:, None] - a)
    assert_allclose([win.win, win.tie, win.loss], [(signs == s).mean() for s in (1, 0, -1)])
    assert win.cliffs_delta == pytest.approx(signs.mean())


@pytest.mark.parametrize(
    ("a", "b", "estimate"),
    [([0, 0, 6], [4, 3, 0], 1.0), ([0, 5, 0], [0, 5, 0], 0.5), ([1, 0, 0], [0, 0, 1], 0.0)],
)
def test_observed_interval_has_width_where_the_error_is_zero(a, b, estimate):
    win = ov.compare({"A": a, "B": b}).win_probability("A", "B", "observed")
    assert 0 <= win.lower <= win.estimate == estimate <= win.upper <= 1
    assert win.upper - win.lower > 0.2


def test_observed_wins_can_run_in_a_circle():
    c = ov.compare({"A": [0, 0, 10, 0, 0], "B": [0, 6, 0, 0, 4], "C": [3, 1, 0, 6, 0]})
    wins = [c.win_probability(*pair, "observed").estimate for pair in ("AB", "BC", "CA")]
    assert_allclose(wins, [0.6, 0.61, 0.6])


def test_delta_interval_agrees_with_draws_from_the_estimates():
    table = [[30, 70, 60, 40], [40, 30, 50, 80]]
    m = ov.fit("y ~ g", tallies(table), scale="g", counts="n")
    centre = [part["estimate"].iloc[0] for part in (m.coefficients, m.scale_coefficients)]
    random = np.random.default_rng(0)
    gap, log_ratio = random.multivariate_normal(centre, m.covariance.iloc[3:, 3:], 200_000).T
    drawn = np.percentile(special.ndtr(gap / np.hypot(1, np.exp(log_ratio))), [2.5, 97.5])
    win = ov.compare({"A": table[0], "B": table[1]}).win_probability("B", "A")
    assert_allclose([win.lower, win.upper], drawn, atol=0.002)


def test_verdict_needs_every_check():
    shares = plain_probabilities("probit", [-1, 0, 1], [0, 0.5, 0.5, -0.5, 0.5], [1, 1, 2, 1, 1])
    sizes = np.array([[2000], [2000], [2000], [2000], [8]])
    table = pd.DataFrame((shares * sizes).round(), ["base", "up", "wide", "down", "few"])
    against = ov.compare(table).versus("base")
    columns = ["verdict", "win_check", "low_end_check", "high_end_check", "dominance"]
    assert against.loc["up", columns].tolist() == ["higher"] * 5
    assert against.loc["down", columns].tolist() == ["lower"] * 5
    assert against.loc["wide", columns].tolist() == [
        "undecided",
        "higher",
        "lower",
        "higher",
        "crossing",
    ]
    assert against.loc["few", ["verdict", "win_check"]].tolist() == ["undecided"] * 2


def test_groups_with_the_same_shares_are_level_on_every_check():
    against = ov.compare({"A": [1, 2, 4, 3], "B": [3, 6, 12, 9], "C": [5, 1, 1, 2]}).versus("A")
    assert set(against.loc["B"].filter(like="check")) == {"undecided"}
    assert against.loc["B", "dominance"] == "equal"


def test_rescoring_flips_mean_scores_exactly_when_neither_group_dominates():
    random = np.random.default_rng(3)
    steps = np.vstack([np.eye(3), random.dirichlet([0.3] * 3, 200)])
    scorings, outcomes = np.c_[np.zeros(len(steps)), steps.cumsum(axis=1)], set()
    for table in random.integers(1, 6, (150, 2, 4)):
        c = ov.compare({"A": table[0], "B": table[1]})
        gap = table[0] / table[0].sum() - table[1] / table[1].sum()
        found, tried = c.rescoring("A", "B"), (scorings @ gap).round(12)
        outcomes.add(found.can_flip)
        assert found.can_flip == (tried.min() < 0 < tried.max())
        assert found.can_flip == (c.versus("B").loc["A", "dominance"] == "crossing")
        assert found.estimate == pytest.approx(gap @ [1, 2, 3, 4])
        if found.can_flip:
            assert (np.diff(found.scores) > 0).all()
            assert found.flipped == pytest.approx(gap @ found.scores)
            assert abs(found.flipped) > 1e-9 and found.flipped * found.estimate < 1e-15
    assert outcomes == {True, False}


FLOOR = {"control": [75, 10, 19, 3, 8, 0, 1], "treated": [105, 9, 2, 1, 0, 0, 0]}


def test_what_the_answers_show_comes_first():
    c = ov.compare(FLOOR | {"pilot": [0, 0, 0, 0, 1, 2, 3]})
    control, treated = (np.repeat(range(7), counts) for counts in FLOOR.values())
    win = stats.mannwhitneyu(control, treated).statistic / (116 * 117)
    opening = repr(c).split("\n\n")[1]
    assert f"of control over treated, the two largest groups: {win:.4f} (95% interval" in opening
    assert "control dominates" in opening
    row = c.versus("treated").loc["control"]
    assert row.iloc[[0, 4]].tolist() == [pytest.approx(win), "higher"]
    assert "Observed win" not in repr(ov.compare({"A": [3, 4, 3], "B": [0, 1, 1]}))


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (FLOOR, [True, False]),
        ({group: counts[::-1] for group, counts in FLOOR.items()}, [False, True]),
        ({"A": [30, 40, 30], "B": [10, 40, 50]}, [True, True]),
        ({"A": [1, 30, 40, 28, 1], "B": [20, 20, 20, 20, 20]}, [False, False]),
        ({"A": [2, 3, 995], "B": [1, 9, 990]}, [True, True]),
        ({"A": [30, 40, 30], "B": [0, 0, 9]}, [False, False]),
    ],
)
def test_an_end_check_past_the_outermost_threshold_is_marked(table, expected):
    row = ov.compare(table).versus(next(iter(table))).iloc[0]
    assert row[["low_end_extrapolated", "high_end_extrapolated"]].tolist() == expected

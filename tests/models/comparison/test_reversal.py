import numpy as np
import pytest
from scipy import integrate

import ordviz as ov
from tests.reference.answers import LINKS, SHAPES, by_group, plain_probabilities, tallies


def compare(means, sds, people, link="probit"):
    shares = plain_probabilities(link, np.array([-1.0, 0, 1]), means, sds)
    return ov.compare(by_group((people * shares).round()), link=link)


@pytest.mark.parametrize("link", LINKS)
def test_the_skewed_means_tie_at_the_reversal(link):
    c = compare([0, 0.12 - 0.3 * SHAPES[link].mean()], [1, 1.3], 50_000, link)
    found, shape = c.reversal("g0", "g1"), SHAPES[link]
    assert (found.ahead, found.behind) == ("g1", "g0") and found == c.reversal("g1", "g0")
    e = np.linspace(-60, 60, 24_001)
    means, skewnesses = [], []
    for group in ("g1", "g0"):
        mean, sd = c.groups.loc[group, ["mean", "sd"]]
        y = np.expm1(found.skew * (mean + sd * (e - shape.mean()) / shape.std())) / found.skew
        means.append(integrate.trapezoid(y * shape.pdf(e), e))
        second, third = (
            integrate.trapezoid((y - means[-1]) ** k * shape.pdf(e), e) for k in (2, 3)
        )
        skewnesses.append(third / second**1.5)
    assert means[0] == pytest.approx(means[1])
    assert found.skewness == pytest.approx(skewnesses, rel=1e-4)
    assert found.plausible == (np.abs(skewnesses).max() <= 2) and not found.uncertain


@pytest.mark.parametrize(
    ("gap", "sd", "people", "expected", "words"),
    [
        (0.1, 1.3, 50_000, (True, True, True), "the means tie at"),
        (1.0, 1.1, 50_000, (False, True, True), "no plausible skew"),
        (0.02, 1.5, 500, (True, False, True), "lead itself may be chance"),
        (0.02, 1.1, 100, (True, False, False), "spreads that may be chance"),
        (0.6, 1.1, 100, (False, True, False), "no plausible skew"),
    ],
)
def test_doubts_are_stated(gap, sd, people, expected, words):
    found = compare([0, gap], [1, sd], people).reversal("g1", "g0")
    assert (found.plausible, found.lead_is_clear, found.spreads_differ) == expected
    assert found.uncertain != all(expected[1:]) and words in repr(found)


def test_spreads_differ_when_the_scale_coefficient_does():
    table = [[13, 29, 14, 8], [16, 12, 15, 19]]
    p = ov.fit("y ~ g", tallies(table), scale="g", counts="n").scale_coefficients["p"].iloc[0]
    c = ov.compare(by_group(table))
    assert c.reversal("g0", "g1", level=1 - 1.01 * p).spreads_differ
    assert not c.reversal("g0", "g1", level=1 - 0.99 * p).spreads_differ


def test_equal_spreads_tied_means_and_unplaced_groups():
    c = ov.compare({"A": [3, 4, 3], "B": [1, 8, 1], "C": [6, 8, 6], "D": [0, 0, 4]})
    assert c.reversal("A", "B").skew == 0
    assert c.reversal("A", "C").skew is None and not c.reversal("A", "C").plausible
    assert c.refit(equal_variance=True).reversal("A", "B").skew is None
    with pytest.raises(ov.FitError, match="none for 'D'"):
        c.reversal("A", "D")

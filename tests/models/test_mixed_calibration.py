"""Random intercepts in seeded surveys of a known population. The bounds are test_calibration's."""

from contextlib import suppress

import numpy as np
import pytest

import ordviz as ov
from tests.models.test_calibration import Coverage, assert_sizes, observed_win
from tests.reference.repeated import CUTS, across_units, repeated


def surveys(count, sizes, sd, **options):
    random = np.random.default_rng(0)
    return (repeated(random, sizes, sd, **options) for _ in range(count))


@pytest.mark.parametrize(
    ("sizes", "sd", "link"),
    [([2] * 60, 1.0, "probit"), ([3, 25] * 2 + [12] * 6, 1.0, "logit")],
    ids=["pairs", "ten units"],
)
def test_estimates_are_about_unbiased_and_intervals_cover(sizes, sd, link):
    found, slopes = Coverage(), []
    before, after = across_units(link, CUTS, [0.0, 1.0], sd)
    for number, rows in enumerate(surveys(120, sizes, sd, link=link)):
        m = ov.fit("y ~ after + arm + (1 | g)", rows, link=link)
        slopes.append(m.coefficients["estimate"].to_numpy())
        found.add("within", m.coefficients[:1], 1.0)
        found.add("between", m.coefficients[1:], 0.5)
        found.add("sd", m.random_sds, sd)
        found.add("units", m.random_effects(), rows.groupby("g")["u"].first().to_numpy())
        if number % 2:
            found.add("effects", m.effects("after", at={"arm": 0}), after - before)
            win = m.superiority("after", 1, 0, at={"arm": 0})
            found.add("superiority", win, observed_win(after, before))
    found.check(120)
    assert np.mean(slopes, axis=0) == pytest.approx([1.0, 0.5], abs=0.1)


def test_tests_hold_their_size():
    p_values, shuffle = [], np.random.default_rng(1).permutation
    for rows in surveys(50, [10] * 12, 0.8, between=0.0, cuts=CUTS[1:3]):
        with suppress(ov.FitError):
            m, alike = ov.fit("y ~ after + (1 | g)", rows), rows.assign(g=shuffle(120) % 15)
            p_values.append(
                [
                    m.lr_test(ov.fit("y ~ after + arm + (1 | g)", rows)).p,
                    m.checks()["p"].iloc[0],
                    ov.fit("y ~ after", alike).lr_test(ov.fit("y ~ after + (1 | g)", alike)).p,
                ]
            )
    assert_sizes(p_values, 50)

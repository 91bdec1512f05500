"""Simulated repeated answers, and their likelihood written out with no help from ordviz."""

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

from tests.reference.answers import SHAPES, numerical_slopes, plain_probabilities

CUTS = np.array([-1.4, -0.4, 0.5, 1.5])
GRID = np.linspace(-9, 9, 1801)
CHANCES = stats.norm.pdf(GRID) / stats.norm.pdf(GRID).sum()


def answers_of(latent, cuts=CUTS):
    return pd.Categorical.from_codes(np.searchsorted(cuts, latent), range(1, len(cuts) + 2), True)


def repeated(random, sizes, sd, link="probit", within=1.0, between=0.5, cuts=CUTS):
    """Units of these sizes. `after` differs within a unit, and `arm` between units."""
    unit = np.arange(len(sizes)).repeat(sizes)
    after, arm, u = np.arange(len(unit)) % 2, unit % 2, random.normal(0, sd, len(sizes))[unit]
    latent = (
        within * after + between * arm + u + SHAPES[link].rvs(size=len(unit), random_state=random)
    )
    return pd.DataFrame(
        {"y": answers_of(latent, cuts), "after": after, "arm": arm, "g": unit, "u": u}
    )


def integrated_loglik(link, answers, units, thresholds, location, sd):
    """One factor, by the trapezoid rule on a fine fixed grid. Thresholds may differ by row."""
    edges = np.broadcast_to(thresholds, (len(answers), np.shape(thresholds)[-1]))
    edges, rows = np.pad(edges, [(0, 0), (1, 1)], constant_values=(-1e3, 1e3)), range(len(answers))
    shifts = location[:, None] + sd * GRID
    upper, lower = (
        plain_probabilities(link, 0.0, shifts - edges[rows, answers + side, None], 1.0)[:, 0]
        for side in (1, 0)
    )
    logs = np.log(np.maximum(upper - lower, 1e-300)).reshape(shifts.shape)
    by_unit = pd.DataFrame(logs).groupby(units).sum().to_numpy()
    return special.logsumexp(by_unit, axis=1, b=CHANCES).sum()


def laplace_loglik(link, answers, indicators, thresholds, location):
    """With dense algebra. `indicators` has a column for each unit, holding its factor's SD."""

    def logs(shift):
        shares = plain_probabilities(link, thresholds, location + shift, 1.0)
        return np.log(shares[range(len(answers)), answers])

    def slopes(t):
        return t - indicators.T @ (logs(indicators @ t + 1e-5) - logs(indicators @ t - 1e-5)) / 2e-5

    def curvature(t):
        shift = indicators @ t
        bends = (2 * logs(shift) - logs(shift + 2e-3) - logs(shift - 2e-3)) / 4e-6
        return np.eye(len(t)) + (indicators.T * bends) @ indicators

    t = optimize.root(slopes, np.zeros(indicators.shape[1]), jac=curvature).x
    return logs(indicators @ t).sum() - t @ t / 2 - np.linalg.slogdet(curvature(t))[1] / 2


def covariance_at(loglik, top, step=2e-3):
    """The inverse of the negated Hessian, by differences."""
    return np.linalg.inv(-numerical_slopes(lambda x: numerical_slopes(loglik, x, step), top, step))


def across_units(link, thresholds, location, sd):
    """Each row's probabilities, averaged over the intercept."""
    shifts = (np.reshape(location, (-1, 1)) + sd * GRID[::10]).ravel()
    shares = plain_probabilities(link, thresholds, shifts, 1.0).reshape(
        -1, 181, len(thresholds) + 1
    )
    return 10 * CHANCES[::10] @ shares

"""Fit random intercepts, setting out from the same regression's fit without them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ordviz.core.arrays import Floats, Integers, sums_by
from ordviz.core.likelihood import LOCATION
from ordviz.core.mixed.intercepts import Intercepts, intercepts_of
from ordviz.core.mixed.laplace import climb_by_laplace
from ordviz.core.mixed.layout import Layout
from ordviz.core.mixed.modes import Modes
from ordviz.core.mixed.quadrature import climb_by_quadrature
from ordviz.core.newton import Optimum
from ordviz.core.regression.fit import RegressionFit
from ordviz.core.regression.likelihood import RegressionLikelihood

# In SDs of ε. Beyond it, over 99% of the latent variance would lie between units.
_WIDEST = 12.0
# An SD that is so many of its errors from 0 is 0, but for where the climb stopped.
_AS_GOOD_AS_ZERO = 2e-3
_FEW_UNITS = 50


class Unbounded(Exception):
    """Answers vary so little within units that the SD has no usable estimate."""


@dataclass(frozen=True)
class MixedFit(RegressionFit):
    """`parameters` are the regression's own. The covariances go on to the sum of the variances."""

    factors: tuple[Intercepts, ...]


def fit_mixed(
    model: RegressionLikelihood, plain: Floats, units: Sequence[Integers], laplace: bool = False
) -> MixedFit:
    """`plain` is the best fit with no intercepts, and `units` each cell's unit in each factor."""
    order = np.argsort([-unit.max() for unit in units], kind="stable")
    layout = Layout(model, [units[at] for at in order])
    laplace = laplace or len(units) > 1
    # Quadrature needs the modes only roughly.
    modes = Modes(layout) if laplace else Modes(layout, 1e-6)
    climb = climb_by_laplace if laplace else climb_by_quadrature
    with np.errstate(all="ignore"):
        optimum = _highest_peak(climb, modes, plain)
        assert optimum.information is not None
        covariance = optimum.information.covariance().shared
        # The last step is too short to need checking.
        top = optimum.parameters + covariance @ optimum.point.gradient()
        (theta, sds), errors = layout.split(top), layout.split(np.sqrt(np.diag(covariance)))[1]
        signs = np.sign(sds) * (np.abs(sds) > _AS_GOOD_AS_ZERO * errors)
        flip = np.append(np.ones(len(theta)), signs)
        covariance, sds = covariance * np.outer(flip, flip), np.abs(sds * signs)
        factors, padding = intercepts_of(layout, theta, sds, covariance)
    to_variance = np.eye(len(theta) + 1, len(top))
    to_variance[-1, len(theta) :] = 2 * sds
    both = to_variance @ covariance @ to_variance.T
    padded = both + np.pad(padding, (0, 1))
    in_order = tuple(factors[at] for at in np.argsort(order))
    loglik = float(optimum.point.loglik)
    return MixedFit(model, theta, loglik, both, padded, in_order)


def _highest_peak(climb: Callable[..., Any], modes: Modes, plain: Floats) -> Optimum[Any]:
    layout, widest = modes.layout, _WIDEST * modes.layout.link.sd
    optimum = climb(modes, _start(layout, plain, _likeness(layout, plain)), widest)
    if optimum is None or optimum.information is None:
        raise Unbounded
    # A few units of very unequal sizes can have one peak at 0, and a higher one further out.
    if min(layout.sizes) <= _FEW_UNITS and np.abs(layout.split(optimum.parameters)[1]).min() < 1e-3:
        shares = np.full(len(layout.sizes), 0.6 / len(layout.sizes))
        rival = climb(modes, _start(layout, plain, shares), widest)
        if rival and rival.information and rival.point.loglik > optimum.point.loglik + 1e-6:
            return rival
    return optimum


def _likeness(layout: Layout, plain: Floats) -> Floats:
    """Roughly each factor's share of the latent variance, from how alike a unit's residuals are."""
    edges, weights = layout.edges(plain), layout.weights
    assert edges is not None
    residuals, shares = layout.cells(edges, np.zeros(len(weights))).scores()[LOCATION], []
    for unit in layout.units:
        products = np.square(sums_by(unit, weights * residuals)).sum() - weights @ residuals**2
        pairs = np.square(sums_by(unit, weights)).sum() - weights.sum()
        shares.append(products / pairs / (weights @ residuals**2 / weights.sum()))
    # Answers are coarse, and so less alike than the latent values behind them.
    return np.clip(1.15 * np.nan_to_num(shares), 0.01, 0.9)


def _start(layout: Layout, plain: Floats, shares: Floats) -> Floats:
    stretch = 1 / np.sqrt(max(1 - shares.sum(), 0.1))
    return stretch * np.concatenate([plain, layout.link.sd * np.sqrt(shares)])

"""The one place where standard errors become intervals and p values.

With clusters, `df` is the design's degrees of freedom, and Student's t takes the normal's place.
"""

from typing import Any

import numpy as np
from scipy import special

from ordviz.checks import checked_level
from ordviz.core.arrays import Flags, Floats
from ordviz.core.links import PROBIT, Link

Df = Floats | float


def critical_value(level: float, df: Df = np.inf) -> Any:
    """How many standard errors an interval reaches on each side."""
    tail = (1 - checked_level(level)) / 2
    return float(-special.ndtri(tail)) if np.isinf(df).all() else -special.stdtrit(df, tail)


def standard_error(variance: Floats) -> Floats:
    """The square root, forgiving the rounding that takes a variance of 0 below it."""
    return np.sqrt(np.maximum(variance, 0.0))


def delta_variance(slopes: Floats, covariance: Floats) -> Floats:
    """Variances of functions whose gradients run along the last axis of `slopes`."""
    return ((slopes @ covariance) * slopes).sum(axis=-1)


def delta_error(slopes: Floats, covariance: Floats) -> Floats:
    """The standard errors that go with `delta_variance`."""
    return standard_error(delta_variance(slopes, covariance))


def wald_interval(
    estimate: Floats, se: Floats, level: float, df: Df = np.inf
) -> tuple[Floats, Floats]:
    """The estimate plus and minus so many standard errors."""
    reach = critical_value(level, df) * se
    return estimate - reach, estimate + reach


def probability_interval(
    estimate: Floats, se: Floats, level: float, df: Df = np.inf
) -> tuple[Floats, Floats]:
    """A Wald interval made on the logit scale, so that it stays inside [0, 1]."""
    estimate = np.clip(estimate, 0.0, 1.0)
    spread = estimate * (1 - estimate)
    logit_se = np.divide(se, spread, out=np.zeros_like(spread), where=spread > 1e-300)
    lower, upper = wald_interval(special.logit(estimate), logit_se, level, df)
    return special.expit(lower), special.expit(upper)


def share_intervals(
    estimate: Floats, se: Floats, level: float, unseen: Flags, df: Df = np.inf
) -> Floats:
    """`probability_interval` for rows of shares, of which the `unseen` columns are 0 or 1 exactly.

    Those have no error only because nobody gave some answer. They get Wilson's interval, for as
    many people as would fix the logit of an even share as well as the row's most even one is fixed.
    """
    bounds = np.array(probability_interval(estimate, se, level, df))
    if unseen.any():
        spread = estimate * (1 - estimate)
        most_even = np.arange(len(spread)), spread.argmax(axis=1)
        size = np.maximum(4 * (spread[most_even] / (se[most_even] + 1e-100)) ** 2, 1e-9)
        bounds[..., unseen] = wilson_interval(estimate[:, unseen], size[:, None], level, df)
    return np.where(np.isnan(se), np.nan, bounds)


def probit_interval(probit: Floats, se: Floats, level: float, df: Df = np.inf) -> Floats:
    """Estimate, se, lower and upper of a probability, from Φ⁻¹ of it and the error of that."""
    lower, upper = special.ndtr(wald_interval(probit, se, level, df))
    return np.stack([special.ndtr(probit), se * PROBIT.pdf(probit), lower, upper], axis=-1)


def wilson_interval(
    estimate: Floats, size: Floats, level: float, df: Df = np.inf
) -> tuple[Floats, Floats]:
    """The score interval for a share of `size` people. It has width even at 0 and 1."""
    pull = critical_value(level, df) ** 2 / size
    centre = (estimate + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * estimate * (1 - estimate) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - reach, 0.0, estimate), np.clip(centre + reach, estimate, 1.0)


def difference_limits(first: Floats, second: Floats, correlation: Floats) -> Floats:
    """Estimate, lower and upper of a difference, from those of its two terms (Newcombe's rule)."""

    def reach(one: Floats, other: Floats) -> Floats:
        return standard_error(one**2 + other**2 - 2 * correlation * one * other)

    gap, (down, up), (under, over) = first[0] - second[0], *(x[1:] - x[0] for x in (first, second))
    return np.array([gap, gap - reach(-down, over), gap + reach(up, -under)])


def holm(p: Floats) -> Floats:
    """Holm's correction for so many tests. One with no p is not counted.

    Examples
    --------
    >>> holm(np.array([0.04, np.nan, 0.01, 0.03])).round(2).tolist()
    [0.06, nan, 0.03, 0.06]
    """
    order = np.argsort(p)[: np.isfinite(p).sum()]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)


def two_sided_p(z: Floats, df: Df = np.inf) -> Floats:
    """The p value of an estimate that lies `z` standard errors from its null."""
    return 2 * (special.ndtr(-np.abs(z)) if np.isinf(df).all() else special.stdtr(df, -np.abs(z)))


def share_test(estimate: Floats, size: Floats, level: float, df: Df = np.inf) -> list[Floats]:
    """Wilson's limits, and the p against one half that agrees with them."""
    p = two_sided_p((2 * estimate - 1) * np.sqrt(size), df)
    return [*wilson_interval(estimate, size, level, df), p]


def even_chance_p(curve: Link, estimate: float, se: float, df: Df = np.inf) -> float:
    """The p against one half that agrees with a Wald interval made on a symmetric curve's scale."""
    if abs(estimate - 0.5) < 1e-12:
        return 1.0
    z = curve.quantile(np.clip(np.array(estimate), 1e-300, 1 - 1e-16))
    return float(two_sided_p(z * curve.pdf(z) / max(se, 1e-300), df))

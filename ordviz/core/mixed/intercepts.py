"""What a fit says of each factor: its SD, each unit's intercept, and how far to trust them.

A unit's own answers measure its intercept with some `noise`, so these measures vary by SD² + noise.
As in a t test, that total is estimated on few degrees of freedom when there are few units.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from ordviz.checks import checked_level
from ordviz.core.arrays import Floats, sums_by
from ordviz.core.intervals import critical_value, delta_variance
from ordviz.core.mixed.layout import Layout
from ordviz.core.mixed.modes import Modes

# Stands in for an SD of 0, so that each unit's own evidence can still be read from its t.
_SLIGHT = 1e-5
_PLENTY = 200  # from so many units up, intervals are R's


@dataclass(frozen=True)
class Intercepts:
    """One factor. Each array has a value for each unit."""

    sd: float
    variance_se: float  # the error of SD²
    between: float  # how many parameters were fitted to the differences between these units
    answers: Floats
    alone: Floats  # to first order, what the unit's own answers say
    noise: Floats  # the variance of that
    from_parameters: Floats  # the variance that their errors add to the mode

    @property
    def modes(self) -> Floats:
        """The likeliest intercepts."""
        return self.alone * self.sd**2 / (self.sd**2 + self.noise) + 0.0

    @cached_property
    def _total(self) -> tuple[float, float]:
        """A typical SD² + noise, and how many equal units these are worth."""
        precision = 1 / (self.sd**2 + self.noise)
        total = precision.sum() / (precision @ precision)
        return float(total), float(total * precision.sum())

    @property
    def count(self) -> float:
        return self._total[1]

    @property
    def _share_left(self) -> float:
        """Of the degrees of freedom. Maximum likelihood ignores those that the parameters took."""
        return max(self.count - self.between, 1.0) / self.count

    @cached_property
    def cautious_variance(self) -> float:
        """The SD² under which a normal interval is as wide as Student's would be."""
        left = self._share_left
        widening = (critical_value(0.95, left * self.count) / critical_value(0.95)) ** 2 / left
        return self.sd**2 + self._total[0] * (widening - 1) * max(1 - self.count / _PLENTY, 0.0)

    @property
    def of_the_mean(self) -> float:
        """The variance of the average from which intercepts are measured."""
        return float(1 / (1 / (self.cautious_variance + self.noise)).sum())

    @property
    def _kept(self) -> Floats:
        """The share of each unit's own measure that a cautious pooling would keep."""
        # A variance that is lost in its own error is no ground for certainty about the units.
        prior = max(self.cautious_variance, self.variance_se)
        return prior / (prior + self.noise)

    @property
    def own_variances(self) -> Floats:
        """Of each true intercept about its mode, apart from errors that the units share."""
        return self._kept * self.noise + (self._kept * self.alone - self.modes) ** 2

    @property
    def variances(self) -> Floats:
        """The same, with those errors."""
        shared = np.maximum(self.from_parameters, self._kept**2 * self.of_the_mean)
        return self.own_variances + shared

    def sd_interval(self, level: float) -> tuple[float, float]:
        """From the total as a scaled chi-square (Satterthwaite), so it can start from 0."""
        total, tail = self._total[0], (1 - checked_level(level)) / 2
        df = 2 * (total / self.variance_se) ** 2
        ratios = df / special.chdtri(max(df * self._share_left, 1.0), [tail, 1 - tail])
        lower, upper = np.sqrt(np.maximum(self.sd**2 + total * (ratios - 1), 0.0))
        return min(float(lower), self.sd), max(float(upper), self.sd)


def intercepts_of(
    layout: Layout, theta: Floats, sds: Floats, covariance: Floats
) -> tuple[list[Intercepts], Floats]:
    """From the estimates and their covariance. Also what intervals need added to that of θ."""
    joint = Modes(layout).at(np.concatenate([theta, np.maximum(sds, _SLIGHT)]))
    assert joint is not None
    slopes, found, own = joint.curvature.solve(joint.pull()), [], slice(len(theta))
    of_theta, rates = _inverse(joint.information_of_theta(joint.sds)), []
    for factor, (at, unit) in enumerate(zip(layout.slots, layout.units, strict=True)):
        sd, t, left = joint.sds[factor], joint.t[at], joint.curvature.inverse[0][at]
        reliability, answers = np.maximum(1 - left, 1e-15), sums_by(unit, layout.weights)
        noise, place = sd**2 * left / reliability, len(theta) + factor
        variance_se = 2 * sd * np.sqrt(covariance[place, place])
        if not sds[factor]:
            # The curvature at a bound says nothing, so this is from the expected information.
            repeated = np.maximum(1 - 1 / answers, 1e-9)
            variance_se = np.sqrt(2 / (repeated / noise**2).sum())
        leverages = delta_variance(slopes[at, own], of_theta) / reliability
        rates.append(sd * slopes[at] + np.outer(t, np.eye(len(covariance))[place]))
        figures = float(sds[factor]), float(variance_se), float(leverages.sum()), answers
        found.append(Intercepts(*figures, sd * t / reliability, noise, np.empty(0)))
    cautious = np.sqrt([factor.cautious_variance for factor in found])
    padding = _inverse(joint.information_of_theta(cautious)) - of_theta
    padded = covariance + np.pad(padding, (0, len(sds)))
    moved = (delta_variance(own_rates, padded) for own_rates in rates)
    return [replace(factor, from_parameters=next(moved)) for factor in found], padding


def _inverse(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrix), float)

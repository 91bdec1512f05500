"""The one likelihood: log P(lower < μ + σε ≤ upper) and its derivatives, cell by cell.

A cell is a set of people with the same latent distribution and the same answer. Groups and
regressions differ only in how they add the cells up.
"""

import numpy as np
from scipy import special

from ordviz.core.arrays import Flags, Floats, Integers
from ordviz.core.categories import log_probability_between, probability_between
from ordviz.core.links import Link

# What a cell's likelihood depends on: its two thresholds, μ and log σ.
LOWER, UPPER, LOCATION, SCALE = range(4)

# The upper triangle of one symmetric matrix for each cell, keyed by pairs of the above.
CellMatrices = dict[tuple[int, int], Floats]

_UNDERFLOW = 1e-250


class Cells:
    """The likelihood of n cells. Every array has shape (n,); `log_scale=None` means σ = 1."""

    def __init__(
        self, link: Link, lower: Floats, upper: Floats, location: Floats, log_scale: Floats | None
    ) -> None:
        self._link = link
        self._precision = None if log_scale is None else np.exp(-log_scale)
        low, high = self._over_scale(lower - location), self._over_scale(upper - location)

        probability = probability_between(link, low, high)
        self.log_probability = np.log(probability)
        # Derivatives of the log probability in the two standardised cuts.
        self._pull_low, self._pull_high = -link.pdf(low) / probability, link.pdf(high) / probability
        if probability.min() < _UNDERFLOW:
            self._redo_in_logs(np.flatnonzero(probability < _UNDERFLOW), low, high)
        # An infinite cut has no pull, so any finite stand-in keeps its products at 0.
        self._low = np.where(self._pull_low == 0, 0.0, low)
        self._high = np.where(self._pull_high == 0, 0.0, high)

    def _over_scale(self, values: Floats) -> Floats:
        return values if self._precision is None else values * self._precision

    def _redo_in_logs(self, outliers: np.ndarray, low: Floats, high: Floats) -> None:
        low, high = low[outliers], high[outliers]
        log_probability = log_probability_between(self._link, low, high)
        self.log_probability[outliers] = log_probability
        for pull, cut, sign in ((self._pull_low, low, -1), (self._pull_high, high, 1)):
            ratio = np.exp(self._link.log_pdf(cut) - log_probability)
            pull[outliers] = sign * np.where(np.isinf(cut), 0.0, ratio)

    def scores(self) -> list[Floats]:
        """First derivatives in LOWER, UPPER, LOCATION and, with a scale, SCALE."""
        lower, upper = self._over_scale(self._pull_low), self._over_scale(self._pull_high)
        scores = [lower, upper, -(lower + upper)]
        if self._precision is not None:
            scores.append(-(self._low * self._pull_low + self._high * self._pull_high))
        return scores

    def information(self, weights: Floats, exact: bool = True) -> CellMatrices:
        """Weighted second derivatives, negated.

        `exact=False` leaves out the terms through which log σ bends the cuts. What remains is
        never indefinite, because all four densities are log-concave.
        """
        low, high, slope = self._low, self._high, self._link.log_pdf_slope
        pull_low, pull_high = weights * self._pull_low, weights * self._pull_high
        low_low = pull_low * (self._pull_low - slope(low))
        high_high = pull_high * (self._pull_high - slope(high))
        low_high = pull_low * self._pull_high

        matrices = {
            pair: self._over_scale(self._over_scale(values))
            for pair, values in (
                ((LOWER, LOWER), low_low),
                ((LOWER, UPPER), low_high),
                ((UPPER, UPPER), high_high),
            )
        }
        # Raising μ is the same as lowering both thresholds.
        matrices[LOWER, LOCATION] = -(matrices[LOWER, LOWER] + matrices[LOWER, UPPER])
        matrices[UPPER, LOCATION] = -(matrices[LOWER, UPPER] + matrices[UPPER, UPPER])
        matrices[LOCATION, LOCATION] = -(matrices[LOWER, LOCATION] + matrices[UPPER, LOCATION])
        if self._precision is None:
            return matrices

        low_scale = -(low * low_low + high * low_high)
        high_scale = -(low * low_high + high * high_high)
        if exact:
            low_scale += pull_low
            high_scale += pull_high
        matrices[LOWER, SCALE] = self._over_scale(low_scale)
        matrices[UPPER, SCALE] = self._over_scale(high_scale)
        matrices[LOCATION, SCALE] = -(matrices[LOWER, SCALE] + matrices[UPPER, SCALE])
        matrices[SCALE, SCALE] = -(low * low_scale + high * high_scale)
        return matrices


def with_infinite_ends(thresholds: Floats) -> Floats:
    """K + 1 edges, so that category k runs from edge k to edge k + 1."""
    return np.concatenate([[-np.inf], thresholds, [np.inf]])


def pooled_thresholds(link: Link, totals: Floats) -> Floats:
    """The best thresholds when everyone has μ = 0 and σ = 1, from K totals above 0."""
    cumulative = totals.cumsum()
    return link.quantile(cumulative[:-1] / cumulative[-1])


def edge_of_each_cut(used: Flags) -> Integers:
    """Where each of a scale's K − 1 cuts lies among the edges of its used categories."""
    return used.cumsum()[:-1]


def table_loglik(totals: Floats, probabilities: Floats) -> float:
    """The log-likelihood of a table of counts under given probabilities of the same shape."""
    return float(special.xlogy(totals, probabilities).sum())

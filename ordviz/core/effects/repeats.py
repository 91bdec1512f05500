"""What repeated answers do to the error of an observed win probability."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ordviz.core.arrays import Floats
from ordviz.core.effects.winning import observed_win, placements
from ordviz.core.intervals import critical_value, two_sided_p


class RepeatedErrors(NamedTuple):
    """An observed win probability, and its standard error on three readings."""

    win: float
    naive: float  # as if each answer came from a new person
    between: float  # each group has people of its own
    within: float  # the same people answer in both groups

    @property
    def ratios(self) -> tuple[float, float]:
        """The errors between people and within them, over the naive one. 1 if nothing varies."""
        if self.naive < 1e-9:
            return 1.0, 1.0
        return self.between / self.naive, self.within / self.naive

    def intervals(self, level: float) -> Floats:
        """Normal limits about the win probability: a row each for naive, between and within."""
        reach = critical_value(level) * np.array(self[1:])
        return np.clip(self.win + np.outer(reach, [-1, 1]), 0.0, 1.0)

    def coverages(self, level: float) -> Floats:
        """How often the naive interval holds the truth, between people and within them."""
        return 1 - two_sided_p(critical_value(level) / np.maximum(self.ratios, 1e-9))


def repeated_errors(shares: Floats, people: float, answers: float, alike: float) -> RepeatedErrors:
    """For the first of two rows of `shares` over the second, to first order in 1/`people`.

    Each group has so many `people`, each of whom gives so many `answers` in it. `alike`, from 0
    to 1, is the correlation of one person's latent values. Under a link other than the probit it
    is that of their normal scores.

    Examples
    --------
    >>> found = repeated_errors(np.array([[0.2, 0.3, 0.5], [0.3, 0.4, 0.3]]), 30, 4, 0.6)
    >>> found.within < found.naive < found.between
    True
    """
    cuts = normal_cuts(shares)
    # An answer's influence is a staircase in its latent value, with a step at each cut.
    steps = np.diff([placements(shares[1]), -placements(shares[0])])

    def covariance(g: int, h: int, correlation: float) -> float:
        return float(steps[g] @ _both_below(cuts[g][:, None], cuts[h], correlation) @ steps[h])

    alone, with_own = (covariance(0, 0, r) + covariance(1, 1, r) for r in (1.0, alike))
    apart = alone + (answers - 1) * with_own
    variances = [alone, apart, apart + 2 * answers * covariance(0, 1, alike)]
    errors = np.sqrt(np.maximum(variances, 0.0) / (people * answers))
    return RepeatedErrors(float(observed_win(*shares)), *errors.tolist())


def normal_cuts(shares: Floats) -> Floats:
    """For each row of shares, the normal scores at which one answer gives way to the next."""
    return np.clip(special.ndtri(np.minimum(shares.cumsum(axis=1)[:, :-1], 1.0)), -9.0, 9.0)


def alike_scores(people: int, answers: int, alike: float) -> Floats:
    """Normal scores for an illustration, people × answers, with the people evenly spread.

    The luck is fixed, so the scores glide as `alike` changes, and more answers only add to them.
    """
    own = special.ndtri((np.arange(people) + 0.5) / people)
    luck = np.random.default_rng(0).standard_normal((answers, people)).T
    return np.sqrt(alike) * own[:, None] + np.sqrt(1 - alike) * luck


def _both_below(h: Floats, k: Floats, correlation: float) -> Floats:
    """Cov(X ≤ h, Y ≤ k) for two standard normals, by Owen's T."""
    below_h, below_k = special.ndtr(h), special.ndtr(k)
    if correlation >= 1:
        return np.minimum(below_h, below_k) - below_h * below_k
    h, k = (np.where(x == 0, 1e-12, x) for x in (h, k))
    root = np.sqrt(1 - correlation**2)
    corners = sum(special.owens_t(x, (y / x - correlation) / root) for x, y in ((h, k), (k, h)))
    return (below_h + below_k - (h * k < 0)) / 2 - corners - below_h * below_k

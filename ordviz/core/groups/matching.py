"""The curve that comes nearest to a group's answers, when the thresholds are given."""

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.core.links import Link

_PULL = 1e-3  # towards the first curve, which settles whatever the thresholds leave open


def nearest_curve(
    link: Link, thresholds: Floats, shares: Floats, mean: float, sd: float
) -> tuple[float, float]:
    """The mean and SD, from these, with the least squared error in the share below each cut.

    The likelihood would give up the common answers to save a rare one that these thresholds hinder.
    """
    from scipy.optimize import least_squares  # slow to load, and seldom needed

    cuts, below = (thresholds - mean) / sd, np.cumsum(shares)[:-1]

    def errors(move: Floats) -> Floats:
        location, scale = link.location_scale(move[0], np.exp(move[1]))
        return np.append(link.cdf((cuts - location) / scale) - below, _PULL * move)

    shift, log_stretch = least_squares(errors, np.zeros(2), bounds=([-9, -3], [9, 3])).x
    return float(mean + sd * shift), float(sd * np.exp(log_stretch))

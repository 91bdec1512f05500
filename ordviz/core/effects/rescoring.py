"""Whether other scores for the categories could flip the sign of a linear result.

Any scoring is a sum of steps, one at each cut. A difference in mean scores, or a least-squares
coefficient, is therefore a weighted sum of the same quantity for each indicator 1[Y > k], and
the steps are the weights. It can change sign exactly when those disagree in sign.
"""

import numpy as np

from ordviz.core.arrays import Flags, Floats, Integers

_ROUNDING = 1e-12


def signs_at_cuts(by_cut: Floats, unit: float = 1.0) -> tuple[Flags, Flags]:
    """Whether any cut (last axis) is above 0, and whether any is below, beyond rounding."""
    return by_cut.max(axis=-1) > _ROUNDING * unit, by_cut.min(axis=-1) < -_ROUNDING * unit


def flipping_scores(usual: Floats, by_cut: Floats) -> Floats:
    """Scores with the same ends and the other sign, where the cuts disagree.

    They move from the usual steps towards one big step at the most contrary cut, as far past the
    tie as the start was before it, but stop short of steps of 0.
    """
    estimate, span = np.diff(usual) @ by_cut, usual[-1] - usual[0]
    contrary = by_cut.argmin() if estimate >= 0 else by_cut.argmax()
    tie = estimate / (estimate - span * by_cut[contrary])
    blend = min(max(2 * tie, 0.1), (1 + tie) / 2)
    steps = np.diff(usual) * (1 - blend)
    steps[contrary] += blend * span
    return np.cumsum([usual[0], *steps])


def coefficient_by_cut(
    x: Floats, contrast: Floats, weights: Floats, answers: Integers, categories: int
) -> tuple[Floats, float]:
    """A contrast of the least-squares slopes of each 1[Y > k] on p × n columns, and its unit."""
    shares = weights / weights.sum()
    x = x - (x @ shares)[:, None]
    # A least-squares coefficient is a sum of the outcomes, each with a fixed influence.
    influence = np.linalg.solve((x * shares) @ x.T, contrast) @ x * shares
    by_category = np.bincount(answers, influence, categories).astype(float)
    return by_category[:0:-1].cumsum()[::-1], 100 * np.abs(influence).sum()

"""Two factors: Laplace's approximation, which takes the t to be normal about their modes.

    log-likelihood ≈ joint log density at the modes − ½ log det(curvature)

Its gradient is exact. The Hessian is learnt from gradients on the way up (BFGS), and measured by
differences at the top.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ordviz.core.algebra.arrow import Arrow
from ordviz.core.arrays import Floats
from ordviz.core.likelihood import LOCATION, LOWER, UPPER
from ordviz.core.mixed.modes import Joint, Modes
from ordviz.core.mixed.quadrature import Integrated
from ordviz.core.newton import Optimum, maximise
from ordviz.progress import with_progress

_NUDGE_OF_LOCATION, _NUDGE_OF_PARAMETER = 1e-3, 1e-5


class Laplace:
    """The approximation at one value of the parameters."""

    def __init__(
        self, parameters: Floats, joint: Joint, bends: Callable[["Laplace"], Floats]
    ) -> None:
        self.parameters, self.joint, self._find_bends = parameters, joint, bends
        self.loglik = joint.loglik - joint.curvature.log_determinant / 2

    def gradient(self) -> Floats:
        return self._gradient

    def information(self, exact: bool) -> Arrow:
        return Integrated(self.loglik, self._gradient, self._bends).information(exact)

    @cached_property
    def _bends(self) -> Floats:
        return self._find_bends(self)

    @cached_property
    def _gradient(self) -> Floats:
        joint, layout = self.joint, self.joint.layout
        sds, h, scores = joint.sds, joint.matrices, joint.scores
        variances, between = joint.curvature.inverse
        # Each cell's covariance of each of its t with its intercept, and that intercept's variance.
        with_intercept = sds[:, None] * layout.by_cell(variances) + np.outer(sds[::-1], between)
        variance = sds @ with_intercept
        above, below = (
            layout.cells(joint.edges, joint.intercepts + nudge).information(layout.weights)
            for nudge in (_NUDGE_OF_LOCATION, -_NUDGE_OF_LOCATION)
        )
        # How the determinant's term changes with a cell's two edges and its intercept…
        direct = [
            -variance * (above[i, LOCATION] - below[i, LOCATION]) / (4 * _NUDGE_OF_LOCATION)
            for i in (LOWER, UPPER, LOCATION)
        ]
        # …and through the modes, which move with the parameters.
        through_modes = layout.by_cell(joint.curvature.solve(layout.by_unit(direct[LOCATION], sds)))
        lower, upper, location = (
            scores[i] + direct[i] - (sds @ through_modes) * h[i, LOCATION]
            for i in (LOWER, UPPER, LOCATION)
        )
        by_sds = layout.by_cell(joint.t) @ location + through_modes @ scores[LOCATION]
        by_sds -= with_intercept @ h[LOCATION, LOCATION]
        return np.concatenate([lower @ layout.lower + upper @ layout.upper, by_sds])


def climb_by_laplace(modes: Modes, start: Floats, widest: float) -> Optimum[Laplace] | None:
    """None if an SD passes `widest`."""

    def evaluate(parameters: Floats, bends: Callable[[Laplace], Floats]) -> Laplace | None:
        is_wild = np.abs(modes.layout.split(parameters)[1]).max() > 2 * widest
        joint = None if is_wild else modes.at(parameters)
        return None if joint is None else Laplace(parameters, joint, bends)

    def measured(point: Laplace) -> Floats:
        rows = []
        for nudge in with_progress(_NUDGE_OF_PARAMETER * np.eye(len(start)), "Finding errors"):
            if (near := evaluate(point.parameters + nudge, measured)) is None:
                return np.full((len(start),) * 2, np.nan)
            rows.append((point.gradient() - near.gradient()) / _NUDGE_OF_PARAMETER)
        return (np.array(rows) + np.array(rows).T) / 2

    learnt = _Learnt()
    near = maximise(lambda trial: evaluate(trial, learnt), start, 1e-8, 60).parameters
    if np.abs(modes.layout.split(near)[1]).max() > widest:
        return None
    return maximise(lambda trial: evaluate(trial, measured), near, 1e-7, 10, title=None)


class _Learnt:
    """A stand-in for the information, corrected by each step's change in the gradient."""

    def __init__(self) -> None:
        self._last: tuple[Floats, Floats, Floats] | None = None

    def __call__(self, point: Laplace) -> Floats:
        if self._last is None:
            bends = _rough_information(point.joint)
        else:
            parameters, gradient, bends = self._last
            step, fall = point.parameters - parameters, gradient - point.gradient()
            expected = bends @ step
            # Powell's damping keeps the matrix positive definite where the likelihood curves up.
            if (ratio := step @ fall / (step @ expected)) < 0.2:
                fall = expected + (fall - expected) * 0.8 / (1 - ratio)
            bends = bends + np.outer(fall, fall) / (step @ fall)
            bends -= np.outer(expected, expected) / (step @ expected)
        self._last = point.parameters, point.gradient(), bends
        return bends


def _rough_information(joint: Joint) -> Floats:
    """As in a linear mixed model, where θ and the SDs are uncorrelated."""
    layout, count = joint.layout, len(joint.sds)
    reliability = 1 - joint.curvature.inverse[0]
    bends = np.pad(joint.information_of_theta(joint.sds), (0, count))
    of_sds = [2 * np.square(reliability[at]).sum() for at in layout.slots] / joint.sds**2
    bends[-count:, -count:] = np.diag(of_sds)
    return bends

"""One factor: integrate each unit's likelihood over its t by adaptive Gauss–Hermite quadrature.

The nodes are centred on the unit's mode and spread by its curvature. With means and variances
taken over the nodes, each weighted by its share of the integral (Louis),

    gradient = Σ mean(score)      information = Σ mean(information) − Σ variance(score)
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from scipy import special

from ordviz.core.algebra.arrow import Arrow
from ordviz.core.arrays import Floats
from ordviz.core.likelihood import LOCATION, LOWER, UPPER, Cells
from ordviz.core.mixed.layout import Layout, members
from ordviz.core.mixed.modes import Joint, Modes
from ordviz.core.newton import Optimum, maximise
from ordviz.progress import with_progress

_NODES = (5, 9, 15, 25, 41, 67, 109, 177, 287)
# How far more nodes may move the log-likelihood, times the root of the number of units.
_STILL = 1e-6
_MOST_ROUNDS, _STEPS_IN_A_ROUND = 12, 4
_VALUES_AT_ONCE = 30_000


@dataclass
class Integrated:
    """The log-likelihood with the intercepts integrated out, and its derivatives."""

    loglik: float
    slopes: Floats
    bends: Floats  # the negated Hessian

    def gradient(self) -> Floats:
        return self.slopes

    def information(self, exact: bool) -> Arrow:
        if exact:
            return Arrow.dense(self.bends)
        sizes, axes = np.linalg.eigh(self.bends)
        return Arrow.dense(axes * np.abs(sizes) @ axes.T)


def climb_by_quadrature(modes: Modes, start: Floats, widest: float) -> Optimum[Integrated] | None:
    """With as many nodes as it takes. None if the SD passes `widest`, or there is no top."""
    parameters, rung, optimum = start, 0, None

    def evaluate(trial: Floats) -> Integrated | None:
        joint = modes.at(trial)
        return None if joint is None else integrate(joint, _NODES[rung])

    for _ in with_progress(iter(range(_MOST_ROUNDS)), "Fitting"):
        if abs(parameters[-1]) > widest or (joint := modes.at(parameters)) is None:
            return None
        needed, doubt = _enough_nodes(joint, rung)
        if optimum is not None and optimum.settled and needed == rung:
            return optimum if doubt < 1e-2 else None
        # The gradient is no surer than the integrals, so it cannot lead any closer than this.
        rung, close_enough = needed, float(np.clip(doubt**2, 1e-9, 1e-2))
        optimum = maximise(evaluate, parameters, close_enough, _STEPS_IN_A_ROUND, title=None)
        parameters = optimum.parameters
    return None


def _enough_nodes(joint: Joint, rung: int) -> tuple[int, float]:
    """The first rung from this one that the next agrees with, and how far apart they are."""

    def by_unit(nodes: int) -> Floats:
        return np.concatenate([batch.loglik for batch in _batches(joint, nodes)])

    coarse = by_unit(_NODES[rung])
    while True:
        fine = by_unit(_NODES[rung + 1])
        doubt = float(np.abs(fine - coarse).sum() / np.sqrt(len(fine)))
        if doubt < _STILL or rung + 2 == len(_NODES):
            return rung, doubt
        coarse, rung = fine, rung + 1


def integrate(joint: Joint, nodes: int) -> Integrated:
    """Around the modes."""
    parts = [(batch.loglik.sum(), *batch.derivatives()) for batch in _batches(joint, nodes)]
    return Integrated(*(np.sum(part, axis=0) for part in zip(*parts, strict=True)))


def _batches(joint: Joint, nodes: int) -> Iterator["_Batch"]:
    unit = joint.layout.units[0]
    firsts = np.unique(unit[:: _VALUES_AT_ONCE // nodes]).tolist()
    for ends in pairwise([*firsts, joint.layout.sizes[0]]):
        yield _Batch(joint, nodes, slice(*ends), slice(*unit.searchsorted(ends)))


@cache
def _rule(nodes: int) -> tuple[Floats, Floats]:
    """Nodes, and the logs of weights for integrating a function over √2π."""
    places, weights = special.roots_hermitenorm(nodes)
    return places, np.log(weights / weights.sum()) + places**2 / 2


class _Batch:
    """Some whole units. Arrays have a row for each unit or cell, and a column for each node."""

    def __init__(self, joint: Joint, nodes: int, units: slice, cells: slice) -> None:
        layout: Layout = joint.layout
        self._layout, self._own, self._unit = layout, cells, layout.units[0][cells] - units.start
        self._weights = layout.weights[cells, None]
        self._sum = members(self._unit, self._weights)
        places, log_weights = _rule(nodes)
        spread = np.sqrt(joint.curvature.inverse[0][units, None])
        self._t = joint.t[units, None] + spread * places
        lower, upper = (edge[cells].repeat(nodes) for edge in joint.edges)
        intercepts = joint.sds[0] * self._t[self._unit].ravel()
        self._cells = Cells(layout.link, lower, upper, intercepts, None)
        # In logs throughout: the product over a unit's hundreds of answers would underflow.
        terms = self._sum @ np.fmax(self._cells.log_probability, -1e100).reshape(-1, nodes)
        terms += log_weights + np.log(spread) - self._t**2 / 2
        peak = terms.max(axis=1, keepdims=True)
        heights = np.exp(terms - peak)
        total = heights.sum(axis=1, keepdims=True)
        self.loglik, self._shares = (peak + np.log(total))[:, 0], heights / total

    def derivatives(self) -> tuple[Floats, Floats]:
        """The gradient and the information."""
        layout, unit, t, shares = self._layout, self._unit, self._t, self._shares
        rows = layout.lower[self._own], layout.upper[self._own]
        cell_shares, cell_t = shares[unit], t[unit]
        matters = cell_shares > 1e-30

        def tame(values: Floats) -> Floats:
            # Far nodes have no weight, but their derivatives may have overflowed.
            return np.where(matters, values.reshape(matters.shape), 0.0)

        low, high, location = map(tame, self._cells.scores())
        by_theta = members(unit, rows[0] * self._weights) @ low
        by_theta += members(unit, rows[1] * self._weights) @ high
        by_sd = (self._sum @ location * t)[:, None]
        scores = np.concatenate([by_theta.reshape(len(t), -1, t.shape[1]), by_sd], axis=1)
        means = scores @ shares[..., None]
        apart = ((scores - means) * np.sqrt(shares)[:, None]).swapaxes(0, 1)
        apart = apart.reshape(len(apart), -1)

        h = self._cells.information((self._weights * cell_shares).ravel())
        h = {pair: tame(values) for pair, values in h.items()}
        known = layout.information({pair: x.sum(axis=1) for pair, x in h.items()}, self._own)
        border = sum((h[i, LOCATION] * cell_t).sum(axis=1) @ rows[i] for i in (LOWER, UPPER))
        corner = (h[LOCATION, LOCATION] * cell_t**2).sum()
        information = np.vstack([np.column_stack([known, border]), np.append(border, corner)])
        return means.sum(axis=0)[:, 0], information - apart @ apart.T

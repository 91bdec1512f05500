"""The likelihood added up by group: a μ and a σ for each, and thresholds for all."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from ordviz.core.algebra.arrow import Arrow
from ordviz.core.arrays import Floats, Integers
from ordviz.core.likelihood import (
    LOCATION,
    LOWER,
    SCALE,
    UPPER,
    CellMatrices,
    Cells,
    pooled_thresholds,
    with_infinite_ends,
)
from ordviz.core.links import Link


@dataclass(frozen=True)
class GroupLikelihood:
    """For a G × K table with no empty row or column.

    The parameters are μ (and log σ) for each group in turn, then the free thresholds. The first
    threshold stays at its start to fix the origin. The last stays too, to fix the unit, unless
    variances are equal: then σ = 1 does that.
    """

    link: Link
    totals: Floats
    equal_variance: bool

    @property
    def own(self) -> tuple[int, ...]:
        return (LOCATION,) if self.equal_variance else (LOCATION, SCALE)

    @property
    def free(self) -> slice:
        return slice(1, None if self.equal_variance else -1)

    @cached_property
    def cells(self) -> tuple[Integers, ...]:
        """The group and the category of each cell that has answers."""
        return np.nonzero(self.totals)

    @cached_property
    def _pooled_thresholds(self) -> Floats:
        return pooled_thresholds(self.link, self.totals.sum(axis=0))

    def start(self) -> Floats:
        """A line through each group's quantiles against the pooled ones."""
        thresholds = self._pooled_thresholds
        # Half a person of the pooled answers keeps every quantile finite.
        smoothed = (self.totals + 0.5 * self.totals.sum(axis=0) / self.totals.sum()).cumsum(axis=1)
        shares = np.clip(smoothed[:, :-1] / smoothed[:, -1:], 1e-12, 1 - 1e-12)
        quantiles = self.link.quantile(shares)
        trust = np.sqrt(shares * (1 - shares))
        trust /= trust.sum(axis=1, keepdims=True)
        centre, height = trust @ thresholds, (trust * quantiles).sum(axis=1)
        if self.equal_variance:
            return np.concatenate([centre - height, thresholds[self.free]])
        run = thresholds - centre[:, None]
        slope = (trust * run * quantiles).sum(axis=1) / (trust * run**2).sum(axis=1)
        slope = np.maximum(slope, 1e-6)
        own = np.column_stack([centre - height / slope, -np.log(slope)])
        return np.concatenate([own.ravel(), thresholds[self.free]])

    def unpack(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The groups' own parameters, shape (G, d), and all K − 1 thresholds."""
        count = len(self.totals) * len(self.own)
        thresholds = self._pooled_thresholds.copy()
        thresholds[self.free] = parameters[count:]
        return parameters[:count].reshape(len(self.totals), -1), thresholds

    def at(self, parameters: Floats) -> "GroupPoint | None":
        own, thresholds = self.unpack(parameters)
        if not (thresholds[1:] > thresholds[:-1]).all():
            return None
        group, category = self.cells
        edges = with_infinite_ends(thresholds)
        log_scale = None if self.equal_variance else own[group, 1]
        return GroupPoint(
            self, Cells(self.link, edges[category], edges[category + 1], own[group, 0], log_scale)
        )


class GroupPoint:
    """The likelihood of a table at one value of the parameters."""

    def __init__(self, model: GroupLikelihood, cells: Cells) -> None:
        self._model, self._cells = model, cells
        self.loglik = float(model.totals[model.cells] @ cells.log_probability)

    def _as_tables(self, values: list[Floats]) -> Floats:
        tables = np.zeros((len(values), *self._model.totals.shape))
        group, category = self._model.cells
        tables[:, group, category] = values
        return tables

    def gradient(self) -> Floats:
        tables = self._as_tables(self._cells.scores()) * self._model.totals
        shared = _by_threshold(tables[LOWER], tables[UPPER]).sum(axis=0)
        return np.concatenate([tables[LOCATION:].sum(axis=2).T.ravel(), shared[self._model.free]])

    def cell_scores(self) -> tuple[Floats, Floats]:
        """In the group's own parameters, shape (G, K, d), and in the free thresholds."""
        tables, each = self._as_tables(self._cells.scores()), np.eye(self._model.totals.shape[1])
        shared = _by_threshold(tables[LOWER, ..., None] * each, tables[UPPER, ..., None] * each)
        return tables[LOCATION:].transpose(1, 2, 0), shared[..., self._model.free]

    def information(self, exact: bool, weights: Floats | None = None) -> Arrow:
        """With the table's own totals, unless other G × K weights are given."""
        weights = self._model.totals if weights is None else weights
        return self._add_up(self._cells.information(weights[self._model.cells], exact))

    def scatter(self, squares: Floats) -> Arrow:
        """Of the scores, from a G × K table of summed squared weights."""
        s, squares = self._cells.scores(), squares[self._model.cells]
        pairs = combinations_with_replacement(range(len(s)), 2)
        return self._add_up({(i, j): squares * s[i] * s[j] for i, j in pairs})

    def _add_up(self, matrices: CellMatrices) -> Arrow:
        own, free = self._model.own, self._model.free
        table = dict(zip(matrices, self._as_tables(list(matrices.values())), strict=True))
        blocks = np.array([[table[min(i, j), max(i, j)].sum(axis=1) for j in own] for i in own])
        border = np.array([_by_threshold(table[LOWER, i], table[UPPER, i])[:, free] for i in own])
        lower, across, upper = (
            table[pair].sum(axis=0) for pair in ((LOWER, LOWER), (LOWER, UPPER), (UPPER, UPPER))
        )
        beside = np.diag(across[1:-1], 1)
        corner = np.diag(_by_threshold(lower, upper)) + beside + beside.T
        return Arrow(blocks.transpose(2, 0, 1), border.swapaxes(0, 1), corner[free, free])


def _by_threshold(lower: Floats, upper: Floats) -> Floats:
    """From sums by category (last axis) to sums by threshold: each parts two categories."""
    return upper[..., :-1] + lower[..., 1:]

"""Fit many simulated tables in one climb, which costs little more than fitting one of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordviz.core.algebra.arrow import Arrow, ArrowCovariance
from ordviz.core.arrays import Flags, Floats, Integers
from ordviz.core.groups.fit import GroupFit
from ordviz.core.groups.overlap import components
from ordviz.core.likelihood import Cells, with_infinite_ends
from ordviz.core.links import Link
from ordviz.core.newton import maximise

_MOST_STEPS = 20
_CLOSE_ENOUGH = 1e-10  # the squared distance left to go, in standard errors
_LARGEST_ERROR = 2.0  # well short of `is_vague`, so that no doubtful fit is vouched for here


def fit_many(
    link: Link, tables: Floats, location: Floats, scale: Floats, thresholds: Floats
) -> tuple[GroupFit, Flags]:
    """One fit of the S × G groups in S tables, which starts from the values that they came from.

    The outermost thresholds keep those values. With one threshold, σ is 1 for all. The flags mark
    the tables with a plain maximum; the rest have NaN, and need `fit_groups`. Only two groups of
    the same table can be compared.
    """
    count, groups, _ = tables.shape
    origin, unit = thresholds[0], scale.mean()
    has_scales = len(thresholds) > 1
    own = np.column_stack([(location - origin) / unit, np.log(scale / unit) * has_scales])
    start = np.concatenate([own.ravel(), with_infinite_ends((thresholds - origin) / unit)])
    free = np.arange(0, own.size, 1 if has_scales else 2)
    free = np.append(free, own.size + np.arange(2, len(thresholds)))
    values = np.full((count, groups, 2), np.nan)
    loadings = np.full((count, groups, 2, len(free)), np.nan)
    if (is_plain := np.array([_is_connected(table > 0) for table in tables])).any():
        found, roots = _Tables(link, tables[is_plain], start, free).climb()
        values[is_plain] = found[:, : own.size].reshape(-1, groups, 2)
        loadings[is_plain] = roots[:, : own.size].reshape(-1, groups, 2, len(free))
    is_plain &= (np.linalg.norm(loadings, axis=-1) < _LARGEST_ERROR).all(axis=(1, 2))
    values[~is_plain] = np.nan
    places, log_scales = values.reshape(-1, 2).T
    covariance = ArrowCovariance(
        np.zeros((count * groups, 2, 2)),
        loadings.reshape(count * groups, 2, -1) * [[unit], [1.0]],
        np.zeros((0, len(free))),
        np.eye(len(free)),
    )
    scales = unit * np.exp(log_scales)
    return GroupFit(link, origin + unit * places, scales, np.empty(0), covariance), is_plain


def _is_connected(used: Flags) -> bool:
    """Whether every answer is given, and all groups lie firmly on one scale."""
    if used.all() or not used.any(axis=0).all():
        return bool(used.all())
    return any(members.all() for members in components(used, False, firm=True))


@dataclass(frozen=True)
class _Tables:
    """Each has μ and log σ by group, then its K + 1 edges. Those that are `free` are fitted."""

    link: Link
    tables: Floats
    start: Floats
    free: Integers

    @cached_property
    def cells(self) -> tuple[Floats, Integers, Integers]:
        """For each cell with answers: its count, its table, and where its four parameters lie."""
        table, group, answer = where = np.nonzero(self.tables)
        lower = 2 * self.tables.shape[1] + answer
        return self.tables[where], table, np.array([lower, lower + 1, 2 * group, 2 * group + 1])

    def unpack(self, parameters: Floats) -> Floats:
        whole = np.tile(self.start, (len(self.tables), 1))
        whole[:, self.free] = parameters.reshape(len(whole), -1)
        return whole

    def at(self, parameters: Floats) -> "_Point | None":
        whole, (_, table, slots) = self.unpack(parameters), self.cells
        lower, upper, location, log_scale = whole[table, slots]
        is_in_order = (lower < upper).all()
        return (
            _Point(self, Cells(self.link, lower, upper, location, log_scale))
            if is_in_order
            else None
        )

    def climb(self) -> tuple[Floats, Floats]:
        """Each table's parameters and a root of their covariance, which is NaN if unsettled."""
        count = len(self.tables)
        start = np.tile(self.start[self.free], count)
        optimum = maximise(self.at, start, _CLOSE_ENOUGH, _MOST_STEPS)
        roots = np.zeros((count, len(self.start), len(self.free)))
        with np.errstate(all="ignore"):
            information = optimum.information or optimum.point.information(True)
            curvature, axes = np.linalg.eigh(np.nan_to_num(information.blocks))
            roots[:, self.free] = root = axes / np.sqrt(curvature)[:, None]
            to_go = ((optimum.point.gradient().reshape(count, 1, -1) @ root) ** 2).sum(axis=(1, 2))
        roots[~(to_go < _CLOSE_ENOUGH)] = np.nan
        return self.unpack(optimum.parameters), roots


class _Point:
    """The likelihood of all the tables. Its information has a block for each, and no border."""

    def __init__(self, model: _Tables, cells: Cells) -> None:
        self._model, self._cells = model, cells
        self.loglik = float(model.cells[0] @ cells.log_probability)

    def _added_up(self, values: Floats, *slots: Integers) -> Floats:
        shape = len(self._model.tables), *[len(self._model.start)] * len(slots)
        places = np.ravel_multi_index((self._model.cells[1], *slots), shape)
        sums = np.bincount(places.ravel(), values.ravel(), np.prod(shape))
        return np.asarray(sums, float).reshape(shape)

    def gradient(self) -> Floats:
        counts, _, slots = self._model.cells
        sums = self._added_up(np.array(self._cells.scores()) * counts, slots)
        return sums[:, self._model.free].ravel()

    def information(self, exact: bool) -> Arrow:
        (counts, _, slots), free = self._model.cells, self._model.free
        matrices = self._cells.information(counts, exact)
        rows, columns = np.array(list(matrices)).T
        halves = np.array(list(matrices.values())) / (1 + (rows == columns))[:, None]
        upper = self._added_up(halves, slots[rows], slots[columns])[:, free[:, None], free]
        blocks = upper + upper.swapaxes(1, 2)
        return Arrow(blocks, np.empty((*blocks.shape[:2], 0)), np.empty((0, 0)))

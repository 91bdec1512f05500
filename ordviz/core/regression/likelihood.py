"""The likelihood added up by predictor: μ = xβ and log σ = zγ."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ordviz.core.algebra.arrow import Arrow
from ordviz.core.arrays import Floats, Integers, runs_of
from ordviz.core.likelihood import LOCATION, LOWER, SCALE, UPPER, CellMatrices, Cells
from ordviz.core.links import Link


@dataclass(frozen=True)
class RegressionLikelihood:
    """For n cells sorted by category, with every category in use. Columns run along axis 0.

    In full, the coefficients are m for each threshold, then β, then γ. They are
    `offset + basis @ parameters`, which is how thresholds get a structure and how a profile holds
    one coefficient still.
    """

    link: Link
    category: Integers  # (n,)
    weights: Floats  # (n,)
    cut_columns: Floats  # (m, n): ones, and any predictors with an effect of their own at each cut
    location_columns: Floats  # (p, n)
    scale_columns: Floats  # (q, n)
    basis: Floats
    offset: Floats | float = 0.0

    @cached_property
    def cuts(self) -> int:
        return int(self.category[-1])

    @cached_property
    def runs(self) -> list[tuple[slice, list[tuple[int, slice]]]]:
        """Each run of cells, with the stretch that each category takes within it."""
        runs = []
        for run in runs_of(len(self.category)):
            category = self.category[run]
            present = range(category[0], category[-1] + 1)
            ends = category.searchsorted([*present, present.stop]).tolist()
            stretches = [(k, slice(*ends[i : i + 2])) for i, k in enumerate(present)]
            runs.append((run, stretches))
        return runs

    def split(self, full: Floats) -> tuple[Floats, Floats, Floats]:
        """The thresholds' coefficients with shape (K − 1, m), β and γ."""
        first = self.cuts * len(self.cut_columns)
        second = first + len(self.location_columns)
        return full[:first].reshape(self.cuts, -1), full[first:second], full[second:]

    def full(self, parameters: Floats) -> Floats:
        return self.offset + self.basis @ parameters

    def on_cells(self, cells: Integers) -> "RegressionLikelihood":
        """The same model for some of the cells."""
        return replace(
            self,
            category=self.category[cells],
            weights=self.weights[cells],
            cut_columns=self.cut_columns[:, cells],
            location_columns=self.location_columns[:, cells],
            scale_columns=self.scale_columns[:, cells],
        )

    def at(self, parameters: Floats) -> "RegressionPoint | None":
        thresholds, beta, gamma = self.split(self.full(parameters))
        cells = []
        for run, stretches in self.runs:
            columns = self.cut_columns[:, run]
            lower, upper = np.empty((2, columns.shape[1]))
            for k, stretch in stretches:
                lower[stretch] = np.dot(thresholds[k - 1], columns[:, stretch]) if k else -np.inf
                upper[stretch] = (
                    np.dot(thresholds[k], columns[:, stretch]) if k < self.cuts else np.inf
                )
            if not (lower < upper).all():
                return None
            log_scale = gamma @ self.scale_columns[:, run] if len(gamma) else None
            cells.append(
                Cells(self.link, lower, upper, beta @ self.location_columns[:, run], log_scale)
            )
        return RegressionPoint(self, cells)


class RegressionPoint:
    """The likelihood of a regression at one value of the parameters."""

    def __init__(self, model: RegressionLikelihood, cells: list[Cells]) -> None:
        self._model = model
        self._runs = [(*run, part) for run, part in zip(model.runs, cells, strict=True)]
        self._columns = (*[model.cut_columns] * 2, model.location_columns, model.scale_columns)
        self.loglik = sum(
            float(model.weights[run] @ part.log_probability) for run, _, part in self._runs
        )

    def _slot(self, role: int, category: int) -> slice | None:
        """Where a role's coefficients lie among the full ones. None for an infinite edge."""
        cuts, width = self._model.cuts, len(self._model.cut_columns)
        if role in (LOWER, UPPER):
            cut = category - (role == LOWER)
            return slice(cut * width, (cut + 1) * width) if 0 <= cut < cuts else None
        end = cuts * width + len(self._columns[LOCATION])
        return slice(end, None) if role == SCALE else slice(cuts * width, end)

    def gradient(self) -> Floats:
        total = np.zeros(len(self._model.basis))
        for run, stretches, cells in self._runs:
            for role, score in enumerate(cells.scores()):
                columns, weighted = self._columns[role][:, run], self._model.weights[run] * score
                for k, stretch in stretches if role < LOCATION else [(0, slice(None))]:
                    if slot := self._slot(role, k):
                        total[slot] += columns[:, stretch] @ weighted[stretch]
        return total @ self._model.basis

    def information(self, exact: bool) -> Arrow:
        weights = self._model.weights
        return self._add_up(cells.information(weights[run], exact) for run, _, cells in self._runs)

    def filling(self, squared_weights: Floats) -> Arrow:
        """The middle of the sandwich, from each cell's summed squared weights."""
        return self._add_up(
            cells.score_products(squared_weights[run]) for run, _, cells in self._runs
        )

    def _add_up(self, by_run: Iterable[CellMatrices]) -> Arrow:
        basis = self._model.basis
        total = np.zeros((len(basis), len(basis)))
        for (run, stretches, _), matrices in zip(self._runs, by_run, strict=True):
            for (i, j), values in matrices.items():
                left, right = self._columns[i][:, run] * values, self._columns[j][:, run]
                for k, stretch in stretches if i < LOCATION else [(0, slice(None))]:
                    if (row := self._slot(i, k)) and (column := self._slot(j, k)):
                        total[row, column] += left[:, stretch] @ right[:, stretch].T
        total = np.triu(total) + np.triu(total, 1).T
        return Arrow.dense(basis.T @ total @ basis)

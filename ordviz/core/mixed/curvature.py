"""The information about all the units' t at once, which is sparse.

Within a factor it is diagonal. So the larger factor is eliminated, and that leaves a matrix of the
smaller one's size: diagonal if the factors are nested, and dense if they are crossed.
"""

from functools import cached_property

import numpy as np
from scipy import linalg, sparse

from ordviz.core.arrays import Floats, sums_by
from ordviz.core.mixed.layout import Layout

_UNITS_AT_ONCE = 256


class Curvature:
    """From each cell's weighted information about its own location."""

    def __init__(self, layout: Layout, sds: Floats, of_cells: Floats) -> None:
        self._layout, self._root = layout, None
        diagonal = 1 + layout.by_unit(of_cells, sds**2)
        if not (diagonal > 0).all() or not np.isfinite(diagonal).all():
            raise np.linalg.LinAlgError("The information is not finite.")
        self._first, self._second = np.split(diagonal, [layout.sizes[0]])
        if len(sds) == 2:
            first, second = layout.units
            shared = sds.prod() * of_cells
            # How far a unit of the first factor falls back as one of the second rises.
            self._by_cell = shared / self._first[first]
            self._response = sparse.csr_array((self._by_cell, (first, second)))
            if layout.parents is None:
                left = -(self._response.T @ sparse.csr_array((shared, (first, second)))).toarray()
                left[np.diag_indices_from(left)] += self._second
                self._root = linalg.cho_factor(left, True, overwrite_a=True, check_finite=False)
                self._second = np.diag(self._root[0]) ** 2
            else:
                totals = sums_by(first, shared)
                self._second -= sums_by(layout.parents, totals**2 / self._first)

    @property
    def log_determinant(self) -> float:
        return float(np.log(self._first).sum() + np.log(self._second).sum())

    def solve(self, vectors: Floats) -> Floats:
        """The inverse times a vector, or times the columns of a matrix."""
        first, second = np.split(vectors, [len(self._first)])
        alone = (first.T / self._first).T
        if not len(second):
            return alone
        second = second - self._response.T @ first
        if self._root is None:
            second = (second.T / self._second).T
        else:
            second = linalg.cho_solve(self._root, second, check_finite=False)
        return np.concatenate([alone - self._response @ second, second])

    @cached_property
    def inverse(self) -> tuple[Floats, Floats]:
        """The parts that are needed: each unit's variance, and each cell's units' covariance."""
        if not len(self._second):
            return 1 / self._first, np.zeros(len(self._layout.weights))
        first, second = self._layout.units
        if self._root is None:
            of_second = 1 / self._second
            between = -sums_by(first, self._by_cell)[first] * of_second[second]
        else:
            whole = np.tril(linalg.lapack.dpotri(self._root[0], lower=True)[0])
            whole = np.ascontiguousarray(whole + np.tril(whole, -1).T)
            of_second, between = np.diag(whole).copy(), np.empty(len(first))
            for start in range(0, len(self._first), _UNITS_AT_ONCE):
                cells = slice(*first.searchsorted([start, start + _UNITS_AT_ONCE]))
                rows = self._response[start : start + _UNITS_AT_ONCE] @ whole
                between[cells] = -rows[first[cells] - start, second[cells]]
        of_first = 1 / self._first - sums_by(first, self._by_cell * between)
        return np.concatenate([of_first, of_second]), between

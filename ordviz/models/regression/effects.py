"""Average effects of each predictor on each answer's probability."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from ordviz.core.algebra.whitening import Whitening
from ordviz.core.arrays import Floats
from ordviz.core.regression.factored import Block, Factored
from ordviz.core.regression.prediction import Prediction, Slopes
from ordviz.core.regression.smoothness import slopes_at
from ordviz.data.formulas.factors import Factor
from ordviz.data.formulas.observations import Part
from ordviz.data.formulas.predictors import Predictor, find_predictor
from ordviz.models.estimates import estimate_table, nested_index
from ordviz.models.regression.averages import Population, with_errors
from ordviz.models.regression.changes import Change, Shape, are_smooth, shapes_of, steps_of
from ordviz.models.regression.fitting import Fitted
from ordviz.progress import with_progress

# A predictor's changes, and their effects and errors with shape (changes, K, 2).
Found = tuple[tuple[Change, ...], Floats]


class AverageEffects:
    """A fit's average effects, each predictor's worked out when it is first asked for."""

    def __init__(self, fitted: Fitted) -> None:
        self._fitted = fitted
        self._found: dict[str, Found] = {}

    def changes(self, name: str) -> tuple[Change, ...]:
        return self._of([name])[0][0]

    def table(self, names: Sequence[str], level: float) -> pd.DataFrame:
        """The table behind `Regression.effects`."""
        found = self._of(names)
        labels = [
            (name, str(change), category)
            for name, (changes, _) in zip(names, found, strict=True)
            for change in changes
            for category in self._fitted.data.categories
        ]
        index = nested_index(labels, ["predictor", "contrast", "category"])
        figures = np.vstack([np.empty((0, 2)), *(rows.reshape(-1, 2) for _, rows in found)])
        return estimate_table(
            index, figures[:, 0], figures[:, 1], level, test=True, df=self._fitted.coefficients.df
        )

    def _of(self, names: Sequence[str]) -> list[Found]:
        work = _Work(self._fitted)
        for name in with_progress(names, "Averaging effects"):
            predictor = find_predictor(self._fitted.data.predictors, name)
            if name not in self._found:
                self._found[name] = work.effects(predictor)
        return [self._found[name] for name in names]


class _Work:
    """Holds what the predictors share, which is too large to keep with the fit."""

    def __init__(self, fitted: Fitted) -> None:
        self._fitted, self._data, cells = fitted, fitted.data, fitted.cells
        self._parts = (
            (self._data.location, cells.x_whitening),
            (self._data.scale, cells.z_whitening),
        )

    def effects(self, predictor: Predictor) -> Found:
        fitted, name = self._fitted, predictor.name
        if predictor.levels:
            first, *others = predictor.levels
            changes = tuple(Change("level", level, first) for level in others)
        else:
            shapes = shapes_of(self._data, name)
            if (slope := self._slope(name, shapes)) is not None:
                return (Change("slope"),), slope
            changes = steps_of(self._data, name, shapes.values())
        values = [changes[0].baseline, *(change.value for change in changes)]
        shares, gradient = Population(fitted, predictor, {}).averages(values)
        return changes, with_errors(fitted, shares[1:] - shares[0], gradient[1:] - gradient[0])

    def _slope(self, name: str, shapes: Mapping[Factor, Shape]) -> Floats | None:
        """None where there is no slope to average, or it is 0 at every value in the data."""
        values = self._data.profile_values[name]
        if not are_smooth(shapes.values(), values):
            return None
        slopes = {factor: slopes_at(shape.at, values) for factor, shape in shapes.items()}
        if not all(np.isfinite(own).all() for own in slopes.values()):
            return None
        rates = (self._rates(name, slopes, *part) for part in self._parts)
        slope, gradient = self._slopes.average(*rates)
        return with_errors(self._fitted, slope, gradient) if gradient.any() else None

    @cached_property
    def _slopes(self) -> Slopes:
        shares = self._fitted.cells.profile_shares
        x, z = (
            Factored([Block.of(0, [part.matrix[None]])], whitening, (1, len(shares)))
            for part, whitening in self._parts
        )
        return Slopes(Prediction(self._fitted.coefficients, x, z), shares)

    def _rates(
        self, name: str, slopes: Mapping[Factor, Floats], part: Part, whitening: Whitening
    ) -> Factored:
        """How fast a part's columns change with the predictor, by the product rule."""
        design, rows = part.design, self._data.profiles

        def plain(factor: Factor, reduced: bool) -> Floats:
            return design.factor_columns(factor, reduced, rows)[None]

        def rate(factor: Factor, reduced: bool) -> Floats:
            # A reduced factor of numbers is a spline without its first column.
            return np.ones((1, 1, 1)) if factor.is_column else slopes[factor][None, :, reduced:]

        blocks = [
            Block.of(start, [(rate if own == moving else plain)(*own) for own in factors], constant)
            for term in part.reading(name)
            for start, constant, factors in design.products(term)
            for moving in factors
            if name in moving[0].reads
        ]
        size = max((block.by_row.shape[1] for block in blocks), default=1)
        return Factored(blocks, replace(whitening, centre=0 * whitening.centre), (1, size))

"""Predicted probabilities with their errors: by row, along a predictor, and as average effects."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ordviz.core.arrays import Floats, in_batches, sums_by
from ordviz.core.intervals import delta_error
from ordviz.core.regression.prediction import Prediction
from ordviz.data.formulas.observations import distinct_rows
from ordviz.data.formulas.predictors import Predictor, checked_values, find_predictor
from ordviz.models.estimates import estimate_table, nested_index, probability_table
from ordviz.models.regression.changes import Change
from ordviz.models.regression.fitting import Fitted
from ordviz.models.regression.latent_line import at_least
from ordviz.progress import with_progress

_ROWS_AT_ONCE = 50_000


class Population:
    """The people in the data, to be asked again with one predictor set for all of them."""

    def __init__(
        self, fitted: Fitted, predictor: Predictor, held: Mapping[str, Any], most: int | None = None
    ) -> None:
        self._fitted, self._predictor = fitted, predictor
        data = fitted.data
        rows, self.shares = data.profiles, fitted.cells.profile_shares
        rows = rows.drop(columns=list({predictor.name, *held}))
        # People who differed only in what is now set are alike, and need one prediction.
        alike, examples = distinct_rows(rows)
        if examples is not None:
            rows, self.shares = rows.iloc[examples], sums_by(alike, self.shares)
        if most is not None and len(rows) > most:
            drawn = np.random.default_rng(0).choice(len(rows), most, p=self.shares)
            rows, self.shares = rows.iloc[drawn], np.full(most, 1 / most)
        self._columns = {name: values.array for name, values in rows.items()}
        for name, value in held.items():
            one = checked_values(data.predictors[name], [value])
            self._columns[name] = one.take(np.zeros(len(rows), dtype=int))

    def at(self, values: Sequence[Any]) -> Iterator[Prediction]:
        """Predictions that hold, between them, one set of rows for each value."""
        settings, size = checked_values(self._predictor, values), len(self.shares)
        step = max(_ROWS_AT_ONCE // size, 1)
        for start in with_progress(range(0, len(settings), step), "Predicting"):
            some = settings[start : start + step]
            everyone = np.tile(np.arange(size), len(some))
            columns = {
                name: column.take(everyone) if len(some) > 1 else column
                for name, column in self._columns.items()
            }
            columns[self._predictor.name] = some.repeat(size)
            yield self._fitted.prediction(pd.DataFrame(columns, copy=False), len(some))

    def averages(self, values: Sequence[Any]) -> tuple[Floats, Floats]:
        """Mean probabilities at V values, shape (V, K), and their gradients (V, K, P)."""
        parts = [prediction.average(self.shares) for prediction in self.at(values)]
        shares, gradients = map(np.concatenate, zip(*parts, strict=True))
        return shares, gradients


def _with_errors(fitted: Fitted, shares: Floats, gradient: Floats, cumulative: bool) -> Floats:
    """Shape (V, K, 2): each probability and its standard error."""
    if cumulative:
        shares, gradient = np.minimum(at_least(shares), 1.0), at_least(gradient)
        shares[:, 0], gradient[:, 0] = 1.0, 0.0
    return np.stack([shares, delta_error(gradient, fitted.coefficients.covariance)], axis=-1)


def row_intervals(
    fitted: Fitted, rows: pd.DataFrame, cumulative: bool, level: float
) -> pd.DataFrame:
    """The table behind `Regression.predict_intervals`."""

    def batch(x: Floats, z: Floats) -> Floats:
        one_by_one = Prediction(fitted.coefficients, x[:, None], z[:, None])
        return _with_errors(fitted, *one_by_one.average(np.ones(1)), cumulative)

    prediction = fitted.prediction(rows)
    shares, se = in_batches(batch, prediction.x[0], prediction.z[0]).transpose(2, 0, 1)
    return probability_table(rows.index.to_flat_index(), fitted.data.categories, shares, se, level)


def curve_table(
    fitted: Fitted, population: Population, values: pd.Index, cumulative: bool, level: float
) -> pd.DataFrame:
    """The table behind `Regression.curves`."""
    figures = _with_errors(fitted, *population.averages(values.tolist()), cumulative)
    shares, se = figures.transpose(2, 0, 1)
    return probability_table(values, fitted.data.categories, shares, se, level)


class AverageEffects:
    """A fit's average effects, each predictor's worked out when it is first asked for."""

    def __init__(self, fitted: Fitted) -> None:
        self._fitted = fitted
        self._found: dict[str, tuple[tuple[Change, ...], Floats]] = {}

    def changes(self, name: str) -> tuple[Change, ...]:
        predictor = find_predictor(self._fitted.data.predictors, name)
        if name not in self._found:
            self._found[name] = _average_effects(self._fitted, predictor)
        return self._found[name][0]

    def table(self, names: Sequence[str], level: float) -> pd.DataFrame:
        """The table behind `Regression.effects`."""
        labels = [
            (name, str(change), category)
            for name in with_progress(names, "Averaging effects")
            for change in self.changes(name)
            for category in self._fitted.data.categories
        ]
        index = nested_index(labels, ["predictor", "contrast", "category"])
        figures = np.vstack([np.empty((0, 2)), *(self._found[n][1].reshape(-1, 2) for n in names)])
        return estimate_table(index, figures[:, 0], figures[:, 1], level, test=True)


def _average_effects(fitted: Fitted, predictor: Predictor) -> tuple[tuple[Change, ...], Floats]:
    """The changes, and their effects and errors with shape (changes, K, 2)."""
    data = fitted.data
    is_stepped = predictor.name in data.location.terms.stepped | data.scale.terms.stepped
    if predictor.levels is None and not is_stepped and _has_slope_at_ends(fitted, predictor):
        return (Change("slope"),), _with_errors(fitted, *_average_slope(fitted, predictor), False)
    values = predictor.levels or predictor.range or ()
    shares, gradient = Population(fitted, predictor, {}).averages(values)
    changes = (Change("level" if predictor.levels else "step", x, values[0]) for x in values[1:])
    return tuple(changes), _with_errors(
        fitted, shares[1:] - shares[0], gradient[1:] - gradient[0], False
    )


def _has_slope_at_ends(fitted: Fitted, predictor: Predictor) -> bool:
    """False for the likes of sqrt(x) at 0, whose slope is infinite and so has no average."""
    data = fitted.data
    if not (data.location.terms.has_code or data.scale.terms.has_code):
        return True
    values = data.profiles[predictor.name].to_numpy()
    ends = np.array([values.argmin(), values.argmax()])
    inward = _small_steps(values)[ends] * [1, -1]
    rows = data.profiles.iloc[np.tile(ends, 3)].reset_index(drop=True)
    rows[predictor.name] += np.outer([0, 1, 16], inward).ravel()
    prediction = fitted.prediction(rows, sets=3)
    start, near, far = np.concatenate([prediction.x, prediction.z], axis=2)
    # Along a smooth curve, a step 16 times as long rises at least about 16 times as far.
    return bool((np.abs(far - start) + 1e-7 >= 12 * np.abs(near - start)).all())


def _small_steps(values: Floats) -> Floats:
    size = np.subtract(*np.percentile(values, [75, 25])) or np.ptp(values)
    # A positive predictor may be under a log, where the step has to be small beside the value.
    step = 1e-5 * (np.clip(values, 1e-4 * size, size) if values.min() > 0 else size)
    return np.maximum(step, 1e-12 * np.abs(values))


def _average_slope(fitted: Fitted, predictor: Predictor) -> tuple[Floats, Floats]:
    """By a small step each way in the predictor itself, which reaches every term it is in."""
    profiles = fitted.data.profiles
    values = profiles[predictor.name].to_numpy()
    step = _small_steps(values)
    ends = np.minimum(values + step, values.max()), np.maximum(values - step, values.min())
    weights = fitted.cells.profile_shares / (ends[0] - ends[1])
    columns = dict(profiles.items())
    above, below = (
        fitted.prediction(pd.DataFrame(columns | {predictor.name: end}, copy=False)) for end in ends
    )
    gradient = above.average(weights)[1] - below.average(weights)[1]
    return weights @ (above.probabilities - below.probabilities), gradient

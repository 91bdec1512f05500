"""The columns that a regression reads: what each one holds, and checking new values of it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.formulas.columns import Column
from ordviz.data.frames import as_frame
from ordviz.errors import DataError, listing


@dataclass(frozen=True)
class Predictor:
    """One column that a regression reads.

    Attributes
    ----------
    name : str
    typical
        The mean of a number, or the commonest level.
    range : (float, float) or None
        The least and greatest values of a number.
    levels : tuple or None
        The values of a categorical predictor. A column of 0s and 1s has a range and levels.
    is_numeric : bool
        Whether a formula sees the values as numbers, as it does those of ``C(year)``.
    codes : tuple
        The values that stood for "no value", and were left out by ``exclude=``.

    Examples
    --------
    >>> import ordviz as ov
    >>> ov.fit("rating ~ temp", ov.dataset("wine")).predictors["temp"].levels
    ('cold', 'warm')
    """

    name: str
    typical: Any
    range: tuple[float, float] | None = None
    levels: tuple[Any, ...] | None = None
    is_numeric: bool = True
    codes: tuple[Any, ...] = ()

    def grid(self, points: int = 50) -> list[Any]:
        """The levels, or evenly spaced values across the range."""
        if self.levels is not None or self.range is None:
            return list(self.levels or ())
        return np.linspace(*self.range, points).tolist()


def describe_column(name: str, column: Column, weights: np.ndarray) -> tuple[Predictor, Any]:
    """From a column with no blanks: the predictor, and its values for a design."""
    values, levels, codes = column.values, column.levels, column.codes
    if levels is None:
        least, most = float(values.min()), float(values.max())
        if np.isinf([least, most]).any():
            raise DataError(f"Column {name!r} holds an infinite value. Leave those rows out.")
        mean = float(np.clip(weights @ values / weights.sum(), least, most))
        if (least, most) == (0, 1) and np.isin(values, (0, 1)).all():
            return Predictor(name, round(mean), (least, most), (0, 1), codes=codes), values
        return Predictor(name, mean, (least, most), codes=codes), values
    sizes = np.bincount(values, weights, len(levels))
    kept = tuple(level for level, size in zip(levels, sizes, strict=True) if size)
    predictor = Predictor(name, levels[sizes.argmax()], None, kept, column.is_numeric, codes)
    return predictor, _level_column(predictor, (np.cumsum(sizes > 0) - 1)[values])


def _level_column(predictor: Predictor, codes: np.ndarray) -> Any:
    if predictor.is_numeric:
        return np.array(predictor.levels)[codes]
    return pd.Categorical.from_codes(codes, pd.Index(predictor.levels, tupleize_cols=False))


def find_predictor(predictors: Mapping[str, Predictor], name: Hashable) -> Predictor:
    """The predictor of that name, or an error that lists them."""
    if not isinstance(name, str) or name not in predictors:
        known = f"The predictors are {listing(predictors)}." if predictors else "It has none."
        raise DataError(f"{name!r} is not a predictor of this model. {known}")
    return predictors[name]


def checked_values(predictor: Predictor, values: Any) -> Any:
    """New values of a predictor, as its column in a design. Blanks and new levels are refused."""
    series = values if isinstance(values, pd.Series) else pd.Series(list(values), dtype=object)
    name = predictor.name
    if series.isna().any():
        raise DataError(f"{name!r} has missing values. Fill them in, or leave those rows out.")
    if predictor.range is not None:
        numbers = pd.to_numeric(series, errors="coerce").to_numpy(dtype=float)
        if wrong := series[~np.isfinite(numbers)].tolist():
            raise DataError(f"{name!r} takes finite numbers, not {listing(wrong, 3)}.")
        if held := [code for code in predictor.codes if (numbers == code).any()]:
            raise DataError(
                f"{name} = {listing(held)} is a code that the fit left out. Leave those rows out."
            )
        return numbers
    levels = predictor.levels or ()
    codes, uniques = lb.factorize(series)
    found = _positions(uniques, levels)
    if unseen := [uniques[at] for at in np.unique(codes) if found[at] < 0]:
        raise DataError(
            f"The fit has not seen {name} = {listing(unseen)}. Its levels are {listing(levels)}."
        )
    return _level_column(predictor, lb.recode(codes, found))


def _positions(values: list[Any], levels: tuple[Any, ...]) -> list[int]:
    """Each value's level, or −1. Another spelling will do only if it fits just one level."""
    exact = {level: at for at, level in enumerate(levels)}
    if all(value in exact for value in values):
        return [exact[value] for value in values]
    match = lb.matcher(levels)
    spelt = {match(level): at for at, level in enumerate(levels)}
    return [exact.get(value, spelt.get(match(value), -1)) for value in values]


def checked_rows(predictors: Mapping[str, Predictor], rows: Any) -> pd.DataFrame:
    """The predictors' columns of new rows, matched by name. The index is kept."""
    if isinstance(rows, pd.Series):
        rows = rows.to_dict()
    if isinstance(rows, list) and rows and all(isinstance(row, Mapping) for row in rows):
        rows = pd.DataFrame(rows)
    rows = as_frame(rows)
    if isinstance(rows, Mapping):
        is_one_row = not any(map(pd.api.types.is_list_like, rows.values()))
        try:
            rows = pd.DataFrame([rows] if is_one_row else rows)
        except ValueError:
            raise DataError("A dict of columns needs lists of the same length.") from None
    if not isinstance(rows, pd.DataFrame):
        raise DataError(
            f"Give the rows as a DataFrame or a dict with {listing(predictors)}, not a "
            f"{type(rows).__name__}."
        )
    columns = {
        name: checked_values(predictor, lb.column(rows, name, "predictor"))
        for name, predictor in predictors.items()
    }
    return pd.DataFrame(columns, index=rows.index)

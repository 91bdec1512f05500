"""The columns that a regression reads: what each one holds, and checking new values of it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.scales import is_non_answer
from ordviz.data.frames import as_frame
from ordviz.data.groups import code_groups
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

    def grid(self, points: int = 50) -> list[Any]:
        """The levels, or evenly spaced values across the range."""
        if self.levels is not None or self.range is None:
            return list(self.levels or ())
        return np.linspace(*self.range, points).tolist()


class Column(NamedTuple):
    """Floats with NaN for blanks and no levels; or positions among levels, with −1 for blanks."""

    values: np.ndarray
    levels: list[Any] | None = None
    is_numeric: bool = True

    @property
    def blank(self) -> np.ndarray:
        return np.isnan(self.values) if self.levels is None else self.values < 0


def read_column(values: pd.Series, as_levels: bool) -> Column:
    """Text that spells numbers is read as numbers, unless it is declared to be levels."""
    dtype = values.dtype
    if dtype.kind in "mMc":
        raise DataError(
            f"{lb.name_of(values)} holds {dtype}, not plain numbers or labels. Turn it into a "
            "number, such as the year, first."
        )
    if dtype.kind in "iuf" and not as_levels:
        return Column(values.to_numpy(dtype=float, na_value=np.nan))
    codes, levels = code_groups(values)
    # Among numbers, "N/A" is a blank: it must not turn an age into a level for each year.
    numbers = [np.nan if is_non_answer(level) else lb.tidy_answer(level) for level in levels]
    is_declared = as_levels or isinstance(dtype, pd.CategoricalDtype)
    if not is_declared and all(type(number) in (int, float) for number in numbers):
        return Column(np.array([*numbers, np.nan], dtype=float)[codes])
    return Column(codes, levels, is_numeric=dtype.kind in "iufb")


def describe_column(name: str, column: Column, weights: np.ndarray) -> tuple[Predictor, Any]:
    """From a column with no blanks: the predictor, and its values for a design."""
    values, levels, is_numeric = column
    if levels is None:
        least, most = float(values.min()), float(values.max())
        if np.isinf([least, most]).any():
            raise DataError(f"Column {name!r} holds an infinite value. Leave those rows out.")
        mean = float(np.clip(weights @ values / weights.sum(), least, most))
        if (least, most) == (0, 1) and np.isin(values, (0, 1)).all():
            return Predictor(name, round(mean), (least, most), (0, 1)), values
        return Predictor(name, mean, (least, most)), values
    sizes = np.bincount(values, weights, len(levels))
    kept = tuple(level for level, size in zip(levels, sizes, strict=True) if size)
    predictor = Predictor(name, levels[sizes.argmax()], None, kept, is_numeric)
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
        return numbers
    levels = predictor.levels or ()
    positions = {lb.key(level): at for at, level in enumerate(levels)}
    positions |= {str(int(level)): at for at, level in enumerate(levels) if isinstance(level, bool)}
    codes, uniques = lb.factorize(series)
    found = [positions.get(lb.key(lb.tidy(value)), -1) for value in uniques]
    if unseen := [uniques[at] for at in np.unique(codes) if found[at] < 0]:
        raise DataError(
            f"The fit has not seen {name} = {listing(unseen)}. Its levels are {listing(levels)}."
        )
    return _level_column(predictor, lb.recode(codes, found))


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

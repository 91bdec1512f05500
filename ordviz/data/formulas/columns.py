"""Whether a predictor's column holds numbers or levels."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.codes import LONGEST_USUAL_SCALE
from ordviz.data.answers.scales import is_non_answer
from ordviz.data.groups import code_groups, compared_groups
from ordviz.errors import DataError, listing
from ordviz.notes import Note

_FIGURE = re.compile(r"[-+$€£]?\d[\d., ]*(e[-+]?\d+|[%€])?")  # such as "1,5" or "$1,200"


class Column(NamedTuple):
    """Floats with NaN for blanks and no levels; or positions among levels, with −1 for blanks."""

    values: np.ndarray
    levels: list[Any] | None = None
    is_numeric: bool = True
    notes: tuple[Note, ...] = ()
    codes: tuple[Any, ...] = ()  # that stand for "no value", and have been blanked

    @property
    def blank(self) -> np.ndarray:
        return np.isnan(self.values) if self.levels is None else self.values < 0


def read_column(values: pd.Series, as_levels: bool, excluded: Sequence[Any]) -> Column:
    """Text that spells numbers is read as numbers, unless it is declared or spelt as labels."""
    dtype = values.dtype
    if dtype.kind in "mMc":
        raise DataError(
            f"{lb.name_of(values)} holds {dtype}, not plain numbers or labels. Turn it into a "
            "number, such as the year, first."
        )
    if as_levels:
        return Column(*code_groups(values), dtype.kind in "iufb")
    if dtype.kind in "iuf":
        return Column(values.to_numpy(dtype=float, na_value=np.nan))
    notes: list[Note] = []
    if not isinstance(dtype, pd.CategoricalDtype):
        codes, uniques = lb.factorize(values)
        if numbers := _as_numbers(values, uniques, excluded, notes):
            return numbers._replace(values=numbers.values[codes])
    codes, levels, more = compared_groups(values)
    return Column(codes, levels, dtype.kind == "b", (*notes, *more))


def _as_numbers(
    values: pd.Series, uniques: list[Any], excluded: Sequence[Any], notes: list[Note]
) -> Column | None:
    """The number of each distinct value and then a NaN, or None if they are labels."""
    labels = [lb.tidy_answer(value) for value in uniques]
    numbers = np.array([x if type(x) in (int, float) else np.nan for x in (*labels, None)], float)
    count, name = len(pd.unique(numbers)) - 1, listing([values.name])
    way = f"Write C({values.name}) to make each value a level"
    if written := lb.telling_figure([lb.tidy(x) for x in uniques if isinstance(x, str)]):
        if count > LONGEST_USUAL_SCALE and "." in written:
            raise DataError(
                f"{lb.name_of(values)} holds text such as {written!r}, which could be a version "
                f"or a number. {way}, or else convert the column to numbers."
            )
        text = f"{name} is taken as levels, because {written!r} is written as a label."
        notes.append(Note("retyped", f"{text} To fit a slope, convert the column to numbers."))
        return None
    others = [x for x in labels if type(x) not in (int, float) and x is not None]
    figures = count + sum(isinstance(x, str) and bool(_FIGURE.fullmatch(x)) for x in others)
    if not figures:
        return None
    codes = tuple(lb.named_among(others, excluded))
    # Among numbers, "N/A" is a blank: it must not turn an age into a level for each year.
    words = [x for x in others if not (x in codes or is_non_answer(x))]
    if words and figures > max(LONGEST_USUAL_SCALE, len(labels) / 2):
        raise DataError(
            f"{lb.name_of(values)} looks like a measurement, but holds {listing(words, 5)}. "
            f"{way}, or else make those cells plain numbers or name them in exclude=."
        )
    if words or not count:
        return None
    if any(isinstance(x, str) for x, n in zip(uniques, numbers, strict=False) if n == n):
        notes.append(Note("retyped", f"The text in {name} is taken as numbers. {way}."))
    return Column(numbers, notes=tuple(notes), codes=codes)

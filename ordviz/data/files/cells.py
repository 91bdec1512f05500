"""Give a column of cells its type: numbers as numbers, and all else as it is written."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.files.likeness import is_error

# By decimal mark: a number, with or without marks between its thousands.
_NUMBERS = {
    ".": re.compile(r"[-+−]?((\d+|[1-9]\d{0,2}([, '’]\d{3})+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?"),
    ",": re.compile(r"[-+−]?(\d+|[1-9]\d{0,2}([. '’]\d{3})+)(,\d+)?([eE][-+]?\d+)?"),
}
# Postcode 02139, room 2E1, and IDs with more digits than a float holds.
_CODE = re.compile(r"0\d+|\d+E\d+|\d{16,}")
_PEEK = 200


def is_number(cell: str) -> bool:
    """Whether a cell spells a number, with either decimal mark."""
    return any(number.fullmatch(cell) for number in _NUMBERS.values())


def are_codes(cells: set[str]) -> bool:
    """Whether cells that spell numbers are names, whose spelling a number would lose.

    Examples
    --------
    >>> are_codes({"94110", "02139"}), are_codes({"1.9", "1.10"}), are_codes({"1.90", "1.10"})
    (True, True, False)
    """
    return any(map(_CODE.fullmatch, cells)) or lb.telling_version(cells) is not None


def decimal_mark(
    columns: Iterable[Iterable[str]], separator: str, given: str | None
) -> tuple[str, list[int]]:
    """The decimal mark that a sample of cells uses, and the columns where 1.200 could be either."""
    if given:
        return given, []
    figures = [set(filter(is_number, set(cells))) for cells in columns]
    votes = Counter(
        mark
        for cells in figures
        for cell in cells
        for mark, other in (".,", ",.")
        if not _NUMBERS[other].fullmatch(cell)
    )
    is_comma = votes[","] > votes["."] if votes else separator == ";"
    mark, other = ",." if is_comma else ".,"
    is_sure = bool(votes) or separator == ","
    return mark, [
        at
        for at, cells in enumerate(figures)
        if lb.telling_thousand(cells, mark) or (not is_sure and other in "".join(cells))
    ]


def typed(values: pd.Series, decimal: str) -> tuple[pd.Series, dict[str, int]]:
    """Numbers as numbers, text without stray spaces, and how often each mark stood for a blank."""
    if values.dtype.kind != "O" or _is_unique_text(values):
        return whole(values), {}
    is_categorical = isinstance(values.dtype, pd.CategoricalDtype)
    codes, uniques = (
        (values.array.codes, values.dtype.categories) if is_categorical else lb.factorize(values)
    )
    if not len(uniques):
        return pd.Series(np.nan, values.index), {}
    cells = [lb.tidy(value) for value in uniques]
    texts = {cell for cell in cells if isinstance(cell, str)}
    errors = set(filter(is_error, texts))
    blanks = errors | {text for text in texts if lb.is_blank_mark(text.upper())}
    numbers = _as_numbers([None if cell in blanks else cell for cell in cells], decimal)
    # Only among numbers is "NA" sure to be a blank: among words it may be North America.
    blanks = errors if numbers is None else blanks
    marks = Counter[str]()
    for at, cell in enumerate(cells):
        if cell in blanks:
            marks[cell] += int((codes == at).sum())
    labels = [None if cell in blanks else cell for cell in cells]
    if numbers is not None:
        if not (texts - blanks and are_codes(set(map(str, set(labels) - {None})))):
            return whole(pd.Series(np.append(numbers, np.nan)[codes], values.index)), dict(marks)
        labels = [None if label is None else str(label) for label in labels]
    if is_categorical:
        levels = lb.as_found(sorted(set(labels) - {None}, key=lb.natural_order))
        distinct = pd.Categorical(labels, dtype=levels)
        column = pd.Categorical.from_codes(
            np.append(distinct.codes, distinct.codes.dtype.type(-1))[codes], dtype=levels
        )
    else:
        column = pd.Series(labels, dtype=object).infer_objects().array.take(codes, allow_fill=True)
    return pd.Series(column, values.index, copy=False), dict(marks)


def _is_unique_text(values: pd.Series) -> bool:
    """IDs, times and comments: costly to tidy, and never answers or groups."""
    first = values.iloc[:_PEEK].dropna()
    if len(values) < 100 * _PEEK or len(first) < _PEEK or first.nunique() < _PEEK:
        return False
    texts = {cell for cell in first if isinstance(cell, str)}
    return not is_number(str(first.iloc[0]).strip()) or are_codes(texts)


def _as_numbers(labels: list[Any], decimal: str) -> list[float] | None:
    present = [label for label in labels if label is not None]
    if not present or not all(type(label) in (str, int, float) for label in present):
        return None
    for mark in (decimal, "." if decimal == "," else ","):
        if all(_NUMBERS[mark].fullmatch(label) for label in present if isinstance(label, str)):
            plain = str.maketrans({**dict.fromkeys(".,'’ "), mark: ".", "−": "-"})
            spelt = (x.translate(plain) if isinstance(x, str) else x for x in labels)
            return [np.nan if x is None else float(x) for x in spelt]
    return None


def whole(values: pd.Series) -> pd.Series:
    """Whole numbers as integers, unless some are missing."""
    if values.dtype.kind != "f":
        return values
    numbers = values.to_numpy()
    is_whole = all(
        ((part == part.round()) & (np.abs(part) <= 2**53)).all()
        for part in (numbers[:_PEEK], numbers)
    )
    return values.astype("int64") if is_whole else values

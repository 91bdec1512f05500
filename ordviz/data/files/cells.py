"""Give a column of cells its type: numbers as numbers, and all else as it is written."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.files.likeness import is_error
from ordviz.data.groups import natural_order
from ordviz.errors import DataError

# By decimal mark: a number, with or without marks between its thousands.
_NUMBERS = {
    ".": re.compile(r"[-+−]?((\d+|[1-9]\d{0,2}([, '’]\d{3})+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?"),
    ",": re.compile(r"[-+−]?(\d+|[1-9]\d{0,2}([. '’]\d{3})+)(,\d+)?([eE][-+]?\d+)?"),
}
_BLANK_MARKS = {"na", "n/a", "nan", "null", "\\n", ".", "-", "–"}
# Postcode 02139, room 2E1, and IDs with more digits than a float holds.
_CODE = re.compile(r"0\d+|\d+E\d+|\d{16,}")
_VERSION = re.compile(r"\d+(\.(\d|[1-9]\d))?")
_PEEK = 200


def is_number(cell: str) -> bool:
    """Whether a cell spells a number, with either decimal mark."""
    return any(number.fullmatch(cell) for number in _NUMBERS.values())


def could_be_versions(cells: Iterable[str]) -> bool:
    """Whether numbers are all shaped like 2, 1.9 and 1.10."""
    return all(map(_VERSION.fullmatch, cells))


def are_codes(cells: set[str]) -> bool:
    """Whether cells that spell numbers are names, whose spelling a number would lose.

    A program pads all of a column's fractions or none, so 1.10 beside 1.9 is a version.

    Examples
    --------
    >>> are_codes({"94110", "02139"}), are_codes({"1.9", "1.10"}), are_codes({"1.90", "1.10"})
    (True, True, False)
    """
    if any(map(_CODE.fullmatch, cells)):
        return True
    if not could_be_versions(cells):
        return False
    fractions = {cell.partition(".")[2] for cell in cells}
    return any(len(x) == 1 for x in fractions) and any(x[1:] == "0" for x in fractions)


def decimal_mark(columns: Iterable[Iterable[str]], separator: str) -> str:
    """The decimal mark that a sample of cells uses, or an error where 1.234 could be either."""
    usual, other = ",." if separator == ";" else ".,"
    votes, unclear = Counter[str](), list[str]()
    for cells in map(set, columns):
        # Beside a plain 950, even the usual decimal mark may be one of thousands.
        marks = {usual} if any(map(str.isdecimal, cells)) else set()
        marks |= set() if separator == "," else {other}
        for cell in cells:
            readings = [mark for mark, number in _NUMBERS.items() if number.fullmatch(cell)]
            if len(readings) == 1:
                votes[readings[0]] += 1
            elif readings and marks.intersection(cell):
                unclear.append(cell)
    if votes:
        return "," if votes[","] > votes["."] else "."
    if unclear:
        fraction, thousands = ".," if "." in min(unclear) else ",."
        raise DataError(
            f"{min(unclear)!r} could be a fraction or a number of thousands. Pass "
            f"decimal={fraction!r} if it is a fraction, and decimal={thousands!r} if not."
        )
    return usual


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
    blanks = errors | {text for text in texts if lb.key(text) in _BLANK_MARKS}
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
        distinct = pd.Categorical(labels, sorted(set(labels) - {None}, key=natural_order))
        column = pd.Categorical.from_codes(
            np.append(distinct.codes, distinct.codes.dtype.type(-1))[codes], dtype=distinct.dtype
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

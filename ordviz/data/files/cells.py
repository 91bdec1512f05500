"""Turn the cells under a header into typed columns, with one row for each record."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.files.headers import Layout
from ordviz.data.groups import natural_order
from ordviz.errors import DataError, listing

# By decimal mark: a number, with or without marks between its thousands.
_NUMBERS = {
    ".": re.compile(r"[-+−]?((\d+|[1-9]\d{0,2}([, '’]\d{3})+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?"),
    ",": re.compile(r"[-+−]?(\d+|[1-9]\d{0,2}([. '’]\d{3})+)(,\d+)?([eE][-+]?\d+)?"),
}
_BLANK_MARKS = {"na", "n/a", "#n/a", "nan", "null", "#null!", "\\n", ".", "-", "–"}
_FOOTNOTE = re.compile(
    r"```|#(?!N/A)|\*|©|(sources?|notes?) ?:|(exported|generated|downloaded|end of) ", re.I
)
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.I)
_PEEK = 200


def is_number(cell: str) -> bool:
    """Whether a cell spells a number, with either decimal mark."""
    return any(number.fullmatch(cell) for number in _NUMBERS.values())


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """The decimal mark that a sample of cells uses, or an error where 1.234 could be either."""
    votes = Counter[str]()
    unclear: dict[str, str] = {}
    for cell in set(cells):
        readings = [mark for mark, number in _NUMBERS.items() if number.fullmatch(cell)]
        if len(readings) == 1:
            votes[readings[0]] += 1
        elif readings:
            unclear |= {mark: min(cell, unclear.get(mark, cell)) for mark in ".," if mark in cell}
    if votes:
        return "," if votes[","] > votes["."] else "."
    usual, other = ",." if separator == ";" else ".,"
    if other in unclear and separator != ",":
        raise DataError(
            f"{unclear[other]!r} could be a fraction or a number of thousands. Pass "
            f"decimal={other!r} if it is a fraction, and decimal={usual!r} if not."
        )
    return usual


def tidy_table(body: pd.DataFrame, layout: Layout, decimal: str) -> pd.DataFrame:
    """Name and type the columns of `body`, and drop the rows and columns that hold no data."""
    body = body.reindex(columns=range(len(layout.names))).set_axis(layout.names, axis=1)
    notes = list(layout.notes)
    if (repeats := _repeated_headers(body, layout)).size:
        body = body.drop(index=body.index[repeats])
        notes.append(f"Skipped {repeats.size:,} repeated header row(s) further down.")
    if footer := _footer(body):
        body = body.iloc[: min(footer)]
        notes.append(f"Skipped the lines under the table: {listing(footer.values(), 3)}.")
    columns, marked = {}, {}
    for name, values in body.items():
        if (repeats.size or footer) and isinstance(values.dtype, pd.CategoricalDtype):
            values = values.cat.remove_unused_categories()
        columns[name], marks = _typed(values, decimal)
        if marks:
            marked[name] = marks
    frame = _without_empties(pd.DataFrame(columns, copy=False), layout)
    frame.attrs = {"notes": notes, "questions": layout.questions, "declared_missing": marked}
    return frame


def _repeated_headers(body: pd.DataFrame, layout: Layout) -> np.ndarray:
    """The positions of rows that copy a header row, as where two exports were pasted together."""
    found = [np.empty(0, dtype=np.intp)]
    for header in layout.header:
        cells = [(body.iloc[:, at], cell) for at, cell in enumerate(header) if cell]
        words = [(values, cell) for values, cell in cells if isinstance(lb.tidy_answer(cell), str)]
        if len(cells) < 2 or not words or any(values.dtype.kind != "O" for values, _ in words):
            continue
        values, word = max(words, key=lambda pair: isinstance(pair[0].dtype, pd.CategoricalDtype))
        rows = np.flatnonzero((values == word).to_numpy(dtype=bool))
        for values, cell in cells:
            rows = rows[[str(lb.tidy(value)) == cell for value in values.iloc[rows]]]
        found.append(rows)
    return np.unique(np.concatenate(found))


def _footer(body: pd.DataFrame) -> dict[int, str]:
    """Closing lines that are no record, by position: a footnote, or a total that adds up."""
    footer: dict[int, str] = {}
    for at in range(len(body) - 1, max(len(body) - _PEEK, 0), -1):
        labels = enumerate(map(lb.tidy_answer, body.iloc[at]))
        cells = {column: label for column, label in labels if label is not None}
        if not cells:
            continue
        first, *others = cells.values()
        if not isinstance(first, str):
            break
        if others:
            is_footer = bool(_TOTAL.fullmatch(first)) and _adds_up(body.iloc[:at], cells)
        else:
            is_footer = bool(_FOOTNOTE.match(first) or _TOTAL.fullmatch(first))
        if not is_footer or body.shape[1] == 1:
            break
        footer = {at: first} | footer
    return footer


def _adds_up(above: pd.DataFrame, cells: dict[int, Any]) -> bool:
    sums = [
        np.isclose(pd.to_numeric(above.iloc[:, at].astype(object), errors="coerce").sum(), total)
        for at, total in cells.items()
        if isinstance(total, int | float)
    ]
    return bool(sums) and all(sums)


def _typed(values: pd.Series, decimal: str) -> tuple[pd.Series, dict[str, int]]:
    """Numbers as numbers, text without stray spaces, and how often "NA" stood for a number."""
    if values.dtype.kind != "O" or _is_unique_text(values):
        return _whole(values), {}
    is_categorical = isinstance(values.dtype, pd.CategoricalDtype)
    codes, uniques = (
        (values.array.codes, values.dtype.categories) if is_categorical else lb.factorize(values)
    )
    labels = [lb.tidy(value) for value in uniques]
    # Only among numbers is "NA" sure to be a blank: among words it may be North America.
    blanks = {at: str(label) for at, label in enumerate(labels) if lb.key(label) in _BLANK_MARKS}
    numbers = _as_numbers([None if at in blanks else x for at, x in enumerate(labels)], decimal)
    if numbers is not None:
        marks = Counter[str]()
        for at, mark in blanks.items():
            marks[mark] += int((codes == at).sum())
        return _whole(pd.Series(np.append(numbers, np.nan)[codes], values.index)), dict(marks)
    if is_categorical:
        distinct = pd.Categorical(labels, sorted(set(labels) - {None}, key=natural_order))
        cells = pd.Categorical.from_codes(
            np.append(distinct.codes, distinct.codes.dtype.type(-1))[codes], dtype=distinct.dtype
        )
    else:
        cells = pd.Series(labels, dtype=object).infer_objects().array.take(codes, allow_fill=True)
    return pd.Series(cells, values.index, copy=False), {}


def _is_unique_text(values: pd.Series) -> bool:
    """IDs, times and comments: costly to tidy, and never answers or groups."""
    first = values.iloc[:_PEEK].dropna()
    if len(values) < 100 * _PEEK or len(first) < _PEEK or first.nunique() < _PEEK:
        return False
    return not is_number(str(first.iloc[0]).strip())


def _as_numbers(labels: list[Any], decimal: str) -> list[float] | None:
    present = [label for label in labels if label is not None]
    if not present or not all(type(label) in (str, int, float) for label in present):
        return None
    for mark in (decimal, "." if decimal == "," else ","):
        if all(_NUMBERS[mark].fullmatch(label) for label in present if isinstance(label, str)):
            plain = str.maketrans({**dict.fromkeys(".,'’ "), mark: ".", "−": "-"})
            spelt = (x.translate(plain) if isinstance(x, str) else x for x in labels)
            numbers = [np.nan if x is None else float(x) for x in spelt]
            # Longer IDs would lose digits as floats, and then run together.
            return None if any(abs(number) > 2**53 for number in numbers) else numbers
    return None


def _whole(values: pd.Series) -> pd.Series:
    """Whole numbers as integers, unless some are missing."""
    if values.dtype.kind != "f":
        return values
    numbers = values.to_numpy()
    is_whole = all(
        ((part == part.round()) & (np.abs(part) <= 2**53)).all()
        for part in (numbers[:_PEEK], numbers)
    )
    return values.astype("int64") if is_whole else values


def _without_empties(frame: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Drop empty rows, and empty columns with no name. A question nobody answered stays."""
    unnamed = [
        name for at, name in enumerate(layout.names) if not any(row[at] for row in layout.header)
    ]
    frame = frame.drop(columns=[name for name in unnamed if frame[name].isna().all()])
    empty = np.arange(len(frame))
    # Numbers are quickest to check, and seldom leave any row in question.
    for name in sorted(frame.columns, key=lambda name: frame[name].dtype.kind == "O"):
        empty = empty[frame[name].iloc[empty].isna().to_numpy()]
        if not empty.size:
            return frame.reset_index(drop=True)
    kept = frame.drop(index=frame.index[empty]).reset_index(drop=True)
    return pd.DataFrame({name: _whole(values) for name, values in kept.items()})

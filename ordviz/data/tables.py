"""Make sense of a table of counts: one row a group, one column an answer."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.numbering import is_code, leading_numbers
from ordviz.data.answers.ordering import counts_up, names_a_scale
from ordviz.data.answers.scales import is_non_answer, known_scale, nearest_scale
from ordviz.data.column_names import mentions
from ordviz.data.limits import MAX_CATEGORIES
from ordviz.data.margins import is_total, percentage_notes, without_margins
from ordviz.data.sampling import as_amounts, refuse_negative, whole_counts
from ordviz.errors import DataError, listing
from ordviz.notes import Note

_MOST_STEPS = 12
_FEWEST_PEOPLE = 6
_ROWS_HINT = (
    "If each row is a person, name the columns: compare(data, answer, group). For several "
    "questions use ov.battery, and for two answers by the same people ov.paired."
)


@dataclass(frozen=True)
class CountTable:
    """Whole counts, groups × answers, with labels as given and no margins."""

    groups: pd.Index
    answers: pd.Index
    counts: np.ndarray
    notes: list[Note]


def count_table(data: pd.DataFrame | Mapping[Any, Any]) -> CountTable:
    """Check a DataFrame of counts, or a dict of each group's counts, and drop its margins.

    Examples
    --------
    >>> table = count_table(pd.DataFrame({"team": ["A", "B"], "no": [3, 1], "yes": [4, 5]}))
    >>> list(table.groups), table.counts.tolist()
    (['A', 'B'], [[3.0, 4.0], [1.0, 5.0]])
    """
    frame = data if isinstance(data, pd.DataFrame) else _from_dict(data)
    frame = _without_constant_levels(frame)
    if frame.empty:
        raise DataError(
            "The table is empty. Give it a row for each group, a column for each answer."
        )
    if frame.shape[1] > MAX_CATEGORIES + 2:
        raise DataError(
            f"The table has {frame.shape[1]:,} columns; the limit is {MAX_CATEGORIES} answers. "
            "Each row should be a group, and each column an answer."
        )
    if isinstance(data, pd.DataFrame) and _is_row_numbers(frame.index):
        frame = _indexed_by_names(frame)
    counts, groups, answers = _counts(frame), frame.index, frame.columns
    rows, columns = without_margins(groups, answers, counts)
    notes, totals = [], answers[~columns]
    if not (rows.all() and columns.all()):
        margins = listing(dict.fromkeys([*groups[~rows], *totals]))
        notes.append(Note("totals", f"Left out the table's totals: {margins}."))
        groups, answers, counts = groups[rows], answers[columns], counts[rows][:, columns]
    notes += percentage_notes(counts, answers, totals)
    # Other libraries' pivots list the answers as they first meet them.
    if "converted" in frame.attrs or _is_by_frequency(counts, answers):
        answers = _in_no_order(answers)
    return CountTable(groups, answers, counts, notes)


def _from_dict(data: Mapping[Any, Any]) -> pd.DataFrame:
    rows = list(data.values())
    if rows and all(isinstance(row, Mapping | pd.Series) for row in rows):
        return _from_labelled_counts(rows, list(data))
    if not all(pd.api.types.is_list_like(row) for row in rows):
        raise DataError("Give each group a list of counts, as in {'A': [3, 4, 3], 'B': [1, 4, 5]}.")
    lengths = {len(row): group for group, row in data.items()}
    if len(lengths) > 1:
        each = " and ".join(f"{group!r} has {n}" for n, group in list(lengths.items())[:2])
        raise DataError(f"Each group needs a count for every answer, 0 included, but {each}.")
    answers = pd.RangeIndex(1, max(lengths, default=0) + 1)
    return _unless_answers(pd.DataFrame([list(row) for row in rows], list(data), answers))


def _from_labelled_counts(rows: list[Any], groups: list[Any]) -> pd.DataFrame:
    """Each group lists the answers for itself, so there is an order only if all agree."""
    frame = pd.DataFrame([dict(row) for row in rows], index=groups)
    is_counted = [isinstance(x, Counter) or getattr(x, "name", None) == "count" for x in rows]
    if not any(is_counted) and isinstance(rows[0], pd.Series):
        frame = _unless_answers(frame)
    levels = getattr(getattr(rows[0], "index", None), "dtype", None)
    if isinstance(levels, pd.CategoricalDtype) and frame.columns.isin(levels.categories).all():
        declared = pd.CategoricalIndex(levels.categories, dtype=levels)
        return frame.reindex(columns=levels.categories).set_axis(declared, axis=1)
    listings = [list(row.keys()) for row in rows]
    longest = max(listings, key=len)
    if any(is_counted) or not all(_follows(own, longest) for own in listings):
        return frame.set_axis(_in_no_order(frame.columns), axis=1)
    return frame.reindex(columns=longest)


def _follows(some: list[Any], whole: list[Any]) -> bool:
    remaining = iter(whole)
    return all(label in remaining for label in some)


def _is_by_frequency(counts: np.ndarray, answers: pd.Index) -> bool:
    """Whether the commonest answers come first, as value_counts() leaves them.

    pandas names the answers of a table that it builds, and may sort by one group or by all.
    """
    if isinstance(answers, pd.CategoricalIndex) or answers.dtype.kind in "iuf" or not counts.size:
        return False

    def falls(row: np.ndarray) -> bool:
        return bool((np.diff(row[row > 0]) <= 0).all())

    if answers.name is not None:
        return falls(counts[0]) or falls(counts.sum(axis=0))
    return falls(counts.sum(axis=0)) and all(map(falls, counts))


def _in_no_order(answers: pd.Index) -> pd.Index:
    labels = answers.to_flat_index()
    return pd.CategoricalIndex(_as_levels(labels, ordered=False), name=labels.name)


def _as_levels(labels: pd.Index, *, ordered: bool) -> pd.Categorical:
    codes, levels = labels.factorize()
    return pd.Categorical.from_codes(codes, dtype=lb.as_found(levels, ordered=ordered))


def _unless_answers(frame: pd.DataFrame) -> pd.DataFrame:
    """A long run of small numbers for each group is its answers, as SciPy's tests take them."""
    if frame.shape[1] <= _MOST_STEPS or not _is_row_numbers(frame.columns):
        return frame
    cells = frame.to_numpy()
    is_whole_slider = frame.shape[1] in (21, 101)
    if cells.dtype.kind in "iuf" and not (cells > (10 if is_whole_slider else 100)).any():
        raise DataError(
            "Each group's list should be its counts, one for each category, but these look like "
            "the answers themselves. Put them in a DataFrame with a row for each person, and pass "
            "compare(data, answer, group). If they are counts, pass them as a DataFrame."
        )
    return frame


def _without_constant_levels(frame: pd.DataFrame) -> pd.DataFrame:
    """pivot_table and unstack put the name of what was counted above every answer."""
    while frame.columns.nlevels > 1 and frame.columns.get_level_values(0).nunique() == 1:
        frame = frame.droplevel(0, axis=1)
    return frame


def _is_row_numbers(index: pd.Index) -> bool:
    return index.name is None and pd.api.types.is_integer_dtype(index.dtype)


def _indexed_by_names(frame: pd.DataFrame) -> pd.DataFrame:
    """The groups are the one column that is not on the scale, or else a first column of text."""
    is_text = [not pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes]
    at = is_text.index(True) if any(is_text) else 0
    rest = frame.iloc[:, np.arange(frame.shape[1]) != at]
    headers = [header for header in rest.columns if not is_total(header)]
    if not any(is_text) and names_a_scale(x for x in frame.columns if not is_total(x)):
        return frame
    if is_text[0] or (len(headers) > 1 and names_a_scale(headers)):
        return rest.set_axis(pd.Index(frame.iloc[:, at]))
    raise DataError(
        "The table's rows have no group names. If a column holds them, pass "
        f"table.set_index({frame.columns[at]!r}); if not, pass table.rename_axis('group'). "
        f"{_ROWS_HINT}"
    )


def _counts(frame: pd.DataFrame) -> np.ndarray:
    cells = frame.to_numpy()
    if cells.dtype.kind in "iuf":
        amounts = cells.astype(float)
        refuse_negative(amounts, "The table", "counts")
    else:
        try:
            columns = [as_amounts(values, "counts") for _, values in frame.items()]
        except DataError as error:
            raise DataError(f"{error} {_ROWS_HINT}") from None
        amounts = np.array(columns).reshape(frame.shape[::-1]).T
    return whole_counts(amounts, "The table")


def answers_column(headers: pd.Index) -> pd.Series:
    """A table's headers as a column of answers, which tells in what order they were listed."""
    labels = headers.to_flat_index()
    if isinstance(headers, pd.CategoricalIndex):
        return pd.Series(labels)
    if labels.dtype.kind in "iuf":
        return pd.Series(labels.to_numpy(), name=labels.name)
    return pd.Series(_as_levels(labels, ordered=True), name=labels.name)


def runs_down(row_names: Iterable[Any], fewest: int = 3) -> bool:
    """Whether a table's rows are named after the steps of a well-known scale."""
    steps = [x for x in islice(row_names, _MOST_STEPS) if not (is_non_answer(x) or is_total(x))]
    return len(steps) >= fewest and known_scale(steps) is not None


def is_sideways(table: CountTable) -> bool:
    """Whether the answers seem to run down the rows, as many survey reports print them."""
    return runs_down(table.groups) and _likeness(table.groups) > _likeness(table.answers)


class _Likeness(IntEnum):
    """How much a table's labels look like answers, not groups."""

    NONE = auto()
    ORDERED_GROUPS = auto()  # years, bands, doses, schooling
    EITHER = auto()  # no and yes, low to high, two or three numbers
    ANSWERS = auto()


def _likeness(headers: pd.Index) -> _Likeness:
    named = (str(x) if isinstance(x, pd.Interval) else x for x in headers)
    labels = [x for x in lb.tidy_answers(named) if x is not None and not is_non_answer(x)]
    if not names_a_scale(labels):
        return _Likeness.ANSWERS if _are_declared(headers) else _Likeness.NONE
    if scale := nearest_scale(labels):
        if scale.is_trait:
            return _Likeness.ORDERED_GROUPS
        is_either = len(labels) < 3 or not {"low", "yes"}.isdisjoint(scale.places)
        return _Likeness.EITHER if is_either else _Likeness.ANSWERS
    has_unit = all(re.search(r"[^\W\d]", str(x)) for x in labels) and counts_up(labels)
    if has_unit or not all(map(is_code, labels)) or min(leading_numbers(labels) or [0]) > 10:
        return _Likeness.ORDERED_GROUPS
    return _Likeness.ANSWERS if len(labels) > 3 else _Likeness.EITHER


def _are_declared(headers: pd.Index) -> bool:
    return isinstance(headers, pd.CategoricalIndex) and bool(headers.ordered)


def refuse_sideways(table: CountTable) -> None:
    """Raise if a table's rows look more like a scale than its columns do."""
    if len(table.groups) >= _MOST_STEPS:
        return
    rows = {x for x in lb.tidy_answers(table.groups) if x is not None and not is_non_answer(x)}
    is_run = len(rows) > 3 and rows in ({*range(len(rows))}, {*range(1, len(rows) + 1)})
    if not (is_run or runs_down(rows, 2)):
        return
    # Groups are often numbered, too.
    if (_Likeness.EITHER if is_run else _likeness(table.groups)) > _likeness(table.answers):
        raise DataError(
            f"The table's rows ({listing(table.groups, 3)}) look like answers, but each row "
            "should be a group. With those labels as its index, pass table.T; or, if the rows are "
            f"groups, pass order={table.answers.tolist()!r}."
        )


def refuse_people(table: CountTable) -> None:
    """Raise if the rows may be people, the columns questions, and the cells their answers."""
    headers = table.answers
    if headers.empty or headers.dtype.kind in "iuf" or _are_declared(headers):
        return
    # Questions are numbered too ("1. Food"), so only bare numbers and bands tell of answers.
    labels = [label for label in lb.tidy_answers(headers) if not is_non_answer(label)]
    are_titles = all(re.match(r"\d+\W+[^\W\d]{2}", str(x)) and is_code(x) for x in labels)
    if known_scale(labels) or (names_a_scale(labels) and not are_titles):
        return
    are_ratings = (table.counts <= 10).mean() >= 0.9
    is_person = mentions(table.groups.name, "person") and table.counts.max() <= 100
    is_person &= not mentions(table.groups.name, "group")
    if is_person or (are_ratings and (len(table.groups) >= _FEWEST_PEOPLE or counts_up(labels))):
        raise DataError(
            f"The table's cells look like people's answers to {listing(headers, 3)}, not like "
            f"counts. {_ROWS_HINT} If they are counts, pass order={labels!r}, lowest first."
        )

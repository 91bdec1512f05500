"""Make sense of a table of counts: one row a group, one column an answer."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.ordering import names_a_scale
from ordviz.data.answers.scales import is_non_answer, known_scale
from ordviz.data.limits import MAX_CATEGORIES
from ordviz.data.sampling import as_amounts, refuse_negative, says_percent, whole_counts
from ordviz.errors import DataError, listing

_TOTAL_WORDS = {"total", "totals", "grand total", "all", "sum", "overall", "n", "base"}
_MOST_STEPS = 12
_ROWS_HINT = "If each row is a person, name the columns: compare(data, answer, group)."


@dataclass(frozen=True)
class CountTable:
    """Whole counts, groups × answers, with labels as given and no margins."""

    groups: pd.Index
    answers: pd.Index
    counts: np.ndarray
    notes: list[str]


def is_total(label: Any) -> bool:
    """Whether a row or column is named as a margin."""
    if isinstance(label, tuple) and label[1:] == ("",) * (len(label) - 1):
        label = label[0]  # as pandas names a margin under several levels
    return isinstance(label, str) and label.strip(" :").casefold() in _TOTAL_WORDS


def count_table(data: pd.DataFrame | Mapping[Any, Any]) -> CountTable:
    """Check a DataFrame of counts, or a dict of each group's counts, and drop its margins.

    Examples
    --------
    >>> table = count_table(pd.DataFrame({"team": ["A", "B"], "no": [3, 1], "yes": [4, 5]}))
    >>> list(table.groups), table.counts.tolist()
    (['A', 'B'], [[3.0, 4.0], [1.0, 5.0]])
    """
    frame = data if isinstance(data, pd.DataFrame) else _from_dict(data)
    frame = _with_names_first(_without_constant_levels(frame))
    if frame.empty:
        raise DataError(
            "The table is empty. Give it a row for each group, a column for each answer."
        )
    if frame.shape[1] > MAX_CATEGORIES + 2:
        raise DataError(
            f"The table has {frame.shape[1]:,} columns; the limit is {MAX_CATEGORIES} answers. "
            "Each row should be a group, and each column an answer."
        )
    cells, groups, answers = frame.to_numpy(), frame.index, frame.columns
    if _starts_with_names(frame, cells):
        groups, frame = pd.Index(frame.iloc[:, 0]), frame.iloc[:, 1:]
        cells, answers = frame.to_numpy(), frame.columns
    elif isinstance(data, pd.DataFrame) and _is_row_numbers(groups):
        _refuse_unnamed_rows(frame)
    counts = _counts(frame, cells)
    notes = []
    rows = _without_margins(groups.tolist(), counts)
    columns = _without_margins(answers.tolist(), counts.T)
    if columns.all() and _ends_in_totals(counts, answers):
        columns[-1] = False
        rows[-1] &= not _last_is_sum(counts)
    if not (rows.all() and columns.all()):
        margins = dict.fromkeys([*groups[~rows], *answers[~columns]])
        notes.append(f"Left out the table's totals: {listing(margins)}.")
        groups, answers, counts = groups[rows], answers[columns], counts[rows][:, columns]
    return CountTable(groups, answers, counts, notes + _percentage_notes(counts, answers))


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
    frame = _unless_answers(pd.DataFrame([dict(row) for row in rows], index=groups))
    if not all(map(_is_in_chance_order, rows)):
        return frame
    declared = getattr(rows[0], "index", None)
    if isinstance(declared, pd.CategoricalIndex) and declared.ordered:
        return frame.reindex(columns=declared.categories.union(frame.columns, sort=False))
    return frame.set_axis(pd.CategoricalIndex(frame.columns), axis=1)


def _is_in_chance_order(counts: Any) -> bool:
    """value_counts() lists the commonest answer first, and a Counter the first that it met."""
    return isinstance(counts, Counter) or getattr(counts, "name", None) == "count"


def _unless_answers(frame: pd.DataFrame) -> pd.DataFrame:
    """A long run of small numbers for each group is its answers, as SciPy's tests take them."""
    if frame.shape[1] <= _MOST_STEPS or not _is_row_numbers(frame.columns):
        return frame
    cells = frame.to_numpy()
    if cells.dtype.kind in "iuf" and not (cells > 10).any():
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


def _with_names_first(frame: pd.DataFrame) -> pd.DataFrame:
    """The one column of text names the groups, wherever it stands among a scale's columns."""
    if not _is_row_numbers(frame.index):
        return frame
    is_count = frame.dtypes.map(pd.api.types.is_numeric_dtype).to_numpy(dtype=bool)
    headers = [header for header in frame.columns[is_count] if not is_total(header)]
    if (~is_count).sum() == 1 and len(headers) > 1 and names_a_scale(headers):
        return frame.iloc[:, np.argsort(is_count, kind="stable")]
    return frame


def _is_row_numbers(index: pd.Index) -> bool:
    return index.name is None and pd.api.types.is_integer_dtype(index.dtype)


def _starts_with_names(frame: pd.DataFrame, cells: np.ndarray) -> bool:
    if not _is_row_numbers(frame.index):
        return False
    if cells.dtype.kind not in "iuf" and not pd.api.types.is_numeric_dtype(frame.dtypes.iloc[0]):
        return True
    # Years or department numbers, if their header is the one that is not on the scale.
    headers = [header for header in frame.columns if not is_total(header)]
    return len(headers) > 2 and names_a_scale(headers[1:]) and not names_a_scale(headers)


def _refuse_unnamed_rows(frame: pd.DataFrame) -> None:
    """With unknown words for headers and no group names, the first column may be years or IDs."""
    if not names_a_scale(header for header in frame.columns if not is_total(header)):
        raise DataError(
            "The table's rows have no group names. If its first column holds them, pass "
            f"table.set_index({frame.columns[0]!r}); if not, pass table.rename_axis('group'). "
            f"{_ROWS_HINT}"
        )


def _counts(frame: pd.DataFrame, cells: np.ndarray) -> np.ndarray:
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


def _without_margins(labels: list[Any], counts: np.ndarray) -> np.ndarray:
    """Which rows to keep. "All" is a margin only if it adds up, since it can be an answer."""
    keep = np.array([not is_total(label) for label in labels], dtype=bool)
    if keep.all():
        return keep
    rest = counts[keep].sum(axis=0)
    for at in np.flatnonzero(~keep):
        if np.array_equal(counts[at], rest):
            continue
        if "total" in lb.key(labels[at]) or (counts[at] >= rest).all():
            raise DataError(
                f"The table's {labels[at]!r} is not the sum of the rest. If the cells are "
                "percentages, give the counts behind them; otherwise remove or rename it."
            )
        keep[at] = True
    return keep


def _last_is_sum(counts: np.ndarray) -> bool:
    return len(counts) > 2 and np.array_equal(counts[-1], counts[:-1].sum(axis=0))


def _ends_in_totals(counts: np.ndarray, answers: pd.Index) -> bool:
    """Whether the last column is a margin, by whatever name. Adding up alone could be chance."""
    if not _last_is_sum(counts.T) or names_a_scale(answers):
        return False
    is_beyond_chance = len(counts) > 3 and counts[:, -1].min() > 10 and len(answers) > 3
    return _last_is_sum(counts) or names_a_scale(answers[:-1]) or is_beyond_chance


def _percentage_notes(counts: np.ndarray, answers: pd.Index) -> list[str]:
    """Whole percentages show in sums that miss 100 by rounding; exactly 100 may be people."""
    misses = np.abs(counts.sum(axis=1) - 100)
    if len(misses) < 2 or misses.max() > counts.shape[1] // 2:
        return []
    is_marked = any(says_percent(name) for name in (answers.name, *answers))
    if is_marked or (len(misses) > 2 and misses.any()):
        raise DataError(
            "Every group adds up to 100, give or take rounding, as percentages do. The sample "
            "sizes are needed: give the counts. If these are counts, pass a row for each group "
            "and answer, with counts=."
        )
    return [
        "Every group adds up to about 100, and is taken as that many people. If these are "
        "percentages, the intervals are wrong: give the counts behind them."
    ]


def answers_column(headers: pd.Index) -> pd.Series:
    """A table's headers as answers: in their own order, unless a better one is known.

    `pandas.crosstab` and spreadsheets sort headers by alphabet, which must not pass for a scale.
    """
    labels = headers.to_flat_index()
    if isinstance(headers, pd.CategoricalIndex):
        return pd.Series(labels)
    if names_a_scale(labels) or _is_alphabetical(labels):
        return pd.Series(labels.tolist(), dtype=object)
    scale = pd.CategoricalDtype(list(dict.fromkeys(labels.dropna())), ordered=True)
    return pd.Series(pd.Categorical.from_codes(scale.categories.get_indexer(labels), dtype=scale))


def runs_down(row_names: Iterable[Any]) -> bool:
    """Whether a table's rows are named after the steps of a well-known scale."""
    steps = [x for x in islice(row_names, _MOST_STEPS) if not (is_non_answer(x) or is_total(x))]
    return len(steps) > 2 and known_scale(steps) is not None


def is_sideways(table: CountTable) -> bool:
    """Whether the answers seem to run down the rows, as many survey reports print them."""
    return runs_down(table.groups) and not names_a_scale(table.answers)


def refuse_sideways(table: CountTable) -> None:
    """Raise if a table needs turning round."""
    if is_sideways(table):
        raise DataError(
            f"The table's rows ({listing(table.groups, 3)}) look like answers, but each row "
            "should be a group. With those labels as its index, pass table.T; or, if the rows are "
            f"groups, pass order={table.answers.tolist()!r}."
        )


def _is_alphabetical(labels: pd.Index) -> bool:
    """Three words are in order by chance too often to tell, unless a crosstab named them."""
    words = [label for label in labels if isinstance(label, str) and not re.search(r"\d", label)]
    if len(words) < max(len(labels), 4 if labels.name is None else 3):
        return False
    is_sorted = words in (sorted(words), sorted(words, key=lb.key))
    return is_sorted and max(map(len, words)) > 1

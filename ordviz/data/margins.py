"""What a table's sums show: which rows and columns are totals, and whether it is percentages."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.ordering import names_a_scale
from ordviz.data.sampling import says_percent
from ordviz.errors import DataError
from ordviz.notes import Note

TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "insgesamt"}
_SIZES = {"n", "base", "count", "people", "respondents", "responses", "sample", "sample size"}
_MARGINS = TOTALS | _SIZES | {"all", "overall"}
_EVERYONE = TOTALS | {"all", "overall", "everyone", "everybody", "whole", "combined", "both"}
_EVERYONE |= {"alle", "totaal", "totale", "tous", "ensemble", "todos"}
_MOST_PERCENTAGES = 12
_USUAL_ROUNDING = 1.5


def is_total(label: Any) -> bool:
    """Whether a row or column is named as a margin."""
    if isinstance(label, tuple) and label[1:] == ("",) * (len(label) - 1):
        label = label[0]  # as pandas names a margin under several levels
    return isinstance(label, str) and label.strip(" :").casefold() in _MARGINS


def may_be_total(label: Any) -> bool:
    """Whether a group's name is enough to call it a margin, once it is the sum of the others."""
    words = re.findall(r"\w+", lb.key(label))
    return is_total(label) or not _EVERYONE.isdisjoint(words)


def without_margins(
    groups: pd.Index, answers: pd.Index, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which rows and which columns of a table to keep."""
    # Of two groups, N is north or no.
    are_two = len(groups) == 2 and not _SIZES.isdisjoint(map(lb.key, groups))
    rows = np.ones(2, dtype=bool) if are_two else _not_margins(groups.tolist(), counts)
    columns = _not_margins(answers.tolist(), counts.T)
    if columns.all() and _ends_in_totals(counts, answers):
        columns[-1] = False
        rows[-1] &= not _last_is_sum(counts)
    is_sum = rows & (2 * counts == counts[rows].sum(axis=0)).all(axis=1) & (rows.sum() > 2)
    for at in np.flatnonzero(is_sum).tolist():
        rows[at] = not (may_be_total(groups[at]) or _is_beyond_chance(counts.T, at))
    return rows, columns


def _not_margins(labels: list[Any], counts: np.ndarray) -> np.ndarray:
    """A column called "All" or "N" is a margin only if it adds up, since it can be an answer."""
    keep = np.array([not is_total(label) for label in labels], dtype=bool)
    if keep.all():
        return keep
    others = [label for label, is_kept in zip(labels, keep, strict=True) if is_kept]
    steps = [at for at in np.flatnonzero(~keep) if others and names_a_scale([*others, labels[at]])]
    for at in steps:
        keep[at] = len(others) < 2 or not np.array_equal(counts[at], counts[keep].sum(axis=0))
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
    return _last_is_sum(counts) or names_a_scale(answers[:-1]) or _is_beyond_chance(counts, -1)


def _is_beyond_chance(counts: np.ndarray, column: int) -> bool:
    """Whether a table is too large for a column to be the sum of the others by accident."""
    return min(counts.shape) > 3 and bool(counts[:, column].min() > 10)


def percentage_notes(counts: np.ndarray, answers: pd.Index, totals: pd.Index) -> list[Note]:
    """Refuse whole percentages, which show in sums that are 100 or miss it by rounding.

    Groups of 100 people add up alike. They are taken as such unless something speaks against it.
    """
    misses = np.abs(counts.sum(axis=1) - 100)
    if len(misses) < 2 or misses.max() > len(answers) // 2:
        return []
    # "0–25%" is an answer, and "% agree" a share.
    marked = [x for x in (answers.name, *answers) if says_percent(x) and not str(x)[:1].isdigit()]
    is_sized = not _SIZES.isdisjoint(map(lb.key, totals))
    is_unlike = len(answers) > _MOST_PERCENTAGES or misses.mean() > _USUAL_ROUNDING
    if not marked and (is_sized or is_unlike):
        return []
    if marked or (len(misses) > 2 and misses.any()):
        raise DataError(
            "Every group adds up to 100, give or take rounding, as percentages do. The sample "
            "sizes are needed: give the counts. If these are counts, say so with a column called "
            "n that holds each group's total."
        )
    text = (
        "Every group adds up to about 100, and is taken as that many people. If these are "
        "percentages, the intervals are wrong: give the counts behind them."
    )
    return [Note("hundreds", text)]

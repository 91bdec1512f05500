"""Likelihood-ratio checks of a comparison: equal variances, and fit to the observed table."""

import numpy as np
import pandas as pd

from ordviz.core.arrays import Flags, Floats
from ordviz.core.groups.fit import fit_groups
from ordviz.core.intervals import chi_square_p
from ordviz.core.likelihood import table_loglik
from ordviz.core.links import Link
from ordviz.models.comparison.notes import SATURATED
from ordviz.models.comparison.table import GroupTable

_Row = tuple[float, int, str]


def check_groups(table: GroupTable, link: Link, equal_variance: bool) -> pd.DataFrame:
    """The table behind `Comparison.checks`."""
    counts = _effective_counts(table)
    rows = {
        "equal variances": _equal_variances(link, counts),
        "fit to the table": _fit_to_table(link, counts, equal_variance),
    }
    caveat = "" if table.squared_weights is None else " Approximate, because of the weights."
    return pd.DataFrame(
        [
            (max(statistic, 0.0), df, chi_square_p(statistic, df), (note + caveat).strip())
            for statistic, df, note in rows.values()
        ],
        index=pd.Index(rows, name="assumption"),
        columns=["statistic", "df", "p", "note"],
    )


def _effective_counts(table: GroupTable) -> Floats:
    """Each group at the size of an unweighted sample as precise: Rao and Scott's correction."""
    if table.squared_weights is None:
        return table.totals
    shares = table.shares
    squares = table.squared_weights / table.totals.sum(axis=1, keepdims=True) ** 2
    kish = squares.sum(axis=1)
    variance = squares * (1 - 2 * shares) + kish[:, None] * shares**2
    relative = (variance / np.where(shares > 0, shares, 1.0)).sum(axis=1)
    free = (shares > 0).sum(axis=1) - 1
    return shares / np.where(free > 0, relative / np.maximum(free, 1), kish)[:, None]


def _placed_fit(link: Link, counts: Floats, equal_variance: bool) -> tuple[Flags, Floats]:
    fit, probabilities = fit_groups(link, counts, counts, None, equal_variance)
    return fit.placed, probabilities[fit.placed]


def _left_out(placed: Flags) -> str:
    return "" if placed.all() else f"Of the {placed.sum():,} groups that could be placed."


def _equal_variances(link: Link, counts: Floats) -> _Row:
    placed, unequal = _placed_fit(link, counts, equal_variance=False)
    if placed.sum() < 2:
        return np.nan, 0, "Fewer than two groups have a spread of their own to compare."
    counts = counts[placed]
    equal = fit_groups(link, counts, counts, None, equal_variance=True)[1]
    statistic = 2 * (table_loglik(counts, unequal) - table_loglik(counts, equal))
    return statistic, len(counts) - 1, _left_out(placed)


def _fit_to_table(link: Link, counts: Floats, equal_variance: bool) -> _Row:
    placed, fitted = _placed_fit(link, counts, equal_variance)
    if not placed.any():
        return np.nan, 0, "No group could be placed."
    counts = counts[placed]
    used, sizes = counts.any(axis=0), counts.sum(axis=1, keepdims=True)
    df = int((len(counts) - 1) * (used.sum() - (2 if equal_variance else 3)))
    if df == 0:
        three = used.sum() == 3 and not equal_variance
        return 0.0, 0, SATURATED if three else "The fit is saturated, so it cannot test the link."
    statistic = 2 * (table_loglik(counts, counts / sizes) - table_loglik(counts, fitted))
    sparse = ((sizes * fitted)[:, used] < 5).mean() > 0.2
    rough = " Many cells expect fewer than 5 people, so p is rough." if sparse else ""
    return statistic, df, _left_out(placed) + rough

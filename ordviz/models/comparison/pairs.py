"""One group against another: win probabilities, verdicts and dominance."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ordviz.core.arrays import Floats, Integers
from ordviz.core.effects.rescoring import signs_at_cuts
from ordviz.core.effects.winning import win_tie_loss
from ordviz.core.groups.fit import GroupFit
from ordviz.core.groups.pairs import latent_wins, observed_wins
from ordviz.errors import DataError
from ordviz.models.comparison.summaries import middle_95
from ordviz.models.comparison.table import GroupTable
from ordviz.models.estimates import INTERVAL_COLUMNS, WinProbability

_MOST_GROUPS_FOR_ALL_PAIRS = 2_000


def _wins(
    table: GroupTable, fit: GroupFit, a: Integers, b: Integers, scale: str, level: float
) -> Floats:
    if scale == "latent":
        return latent_wins(fit, a, b, level)
    if scale == "observed":
        return observed_wins(table.sample, a, b, level)
    raise DataError(f'scale must be "latent" or "observed", not {scale!r}.')


def one_pair(
    table: GroupTable, fit: GroupFit, group: Hashable, other: Hashable, scale: str, level: float
) -> WinProbability:
    """The result of `Comparison.win_probability`."""
    a, b = table.position(group), table.position(other)
    estimate, se, lower, upper = _wins(table, fit, np.array([a]), np.array([b]), scale, level)[0]
    tie = win_tie_loss(table.shares[a], table.shares[b])[1] if scale == "observed" else 0.0
    description = f"{scale.capitalize()} win probability of {group} over {other}"
    return WinProbability(description, *map(float, (estimate, se, lower, upper, level, tie)))


def all_pairs(table: GroupTable, fit: GroupFit, scale: str, level: float) -> pd.DataFrame:
    """The table behind `Comparison.win_probabilities`."""
    count = len(table.groups)
    if count > _MOST_GROUPS_FOR_ALL_PAIRS:
        raise DataError(
            f"All pairs are listed for up to {_MOST_GROUPS_FOR_ALL_PAIRS:,} groups, not {count:,}. "
            "Use versus(group) to set every group against one."
        )
    a, b = np.triu_indices(count, 1)
    square = np.empty((count, count, 4))
    square[a, b] = rows = _wins(table, fit, a, b, scale, level)
    square[b, a] = [1, 0, 1, 1] + rows[:, [0, 1, 3, 2]] * [-1, 1, -1, -1]
    a, b = np.nonzero(~np.eye(count, dtype=bool))
    index = pd.MultiIndex(
        [table.index] * 2, [a, b], names=["group", "other"], verify_integrity=False
    )
    return pd.DataFrame(square[a, b], index, INTERVAL_COLUMNS)


def versus_table(
    table: GroupTable, fit: GroupFit, reference: Hashable, level: float
) -> pd.DataFrame:
    """The table behind `Comparison.versus`."""
    position = table.position(reference)
    a = np.delete(np.arange(len(table.groups)), position)
    b = np.full(len(a), position)
    estimate, se, lower, upper = _wins(table, fit, a, b, "latent", level).T
    observed, _, observed_lower, observed_upper = _wins(table, fit, a, b, "observed", level).T

    ends = middle_95(fit)
    end_gaps = (ends[:, a] - ends[:, b]) / fit.scale[b]
    # Ends that differ by less than the optimiser's precision are level.
    above = np.vstack([lower > 0.5, end_gaps > 1e-6])
    below = np.vstack([upper < 0.5, end_gaps < -1e-6])
    win_check, low_check, high_check = np.select([above, below], ["higher", "lower"], "undecided")
    ever_above, ever_below = signs_at_cuts(table.shares_above[a] - table.shares_above[b])
    columns = {
        "estimate": estimate,
        "se": se,
        "lower": lower,
        "upper": upper,
        "verdict": np.select([above.all(0), below.all(0)], ["higher", "lower"], "undecided"),
        "win_check": win_check,
        "low_end_check": low_check,
        "high_end_check": high_check,
        "dominance": np.select(
            [ever_above & ever_below, ever_above, ever_below],
            ["crossing", "higher", "lower"],
            "equal",
        ),
        "observed": observed,
        "observed_lower": observed_lower,
        "observed_upper": observed_upper,
    }
    return pd.DataFrame(columns, index=table.index[a])

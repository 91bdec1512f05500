"""One group against another: win probabilities, verdicts and dominance."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ordviz.checks import one_of
from ordviz.core.arrays import Floats, Integers
from ordviz.core.effects.rescoring import signs_at_cuts
from ordviz.core.effects.winning import observed_win, win_tie_loss
from ordviz.core.groups.fit import GroupFit
from ordviz.core.groups.pairs import latent_wins, observed_wins, verdict_checks
from ordviz.errors import DataError
from ordviz.models.comparison.table import GroupTable
from ordviz.models.estimates import INTERVAL_COLUMNS, SCALES, WinProbability, percent

_MOST_GROUPS_FOR_ALL_PAIRS = 2_000
FEWEST_TO_JUDGE = 5  # people in a group that a conclusion is about
_OBSERVED_COLUMNS = ("observed", "observed_se", "observed_lower", "observed_upper")
_DOMINANCE = {
    "higher": "In this sample {first} dominates: it has at least {second}'s share above every cut.",
    "lower": "In this sample {second} dominates: it has at least {first}'s share above every cut.",
    "crossing": "Neither dominates: which has the larger share above a cut depends on the cut.",
    "equal": "They gave each answer equally often.",
}


def _wins(
    table: GroupTable, fit: GroupFit, a: Integers, b: Integers, scale: str, level: float
) -> Floats:
    if one_of("scale", scale, SCALES) == "latent":
        return latent_wins(fit, table.sample, a, b, level)
    return observed_wins(table.sample, a, b, level)


def one_pair(
    table: GroupTable, fit: GroupFit, group: Hashable, other: Hashable, scale: str, level: float
) -> WinProbability:
    """The result of `Comparison.win_probability`."""
    a, b = table.position(group), table.position(other)
    *figures, p = _wins(table, fit, np.array([a]), np.array([b]), scale, level)[0]
    tie = win_tie_loss(table.shares[a], table.shares[b])[1] if scale == "observed" else 0.0
    description = f"{scale.capitalize()} win probability of {group} over {other}"
    return WinProbability(description, *map(float, (*figures, level, tie, p)))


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
    square[a, b] = rows = _wins(table, fit, a, b, scale, level)[:, :4]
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
    observed = observed_wins(table.sample, a, b, level)
    latent = latent_wins(fit, table.sample, a, b, level)
    above, below, extrapolated = verdict_checks(fit, a, b, latent)
    checks = np.select([above, below], ["higher", "lower"], "undecided")
    columns = {
        **dict(zip(_OBSERVED_COLUMNS, observed.T[:4], strict=True)),
        "dominance": dominance(table, a, b),
        **dict(zip(INTERVAL_COLUMNS, latent.T[:4], strict=True)),
        "verdict": np.select([above.all(0), below.all(0)], ["higher", "lower"], "undecided"),
        **dict(zip(("win_check", "low_end_check", "high_end_check"), checks, strict=True)),
        "low_end_extrapolated": extrapolated[0],
        "high_end_extrapolated": extrapolated[1],
        "observed_p": observed[:, 4],
        "p": latent[:, 4],
    }
    return pd.DataFrame(columns, index=table.index[a])


def opening(table: GroupTable, level: float) -> list[str]:
    """What the answers show of the two largest groups, which is no choice by outcome."""
    sizes = table.people.sum(axis=1)
    pair = np.argsort(-sizes, kind="stable")[:2]
    if len(pair) < 2 or sizes[pair[1]] < FEWEST_TO_JUDGE:
        return []
    a, b = (pair if observed_win(*table.shares[pair]) >= 0.5 else pair[::-1])[:, None]
    estimate, _, lower, upper, _ = observed_wins(table.sample, a, b, level)[0]
    first, second = table.groups[a[0]], table.groups[b[0]]
    which = ", the two largest groups" if len(sizes) > 2 else ""
    return [
        f"Observed win probability of {first} over {second}{which}: {estimate:.4f} "
        f"({percent(level)} interval {lower:.4f} to {upper:.4f}).\n"
        + _DOMINANCE[dominance(table, a, b)[0]].format(first=first, second=second)
    ]


def dominance(table: GroupTable, a: Integers, b: Integers) -> np.ndarray:
    """Whether a[i] is "higher" or "lower" than b[i] at every cut, "equal" or "crossing"."""
    above, below = signs_at_cuts(table.shares_above[a] - table.shares_above[b])
    return np.select([above & below, above, below], ["crossing", "higher", "lower"], "equal")

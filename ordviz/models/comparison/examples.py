"""The groups that make a telling example, for a view to open on when nobody has chosen any."""

from collections.abc import Hashable, Sequence

import numpy as np

from ordviz.core.arrays import Integers
from ordviz.models.comparison.figures import GroupFigures
from ordviz.models.scenario import Scenario

CANDIDATES = 60
_ENOUGH_PEOPLE = 10  # with fewer, whatever stands out is mostly luck


def best_known(figures: GroupFigures) -> Integers:
    """The largest groups, in the order of the data. Tiny ones count only for want of others."""
    sizes = figures["n"]
    largest = np.argsort(-sizes, kind="stable")[:CANDIDATES]
    return np.sort(largest[: max(np.count_nonzero(sizes[largest] >= _ENOUGH_PEOPLE), 2)])


def crossing_pair(figures: GroupFigures) -> tuple[Hashable, Hashable]:
    """The pair whose answers cross most clearly, or else differ most. The higher comes first."""
    rows = best_known(figures)
    gaps = figures.above[rows, None] - figures.above[rows]
    lead, contrary = gaps.sum(axis=2), -gaps.min(axis=2)
    # A lead too small to see would make a flip look trivial.
    crossing = np.where(contrary > 1e-9, 1 + np.minimum(lead, contrary), lead / (1 + lead.max()))
    interest = np.where((lead >= 0) & ~np.eye(len(rows), dtype=bool), crossing, -1)
    first, second = np.unravel_index(interest.argmax(), interest.shape)
    return figures.groups[rows[first]], figures.groups[rows[second]]


def middling_group(figures: GroupFigures) -> Hashable:
    """A well-known group from the middle of the table, so that verdicts fall on both sides."""
    rows = best_known(figures)
    rows = rows[figures.placed[rows]] if figures.placed[rows].any() else rows
    rising = rows[np.argsort(figures["mean_score"][rows], kind="stable")]
    return figures.groups[rising[(len(rows) - 1) // 2]]


def reversible_pair(scenario: Scenario, groups: Sequence[Hashable]) -> tuple[Hashable, Hashable]:
    """Among these, the clearest lead that a plausible skew would reverse. The leader is second."""
    mean, sd = (np.array([by[g] for g in groups]) for by in (scenario.means, scenario.sds))
    lead, wider = mean[:, None] - mean, np.maximum(sd[:, None], sd)
    reversible = 2 * abs(lead) * wider <= 0.7 * abs(sd[:, None] ** 2 - sd**2)
    interest = np.where(reversible, lead / wider, -1) - 2 * np.eye(len(groups))
    leader, other = np.unravel_index(interest.argmax(), interest.shape)
    return groups[int(other)], groups[int(leader)]

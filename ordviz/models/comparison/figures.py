"""A comparison's figures as plain arrays, for work that is redone at each step of a slider."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ordviz.core.arrays import Flags, Floats
from ordviz.core.links import get_link
from ordviz.models.comparison.model import Comparison
from ordviz.models.comparison.table import GroupTable
from ordviz.models.roll import Roll


def table_of(comparison: Comparison, groups: Sequence[Hashable] | None) -> GroupTable:
    """A comparison's table, or its rows for the groups named, without their clusters."""
    whole = comparison.tally
    if groups is None:
        return whole
    rows = [whole.position(group) for group in groups]
    return replace(
        whole,
        groups=tuple(whole.groups[row] for row in rows),
        totals=whole.totals[rows],
        people=whole.people[rows],
        squared_weights=None if whole.squared_weights is None else whole.squared_weights[rows],
        clustering=None,
    )


class GroupFigures(Roll):
    """The whole fit's figures for all of its groups, or for those named.

    `figures["mean"]` is that column of `Comparison.groups`. `counts` and `shares` have shape
    (G, K), and `above` holds each group's share above each of the K − 1 cuts.
    """

    def __init__(self, comparison: Comparison, groups: Sequence[Hashable] | None = None) -> None:
        table = table_of(comparison, groups)
        rows = [comparison.tally.position(group) for group in table.groups]
        fitted = comparison.groups.drop(columns="median").items()
        columns = {str(name): column.to_numpy(float)[rows] for name, column in fitted}
        super().__init__(
            table.groups, table.group_name, table.categories, comparison.design, columns
        )
        self.position = table.position
        self.counts = comparison.tally.counts[rows]
        self.shares, self.above = table.shares, table.shares_above
        self.link = get_link(comparison.link)
        self.thresholds: Floats = comparison.thresholds["estimate"].to_numpy()
        self.placed: Flags = ~np.isnan(self["mean"])
        lost = {g: sum(by.values()) for g, by in comparison.tally.left_out_by_group.items()}
        ungrouped = sum(comparison.tally.left_out.values()) - sum(lost.values())
        self.left_out = np.array([lost.pop(group, 0) for group in self.groups], dtype=np.int64)
        self.emptied, self.ungrouped = (lost, ungrouped) if groups is None else ({}, 0)

    def correlations(self, columns: Sequence[str], method: str) -> Floats:
        """Each pair over the groups that have both. NaN where one is the same for them all."""
        # Rounded, so that the optimiser's noise in a shared SD does not pass for variation.
        table = pd.DataFrame(
            {name: self[name] / (np.fmax.reduce(abs(self[name])) or 1) for name in columns}
        )
        return table.round(9).corr(method, min_periods=3).to_numpy()

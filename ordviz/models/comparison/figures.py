"""A comparison's figures as plain arrays, for work that is redone at each step of a slider."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ordviz.core.arrays import Flags, Floats
from ordviz.core.links import get_link
from ordviz.data.labels import key
from ordviz.models.comparison.model import Comparison
from ordviz.models.comparison.table import GroupTable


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


class GroupFigures:
    """The whole fit's figures for all of its groups, or for those named.

    `figures["mean"]` is that column of `Comparison.groups`. `counts` and `shares` have shape
    (G, K), and `above` holds each group's share above each of the K − 1 cuts.
    """

    def __init__(self, comparison: Comparison, groups: Sequence[Hashable] | None = None) -> None:
        table = table_of(comparison, groups)
        rows = [comparison.tally.position(group) for group in table.groups]
        self.groups, self.categories, self.position = table.groups, table.categories, table.position
        self.names, self._kind = [str(group) for group in table.groups], table.group_name
        self.counts = comparison.tally.counts[rows]
        self.shares, self.above = table.shares, table.shares_above
        self.link = get_link(comparison.link)
        self.thresholds: Floats = comparison.thresholds["estimate"].to_numpy()
        columns = comparison.groups.drop(columns="median").items()
        self._columns = {name: column.to_numpy(float)[rows] for name, column in columns}
        self.placed: Flags = ~np.isnan(self["mean"])

    def __getitem__(self, column: str) -> Floats:
        return self._columns[column]

    def __len__(self) -> int:
        return len(self.groups)

    def called(self, at: int | np.intp) -> str:
        """A group's name for use in a sentence, where a bare number would read as a figure."""
        if not self.names[at].isdigit():
            return self.names[at]
        kind = self._kind if self._kind and len(self._kind) <= 12 else "group"
        return f"{kind[0].upper()}{kind[1:]} {self.names[at]}"

    def matching(self, search: str) -> Flags:
        """Names that hold any of the comma-parted terms. A whole name finds that group alone."""
        keys = [key(name) for name in self.names]
        whole = key(search.strip())
        terms = [whole] if whole in keys else [key(term.strip()) for term in search.split(",")]
        found = np.zeros(len(self), dtype=bool)
        for term in filter(None, terms):
            exact = term in keys
            found |= [term == name if exact else term in name for name in keys]
        return found

    def correlations(self, columns: Sequence[str], method: str) -> Floats:
        """Each pair over the groups that have both. NaN where one is the same for them all."""
        # Rounded, so that the optimiser's noise in a shared SD does not pass for variation.
        table = pd.DataFrame(
            {name: self[name] / (np.fmax.reduce(abs(self[name])) or 1) for name in columns}
        )
        return table.round(9).corr(method, min_periods=3).to_numpy()

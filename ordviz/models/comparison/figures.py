"""A comparison's figures as plain arrays, for work that is redone at each step of a slider."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from ordviz.core.arrays import Flags, Floats
from ordviz.core.links import get_link
from ordviz.data.labels import key
from ordviz.models.comparison.model import Comparison
from ordviz.models.comparison.pairs import FEWEST_TO_JUDGE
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


def _plain(name: str) -> str:
    return key(" ".join(name.split()))


def _squeezed(name: str) -> str:
    return _plain(name).replace(" ", "")


class GroupFigures:
    """The whole fit's figures for all of its groups, or for those named.

    `figures["mean"]` is that column of `Comparison.groups`. `counts` and `shares` have shape
    (G, K), and `above` holds each group's share above each of the K − 1 cuts.

    `left_out` counts the people that each group lost. For the whole fit, `emptied` does so for
    groups that lost everyone, and `ungrouped` counts those who had no group.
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
        self.is_judged: Flags = self["n"] >= FEWEST_TO_JUDGE
        lost = {g: sum(by.values()) for g, by in comparison.tally.left_out_by_group.items()}
        ungrouped = sum(comparison.tally.left_out.values()) - sum(lost.values())
        self.left_out = np.array([lost.pop(group, 0) for group in self.groups], dtype=np.int64)
        self.emptied, self.ungrouped = (lost, ungrouped) if groups is None else ({}, 0)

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
        """Names that hold any of the comma-parted terms. A whole name finds that group alone.

        A name may be given as a chart writes it: "Lecturer 827", or cut with an ellipsis.
        """
        found = np.zeros(len(self), dtype=bool)
        if not search.strip():
            return found
        for term in [search] if _squeezed(search) in self._whole_names else search.split(","):
            if rows := self._whole_names.get(_squeezed(term)):
                found[rows] = True
            elif pieces := [re.escape(_plain(x)) for x in term.split("…") if x.strip()]:
                # Atomic, so that many pieces take no longer than one.
                holds = re.compile("".join(f"(?>.*?{piece})" for piece in pieces)).match
                found |= [bool(holds(name)) for name in self._keys]
        return found

    @cached_property
    def _keys(self) -> list[str]:
        return [_plain(self.called(at)) for at in range(len(self))]

    @cached_property
    def _whole_names(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for at, name in enumerate(self.names):
            forms = (name, self.called(at), f"Group {name}") if name.isdigit() else (name,)
            for form in forms:
                rows.setdefault(_squeezed(form), []).append(at)
        return rows

    def correlations(self, columns: Sequence[str], method: str) -> Floats:
        """Each pair over the groups that have both. NaN where one is the same for them all."""
        # Rounded, so that the optimiser's noise in a shared SD does not pass for variation.
        table = pd.DataFrame(
            {name: self[name] / (np.fmax.reduce(abs(self[name])) or 1) for name in columns}
        )
        return table.round(9).corr(method, min_periods=3).to_numpy()

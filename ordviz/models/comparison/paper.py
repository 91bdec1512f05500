"""A comparison as a table for a paper."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ordviz.core.groups.pairs import observed_wins
from ordviz.models.comparison.table import GroupTable
from ordviz.models.estimates import label_index, percent
from ordviz.models.paper import about_sampling, figure, one_line, p_value, paper_table, share, span

WIN_MEANING = (
    "The win probability is the chance that someone from {first} gave a higher answer than someone "
    "from {second}, with ties counted as half."
)


def comparison_table(table: GroupTable, reference: Hashable, level: float) -> pd.DataFrame:
    """The table behind `Comparison.table`."""
    sizes, every = table.people.sum(axis=1), np.arange(len(table.groups))
    base = int(sizes.argmax()) if reference is None else table.position(reference)
    columns = [table.design.units.capitalize(), *map(one_line, table.categories)]
    rows = [[figure(n, 0), *map(share, row)] for n, row in zip(sizes, table.shares, strict=True)]
    notes = [about_sampling(table.design, table.sample.weighted)]
    if len(rows) > 1:
        columns += ["Win probability", f"{percent(level)} interval", "p"]
        wins = observed_wins(table.sample, every, np.full(len(every), base), level)
        for at, (win, _, lower, upper, p) in enumerate(wins.tolist()):
            figures = [figure(win, 3), span(lower, upper, 3), p_value(p)]
            rows[at] += ["reference", "", ""] if at == base else figures
        notes.insert(0, WIN_MEANING.format(first="the group", second=table.groups[base]))
    if lost := sum(table.left_out.values()):
        notes.append(f"Left out: {table.design.count(lost)}.")
    index = label_index(map(one_line, table.groups), table.group_name)
    return paper_table(rows, index, columns, notes)

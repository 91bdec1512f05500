"""A battery's estimates, item by item."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ordviz.core.arrays import Floats
from ordviz.core.groups.pairs import observed_wins
from ordviz.core.intervals import holm
from ordviz.data.answers.scales import sides_of
from ordviz.errors import DataError
from ordviz.models.comparison.boxes import Scores, box_table
from ordviz.models.comparison.pairs import dominance
from ordviz.models.estimates import INTERVAL_COLUMNS, label_index, nested_index, position_of

if TYPE_CHECKING:
    from ordviz.models.battery.model import Battery


def sides(battery: "Battery") -> tuple[int, ...]:
    """Whether each answer is below (−1), at (0) or above the middle: by wording, or by place."""
    count = len(battery.categories)
    by_place = np.sign(np.arange(count) - (count - 1) / 2).astype(int)
    return sides_of(battery.categories) or tuple(by_place.tolist())


def upper_shares(battery: "Battery", pooled: bool = False) -> Floats:
    """The share above the middle, by item and group; or by item, with the groups `pooled`."""
    totals = battery.layers[1].sum(axis=1) if pooled else battery.layers[1]
    sums = totals.sum(axis=-1)
    return totals @ (np.array(sides(battery)) > 0) / np.where(sums > 0, sums, np.nan)


def group_position(battery: "Battery", group: Hashable) -> int:
    return position_of(group, {label: at for at, label in enumerate(battery.groups)})


def gaps_by_item(
    battery: "Battery", group: Hashable, other: Hashable, level: float
) -> pd.DataFrame:
    """The table behind `Battery.versus`."""
    if len(battery.groups) < 2:
        raise DataError(
            "This battery has one group, so there is nothing to set it against. Name a column of "
            "groups: ov.battery(data, items, group)."
        )
    if group_position(battery, group) == group_position(battery, other):
        raise DataError(f"Name two different groups, not {group!r} twice.")
    rows, orders = np.full((len(battery), 5), np.nan), [None] * len(battery)
    for at, table in enumerate(battery.tables.values()):
        if group in table.groups and other in table.groups:
            a, b = np.array([[table.position(group)], [table.position(other)]])
            rows[at] = observed_wins(table.sample, a, b, level)[0]
            orders[at] = dominance(table, a, b).item()
    found = pd.DataFrame(rows[:, :4], label_index(battery.items, "item"), INTERVAL_COLUMNS)
    z = (found["estimate"] - 0.5) / found["se"].where(found["se"] > 0)
    return found.assign(z=z, p=rows[:, 4], p_adjusted=holm(rows[:, 4]), dominance=orders)


def boxes_by_item(
    battery: "Battery", scores: Scores, versus: Hashable, level: float
) -> pd.DataFrame:
    """Each item's `box_table`, for the groups that answered it."""
    if versus is not None:
        group_position(battery, versus)
    found = {
        item: box_table(table, scores, versus, level)
        for item, table in battery.tables.items()
        if versus is None or versus in table.groups
    }
    rows = [(item, group) for item, own in found.items() for group in own.index]
    index = nested_index(rows, ["item", battery.group_name or "group"])
    return pd.concat(found.values()).set_axis(index)

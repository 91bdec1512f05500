"""A battery as Python source, and back again."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ordviz.errors import DataError
from ordviz.models.code import DATA_NEEDED, call, literal
from ordviz.models.comparison.source import (
    beside_counts,
    has_too_many_sums,
    table_from_frames,
    with_history,
)
from ordviz.models.comparison.table import GroupTable
from ordviz.models.estimates import label_index

if TYPE_CHECKING:
    from ordviz.models.battery.model import Battery


def battery_to_code(battery: "Battery") -> str:
    """A call of `Battery.from_counts`; or of `battery`, if the design has too many sums."""
    options: dict[str, Any] = {"reverse": list(battery.reverse), "level": battery.level}
    if battery.arguments and has_too_many_sums(battery.tables.values()):
        given = {name: value for name, value in battery.arguments.items() if value is not None}
        roles = [given[role] for role in ("group", "counts", "weights", "strata") if role in given]
        rows = DATA_NEEDED.format(literal([*battery.items, *roles, *battery.design.cluster]))
        given["cluster"] = list(battery.design.cluster) or None
        return call("ov.battery", rows, items=list(battery.items), **given, **options)
    lines = [
        f"    {literal(item)}: {literal({'counts': people.astype(np.int64)} | beside_counts(own))},"
        for (item, own), people in zip(battery.tables.items(), battery.layers[0], strict=True)
    ]
    options |= {"wordings": battery.wordings, "answer_wordings": battery.answer_wordings}
    return call(
        "ov.Battery.from_counts",
        "\n".join(["{", *lines, "}"]),
        groups=list(battery.groups),
        categories=list(battery.categories),
        group_name=battery.group_name,
        **{name: value for name, value in options.items() if value},
    )


def tables_from_values(
    items: Mapping[Hashable, Mapping[str, Any]],
    groups: Sequence[Hashable],
    categories: Sequence[Hashable],
    group_name: str | None,
) -> dict[Hashable, GroupTable]:
    """Each item's table. Beside its counts, all is given only for the groups that answered."""
    problem = DataError('items must be a dict of {"counts": groups × categories} for each item.')
    if not isinstance(items, Mapping) or not items:
        raise problem
    tables = {}
    for item, own in items.items():
        try:
            labels = label_index(groups, group_name), label_index(categories, str(item))
            counts = pd.DataFrame(np.array(own["counts"], dtype=float), *labels)
        except (KeyError, TypeError, ValueError):
            raise problem from None
        sums = own.get("weight_sums"), own.get("squared_weight_sums")
        table = table_from_frames(counts[counts.any(axis=1)], *sums, own.get("design"))
        lost = own.get("left_out"), own.get("left_out_by_group")
        tables[item] = with_history(table, *lost, own.get("notes", ()))
    return tables

"""A comparison's table as Python source, and back again."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ordviz.checks import whole_number
from ordviz.core.arrays import Floats
from ordviz.errors import DataError
from ordviz.models.code import call, literal
from ordviz.models.comparison.table import GroupTable
from ordviz.notes import Note, as_notes


def table_to_code(table: GroupTable, options: Mapping[str, object]) -> str:
    """A call of `Comparison.from_counts`."""
    frame = call(
        "pd.DataFrame",
        literal(table.people.astype(np.int64)),
        f"index={_index(table.groups, table.group_name)}",
        f"columns={_index(table.categories, table.answer_name)}",
    )
    sums = {"weight_sums": table.totals, "squared_weight_sums": table.squared_weights}
    history = {
        "left_out": table.left_out,
        "left_out_by_group": table.left_out_by_group,
        "notes": [(note.kind, note) for note in as_notes(table.notes)],
    }
    given = {name: value for name, value in history.items() if value}
    given |= sums if table.sample.weighted else {}
    return call("ov.Comparison.from_counts", frame, **given, **options)


def _index(labels: Sequence[Hashable], name: Hashable) -> str:
    # Left to itself, pandas makes levels of tuples, and floats of whole numbers beside a float.
    is_plain = {type(label) for label in labels} in ({str}, {int}, {float})
    as_they_are = "" if is_plain else ", dtype=object, tupleize_cols=False"
    return f"pd.Index({literal(list(labels))}, name={literal(name)}{as_they_are})"


def table_from_frames(
    counts: pd.DataFrame, weight_sums: object, squared_weight_sums: object
) -> GroupTable:
    """Take a table's labels exactly as they are, and check its numbers."""
    if not isinstance(counts, pd.DataFrame) or counts.shape[0] < 1 or counts.shape[1] < 2:
        raise DataError("counts must be a DataFrame of groups × at least two categories.")
    if counts.index.has_duplicates or counts.columns.has_duplicates:
        raise DataError("Each group and each category of counts needs a label of its own.")
    if (weight_sums is None) != (squared_weight_sums is None):
        raise DataError("Give both weight_sums and squared_weight_sums, or neither.")

    def checked(name: str, values: object) -> Floats:
        problem = f"{name} must be {counts.shape[0]} × {counts.shape[1]} numbers, none below 0."
        try:
            array = np.array(values, dtype=float)
        except (TypeError, ValueError):
            raise DataError(problem) from None
        if array.shape != counts.shape or not (np.isfinite(array) & (array >= 0)).all():
            raise DataError(problem)
        if not array.any(axis=1).all():
            raise DataError(f"A row of {name} is all 0. Leave that group out.")
        return array

    people = checked("counts", counts)
    if (people % 1).any():
        raise DataError("counts must be whole numbers of people, not shares.")
    totals, squares = people, None
    if weight_sums is not None:
        totals = checked("weight_sums", weight_sums)
        squares = checked("squared_weight_sums", squared_weight_sums)
    groups, categories = tuple(counts.index.tolist()), tuple(counts.columns.tolist())
    names = counts.columns.name, counts.index.name
    return GroupTable(groups, categories, totals, people, squares, [], {}, *names)


def with_history(
    table: GroupTable, left_out: Any, by_group: Any, notes: Iterable[tuple[str, str]]
) -> GroupTable:
    """The table with its own copy of who was left out, and of what was noted on the way."""
    try:
        return replace(
            table,
            left_out=_headcounts(left_out or {}),
            left_out_by_group={
                group: _headcounts(lost) for group, lost in (by_group or {}).items()
            },
            notes=[Note(kind, text) for kind, text in notes],
        )
    except (AttributeError, TypeError, ValueError):
        raise DataError(
            "left_out must be a dict of reasons and whole numbers of people, left_out_by_group a "
            "dict of those for each group, and notes a list of (kind, sentence) pairs."
        ) from None


def _headcounts(by_reason: Mapping[Any, int]) -> dict[Any, int]:
    return {reason: whole_number("people", n, 0, 2**63) for reason, n in by_reason.items()}

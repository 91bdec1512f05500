"""Count the answers of each group, from rows, tallies or a table."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.coding import CodedAnswers, code_answers
from ordviz.data.groups import code_groups, refuse_no_comparison
from ordviz.data.provenance import Provenance, of_rows, of_table
from ordviz.data.sampling import RowSizes, refuse_uncounted_tallies, row_sizes
from ordviz.data.tables import answers_column, count_table, is_total, refuse_sideways
from ordviz.errors import DataError, listing

NO_GROUP = "no group"


@dataclass(frozen=True)
class Tally:
    """The answers of G groups in K categories.

    Attributes
    ----------
    groups, categories : tuple
        Plain labels; categories run from the lowest up.
    totals : ndarray, G × K
        Sums of weights, or the same as `people` without weights.
    people : ndarray, G × K
    squared_weights : ndarray, G × K, or None
        Sums of each person's squared weight.
    notes : list of str
    left_out : dict
        The number of people left out, by their answer or by a reason such as ``"no group"``.
    answer_name, group_name : str or None
    provenance : Provenance
    """

    groups: tuple[Any, ...]
    categories: tuple[Any, ...]
    totals: np.ndarray
    people: np.ndarray
    squared_weights: np.ndarray | None
    notes: list[str]
    left_out: dict[Any, int]
    answer_name: str | None
    group_name: str | None
    provenance: Provenance = field(default_factory=Provenance, kw_only=True)


def tally(
    data: pd.DataFrame | Mapping[Any, Any],
    answer: Hashable | None = None,
    group: Hashable | None = None,
    *,
    order: Iterable[Any] | None = None,
    exclude: Iterable[Any] | None = None,
    counts: Hashable | None = None,
    weights: Hashable | None = None,
) -> Tally:
    """Count each group's answers.

    Parameters
    ----------
    data : DataFrame or dict
        Rows, if `answer` and `group` name its columns. Otherwise a table of counts (groups ×
        categories, lowest first), or a dict of each group's counts.
    order, exclude : list, optional
        As in `code_answers`.
    counts, weights : str, optional
        The columns that hold each row's number of people, and their survey weight.

    Examples
    --------
    >>> rows = pd.DataFrame({"stars": [1, 3, 3, 2], "shop": ["A", "A", "B", "B"]})
    >>> tally(rows, "stars", "shop").totals.tolist()
    [[1.0, 0.0, 1.0], [0.0, 1.0, 1.0]]
    """
    if not isinstance(data, pd.DataFrame | Mapping):
        raise DataError(
            f"The data must be a DataFrame or a dict of counts, not a {type(data).__name__}. "
            "To load a file, use ov.read(path); for grouped value_counts(), add .unstack()."
        )
    if answer is None and group is None and counts is None and weights is None:
        return replace(_from_table(data, order, exclude), provenance=of_table(data))
    if answer is None or group is None:
        raise DataError(
            "Name both the answer column and the group column: compare(data, answer, group). "
            "A table of counts takes neither, and no counts= or weights=."
        )
    frame = data if isinstance(data, pd.DataFrame) else _as_frame(data)
    answers, groups = lb.column(frame, answer, "answer"), lb.column(frame, group, "group")
    if answers.name == groups.name:
        raise DataError(f"{lb.name_of(answers)} is both answer and group. Choose two columns.")
    sizes = row_sizes(frame, counts, weights)
    group_codes, labels = code_groups(groups)
    # People with no group are set aside first, so that the other notes count only the rest.
    groupless = int(sizes.people[group_codes < 0].sum())
    is_plain = counts is None and weights is None and not groupless
    people = None if is_plain else sizes.people * (group_codes >= 0)
    coded = code_answers(answers, order=order, exclude=exclude, people=people)
    layers = _add_up(group_codes, len(labels), coded, sizes)
    if counts is None:
        refuse_uncounted_tallies(frame, [answers.name, groups.name, weights], layers[0])
    notes = coded.notes + sizes.notes
    if counts is not None and (at := _find_margin(labels, layers[0])) is not None:
        notes.append(f"Left out {labels.pop(at)!r}, which is the sum of the other groups.")
        layers = [np.delete(layer, at, axis=0) for layer in layers]
    coded = replace(coded, notes=notes, left_out=coded.left_out | sizes.left_out)
    counted = _finished(labels, coded, layers, groupless, answers.name, groups.name)
    return replace(counted, provenance=of_rows(frame, answers.name, groups.name, counts, weights))


def _as_frame(columns: Mapping[Any, Any]) -> pd.DataFrame:
    try:
        return pd.DataFrame(columns)
    except ValueError:
        raise DataError("A dict of columns needs a list of the same length for each.") from None


def _add_up(
    group_codes: np.ndarray, n_groups: int, coded: CodedAnswers, sizes: RowSizes
) -> list[np.ndarray]:
    """People by group and category, then their weights and squared weights if they have any."""
    # Row 0 and column 0 collect the rows coded −1, which saves masking every array.
    shape = (n_groups + 1, len(coded.categories) + 1)
    cells = group_codes * shape[1] + coded.codes + (shape[1] + 1)
    amounts = [sizes.people]
    if sizes.weights is not None:
        amounts += [sizes.people * sizes.weights**power for power in (1, 2)]
    return [np.bincount(cells, x, shape[0] * shape[1]).reshape(shape)[1:, 1:] for x in amounts]


def _find_margin(groups: list[Any], people: np.ndarray) -> int | None:
    """The "Total" group that repeats all the others, as GROUP BY ROLLUP adds."""
    for at, group in enumerate(groups):
        if len(groups) > 2 and is_total(group) and (2 * people[at] == people.sum(axis=0)).all():
            return at
    return None


def _from_table(data: Any, order: Iterable[Any] | None, exclude: Iterable[Any] | None) -> Tally:
    table = count_table(data)
    if order is None:
        refuse_sideways(table)
    group_codes, groups = code_groups(pd.Series(table.groups.to_flat_index()), keep_order=True)
    answered = table.counts[group_codes >= 0].sum(axis=0)
    answers = answers_column(table.answers)
    coded = code_answers(answers, order=order, exclude=exclude, people=answered)
    people = np.zeros((len(groups) + 1, len(coded.categories) + 1))
    np.add.at(people, (group_codes[:, None] + 1, coded.codes + 1), table.counts)
    coded = replace(coded, notes=table.notes + coded.notes)
    groupless = int(people[0].sum())
    return _finished(
        groups, coded, [people[1:, 1:]], groupless, table.answers.name, table.groups.name
    )


def _finished(
    groups: list[Any],
    coded: CodedAnswers,
    layers: list[np.ndarray],
    groupless: int,
    answer: Hashable,
    group: Hashable,
) -> Tally:
    """The tally of the groups that answered. `layers` are as `_add_up` gives them."""
    notes, left_out = list(coded.notes), dict(coded.left_out)
    if groupless:
        left_out[NO_GROUP] = groupless
        notes.append(f"Left out {lb.headcount(groupless)} with no group.")
    answered = layers[0].any(axis=1)
    if not answered.all():
        empty = listing(groups[at] for at in np.flatnonzero(~answered))
        notes.append(f"Left out groups with no answers: {empty}.")
    kept = tuple(groups[at] for at in np.flatnonzero(answered).tolist())
    people, *weighted = (layer[answered] for layer in layers)
    refuse_no_comparison(kept, people, "The table" if group is None else f"Column {group!r}")
    totals, squared = weighted or (people, None)
    answer_name, group_name = (None if name is None else str(name) for name in (answer, group))
    return Tally(
        kept, coded.categories, totals, people, squared, notes, left_out, answer_name, group_name
    )

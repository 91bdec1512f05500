"""Count the answers of each group, from rows, tallies or a table."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.coding import NO_ANSWER, CodedAnswers, code_answers
from ordviz.data.answers.counting import HeldAnswers, held_answers
from ordviz.data.design.reading import DEFAULT, NO_CLUSTER, Cluster, Plan, Units, plan_design
from ordviz.data.design.wording import Design
from ordviz.data.groups import Groups, compared_groups, refuse_no_comparison
from ordviz.data.margins import is_total
from ordviz.data.provenance import Provenance, of_rows, of_table
from ordviz.data.sampling import NO_WEIGHT, refuse_uncounted_tallies, row_sizes
from ordviz.data.tables import answers_column, count_table, refuse_people, refuse_sideways
from ordviz.errors import DataError, listing
from ordviz.notes import Note

NO_GROUP = "no group"


class ClusteredRows(NamedTuple):
    """The rows that a tally counts, where their errors need more than the tally."""

    units: Units
    cell: np.ndarray  # group × K + category
    people: np.ndarray
    weights: np.ndarray | None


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
    left_out_by_group : dict
        Group → reason → people, with the reasons of `left_out`. It holds each group that lost
        someone, even if nobody is left in it. People with no group are in `left_out` alone.
    provenance : Provenance
    design : Design
    rows : ClusteredRows, or None if the rows are independent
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
    left_out_by_group: dict[Any, dict[Any, int]] = field(default_factory=dict)
    provenance: Provenance = field(default_factory=Provenance, kw_only=True)
    design: Design = field(default=Design(), kw_only=True)
    rows: ClusteredRows | None = field(default=None, kw_only=True)


def tally(
    data: pd.DataFrame | Mapping[Any, Any],
    answer: Hashable | None = None,
    group: Hashable | None = None,
    *,
    order: Iterable[Any] | None = None,
    exclude: Iterable[Any] | None = None,
    counts: Hashable | None = None,
    weights: Hashable | None = None,
    cluster: Cluster = DEFAULT,
    strata: Hashable | None = None,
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
    cluster, strata : optional
        As in `compare`.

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
    exclude = lb.several(exclude)
    is_plain = strata is None and (cluster is None or cluster is DEFAULT)
    if is_plain and answer is None and group is None and counts is None and weights is None:
        return replace(_from_table(data, order, exclude), provenance=of_table(data))
    if answer is None or group is None:
        raise DataError(
            "Name both the answer column and the group column: compare(data, answer, group). "
            "A table of counts takes neither, and no counts=, weights=, cluster= or strata=."
        )
    frame = data if isinstance(data, pd.DataFrame) else _as_frame(data)
    answers, groups = lb.column(frame, answer, "answer"), lb.column(frame, group, "group")
    if answers.name == groups.name:
        raise DataError(f"{lb.name_of(answers)} is both answer and group. Choose two columns.")
    plan = plan_design(frame, cluster, strata, [answers.name, groups.name, counts, weights])
    counted = _from_rows(frame, answers, groups, order, exclude, counts, weights, plan)
    return replace(counted, provenance=of_rows(frame, answers.name, groups.name, counts, weights))


def _from_rows(
    frame: pd.DataFrame,
    answers: pd.Series,
    names: pd.Series,
    order: Iterable[Any] | None,
    exclude: list[Any],
    counts: Hashable,
    weights: Hashable,
    plan: Plan,
) -> Tally:
    plan, about_design = plan.apart_from(names.name)
    weighed, groups = row_sizes(frame, counts, weights, plan.unit), compared_groups(names, exclude)
    sizes = plan.without_blanks(weighed)
    people, notes = sizes.people, [*sizes.notes, *about_design]
    if counts is not None and (total := _find_margin(groups, people, answers)):
        people = people * (groups.codes != groups.labels.index(total))
        notes.append(Note("totals", f"Left out {total!r}, which is the sum of the other groups."))
        groups = groups.without([total])
    # People with no group are set aside first, so that the other notes count only the rest.
    groupless = int(people[groups.codes < 0].sum())
    is_plain = counts is None and weights is None and not groupless and sizes is weighed
    grouped = None if is_plain else people * (groups.codes >= 0)
    coded = code_answers(answers, order=order, exclude=exclude, people=grouped, unit=plan.unit)
    amounts = [people]
    if sizes.weights is not None:
        amounts += [people * sizes.weights**power for power in (1, 2)]
    said = _add_up(groups, coded.held, amounts)
    layers, lost = [_on_scale(layer, coded) for layer in said], _off_scale(said[0], groups, coded)
    if counts is None:
        refuse_uncounted_tallies(frame, [answers.name, names.name, weights, *plan.given], layers[0])
    if NO_WEIGHT in sizes.left_out:
        weightless = row_sizes(frame, counts).people - weighed.people
        _add_reason(lost, groups, NO_WEIGHT, np.bincount(groups.codes + 1, weightless)[1:])
    if NO_CLUSTER in sizes.left_out:
        nameless = np.bincount(groups.codes + 1, weighed.people - sizes.people)[1:]
        _add_reason(lost, groups, NO_CLUSTER, nameless)
    coded = replace(coded, notes=coded.notes + notes, left_out=coded.left_out | sizes.left_out)
    both = answers.name, names.name
    counted = _finished(groups, coded, layers, groupless, lost, both, plan.unit)
    if plan.is_empty:
        return replace(counted, design=Design(plan.unit))
    used = np.flatnonzero((coded.codes >= 0) & (groups.codes >= 0) & (people > 0))
    group = (layers[0].any(axis=1).cumsum() - 1)[groups.codes[used]]
    design, units = plan.among(used, people[used], group)
    cell = group * len(coded.categories) + coded.codes[used]
    each = None if sizes.weights is None else sizes.weights[used]
    return replace(
        counted, design=design, rows=units and ClusteredRows(units, cell, people[used], each)
    )


def _as_frame(columns: Mapping[Any, Any]) -> pd.DataFrame:
    try:
        return pd.DataFrame(columns)
    except ValueError:
        raise DataError("A dict of columns needs a list of the same length for each.") from None


def _add_up(groups: Groups, held: HeldAnswers, amounts: list[np.ndarray]) -> list[np.ndarray]:
    """Each amount by group and by what was said, with the blanks in the first column."""
    # Row 0 collects those with no group, which saves masking every array.
    shape = (len(groups.labels) + 1, len(held.counts) + 1)
    cells = groups.codes * shape[1] + held.codes + (shape[1] + 1)
    return [np.bincount(cells, x, shape[0] * shape[1]).reshape(shape)[1:] for x in amounts]


def _on_scale(said: np.ndarray, coded: CodedAnswers) -> np.ndarray:
    """Groups × categories."""
    totals = np.zeros((len(said), len(coded.categories)))
    for column, place in enumerate(coded.places, 1):
        if place >= 0:
            totals[:, place] += said[:, column]
    return totals


def _off_scale(said: np.ndarray, groups: Groups, coded: CodedAnswers) -> dict[Any, dict[Any, int]]:
    """Group → answer → the people who are left out for it."""
    lost: dict[Any, dict[Any, int]] = {}
    reasons = zip([NO_ANSWER, *coded.held.counts], [-1, *coded.places], said.T, strict=True)
    for reason, place, people in reasons:
        if place < 0:
            _add_reason(lost, groups, reason, people)
    return lost


def _add_reason(lost: dict[Any, Any], groups: Groups, reason: Any, people: np.ndarray) -> None:
    for at in np.flatnonzero(people).tolist():
        by_reason = lost.setdefault(groups.labels[at], {})
        by_reason[reason] = by_reason.get(reason, 0) + int(people[at])


def _find_margin(groups: Groups, people: np.ndarray, answers: pd.Series) -> Any:
    """The "Total" group that repeats all the others, as GROUP BY ROLLUP adds."""
    for at, label in enumerate(groups.labels):
        if len(groups.labels) > 2 and is_total(label):
            held = held_answers(answers, people)
            said = _add_up(groups, held, [people])[0][:, 1:]
            sums = said.sum(axis=0), list(held.counts.values())  # without the groupless, or with
            if any(np.array_equal(2 * said[at], everyone) for everyone in sums):
                return label
    return None


def _from_table(data: Any, order: Iterable[Any] | None, exclude: list[Any]) -> Tally:
    table = count_table(data)
    if order is None:
        refuse_people(table)
        refuse_sideways(table)
    groups = compared_groups(pd.Series(table.groups.to_flat_index()), exclude, keep_order=True)
    answered = table.counts[groups.codes >= 0].sum(axis=0)
    coded = code_answers(
        answers_column(table.answers), order=order, exclude=exclude, people=answered
    )
    said = np.zeros((len(groups.labels) + 1, len(coded.held.counts) + 1))
    np.add.at(said, (groups.codes[:, None] + 1, coded.held.codes + 1), table.counts)
    people, lost = _on_scale(said[1:], coded), _off_scale(said[1:], groups, coded)
    coded = replace(coded, notes=[*table.notes, *coded.notes])
    names = table.answers.name, table.groups.name
    return _finished(groups, coded, [people], int(said[0].sum()), lost, names)


def _finished(
    groups: Groups,
    coded: CodedAnswers,
    layers: list[np.ndarray],
    groupless: int,
    lost: dict[Any, dict[Any, int]],
    names: tuple[Hashable, Hashable],
    unit: lb.Unit = "person",
) -> Tally:
    """The tally of the groups that answered. `layers` are people, then any weights and squares."""
    notes, left_out = [*coded.notes, *groups.notes], dict(coded.left_out)
    if groupless:
        left_out[NO_GROUP] = groupless
        notes.append(Note("left out", f"Left out {lb.headcount(groupless, unit)} with no group."))
    answered = layers[0].any(axis=1)
    if not answered.all():
        empty = listing(groups.labels[at] for at in np.flatnonzero(~answered))
        notes.append(Note("empty groups", f"Left out groups with no answers: {empty}."))
    kept = tuple(groups.labels[at] for at in np.flatnonzero(answered).tolist())
    people, *weighted = (layer[answered] for layer in layers)
    where = "The table" if names[1] is None else f"Column {names[1]!r}"
    refuse_no_comparison(kept, people, where, groups.notes)
    totals, squared = weighted or (people, None)
    answer, group = (None if name is None else str(name) for name in names)
    return Tally(
        kept, coded.categories, totals, people, squared, notes, left_out, answer, group, lost
    )

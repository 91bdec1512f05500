"""Guess what each column of a frame is for, so that a menu can offer the likely ones first."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.ordering import names_a_scale
from ordviz.data.answers.scales import is_scale_wording
from ordviz.data.column_names import mentions, names_plainly
from ordviz.data.margins import is_total
from ordviz.data.roles import Column, batteries, ranked_answers, ranked_groups
from ordviz.data.sampling import as_amounts, says_percent
from ordviz.data.tables import runs_down
from ordviz.errors import DataError

_SAMPLE_ROWS = 5_000
_TOP_OF_USUAL_SCALES = 10
_SHORT_HEADER_WORDS = 5


@dataclass(frozen=True)
class ColumnGuesses:
    """What a frame seems to hold. Each tuple of column names has the likeliest first.

    Attributes
    ----------
    shape : {"rows", "tallies", "table"}
        One row a person; one row a group and answer, counted in ``counts[0]``; or one row a
        group, to be used as ``frame.set_index(groups[0])[list(answers)]`` (as it is, if `groups`
        is empty because the index names them).
    answers, groups : tuple
        Columns that could serve. IDs and free text are left off.
    weights, counts : tuple
        Columns whose name and values both suit.
    answer, group : column name or None
        The column to open on, or None where the evidence supports none and a person must choose.
        A table has no `answer`.
    scales : mapping
        For each of the `answers` of rows or tallies, the keys of the values that can be ranked.
    batteries : tuple of tuple
        Each set of answer columns that share a scale, the largest first.
    """

    shape: Literal["rows", "tallies", "table"]
    answers: tuple[Hashable, ...]
    groups: tuple[Hashable, ...]
    weights: tuple[Hashable, ...] = ()
    counts: tuple[Hashable, ...] = ()
    answer: Hashable | None = None
    group: Hashable | None = None
    scales: Mapping[Hashable, frozenset[str]] = field(default_factory=dict, repr=False, hash=False)
    batteries: tuple[tuple[Hashable, ...], ...] = ()

    def on_the_scale_of(self, answer: Hashable) -> list[Hashable]:
        """The other columns that share most of their answers with this one."""
        own = self.scales.get(answer, frozenset())
        return [
            name
            for name, steps in self.scales.items()
            if name != answer and 2 * len(own & steps) > len(own | steps)
        ]


def guess_columns(frame: pd.DataFrame) -> ColumnGuesses:
    """Rank a frame's columns for each role, and tell rows of people from counts.

    Examples
    --------
    >>> import ordviz as ov
    >>> guesses = guess_columns(ov.dataset("immigration"))
    >>> guesses.shape, guesses.answer, guesses.group
    ('rows', 'policy', 'country')
    """
    # pandas copies attrs into every column taken, which is slow for a file with many questions.
    whole = pd.DataFrame(frame).loc[:, ~frame.columns.duplicated(keep=False)]
    is_sampled = len(whole) > _SAMPLE_ROWS
    columns = dict((whole.sample(_SAMPLE_ROWS, random_state=0) if is_sampled else whole).items())
    amounts = {name: found for name in columns if (found := _amounts(columns[name])) is not None}
    counting = {name: values for name, values in amounts.items() if (values % 1 == 0).all()}
    if table := _as_table(whole, counting):
        return table
    weights = tuple(
        name for name in weight_columns(whole) if mentions(name, "weight", _SHORT_HEADER_WORDS)
    )
    counts = _count_columns(whole, counting)
    are_tallies = bool(counts) and _are_tallies(whole, counts[0])
    taken = {*weights, *counts[:are_tallies]}
    people = None
    if are_tallies:
        people = np.nan_to_num(as_amounts(columns[counts[0]], "counts"))
    wordings = frame.attrs.get("questions", {})
    others = [
        Column.of(values, str(wordings.get(name, "")), people)
        for name, values in columns.items()
        if name not in taken and _distinct(values)[1]
    ]
    answers, answer = ranked_answers(others)
    groups, group = ranked_groups(others, answer)
    if are_tallies and group and len(others) == 2:
        # Nobody counts by two columns but to compare one by the other.
        answer = next(column for column in others if column is not group)
    return ColumnGuesses(
        "tallies" if are_tallies else "rows",
        answers,
        groups,
        weights,
        counts,
        answer=answer and answer.name,
        group=group and group.name,
        scales={column.name: column.steps for column in others if column.name in answers},
        batteries=batteries(others, group),
    )


def weight_columns(frame: pd.DataFrame) -> tuple[Hashable, ...]:
    """The columns whose name and values both suit survey weights: worth a mention, no more."""
    step = len(frame) // _SAMPLE_ROWS + 1
    amounts = (
        (name, _amounts(frame.iloc[::step, at]))
        for at, name in enumerate(frame.columns)
        if mentions(name, "weight in any language", _SHORT_HEADER_WORDS)
    )
    return tuple(name for name, values in amounts if values is not None and values.any())


def _amounts(values: pd.Series) -> np.ndarray | None:
    if isinstance(values.dtype, pd.CategoricalDtype) or values.dtype.kind == "b":
        return None
    try:
        amounts = as_amounts(values, "counts")
    except DataError:
        return None
    return amounts[~np.isnan(amounts)]


def _as_table(frame: pd.DataFrame, counting: dict[Hashable, np.ndarray]) -> ColumnGuesses | None:
    """A row for each group, then only counts, under a scale's names or too large for answers."""
    if frame.shape[1] < 2:
        return None
    texts = [name for name in frame.columns if name not in counting]
    has_named_index = frame.index.name is not None or frame.index.dtype.kind == "O"
    first = frame.columns[0]
    groups = texts or ([] if has_named_index else [first])
    answers = [name for name in frame.columns if name not in groups]
    answers = [name for name in answers if not _is_record(name)]
    if len(groups) > 1 or len(answers) < 2 or (groups and frame[groups[0]].duplicated().any()):
        return None
    cells = [counting[name] for name in answers if not is_total(name)]
    headers = [lb.tidy_answer(name) for name in answers if not is_total(name)]
    # Questions are numbered too ("1. Food"), so a leading number alone proves nothing.
    is_plain = any(not isinstance(header, str) or is_scale_wording(header) for header in headers)
    is_sideways = bool(texts) and runs_down(frame[texts[0]])
    if not (is_sideways or (is_plain and names_a_scale(headers))):
        large = sum(values.max(initial=0) > _TOP_OF_USUAL_SCALES for values in cells)
        if 4 * large < 3 * len(cells) or not (texts or has_named_index) or len(cells) < 3:
            return None
    return ColumnGuesses("table", tuple(answers), tuple(groups), group=next(iter(groups), None))


def _is_record(name: Hashable) -> bool:
    return names_plainly(name, "record") or lb.key(name).endswith((" id", "_id"))


def _count_columns(
    frame: pd.DataFrame, counting: dict[Hashable, np.ndarray]
) -> tuple[Hashable, ...]:
    """Named counts, or else the last column of a GROUP BY if it is too large to be an answer."""
    named = [name for name in counting if mentions(name, "count", 3)]
    if named or frame.shape[1] != 3:
        return tuple(sorted(named, key=lambda name: len(str(name))))
    last = frame.columns[-1]
    is_large = last in counting and counting[last].max(initial=0) > _TOP_OF_USUAL_SCALES
    return (last,) if is_large and _are_tallies(frame, last) else ()


def _are_tallies(frame: pd.DataFrame, count: Hashable) -> bool:
    """Whether the other columns cross: their values repeat, but no combination does."""
    keys = []
    for name, values in frame.items():
        if name == count or mentions(name, "weight", _SHORT_HEADER_WORDS) or says_percent(name):
            continue
        codes, distinct = _distinct(values)
        if not 0 < distinct < (codes >= 0).sum():
            return False
        keys.append(codes)
    return len(keys) > 1 and not pd.DataFrame(dict(enumerate(keys))).duplicated().any()


def _distinct(values: pd.Series) -> tuple[np.ndarray, int]:
    """Each row's code and the number of values; a column of lists counts as empty."""
    try:
        codes, uniques = lb.factorize(values)
    except DataError:
        return np.full(len(values), -1), 0
    return codes, len(uniques)

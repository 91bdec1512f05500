"""A comparison of typed counts, and the most that can be said of a small, sparse one."""

from typing import Any

import pandas as pd

from ordviz.data.answers.coding import summarize_answers
from ordviz.data.answers.ordering import names_a_scale
from ordviz.data.tables import answers_column, count_table, is_sideways
from ordviz.data.typed import read_typed, write_typed
from ordviz.errors import DataError
from ordviz.models.comparison.model import Comparison, compare


def as_typed(comparison: Comparison) -> str:
    """The number of people who gave each answer, as text to edit."""
    table = comparison.tally
    return write_typed(table.groups, table.categories, table.people.tolist())


def compare_typed(text: str, like: Comparison) -> Comparison:
    """Compare typed counts, with the link, level and choice of spreads that `like` has.

    Examples
    --------
    >>> import ordviz as ov
    >>> before = ov.compare({"A": [3, 4, 3], "B": [1, 4, 5]}, link="logit")
    >>> after = compare_typed(as_typed(before) + "\\nC 2 2 6", before)
    >>> after.link, after.groups["n"].to_dict()
    ('logit', {'A': 10, 'B': 10, 'C': 10})
    """
    table = read_typed(text)
    if table.any(axis=1).sum() < 2:
        raise DataError("Two groups need at least one answer each. Replace a 0 with a count.")
    return compare(
        table,
        order=_typed_order(table, like),
        link=like.link,
        equal_variance=like.equal_variance,
        level=like.level,
    )


def _typed_order(typed: pd.DataFrame, like: Comparison) -> list[Any] | None:
    """A text box has no ``order=``. Starting the line with "Answers:" stands in for it."""
    if list(map(str, typed.columns)) == list(map(str, like.categories)):
        return typed.columns.tolist()
    table = count_table(typed)
    if is_sideways(table):
        raise DataError("The lines look like answers. Give each group a line of its own.")
    found = summarize_answers(answers_column(table.answers))
    if found.problem or (found.order_known and names_a_scale(table.answers)):
        return None
    if not (found.order_known or typed.attrs["announced"]):
        raise DataError(
            "The order of the answers is not known. Arrange the columns lowest first, and start "
            "their line with “Answers:”."
        )
    return [answer for answer in table.answers if answer not in found.non_answers]


def sturdier_fit(comparison: Comparison) -> Comparison | None:
    """The fit with one SD for all, if that gives latent figures to more groups."""
    placed = comparison.groups["mean"].count()
    if comparison.equal_variance or placed == len(comparison.groups):
        return None
    shared = comparison.refit(equal_variance=True, pin=None)
    return shared if shared.groups["mean"].count() > max(placed, 1) else None

"""A comparison of typed counts, and the most that can be said of a small, sparse one."""

import pandas as pd

from ordviz.data.answers.ordering import names_a_scale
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
    answers = table.columns.tolist()
    is_settled = list(map(str, answers)) == list(map(str, like.categories))
    if is_settled or not names_a_scale(answers):
        # There is no order= to pass from a text box, so the order typed is the order meant.
        table.columns = pd.CategoricalIndex(answers, answers, ordered=True)
    return compare(
        table,
        order=answers if is_settled else None,
        link=like.link,
        equal_variance=like.equal_variance,
        level=like.level,
    )


def sturdier_fit(comparison: Comparison) -> Comparison | None:
    """The fit with one SD for all, if that gives latent figures to more groups."""
    placed = comparison.groups["mean"].count()
    if comparison.equal_variance or placed == len(comparison.groups):
        return None
    shared = comparison.refit(equal_variance=True, pin=None)
    return shared if shared.groups["mean"].count() > max(placed, 1) else None

"""Random intercepts in a formula, `(1 | judge)`, and the units that their columns name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ordviz.data.formulas.columns import Column
from ordviz.data.groups import compared_groups
from ordviz.data.limits import MAX_GROUPS
from ordviz.errors import DataError, listing

_QUOTED = r"""`[^`]*`|"[^"]*"|'[^']*'"""
_NAME = r"\s*(?:`([^`]+)`|([^\W\d][\w.]*))\s*"
_EXAMPLE = 'Write it like "answer ~ age + (1 | person)".'
_OPENS_A_TERM = re.compile(r"(?<![\w\])])\(")
_FEWEST_UNITS = 3

# Each factor's name, and the columns whose combinations are its units.
Factors = dict[str, tuple[str, ...]]


class Grouping(NamedTuple):
    """Each row's unit in one factor, as a position in `labels`."""

    codes: np.ndarray
    labels: list[Any]


def split_random(formula: str) -> tuple[str, Factors]:
    """The formula with a 1 in the place of each random term, and those terms' factors."""
    bare = re.sub(_QUOTED, lambda match: "x" * len(match[0]), formula)
    factors: Factors = {}
    for start, bar, end in reversed(list(_barred_brackets(bare))):
        term = formula[start:end]
        if bare[:start].rstrip()[-1:] not in ("~", "+") or bare[end:].lstrip()[:1] not in "+-":
            raise DataError(f"{term} must be added to the formula as a term by itself. {_EXAMPLE}")
        columns = formula[bar : end - 1].lstrip("|")
        if formula[start + 1 : bar].strip() != "1":
            raise DataError(
                f"{term} asks for random slopes, which ordviz does not fit. (1 |{columns}) gives "
                "each unit an intercept. If slopes differ too, drop the term and use cluster=."
            )
        found = _factors(term, columns, bare[end - 1 - len(columns) : end - 1])
        if any(set(new) == set(old) for new in found for old in factors.values()):
            raise DataError(f"{term} repeats another random intercept. Remove it.")
        factors = {":".join(own): own for own in found} | factors
        formula = f"{formula[:start]}1{formula[end:]}"
    if len(factors) > 2:
        raise DataError(
            f"The formula has random intercepts for {listing(factors)}, and the limit is two. "
            "One with few levels can be an ordinary predictor."
        )
    return formula, factors


def _barred_brackets(bare: str) -> Iterator[tuple[int, int, int]]:
    """The start, bar and end of each outermost bracket that holds a | and is no function's."""
    depth, start, bar = 0, 0, None
    for mark in re.finditer(r"[(\[{|}\])]", bare):
        if mark[0] in "([{":
            start, bar = (start, bar) if depth else (mark.start(), None)
            depth += 1
        elif mark[0] == "|":
            bar = mark.start() if depth == 1 and bar is None else bar
        elif not (depth := depth - 1) and bar and _OPENS_A_TERM.match(bare, start):
            yield start, bar, mark.end()


def _factors(term: str, text: str, bare: str) -> list[tuple[str, ...]]:
    """One for `a` or `a:b`. Two for `a/b`, which stands for a, and b within a."""
    joins = list(re.finditer("[:/]", bare))
    starts, ends = [0, *(join.end() for join in joins)], [*(join.start() for join in joins), None]
    names = []
    for start, end in zip(starts, ends, strict=True):
        if not (name := re.fullmatch(_NAME, text[start:end])):
            raise DataError(
                f"In {term}, the | must be followed by a column, such as judge, or by "
                "school/class for nested ones. Put backticks around a name that has spaces."
            )
        names.append(name[1] or name[2])
    nested = [tuple(names[: at + 1]) for at, join in enumerate(joins) if join[0] == "/"]
    return [*nested, tuple(names)]


def read_ids(values: pd.Series, excluded: Sequence[Any]) -> Column:
    """A column that names units, read as groups are. An excluded code, such as −99, is no unit."""
    if len(values) > MAX_GROUPS and (count := values.nunique()) > MAX_GROUPS:
        raise DataError(
            f"{listing([values.name])} has {count:,} different values, and the limit for a random "
            f"intercept is {MAX_GROUPS:,}. Use cluster= in its place."
        )
    codes, labels, notes = compared_groups(values, excluded)
    gone = [code for code in excluded if code not in labels and (values == code).any()]
    return Column(codes, labels, False, tuple(notes), tuple(gone))


def grouping_of(rows: pd.DataFrame, columns: Sequence[str]) -> Grouping:
    """The combinations that occur, in the order of the columns' levels."""
    codes, labels = np.zeros(len(rows), np.intp), list[Any]([()])
    for name in columns:
        own, levels = pd.factorize(rows[name], sort=True)
        codes, kept = pd.factorize(codes * len(levels) + own, sort=True)
        values = levels.tolist()
        labels = [(*labels[at // len(values)], values[at % len(values)]) for at in kept.tolist()]
    return Grouping(codes, labels if len(columns) > 1 else [label for (label,) in labels])


def refuse_unfit_units(units: Mapping[str, Grouping], people: np.ndarray) -> None:
    """Raise unless each factor has enough units and real repeats, and the factors differ."""
    for name, (_, labels) in units.items():
        if len(labels) < _FEWEST_UNITS:
            raise DataError(
                f"{listing([name])} has only {listing(labels)} in the rows that are used, and an "
                f"SD needs {_FEWEST_UNITS} units or more. Make it an ordinary predictor."
            )
        if len(labels) == people.sum():
            raise DataError(
                f"Each {listing([name])} has one answer, so an intercept cannot be told from the "
                f"noise. Remove (1 | {name}), or give the data with one row for each answer."
            )
    if len(units) == 2:
        first, second = units.values()
        pairs = len(pd.unique(first.codes * len(second.labels) + second.codes))
        if pairs == len(first.labels) == len(second.labels):
            raise DataError(f"{listing(units)} sort the rows in the same way. Keep one of them.")

"""Codes for "no value" in a predictor, such as −77, which must never be fitted as numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import numpy as np

from ordviz.data import labels as lb
from ordviz.data.answers.codes import (
    LONGEST_USUAL_SCALE,
    could_be_code,
    looks_like_code,
    standing_apart,
    unused_steps,
)
from ordviz.data.formulas.columns import Column
from ordviz.data.groups import codes_among
from ordviz.errors import DataError, listing


@dataclass(frozen=True)
class Exclusions:
    """The `exclude=` of a fit: one list for all columns, or a list for each of some."""

    answer: str
    shared: list[Any]
    by_column: dict[str, list[Any]]

    @classmethod
    def of(cls, exclude: Any, answer: str, predictors: Sequence[str]) -> "Exclusions":
        if not isinstance(exclude, Mapping):
            return cls(answer, lb.several(exclude), {})
        if unknown := [name for name in exclude if name != answer and name not in predictors]:
            raise DataError(
                f"exclude= names {listing(unknown)}, but as a dict it takes columns of the "
                f"formula: {listing([answer, *predictors])}."
            )
        return cls(answer, [], {name: lb.several(codes) for name, codes in exclude.items()})

    def named_for(self, name: str) -> list[Any]:
        return self.by_column.get(name, self.shared)


def without_codes(name: str, column: Column, exclusions: Exclusions) -> Column:
    """The column with blanks for the codes that `exclude=` names in it.

    Of a shared list, only those that are codes here too: 9 can be "no answer" and also an age.
    """
    named, is_own = exclusions.named_for(name), name in exclusions.by_column
    if not named:
        return column
    if column.levels is None:
        found = [x for x in _numbers(named) if (column.values == x).any()]
        if found and not is_own:
            rest = np.unique(column.values[~np.isin(column.values, found) & ~column.blank])
            found = [number for number in found if could_be_code(number, rest.tolist())]
        blanked = np.where(np.isin(column.values, found), np.nan, column.values)
        return column._replace(values=blanked, codes=(*column.codes, *found))
    found = lb.named_among(column.levels, named)
    found = found if is_own else codes_among(column.levels, found)
    places = [column.levels.index(level) for level in found]
    blanked = np.where(np.isin(column.values, places), -1, column.values)
    return column._replace(values=blanked, codes=tuple(found))


def _numbers(labels: Sequence[Any]) -> list[float]:
    return [x for x in map(lb.tidy_answer, labels) if isinstance(x, int | float)]


def refuse_doubtful_codes(
    columns: Mapping[str, Column], people: np.ndarray, exclusions: Exclusions
) -> None:
    """Ask about numbers in these complete columns that may be codes, with each reply to paste."""
    for name, column in columns.items():
        is_open = column.levels is None and name not in exclusions.by_column
        if is_open and (doubt := _doubt(column.values, people, _numbers(exclusions.shared))):
            settled = {exclusions.answer: exclusions.shared} if exclusions.shared else {}
            settled |= {other: list(own.codes) for other, own in columns.items() if own.codes}
            settled |= exclusions.by_column
            leave, keep = (settled | {name: [*column.codes, *reply]} for reply in (doubt[0], []))
            raise DataError(
                f"Column {listing([name])} holds {listing(doubt[0])}, {doubt[1]}. Pass "
                f"exclude={leave!r} to leave those people out, or exclude={keep!r} to fit it as "
                "a number."
            )


def _doubt(
    values: np.ndarray, people: np.ndarray, named: list[float]
) -> tuple[list[Any], str] | None:
    if not any(end in named or looks_like_code(end) for end in (values.min(), values.max())):
        return None
    held = [int(x) if x.is_integer() else x for x in np.unique(values).tolist()]
    apart = _far_codes(held)
    # One person with a 9 or a −1 is more often the tail of a count than a code.
    if any(abs(x) > 9 or people @ (values == x) > 1 for x in apart):
        return apart, "apart from its other values, as codes for “no answer” are"
    if len(rest := [x for x in held if x not in named]) < 2:
        return None
    gaps = {x: max(rest[0] - x, x - rest[-1]) for x in named if x in held}
    beyond = [x for x, gap in gaps.items() if gap > 0]
    # A scale's code is often its next number. A measurement's never runs on from real values.
    if any(len(rest) <= LONGEST_USUAL_SCALE or gaps[x] > len(beyond) for x in beyond):
        return beyond, "which exclude= names, but close enough to its other values to be real"
    return None


def _far_codes(held: list[Any]) -> list[Any]:
    """The usual codes at either end of sorted values, if a wide gap parts them from the rest."""
    high = sorted(number for number in standing_apart(held) if number > 0)
    rest = held[: len(held) - len(high)]
    # The 8 is a code after 1 to 5, and a dose after 1, 2 and 4.
    if not all(looks_like_code(x) and (x > 9 or not unused_steps(rest)) for x in high):
        high, rest = [], held
    low = list(takewhile(lambda number: number < 0 and looks_like_code(number), rest[:-2]))
    while low and not _are_far_below(low, rest[len(low) :]):
        low.pop()
    return low + high


def _are_far_below(codes: list[Any], rest: list[Any]) -> bool:
    gap = rest[0] - codes[-1]
    if rest[0] < 0:
        return gap > rest[-1] - rest[0]
    # A change may run on to just below 0. A 0–10 scale does not, nor an amount in thousands.
    is_scale = rest == [*range(LONGEST_USUAL_SCALE)] and len(codes) < 3
    return codes[-1] < -9 or is_scale or rest[-1] >= 1000 or gap >= 2 * np.diff(rest).max()

"""Codes for "no value" in a predictor, such as −77, which must never be fitted as numbers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import numpy as np

from ordviz.data import labels as lb
from ordviz.data.answers.codes import could_be_code, standing_apart
from ordviz.data.answers.scales import is_scale_wording
from ordviz.data.formulas.columns import MOST_NUMBERED_LEVELS, Column
from ordviz.errors import DataError, listing

_USUAL_CODE = re.compile(r"-[1-9]|[789]|-?(9+[6-9]|6{2,}|7{2,}|8{2,})")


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
            found = [number for number in found if _is_apart(number, rest)]
        blanked = np.where(np.isin(column.values, found), np.nan, column.values)
        return column._replace(values=blanked, codes=(*column.codes, *found))
    match = lb.matcher(column.levels)
    wanted = set(map(match, named))
    found = [level for level in column.levels if match(level) in wanted]
    if not is_own:
        rest = np.unique(_numbers([level for level in column.levels if level not in found]))
        found = [level for level in found if _is_code(level, rest)]
    places = [column.levels.index(level) for level in found]
    blanked = np.where(np.isin(column.values, places), -1, column.values)
    return column._replace(values=blanked, codes=tuple(found))


def _numbers(labels: Sequence[Any]) -> list[float]:
    return [x for x in map(lb.tidy_answer, labels) if isinstance(x, int | float)]


def _is_code(level: Any, numbers: np.ndarray) -> bool:
    own = _numbers([level])
    return _is_apart(own[0], numbers) if own else not is_scale_wording(str(level))


def _is_apart(number: float, rest: np.ndarray) -> bool:
    """Farther from these sorted values than any is from the next, or where codes usually are."""
    if not len(rest):
        return True
    gap = max(rest[0] - number, number - rest[-1])
    if len(rest) == 1:  # 0 beside 1, or −1 beside 1, is half of the column
        return bool(gap > 2)
    return bool(gap > np.diff(rest).max() or could_be_code(number, rest.tolist()))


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
    if not any(end in named or _is_usual(end) for end in (values.min(), values.max())):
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
    if any(len(rest) <= MOST_NUMBERED_LEVELS or gaps[x] > len(beyond) for x in beyond):
        return beyond, "which exclude= names, but close enough to its other values to be real"
    return None


def _far_codes(held: list[Any]) -> list[Any]:
    """The usual codes at either end of sorted values, if a wide gap parts them from the rest."""
    below, above = (len(list(takewhile(_is_usual, side))) for side in (held, reversed(held)))
    if below == len(held):
        return []
    end = len(held) - above
    splits = range(min(below, len(held) - 2), 0, -1)
    low = next((at for at in splits if _is_low_code(held[at - 1], held[at : max(end, at + 2)])), 0)
    for high in range(max(end, low + 2), len(held)):
        gap, span = held[high] - held[high - 1], held[high - 1] - held[low]
        if gap > span if held[high] > 9 else held[high] in standing_apart(held[low:]):
            return held[:low] + held[high:]
    return held[:low]


def _is_low_code(number: float, rest: list[Any]) -> bool:
    gap = rest[0] - number
    if number > 0 or rest[0] < 0:
        return number < -9 and gap > rest[-1] - rest[0]
    # Amounts in the thousands that can be negative would not stop just below 0.
    return number < -9 or rest[-1] >= 1000 or gap >= 2 * np.diff(rest).max()


def _is_usual(number: Any) -> bool:
    return _USUAL_CODE.fullmatch(str(lb.tidy(number))) is not None

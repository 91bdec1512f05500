"""Several columns as one, so that one decision gives them all their scale."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.codes import LONGEST_USUAL_SCALE
from ordviz.data.answers.coding import (
    AnswerSummary,
    CodedAnswers,
    by_codes,
    code_answers,
    summarize_answers,
)
from ordviz.data.answers.scales import non_answers
from ordviz.errors import DataError, listing

Counted = tuple[pd.Series, np.ndarray]  # a column or its distinct values, and the people at each

# A scale that goes on is left by degrees. One that ends has a cliff: a share of the people at the
# last answer, and enough of them for the steps beyond it to be missed.
_CLIFF_SHARE, _CLIFF_PEOPLE_BY_STEPS = 0.05, 24


def stacked(columns: Sequence[pd.Series], order: Any) -> pd.Series:
    """The columns end to end. An order that one declares is kept, if it covers the others."""
    declared = [x for x in columns if getattr(x.dtype, "ordered", False)]
    name = ", ".join(str(values.name) for values in columns[:2]) + ", …" * (len(columns) > 2)
    whole = pd.Series(np.concatenate([x.to_numpy(object) for x in columns]), None, object, name)
    coded = [lb.file_codes(values) for values in columns]
    for values, (named, apart) in zip(columns, coded, strict=True):
        # A code that stands apart in one item does so in all that share its labels.
        if apart and all(own and own.items() <= named.items() for own, _ in coded):
            return whole.astype(values.dtype)
    if order is not None or not declared:
        is_alike = lb.is_declared(columns[0]) and all(x.dtype == columns[0].dtype for x in columns)
        return whole.astype(columns[0].dtype) if is_alike else whole
    widest = max(declared, key=lambda values: len(_steps(values)))
    levels = widest.dtype.categories
    match = lb.matcher(list(levels))
    places = {match(label): at for at, label in enumerate(levels)}
    for values in declared:
        at = [places.get(match(label), -1) for label in _steps(values)]
        if -1 in at or at != sorted(at):
            raise DataError(
                f"{listing([widest.name, values.name])} declare different scales. Pass order= "
                "with the answers of both, lowest first."
            )
    codes, labels = lb.factorize(whole)
    extra = [label for label in non_answers(labels) if match(label) not in places]
    places |= {match(label): at for at, label in enumerate(extra, len(levels))}
    found = [places.get(match(label), -1) for label in labels]
    if -1 in found:
        return whole
    levels = pd.Index([*levels, *extra], name=levels.name) if extra else levels
    return pd.Series(pd.Categorical.from_codes(lb.recode(codes, found), levels, True), name=name)


def _steps(values: pd.Series) -> list[Any]:
    levels = values.dtype.categories.tolist()
    unranked = non_answers(levels)
    return [label for label in levels if label not in unranked]


def distinct_values(values: pd.Series, uniques: list[Any]) -> pd.Series:
    """A blank, and then the values that `factorize` found, with any order that is declared."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        distinct: Any = pd.Categorical.from_codes(range(-1, len(uniques)), dtype=values.dtype)
    else:
        distinct = np.fromiter([None, *uniques], object)
    return pd.Series(distinct, dtype=distinct.dtype, name=values.name)


def _pooled(items: Sequence[Counted], order: Any, is_from_file: bool) -> Counted:
    pooled = stacked([values for values, _ in items], order)
    pooled.attrs = {"file": ""} if is_from_file else {}
    return pooled, np.concatenate([people for _, people in items])


def summarize_items(
    columns: Sequence[pd.Series], people: np.ndarray | None, is_from_file: bool
) -> AnswerSummary:
    """As `summarize_answers`, for all their answers together."""
    items = []
    for values in columns:
        codes, uniques = lb.factorize(values)
        counts = np.bincount(codes + 1, people, len(uniques) + 1)
        items.append((distinct_values(values, uniques), counts))
    try:
        pooled, counts = _pooled(items, None, is_from_file)
        if not getattr(pooled.dtype, "ordered", False):
            _refuse_shorter_scales(items)
        return summarize_answers(pooled, people=counts)
    except DataError:  # Their scales differ, so a person must give one.
        pooled, counts = _pooled(items, (), is_from_file)
        return replace(summarize_answers(pooled, people=counts), order_known=False)


def shared_scale(
    items: Sequence[Counted], order: Any, exclude: list[Any], unit: lb.Unit, is_from_file: bool
) -> CodedAnswers:
    """The one scale of these items. Its rows are theirs, end to end."""
    items = [(by_codes(values, order, exclude), people) for values, people in items]
    pooled, people = _pooled(items, order, is_from_file)
    if order is None and not getattr(pooled.dtype, "ordered", False):
        _refuse_shorter_scales([_without(item, exclude) for item in items])
    try:
        return code_answers(pooled, order=order, exclude=exclude, people=people, unit=unit)
    except DataError:
        # Where one item is the cause, the error should name it.
        if order is None:
            _refuse_other_wordings([_without(item, exclude) for item in items])
        for values, own in items if order is not None else ():
            alone = values.copy(deep=False)
            alone.attrs = pooled.attrs
            code_answers(alone, order=order, exclude=exclude, people=own)
        raise


def _without(item: Counted, exclude: list[Any]) -> Counted:
    values, people = item
    if not exclude:
        return item
    is_kept = ~values.isin(lb.named_among(values.dropna().unique().tolist(), exclude)).to_numpy()
    return values[is_kept], people[is_kept]


def _different(
    first: pd.Series, one: Sequence[Any], second: pd.Series, other: Sequence[Any]
) -> str:
    return (
        f"The items are on different scales: {listing([first.name])} runs from "
        f"{listing(one[:1])} to {listing(one[-1:])}, but {listing([second.name])} from "
        f"{listing(other[:1])} to {listing(other[-1:])}. Analyse each scale by itself; or, if "
        "they do share one, pass order="
    )


def _refuse_shorter_scales(items: Sequence[Counted]) -> None:
    """Numbers always have an order, so 1 to 5 would pass for the foot of 0 to 10."""
    numbered = []
    for values, people in items:
        found = summarize_answers(values, people=people)
        if found.problem:
            raise DataError(found.problem)
        chosen = {x: found.counts[x] for x in found.scale if found.counts[x]}
        if chosen and all(isinstance(label, int | float) for label in chosen):
            numbered.append((values, chosen))
    steps = sorted({label for _, chosen in numbered for label in chosen})
    for values, chosen in numbered:
        beyond, last = sum(step > max(chosen) for step in steps), chosen[max(chosen)]
        is_cliff = last >= _CLIFF_SHARE * sum(chosen.values())
        is_cliff &= last * beyond >= _CLIFF_PEOPLE_BY_STEPS and len(chosen) > 1
        is_short = beyond >= (2 if len(chosen) > 3 else 3)
        # As 0 to 4 lies beside 1 to 5: one step short, and no item has both ends.
        is_shifted = len(chosen) > 3 and min(chosen) == 0 and beyond == 1
        is_shifted &= not any({0, steps[-1]} <= own.keys() for _, own in numbered)
        if beyond >= LONGEST_USUAL_SCALE or (is_cliff and (is_short or is_shifted)):
            longest, its = max(numbered, key=lambda own: max(own[1]))
            listed = repr(steps) if len(steps) <= 12 else " with its answers"
            raise DataError(f"{_different(values, [*chosen], longest, [*its])}{listed}.")


def _refuse_other_wordings(items: Sequence[Counted]) -> None:
    """Raise at an item that is in order by itself, or shares no answer, but fits no other's."""
    found = [(values, summarize_answers(values, people=people)) for values, people in items]
    first, its = max(found, key=lambda own: (own[1].order_known, len(own[1].scale)))
    for values, own in found:
        is_apart = {*map(lb.key, own.scale)}.isdisjoint(map(lb.key, its.scale))
        if len(own.scale) > 1 and (is_apart or own.order_known):
            both = pd.Series([*its.scale, *own.scale], dtype=object)
            if own.scale != its.scale and not summarize_answers(both).order_known:
                text = _different(first, its.scale, values, own.scale)
                raise DataError(f"{text} with its answers, lowest first.") from None

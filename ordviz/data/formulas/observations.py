"""From a formula and a frame to the cells that a regression is fitted on."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.coding import code_answers, stated_order, tidy_labels
from ordviz.data.formulas.design import Design, Terms, build_design, parse_formula, parse_scale
from ordviz.data.formulas.predictors import Column, Predictor, describe_column, read_column
from ordviz.data.sampling import refuse_uncounted_tallies, row_sizes
from ordviz.errors import DataError, listing

_MAX_COEFFICIENTS = 500
_MAX_DESIGN_VALUES = 250_000_000
_NO_PREDICTOR = "missing predictor"
_GLANCE = 1000


@dataclass(frozen=True)
class Part:
    """The location or the scale part of a model."""

    terms: Terms
    design: Design
    matrix: np.ndarray  # one row for each profile


@dataclass(frozen=True)
class Observations:
    """The rows that a fit uses. A profile is one combination of the predictors' values."""

    answer_name: str
    categories: tuple[Any, ...]
    answer_parts: tuple[tuple[Any, ...], ...]  # the answers that each category holds
    predictors: dict[str, Predictor]
    profiles: pd.DataFrame
    location: Part
    scale: Part
    # One entry for each row that is used:
    position: np.ndarray  # in the frame that was given
    profile: np.ndarray
    category: np.ndarray
    people: np.ndarray
    weights: np.ndarray | None  # of each person, with a mean of 1
    notes: list[str]
    left_out: dict[Any, int]

    @property
    def totals(self) -> np.ndarray:
        """What each row counts for."""
        return self.people if self.weights is None else self.people * self.weights


def observe(
    formula: str,
    data: pd.DataFrame,
    scale: str | None,
    order: Any,
    exclude: Any,
    counts: Hashable,
    weights: Hashable,
) -> Observations:
    """Read the answers and predictors, and leave out the rows that lack any."""
    if not isinstance(data, pd.DataFrame):
        raise DataError(
            f"fit takes a formula and then a DataFrame, not a {type(data).__name__}. "
            "To load a file, use ov.read(path)."
        )
    answer, location_terms = parse_formula(formula, data.columns)
    both = location_terms, parse_scale(scale, data.columns)
    names = list(dict.fromkeys(both[0].names + both[1].names))
    if answer in names:
        raise DataError(f"{answer!r} is both the answer and a predictor. Remove the predictor.")
    sizes = row_sizes(data, counts, weights)
    people = None if counts is None and weights is None else sizes.people
    answers = lb.column(data, answer, "answer")
    coded = code_answers(answers, order=order, exclude=exclude, people=people)
    as_levels = both[0].as_levels | both[1].as_levels
    read = {n: read_column(lb.column(data, n, "predictor"), n in as_levels) for n in names}

    usable = (coded.codes >= 0) & (sizes.people > 0)
    notes, left_out = coded.notes + sizes.notes, coded.left_out | sizes.left_out
    position = _complete_rows(read, usable, sizes.people, notes, left_out)
    kept = slice(None) if len(position) == len(data) else position
    people = sizes.people[kept]
    each = None if sizes.weights is None else sizes.weights[kept] / sizes.weights[kept].max()
    if each is not None:
        each *= people.sum() / (people @ each)
    totals = people if each is None else people * each

    predictors, columns = {}, {}
    for name, column in read.items():
        complete = column._replace(values=column.values[kept])
        predictors[name], columns[name] = describe_column(name, complete, totals)
    rows = pd.DataFrame(columns, index=pd.RangeIndex(len(position)), copy=False)
    profile, firsts = distinct_rows(rows)
    if counts is None and firsts is not None and 2 * len(firsts) <= len(rows):
        cells = profile * len(coded.categories) + coded.codes[kept]
        refuse_uncounted_tallies(data, [answer, weights, *names], np.bincount(cells))
    # The copy also cuts the tie to the caller's frame, which may be edited later.
    profiles = (rows if firsts is None else rows.iloc[firsts].reset_index(drop=True)).copy()
    location, spread = (_part(terms, predictors, rows, profiles, firsts) for terms in both)
    if any(terms.dropped_intercept for terms in both):
        notes.append(
            "The thresholds take the intercept's place, so a formula without one is fitted as "
            "the same model with its first level as the baseline."
        )
    return Observations(
        answer,
        coded.categories,
        _answer_parts(coded.categories, order, exclude),
        predictors,
        profiles,
        location,
        spread,
        position,
        profile,
        coded.codes[kept],
        people,
        each,
        notes,
        left_out,
    )


def _answer_parts(
    categories: tuple[Any, ...], order: Any, exclude: Any
) -> tuple[tuple[Any, ...], ...]:
    if order is None:
        return tuple((category,) for category in categories)
    excluded = {lb.key(label): label for label in tidy_labels(exclude)}
    return tuple(map(tuple, stated_order(order, excluded)))


def _complete_rows(
    read: Mapping[str, Column],
    usable: np.ndarray,
    people: np.ndarray,
    notes: list[str],
    left_out: dict[Any, int],
) -> np.ndarray:
    """The positions of the usable rows that have every predictor. The others are noted."""
    complete, lacking = usable.copy(), []
    for name, column in read.items():
        blank = usable & column.blank
        if blank.any():
            complete &= ~blank
            lacking.append(name)
    if not complete.any():
        raise DataError(f"No row has an answer and all of {listing(lacking)}. Drop a predictor.")
    if lacking:
        left_out[_NO_PREDICTOR] = lost = int(people[usable & ~complete].sum())
        notes.append(f"Left out {lb.headcount(lost)} with no value for {listing(lacking)}.")
    return np.flatnonzero(complete)


def distinct_rows(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray | None]:
    """Each row's profile, and a row of each profile; or None if tallying would not pay."""
    count = len(rows)
    columns = [
        values.array.codes if isinstance(values.dtype, pd.CategoricalDtype) else values.to_numpy()
        for _, values in rows.items()
    ]
    # A column with no repeats among its first rows is a measurement, and most rows will differ.
    if count > _GLANCE and any(len(pd.unique(x[:_GLANCE])) == _GLANCE for x in columns):
        return np.arange(count), None
    key, size = np.zeros(count, dtype=np.int64), 1
    for values in columns:
        codes, uniques = pd.factorize(values)
        if size * len(uniques) > 2**62:
            key, size = pd.factorize(key)[0], count
        key, size = key * len(uniques) + codes, size * len(uniques)
    profile, uniques = pd.factorize(key)
    examples = np.empty(len(uniques), dtype=np.intp)
    examples[profile] = np.arange(count)
    return profile, examples


def _part(
    terms: Terms,
    predictors: Mapping[str, Predictor],
    rows: pd.DataFrame,
    profiles: pd.DataFrame,
    firsts: np.ndarray | None,
) -> Part:
    # A transform such as scale(x) must learn from every row, not from the distinct ones.
    source = rows if terms.has_code else profiles
    _refuse_too_wide(terms, predictors, len(source))
    design, matrix = build_design(terms, source)
    for term, columns in design.terms.items():
        if not columns:
            raise DataError(f"{term} is the same in every row that is used. Remove it.")
    return Part(terms, design, matrix[firsts] if terms.has_code and firsts is not None else matrix)


def _refuse_too_wide(terms: Terms, predictors: Mapping[str, Predictor], rows: int) -> None:
    widths = {
        term: math.prod(max(len(predictors[name].levels or ()) - 1, 1) for name in names)
        for term, names in terms.columns.items()
    }
    width = sum(widths.values())
    if width > _MAX_COEFFICIENTS or width * rows > _MAX_DESIGN_VALUES:
        widest = max(widths, key=lambda term: widths[term])
        raise DataError(
            f"The formula needs {width:,} coefficients ({widths[widest]:,} for {widest}) on "
            f"{rows:,} rows. The limits are {_MAX_COEFFICIENTS} coefficients and "
            f"{_MAX_DESIGN_VALUES:,} values. Pool some levels, or use compare for many groups."
        )

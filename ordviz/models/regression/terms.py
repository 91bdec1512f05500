"""A fit's coefficients, each with the predictors behind it and a name in plain words."""

import re
from collections import ChainMap
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ordviz.data.formulas.factors import Factor
from ordviz.data.formulas.observations import Part
from ordviz.data.formulas.predictors import checked_values
from ordviz.models.estimates import threshold_index
from ordviz.models.regression.model import Regression


class Coefficient(NamedTuple):
    name: str  # as in the fit's tables
    label: str
    predictors: tuple[str, ...]
    levels: dict[str, Any]  # the level that it stands for, of each predictor that has them
    in_scale: bool
    estimate: float
    se: float
    lower: float
    upper: float
    p: float
    odds_ratio: float | None
    baseline: Any = None  # the level that a main effect's level is set against


def named_coefficients(model: Regression) -> list[Coefficient]:
    """The slopes, the scale coefficients, and the nominal ones. An intercept is left out."""
    data, found = model.fitted.data, []
    has_odds = model.link == "logit" and not data.scale.design.names
    ordinary = [term for term in data.location.terms.columns if term not in data.nominal]
    cuts = [f" at {cut}" for cut in threshold_index(model.categories)]
    for part, terms, endings, table in (
        (data.location, ordinary, [""], model.coefficients.iloc[int(model.intercept) :]),
        (data.scale, data.scale.terms.columns, [""], model.scale_coefficients),
        (data.location, data.nominal, cuts, model.nominal_coefficients),
    ):
        in_scale = part is data.scale
        rows = iter(table[["estimate", "se", "lower", "upper", "p"]].to_numpy().tolist())
        for term in terms:
            baseline = _baseline(model, part, term)
            columns = zip(part.design.terms[term], _levels(model, part, term), strict=True)
            for (at, levels), ending in product(columns, endings):
                name, figures = part.design.names[at], next(rows)
                words = "spread: " * in_scale + _in_words(name) + ending
                about = name + ending, words, part.terms.columns[term], levels, in_scale
                odds = float(np.exp(min(figures[0], 709.0))) if has_odds else None
                # Beside an end answer that nobody chose there is no nominal effect.
                if not np.isnan(figures[0]):
                    found.append(Coefficient._make([*about, *figures, odds, baseline]))
    return found


def _coding(
    model: Regression, part: Part, factor: Factor, reduced: bool
) -> tuple[tuple[Any, ...], np.ndarray]:
    """The levels of a factor's one predictor, if it has them, and its columns at each."""
    name = factor.reads[0]
    if len(factor.reads) > 1 or not (levels := model.predictors[name].levels):
        return (), np.empty((0, 0))
    rows = pd.DataFrame({name: checked_values(model.predictors[name], levels)})
    return tuple(levels), part.design.factor_columns(factor, reduced, rows)


def _baseline(model: Regression, part: Part, term: str) -> Any:
    """The one level that has no column, in a term with a column for each of the others."""
    factors = next(part.design.products(term)).factors
    if len(factors) != 1:
        return None
    levels, columns = _coding(model, part, *factors[0])
    has_column = columns.any(axis=1)
    is_dummy = np.isin(columns, (0, 1)).all() and (columns.sum(axis=0) == 1).all()
    return levels[has_column.argmin()] if is_dummy and (~has_column).sum() == 1 else None


def _levels(model: Regression, part: Part, term: str) -> Iterator[dict[str, Any]]:
    """For each column of a term, the levels that it sets against their predictors' first."""
    design = part.design

    def by_column(factor: Factor, reduced: bool) -> list[dict[str, Any]]:
        levels, columns = _coding(model, part, factor, reduced)
        if levels and np.array_equal(columns, np.eye(len(levels))[:, 1:]):
            return [{factor.reads[0]: level} for level in levels[1:]]
        return [{}] * design.factor_columns(factor, reduced, design.example).size

    for _, _, factors in design.products(term):
        for each in product(*(by_column(*own) for own in reversed(factors))):
            yield dict(ChainMap(*each))


def _in_words(name: str) -> str:
    """ "age:sex[T.male]" as "age × sex = male". What is inside brackets stays as typed."""
    pieces = re.split(r"(\[T\..*?\](?=:|$))", name)
    return "".join(
        f" = {piece[3:-1]}"
        if at % 2
        else re.sub(r"\bC\((.*?)(, (contr|levels|Treatment).*)?\)$", r"\1", piece).replace(
            ":", " × "
        )
        for at, piece in enumerate(pieces)
    )

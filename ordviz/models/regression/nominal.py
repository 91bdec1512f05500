"""Nominal terms, which have an effect at each threshold: their columns, and their refusals."""

import numpy as np
import pandas as pd

from ordviz.core.algebra.whitening import Whitening, whiten
from ordviz.core.arrays import Flags, Floats
from ordviz.core.regression.nominal import BadGap
from ordviz.data.formulas.observations import Observations
from ordviz.errors import DataError, listing

_MOST_COEFFICIENTS = 1000


def whitened_from(data: Observations, x: Whitening, cuts: int) -> Floats:
    """The p × m matrix that takes the whitened location columns to whitened nominal ones."""
    own = data.nominal_columns
    if not own:
        return np.empty((len(x.centre), 0))
    if len(own) * cuts > _MOST_COEFFICIENTS:
        raise DataError(
            f"nominal= needs {len(own) * cuts:,} coefficients, and the limit is "
            f"{_MOST_COEFFICIENTS:,}. Pool some levels or answers, or use scale= instead."
        )
    if both := [term for term in data.nominal if term in data.scale.design.terms]:
        raise DataError(
            f"{listing(both)} is in both nominal= and scale=. Its own thresholds already give it "
            "its own spread, so remove it from scale=."
        )
    return np.linalg.inv(x.matrix)[:, own] @ whiten(data.location.matrix[:, own]).matrix


def explain(gap: BadGap, data: Observations, row: pd.DataFrame, used: Flags) -> str:
    """Why there is no fit, at one row of the data."""
    answers = [answer for answer, is_used in zip(data.categories, used, strict=True) if is_used]
    if gap.crosses:
        problem = f"{_crossing(answers[gap.category])}: too few there gave that answer"
    else:
        around = listing(answers[gap.category - 1 : gap.category + 2])
        problem = f"a threshold has no usable estimate: almost nobody there gave one of {around}"
    return (
        f"With nominal={listing(data.nominal)}, at {_where(data, row)}, {problem}. Merge that "
        "answer with a neighbour in order=, pool levels, or move the term to the formula or scale=."
    )


def cannot_predict(data: Observations, row: pd.DataFrame | None, category: int) -> str:
    """Why there is no prediction at a row."""
    where = (
        f"these values of {listing(data.nominal_predictors)}" if row is None else _where(data, row)
    )
    return (
        f"At {where}, {_crossing(data.categories[category])}. Keep to values like those in the "
        f"data, or take {listing(data.nominal)} out of nominal=."
    )


def refuse_latent(data: Observations, predictor: str, what: str, instead: str) -> None:
    """Raise if a predictor moves the thresholds, and so has no one effect on the latent line."""
    if predictor in data.nominal_predictors:
        raise DataError(
            f"{what} needs {predictor!r} to move people along the latent line, but in nominal= it "
            f"moves each threshold by itself. Use {instead}."
        )


def _crossing(answer: object) -> str:
    return f"the thresholds around {listing([answer])} cross, so its probability is below 0"


def _where(data: Observations, row: pd.DataFrame) -> str:
    values = {name: row[name].tolist()[0] for name in data.nominal_predictors}
    return " and ".join(
        f"{name} = {f'{x:.6g}' if isinstance(x, float) else listing([x])}"
        for name, x in values.items()
    )

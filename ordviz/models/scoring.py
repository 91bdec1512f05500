"""The numbers that answers count as, in mean scores and as the unit of the latent line."""

import math
from collections.abc import Hashable, Sequence
from numbers import Real

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.data.answers.numbering import leading_numbers


def answer_scores(categories: Sequence[Hashable]) -> Floats:
    """The answers themselves if they are rising numbers, and otherwise 1 to K.

    Labels count too where their numbers go up in ones, as in "0 = never", "1 = rarely". So do
    words among such numbers, as at the ends of a scale.

    Examples
    --------
    >>> answer_scores([0, 5, 10]).tolist(), answer_scores(["low", "high"]).tolist()
    ([0.0, 5.0, 10.0], [1.0, 2.0])
    >>> answer_scores(["Not at all", 1, 2, "Very"]).tolist()
    [0.0, 1.0, 2.0, 3.0]
    """
    places = np.arange(1.0, len(categories) + 1)
    numbers = np.array([_as_number(category) for category in categories])
    if (numbers[1:] > numbers[:-1]).all():
        return numbers
    for given in (numbers, leading_numbers(categories) or np.nan):
        shifts = given - places
        shifts = shifts[~np.isnan(shifts)]
        if len(shifts) > 1 and (shifts == shifts[0]).all():
            return places + shifts[0]
    return places


def midpoints(scores: Floats) -> Floats:
    """Where the K − 1 thresholds would lie if latent values were rounded to the nearest score."""
    return (scores[:-1] + scores[1:]) / 2


def _as_number(label: Hashable) -> float:
    return float(label) if isinstance(label, Real) and abs(float(label)) < 1e15 else math.nan

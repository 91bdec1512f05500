"""What may be concluded of one group against another, in the words that charts and reports use."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ordviz.data.design.wording import Design


def too_few(design: Design) -> str:
    """The headline in place of a conclusion about groups that are too small."""
    return f"Too few {design.units}{' answered' * (design.unit == 'person')} for a conclusion."


def leads(lower: ArrayLike, upper: ArrayLike) -> np.ndarray:
    """The side of 50% on which each win probability's interval lies, or "undecided".

    Examples
    --------
    >>> leads([0.6, 0.4, 0.1], [0.8, 0.7, 0.3]).tolist()
    ['higher', 'undecided', 'lower']
    """
    is_below = np.where(np.less(upper, 0.5), "lower", "undecided")
    return np.where(np.greater(lower, 0.5), "higher", is_below)


def lead_sentence(a: str, b: str, lead: str) -> str:
    """What the answers show, given the observed lead of `a` over `b`."""
    if lead == "undecided":
        return f"The answers show no clear lead for {a} or {b}."
    return f"{a} tends to give {lead} answers than {b}."


def extrapolation_mark(ends: Sequence[str]) -> str:
    """What follows a verdict whose checks at these ends lie past the outermost threshold."""
    if len(ends) == 2:
        return " (the checks at both ends are extrapolated)"
    return f" (the check at the {ends[0]} end is extrapolated)" if ends else ""

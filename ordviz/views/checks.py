"""Checking the options of a view, so that a bad one is named in a DataError."""

import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ordviz.errors import DataError
from ordviz.frozen import FrozenMapping

Window = tuple[float, float]
Pair = tuple[Hashable, Hashable]


def checked_window(window: Any) -> Window:
    """The two ends of an axis."""
    ends = list(window) if isinstance(window, list | tuple | np.ndarray) else []
    are_numbers = len(ends) == 2 and all(isinstance(end, Real) for end in ends)
    if not are_numbers or not -math.inf < ends[0] < ends[1] < math.inf:
        raise DataError(f"window must be the two ends of the axis, lowest first, not {window!r}.")
    return float(ends[0]), float(ends[1])


def two_groups(pair: Any, groups: Sequence[Hashable]) -> Pair:
    """The value of `pair=`, if it is two different labels. `groups` gives the example."""
    labels = list(pair) if isinstance(pair, list | tuple) else []
    if len(labels) != 2 or not all(isinstance(g, Hashable) for g in labels) or pair[0] == pair[1]:
        raise DataError(f"pair must be two different groups, such as {groups[:2]!r}.")
    return labels[0], labels[1]


def named_groups(groups: Any) -> tuple[Hashable, ...]:
    """The value of `groups=`, if it is a list with no repeats."""
    is_list = isinstance(groups, Collection) and not isinstance(groups, str | Mapping)
    chosen = tuple(groups) if is_list and all(isinstance(g, Hashable) for g in groups) else ()
    if not 0 < len(set(chosen)) == len(chosen):
        raise DataError(f"groups must be a list of different groups, not {groups!r}.")
    return chosen


def frozen(value: Any) -> Any:
    """A list as a tuple, so that a state shares nothing that its caller could change."""
    if isinstance(value, Mapping):
        return FrozenMapping({key: frozen(x) for key, x in value.items()})
    return tuple(map(frozen, value)) if isinstance(value, list | np.ndarray | pd.Series) else value

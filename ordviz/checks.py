"""Checking an argument, so that a bad one is named in a DataError."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, TypeVar

from ordviz.errors import DataError, listing

T = TypeVar("T")


def one_of(option: str, value: T, allowed: Collection[Any]) -> T:
    """The value of an option, if it is allowed."""
    if getattr(value, "ndim", 0) or value not in list(allowed):
        raise DataError(f"{option} must be one of {listing(list(allowed), 20)}, not {value!r}.")
    return value


def whole_number(option: str, value: Any, least: int, most: int) -> int:
    """The value of an option, if it is a whole number within these bounds."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise DataError(f"{option} must be a whole number from {least} to {most:,}, not {value!r}.")
    return int(value)


def number_within(option: str, value: Any, low: float, high: float) -> float:
    """The value of an option, if it is a number within these bounds."""
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise DataError(f"{option} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)


def above_zero(option: str, value: Any) -> float:
    """The value of an option, if it is a finite number above 0."""
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise DataError(f"{option} must be a number above 0, not {value!r}.")
    return float(value)


def checked_seed(seed: Any) -> int:
    return whole_number("seed", seed, 0, 2**63)

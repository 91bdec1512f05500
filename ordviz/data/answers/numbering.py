"""The numbers that labels start with, and whether those settle an order."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from ordviz.data import labels as lb
from ordviz.data.answers.codes import standing_apart
from ordviz.data.answers.vocabulary import words

_FIGURE = r"\d+(?:[.,'’]\d+| \d{3}(?!\d))*"
_NUMBERED = re.compile(
    rf"(?P<bound>[<>≤≥]?)=? ?(?:R?\$|[€£(\[])? ?(?P<sign>[-−+]?)(?P<figure>{_FIGURE})(?P<rest>.*)"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*")
_DATE_OR_TIME = re.compile(r"[/:]\d|-\d+-\d")
_NAMES_A_CODE = re.compile(r"[.)\]] | ?[=:]| ?[-–] ?[^\W\d]| \(")
_RANGE_END = re.compile(rf" ?(?:[-–]|\w+ ) ?[$€£]?({_FIGURE})")
_NUDGES = {"<": -0.25, "≤": -0.25, "": 0, "≥": 0, ">": 0.25}
_TOP_OF_SLIDERS = 100


class _Reading(NamedTuple):
    number: float
    unit: frozenset[str] = frozenset()  # the words that follow it, unless they name a code
    is_band: bool = False


def leading_numbers(labels: Sequence[Any]) -> list[float] | None:
    """The number that each label starts with, or None unless those settle the order.

    Examples
    --------
    >>> leading_numbers(["500 - 999 €", "1.000 - 1.999 €", "2k €"])
    [500.0, 1000.0, 2000.0]
    >>> leading_numbers(["3 days", "2 weeks"]) is None
    True
    """
    if not any(isinstance(label, str) for label in labels):
        are_numbers = all(isinstance(x, int | float) and math.isfinite(x) for x in labels)
        return list(labels) if are_numbers else None
    readings = _read_all(labels)
    if readings is None or lb.telling_version(x for x in labels if isinstance(x, str)):
        return None
    numbers = [reading.number for reading in readings]
    is_settled = len(set(numbers)) == len(numbers) and (_one_unit(readings) or _codes(readings))
    return numbers if is_settled else None


def is_code(label: Any) -> bool:
    """Whether a label's number is a step on a scale ("4", "5 = best"), not an amount ("18–29")."""
    if not isinstance(label, str):
        return True
    readings = None if lb.is_padded(label) else _read_all([label])
    return readings is not None and not (readings[0].is_band or readings[0].unit & _units())


def _read_all(labels: Sequence[Any]) -> list[_Reading] | None:
    matches = {x: _NUMBERED.fullmatch(x) for x in labels if isinstance(x, str)}
    if not all(matches.values()):
        return None
    # 1.000 is a thousand, unless a figure such as 0.5 shows what its mark is for.
    figures = [match["figure"] for match in matches.values() if match]
    figures += [str(label) for label in labels if isinstance(label, float)]
    decimal = {x.rstrip("0123456789")[-1:] for x in figures if not _THOUSANDS.fullmatch(x)}
    readings = []
    for label in labels:
        if match := matches.get(label):
            reading = _read(match, decimal)
        else:
            is_number = isinstance(label, int | float) and math.isfinite(label)
            reading = _Reading(label) if is_number else None
        if reading is None:
            return None
        readings.append(reading)
    return readings


def _read(match: re.Match[str], decimal: set[str]) -> _Reading | None:
    number, rest = _value(match["figure"], decimal), match["rest"]
    if number is None or _DATE_OR_TIME.match(rest):
        return None
    number *= -1 if match["sign"] in ("-", "−") else 1
    if _NAMES_A_CODE.match(rest) and not match["bound"]:
        return _Reading(number)
    said = re.findall(r"[^\W\d]+", lb.unaccented(rest))
    end = _RANGE_END.match(rest)
    thousand, bounds = words("thousand"), words("range_words")
    in_thousands = not thousand.isdisjoint(said)
    # The k of "1-5k" is the start's too. That of "500-1k" is not.
    if in_thousands and (number <= (_value(end[1], decimal) or 0) if end else said[0] in thousand):
        number *= 1000
    is_band = bool(match["bound"] or end or in_thousands or re.match(r" ?[+%€£$]", rest))
    is_band |= bool(_THOUSANDS.fullmatch(match["figure"]))
    is_band |= bool(said) and (bounds.issuperset(said[:2]) or bounds.issuperset(said[-2:]))
    unit = frozenset(_singular(word) for word in said if word not in bounds | thousand)
    return _Reading(number + _NUDGES[match["bound"]], unit, is_band)


def _value(figure: str, decimal: set[str]) -> float | None:
    whole, mark, fraction = figure, "", ""
    if (split := re.fullmatch(r"(.*)([.,])(\d+)", figure)) and split[2] in decimal:
        whole, mark, fraction = split.groups()
    if not (whole.isdecimal() or (_THOUSANDS.fullmatch(whole) and not (mark and mark in whole))):
        return None
    number = float(re.sub(r"\D", "", whole) + "." + fraction)
    return number if math.isfinite(number) else None


def _singular(word: str) -> str:
    return word[:2] + word[2:].rstrip("sen")


@cache
def _units() -> frozenset[str]:
    return frozenset(map(_singular, words("units")))


def _one_unit(readings: list[_Reading]) -> bool:
    """Whether all count the same thing. A 0 needs no unit, and an open top band may name it."""
    units = [reading.unit for reading in sorted(readings, key=lambda x: x.number) if reading.number]
    is_open = max(readings, key=lambda x: x.number).is_band
    return len(set(units)) <= 1 or (is_open and not any(units[:-1]))


def _codes(readings: list[_Reading]) -> bool:
    """Whether the words name steps, as in "1 low, 2 mid": the numbers then count up in ones."""
    if any(x.unit & _units() or x.number % 1 for x in readings):
        return False
    numbers = {reading.number for reading in readings}
    steps = numbers - standing_apart(list(numbers))
    has_bare_steps = any(not reading.unit for reading in readings)
    return max(steps) <= _TOP_OF_SLIDERS if has_bare_steps else max(steps) - min(steps) < len(steps)

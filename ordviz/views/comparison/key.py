"""Naming the answers: in a key to their colours, along an axis, or by a number that stands in."""

import math
from collections.abc import Hashable
from functools import lru_cache
from numbers import Real

from ordviz.drawing.chart import TICK_SIZE, Axis, Box, Chart, category_axis
from ordviz.drawing.marks import Bar, Text
from ordviz.drawing.spacing import thin_out
from ordviz.drawing.text import number, tell_apart, text_width
from ordviz.drawing.theme import text_color_on
from ordviz.models.roll import Roll
from ordviz.models.scoring import answer_scores
from ordviz.views.memory import remembered

KEY_LINE = 18
_MOST_SWATCHES = 14


@remembered
def answer_codes(figures: Roll) -> tuple[str, ...]:
    """What stands for each answer where its words do not fit: its score, so 0 to 10 stay that."""
    scores = answer_scores(figures.categories).tolist()
    return tuple(
        str(answer) if _is_number(answer) else number(score, 6, trim=True)
        for answer, score in zip(figures.categories, scores, strict=True)
    )


def _is_number(answer: Hashable) -> bool:
    return isinstance(answer, Real) and not isinstance(answer, bool)


@remembered
def _labels(figures: Roll, width: float, is_numbered: bool) -> tuple[str, ...]:
    labels = tell_apart(tuple(map(str, figures.categories)), width - 22 * is_numbered, 13)
    codes, places = answer_codes(figures), map(str, range(1, len(labels) + 1))
    # Only where the answers count up by themselves are their codes not 1 to K.
    if not is_numbered or codes != tuple(places) or codes == labels:
        return labels
    return tuple(
        label if label.split()[:1] == [code] else f"{code} {label}"
        for code, label in zip(codes, labels, strict=True)
    )


@lru_cache(maxsize=64)
def _flowed(labels: tuple[str, ...], width: float) -> list[tuple[float, int]]:
    """The left edge and the line of each entry."""
    places, x, line = [], 0.0, 0
    for label in labels:
        wide = 17 + text_width(label, 13)
        if x and x + wide > width + 1:
            x, line = 0, line + 1
        places.append((x, line))
        x += wide + 11
    return places


def _entries(figures: Roll, width: float, is_numbered: bool) -> tuple[str, ...]:
    return _labels(figures, min(width - 17, 200), is_numbered)


def _whole_lines(figures: Roll, width: float, is_numbered: bool) -> float:
    if len(figures.categories) > _MOST_SWATCHES:
        return math.inf
    return _flowed(_entries(figures, width, is_numbered), width)[-1][1] + 1


def _is_plain(figures: Roll) -> bool:
    return answer_codes(figures) == tuple(map(str, figures.categories))


def key_lines(figures: Roll, width: float, is_numbered: bool) -> int:
    """The lines that a key would like. Numbers, and a great many answers, make do with one."""
    lines = _whole_lines(figures, width, is_numbered)
    return 1 if math.isinf(lines) or _is_plain(figures) else int(lines)


def answer_key(chart: Chart, area: Box, figures: Roll, is_numbered: bool) -> None:
    """A swatch and a label for each answer or, if the area is too low, a strip with named ends."""
    if _whole_lines(figures, area.width, is_numbered) * KEY_LINE > area.height:
        _strip(chart, area, figures, is_numbered)
        return
    labels = _entries(figures, area.width, is_numbered)
    for k, (left, line) in enumerate(_flowed(labels, area.width)):
        x, y = area.left + left, area.top + 8 + KEY_LINE * line
        chart.notes += [
            Bar(x, x + 13, y - 6, y + 7, chart.palette[k], tip=str(figures.categories[k])),
            Text(x + 17, y, labels[k], size=13, align="left"),
        ]


def _strip(chart: Chart, area: Box, figures: Roll, is_numbered: bool) -> None:
    codes, y = answer_codes(figures), area.top + 8
    is_plain = _is_plain(figures)
    is_coded = is_numbered or is_plain
    step = min(26 if is_coded else 13, area.width * (1 if is_plain else 0.4) / len(codes))
    is_coded = is_coded and max(text_width(code, 12) for code in codes) + 2 <= step
    if is_plain and not is_coded:
        step = min(13, 0.5 * area.width / len(codes))
    left = area.left
    if not (is_plain and is_coded):
        room = (area.width - step * len(codes)) / 2 - 5
        low, *_, high = _labels(figures, room, is_numbered and not is_coded)
        left += text_width(low, 13) + 5
        chart.notes += [
            Text(area.left, y, low, size=13, align="left"),
            Text(left + step * len(codes) + 5, y, high, size=13, align="left"),
        ]
    for k, fill in enumerate(chart.palette):
        x = left + k * step
        chart.notes.append(Bar(x, x + step, y - 7, y + 8, fill, tip=str(figures.categories[k])))
        if is_coded:
            chart.notes.append(Text(x + step / 2, y, codes[k], text_color_on(fill), 12))


@remembered
def answer_axis(figures: Roll, width: float, lines: int) -> Axis:
    """The answers at 0, 1, 2…: in words if those fit and differ, or else by their codes."""
    labels, codes = tuple(map(str, figures.categories)), answer_codes(figures)
    axis = category_axis(labels, width, lines=lines)
    if not axis.title and len({label for _, label in axis.ticks}) == len(labels):
        return axis
    centres = [(k + 0.5) * width / len(codes) for k in range(len(codes))]
    widest = max(text_width(code, TICK_SIZE) for code in codes)
    kept = thin_out(centres, [widest + 3] * len(codes))
    ticks = tuple((k, codes[k]) for k in kept if centres[k] + widest / 2 < width + 8)
    title = f"{codes[0]} = {labels[0]}, {codes[-1]} = {labels[-1]}"
    if text_width(title, 14) > width:
        title = "Answers, lowest first"
    return Axis(axis.start, axis.end, ticks, "" if _is_plain(figures) else title, line=False)

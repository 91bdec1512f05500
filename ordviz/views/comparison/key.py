"""Naming the answers: a key to their colours."""

import math
from functools import lru_cache

from ordviz.drawing.chart import Box, Chart
from ordviz.drawing.labels import answer_codes
from ordviz.drawing.marks import Bar, Text
from ordviz.drawing.text import tell_apart, text_width
from ordviz.drawing.theme import text_color_on
from ordviz.models.roll import Roll
from ordviz.views.memory import remembered

KEY_LINE = 18
_MOST_SWATCHES = 14


@remembered
def _labels(figures: Roll, width: float, is_numbered: bool) -> tuple[str, ...]:
    labels = tell_apart(tuple(map(str, figures.categories)), width - 22 * is_numbered, 13)
    codes, places = answer_codes(figures.categories), map(str, range(1, len(labels) + 1))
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
    return answer_codes(figures.categories) == tuple(map(str, figures.categories))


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
    codes, y = answer_codes(figures.categories), area.top + 8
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

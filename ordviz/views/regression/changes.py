"""A regression view's main figures at the pin and now, with the difference."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ordviz.drawing.chart import TITLE_ROOM, Box, Chart, Room
from ordviz.drawing.layout import Heights, Part
from ordviz.drawing.marks import Line, Text
from ordviz.drawing.text import percent, tell_apart, text_width
from ordviz.views.scenario.changes import Change

_LINE, _GAP, _LEAST_COLUMN = 18, 24, 290
_MOST_LINES = 9  # which fit the smallest page


class Figure(NamedTuple):
    """Two values, and each as its picture writes it. The first is NaN if the pin has none."""

    label: str
    change: Change
    before: str
    after: str

    @classmethod
    def of(cls, label: str, change: Change, write: Callable[[float], str]) -> "Figure":
        return cls(label, change, write(change.before), write(change.after))

    @classmethod
    def of_share(cls, label: str, before: float, after: float, decimals: int = 0) -> "Figure":
        change = Change(100 * before, 100 * after, decimals, "%")
        return cls(label, change, percent(before, decimals), percent(after, decimals))

    @property
    def size(self) -> float:
        size = abs(self.change.after - self.change.before)
        return 0.0 if math.isnan(size) else size

    @property
    def words(self) -> str:
        if math.isnan(self.change.before + self.change.after):
            return f"{self.before} → {self.after}"
        return f"{self.before} → {self.after} {self.change.words()[1]}"


def changes_part(room: Room, figures: Sequence[Figure], controls: tuple[str, ...]) -> Part:
    """A table of the figures. Where they do not all fit, it keeps those that changed most."""

    def grid(width: float) -> tuple[int, int]:
        columns = max(min(int((width + _GAP) // (_LEAST_COLUMN + _GAP)), len(figures)), 1)
        lines = math.ceil(len(figures) / columns)
        return columns, min(lines, _MOST_LINES) if room.is_tight else lines

    def heights(width: float) -> Heights:
        height = TITLE_ROOM + _LINE * grid(width)[1]
        return height, height

    def draw(chart: Chart, box: Box) -> None:
        columns, lines = grid(box.width)
        by_size = sorted(figures, key=lambda x: -x.size)
        kept = [x for x in figures if any(x is other for other in by_size[: columns * lines])]
        cut = f"top {len(kept)} of {len(figures)}" if len(kept) < len(figures) else ""
        area = chart.titled(box, f"Since the pin: {cut or 'before → after'}")
        width, texts = (area.width + _GAP) / columns - _GAP, [x.words for x in kept]
        left = width - max(text_width(text, 13, True) for text in texts) - 8
        labels = tell_apart(tuple(x.label for x in kept), left // 10 * 10, 13)
        for at, (label, text) in enumerate(zip(labels, texts, strict=True)):
            x = area.left + at // lines * (width + _GAP)
            y, is_same = area.top + (at % lines + 0.5) * _LINE, text.endswith("(0)")
            chart.notes += [
                Line([x, x + width], y - _LINE / 2, "grid", 1),
                Text(x, y, label, size=13, align="left"),
                Text(x + width, y, text, "muted" if is_same else "ink", 13, "right", not is_same),
            ]

    return Part("changes", "Since the pin", draw, heights, controls=controls, is_extra=True)

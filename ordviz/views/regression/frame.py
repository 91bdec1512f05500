"""What stands around a regression's panels: who is behind them, and the names of the answers."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ordviz.drawing.chart import LEAST_SIZE, TITLE_ROOM, Axis, Box, Chart, Room, title_offset
from ordviz.drawing.labels import wrapped_apart
from ordviz.drawing.layout import Heights, Part
from ordviz.drawing.marks import Bar, Line, Text
from ordviz.drawing.spacing import standing_aside
from ordviz.drawing.text import tell_apart, text_width, wrap_within

LINE = 15  # pixels for one line of a label
OVER_PLOT = 22  # pixels for the values along a plot's top edge
_LEADER = 16
_KEY_LINE, _KEY_LINES, _SWATCH = 17, 2, 16
_WIDEST_NAME = 130


class Heading(NamedTuple):
    """A part's title, and small print that stands beside it or else under it."""

    title: str
    aside: str = ""

    def _lines_under(self, width: float) -> tuple[str, ...]:
        needed = text_width(self.title, 14, True) + 10 + text_width(self.aside, LEAST_SIZE)
        return wrap_within(self.aside, width, 2, LEAST_SIZE) if needed > width else ()

    def height(self, width: float) -> float:
        return TITLE_ROOM + LINE * len(self._lines_under(width))

    def write(self, chart: Chart, box: Box) -> Box:
        """Returns what is left of the box."""
        chart.titled(box, self.title)
        lines, y = self._lines_under(box.width), box.top + 11
        for at, line in enumerate(lines, 1):
            chart.notes.append(Text(box.left, y + at * LINE, line, "muted", LEAST_SIZE, "left"))
        if self.aside and not lines:
            # Next to the title and not at the far edge, which a user's own axes may not reach.
            x = box.left + text_width(self.title, 14, True) + 10
            chart.notes.append(Text(x, y, self.aside, "muted", LEAST_SIZE, "left"))
        return box.inset(top=self.height(box.width))


def plot_part(
    name: str,
    room: Room,
    heading: Heading,
    draw: Callable[[Chart, Box], None],
    controls: tuple[str, ...],
) -> Part:
    """A part that is one plot along a predictor, which `draw` puts under the heading."""

    def heights(width: float) -> Heights:
        return heading.height(width) + (176 if room.is_tight else 260), 450

    def whole(chart: Chart, box: Box) -> None:
        draw(chart, heading.write(chart, box))

    return Part(name, heading.title, whole, heights, controls=controls)


def above_axis(box: Box, x: Axis) -> Box:
    """A box less the room for its horizontal axis's ticks and title."""
    return box.inset(bottom=title_offset(x) + 18)


class Names:
    """The answers' names: at the right of a plot, or in a key under it where width is scarce."""

    def __init__(self, labels: Sequence[Any], colors: Sequence[str], area: Box) -> None:
        self.labels, self.colors, self.area = tuple(map(str, labels)), colors, area
        self.widest = max(text_width(label, 13) for label in self.labels) + 1
        self.is_key = area.width < 420 and self.widest > 30

    @property
    def rest(self) -> Box:
        """What they leave of the area."""
        if self.is_key:
            return self.area.inset(right=8, bottom=_KEY_LINE * self._key_grid()[0] + 2)
        return self.area.inset(right=min(self.widest, _WIDEST_NAME) + _LEADER)

    def write(self, chart: Chart, plot: Box, heights: Sequence[float]) -> None:
        """`heights` are the pixels at the plot's right edge from which leaders run."""
        if self.is_key:
            self._write_key(chart)
            return
        most = 2 if 2 * LINE * len(self.labels) < plot.height * 0.75 else 1
        lines = wrapped_apart(self.labels, min(self.widest, _WIDEST_NAME), most)
        sizes = [LINE * len(own) - 1.0 for own in lines]
        # From the top down, so that of two at one height the higher answer stands above.
        placed = standing_aside(heights[::-1], sizes[::-1], plot.top - 7, plot.bottom + 7)
        x = [plot.right, plot.right + 8, plot.right + _LEADER - 3]
        for k, y in ((len(lines) - 1 - at, y) for at, y in placed):
            chart.notes.append(Line(x, [heights[k], y, y], self.colors[k], 2, tip=self.labels[k]))
            for i, line in enumerate(lines[k]):
                own = y + (i - (len(lines[k]) - 1) / 2) * (LINE - 1)
                chart.notes.append(Text(plot.right + _LEADER, own, line, size=13, align="left"))

    def _key_grid(self) -> tuple[int, int]:
        """Its lines and columns. Of too many answers, it names some from each end to the other."""
        count, widest = len(self.labels), self.widest * LEAST_SIZE / 13 + _SWATCH + 4
        if widest * count <= self.area.width:
            return 1, count
        most = int(self.area.width // min(widest, 78))
        return _KEY_LINES, min(math.ceil(count / _KEY_LINES), most)

    def _write_key(self, chart: Chart) -> None:
        (lines, columns), count = self._key_grid(), len(self.labels)
        width = self.area.width / columns
        names = tell_apart(self.labels, width - _SWATCH - 3, LEAST_SIZE)
        shown = np.linspace(0, count - 1, min(count, lines * columns)).round().astype(int)
        for at, k in enumerate(shown.tolist()):
            x = self.area.left + at % columns * width
            y = self.area.bottom - (lines - at // columns - 0.5) * _KEY_LINE
            chart.notes += [
                Bar(x, x + 12, y - 6, y + 6, self.colors[k], tip=self.labels[k]),
                Text(x + _SWATCH, y, names[k], size=LEAST_SIZE, align="left"),
            ]

"""A chart: a headline over panels of marks, laid out in pixels and ready for either painter."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from ordviz.drawing.marks import Align, Mark, Text
from ordviz.drawing.text import number, shorten, text_width, wrap, wrap_label, wrap_within

WIDE, NARROW = 720, 400
MARGIN = 10
TICK_SIZE = 13
TICK_GAP = 7  # from a panel's edge to its tick labels
LEADING = 1.25
QUARTER_TICKS = tuple((k / 4, f"{25 * k}%") for k in range(5))


class Box(NamedTuple):
    """A rectangle in pixels, measured from the top left of the page."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height


@dataclass(frozen=True)
class Axis:
    """From ``start`` at the left or bottom to ``end``. A tick label may hold line breaks."""

    start: float
    end: float
    ticks: Sequence[tuple[float, str]] = ()
    title: str = ""
    grid: bool = False
    line: bool = True  # the axis line and tick marks, drawn when there are ticks


@lru_cache(maxsize=256)
def number_axis(
    start: float,
    end: float,
    title: str = "",
    *,
    most: int = 7,
    grid: bool = False,
    label: Callable[[float], str] | None = None,
) -> Axis:
    """An axis with at most ``most`` ticks at round numbers."""
    low, high = sorted((start, end))
    values = MaxNLocator(most - 1, steps=[1, 2, 5, 10]).tick_values(low, high)
    slack = (high - low) * 1e-9
    inside = [float(value) for value in values if low - slack <= value <= high + slack]
    decimals = next(
        (d for d in range(12) if all(abs(round(v, d) - v) <= slack for v in inside)), 12
    )
    write = label or (lambda value: number(value, decimals))
    return Axis(start, end, tuple((value, write(value)) for value in inside), title, grid)


def most_ticks(start: float, end: float, width: float, gap: float = 8) -> int:
    """How many ticks a horizontal `number_axis` can have, with ``gap`` pixels between labels."""
    longest = max(text_width(label, TICK_SIZE) for _, label in number_axis(start, end).ticks)
    return min(max(int(width / (longest + gap)), 2), 7)


@lru_cache(maxsize=64, typed=True)
def category_axis(labels: tuple[str, ...], width: float, title: str = "", lines: int = 2) -> Axis:
    """A horizontal axis with one label under each of 0, 1, 2…, or numbers where none would fit."""
    room = width / len(labels) - 2
    wrapped = [wrap_label(label, room, lines, TICK_SIZE) for label in labels]
    cut = any(text_width(word, TICK_SIZE) > room for label in labels for word in label.split())
    if cut and room < 52:
        wrapped = [(str(k + 1),) for k in range(len(labels))]
        ends = (shorten(label, width / 2 - 50, TICK_SIZE) for label in (labels[0], labels[-1]))
        title = f"1 = {next(ends)}, {len(labels)} = {next(ends)}"
    # Where even the numbers would touch, some are left out.
    stride = math.ceil((text_width(str(len(labels)), TICK_SIZE) + 1) / (room + 2)) if cut else 1
    ticks = tuple((k, "\n".join(parts)) for k, parts in enumerate(wrapped))[::stride]
    return Axis(-0.5, len(labels) - 0.5, ticks, title, line=False)


@dataclass
class Panel:
    """Marks on one pair of axes. Ticks and titles lie outside ``box``: leave room for them."""

    box: Box
    x: Axis
    y: Axis
    rows: Sequence[str] = ()  # what stands at y = 0, 1, 2…, so that a ghost can follow its row
    marks: list[Mark] = field(default_factory=list)

    def add(self, *marks: Mark) -> None:
        self.marks.extend(marks)

    @property
    def x_scale(self) -> float:
        """Pixels rightwards for each unit of x."""
        return self.box.width / (self.x.end - self.x.start)

    @property
    def y_scale(self) -> float:
        """Pixels upwards for each unit of y."""
        return self.box.height / (self.y.end - self.y.start)

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        """Where a point lies on the page."""
        return (
            self.box.left + (x - self.x.start) * self.x_scale,
            self.box.bottom - (y - self.y.start) * self.y_scale,
        )

    def inside(self, x: float, label_width: float) -> float:
        """The nearest x at which a centred label stays within the panel."""
        half = label_width / 2 / self.x_scale
        return min(max(x, self.x.start + half), self.x.end - half)


class Chart:
    """One picture. The header keeps its height whatever it says, so nothing jumps in a drag.

    Parameters
    ----------
    width
        ``WIDE`` or ``NARROW``.
    headline, detail
        What the picture shows, in plain words: one sentence, and one or two in smaller type.
    hues
        The colour of each group, in a view that gives each of a few a row.
    """

    def __init__(
        self, width: int, headline: str, detail: str = "", hues: Sequence[str] = ()
    ) -> None:
        self.hues = hues
        self.width, self.headline, self.detail = width, headline, detail
        self.narrow = width < WIDE
        self.panels: list[Panel] = []
        self.header: list[Mark] = []
        self.notes: list[Mark] = []  # marks placed in pixels, over the panels
        first, second = (46, 72) if self.narrow else (28, 38)
        room = width - 2 * MARGIN
        self.header += paragraph(headline, Box(MARGIN, 4, room, first), size=18, bold=True)
        self.header += paragraph(detail, Box(MARGIN, 4 + first, room, second), color="muted")
        self.top = 10 + first + second
        self.height: float = self.top

    def panel(self, box: Box, x: Axis, y: Axis, title: str = "", rows: Sequence[str] = ()) -> Panel:
        """Add a panel, with a title in the 24 pixels above it. The page grows to hold it."""
        self.panels.append(Panel(box, _within_page(x, box, self.width), y, rows))
        if title:
            self.title(title, box.left, box.top - 14, box.width)
        self.reach(box.bottom + title_offset(x) + (20 if x.title else 4))
        return self.panels[-1]

    def title(self, text: str, left: float, y: float, width: float) -> None:
        """Name a part of the page."""
        self.notes.append(Text(left, y, shorten(text, width, 14, True), align="left", bold=True))

    def write(
        self,
        text: str,
        box: Box,
        *,
        size: float = 14,
        color: str = "ink",
        bold: bool = False,
        align: Align = "left",
    ) -> None:
        """Add a paragraph. The page grows to hold its box."""
        self.notes += paragraph(text, box, size=size, color=color, bold=bold, align=align)
        self.reach(box.bottom)

    def reach(self, bottom: float) -> None:
        """Make the page at least this tall."""
        self.height = max(self.height, bottom)


def _within_page(axis: Axis, box: Box, width: float) -> Axis:
    """The axis without its last tick, if that label is a number too long to stay on the page."""
    if not (axis.ticks and axis.line):
        return axis
    at, label = axis.ticks[-1]
    centre = box.left + box.width * (at - axis.start) / (axis.end - axis.start)
    half = max(text_width(line, TICK_SIZE) for line in label.split("\n")) / 2
    return axis if centre + half <= width + 1 else replace(axis, ticks=axis.ticks[:-1])


def title_offset(axis: Axis) -> float:
    """Pixels from the bottom of a panel to the top of its horizontal axis's title."""
    lines = max((label.count("\n") + 1 for _, label in axis.ticks), default=0)
    return TICK_GAP + lines * TICK_SIZE * LEADING


def side_title_offset(axis: Axis) -> float:
    """Pixels from the left of a panel to the middle of its vertical axis's title."""
    widest = max((text_width(label, TICK_SIZE) for _, label in axis.ticks), default=0)
    return TICK_GAP + widest + 12


def paragraph(
    text: str,
    box: Box,
    *,
    size: float = 14,
    color: str = "ink",
    bold: bool = False,
    align: Align = "left",
) -> list[Text]:
    """Wrapped text that fits its box: in smaller type if it must, and at worst cut short."""
    while size > 11 and len(wrap(text, box.width, size, bold)) * size * LEADING > box.height:
        size -= 1
    lines = wrap_within(text, box.width, max(int(box.height / (size * LEADING)), 1), size, bold)
    x = {"left": box.left, "center": box.left + box.width / 2, "right": box.right}[align]
    return [
        Text(x, box.top + (i + 0.5) * size * LEADING, line, color, size, align, bold)
        for i, line in enumerate(lines)
    ]

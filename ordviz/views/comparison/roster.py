"""Lists with a row for each group: who is on them, and where each row goes."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.drawing.chart import MARGIN, Axis, Box, Chart, Panel
from ordviz.drawing.marks import Align, Bar, Line, Text
from ordviz.drawing.text import shorten, text_width
from ordviz.models.comparison.figures import GroupFigures
from ordviz.views.comparison.figures import matches
from ordviz.views.memory import remembered

Tick = tuple[float, str]

MOST_ROWS = 60
MOST_IN_ONE_COLUMN = 22
_COLUMN_GAP = 20


class Roster(NamedTuple):
    """Groups' positions from the top down. If `cut`, the middle of the list is left out."""

    rows: list[int]
    cut: bool
    note: str


def roster(figures: GroupFigures, key: Floats, search: str = "", most: int = MOST_ROWS) -> Roster:
    """The groups that a search finds, highest `key` first and NaN last: all, or both ends."""
    order, found = np.argsort(-key, kind="stable"), matches(figures, search)
    term, total, note = shorten(search, 110, 13), len(order), ""
    if found.any():
        order = order[found[order]]
        note = f"“{term}” finds {len(order):,} of the {total:,} groups. "
    elif term:
        note = f"{nothing_found(search)} "
    if len(order) <= most:
        return Roster(order.tolist(), False, note.strip())
    known, end = order[~np.isnan(key[order])], most * 2 // 5
    lacking = len(order) - len(known) if len(known) >= 2 * end else 0
    order = order[: len(order) - lacking]
    note += f"The top {end} and the bottom {end} of {len(order):,} are shown"
    note += f"; {lacking:,} more lack this figure." if lacking else "."
    return Roster([*order[:end].tolist(), *order[-end:].tolist()], True, note)


def nothing_found(search: str) -> str:
    return f"No name holds “{shorten(search, 110, 13)}”."


def columns_for(chart: Chart, listed: Roster) -> int:
    return 1 if chart.narrow or len(listed.rows) <= MOST_IN_ONE_COLUMN else 2


class Row(NamedTuple):
    panel: Panel
    y: int
    group: int  # its position in the figures


class RowList:
    """One panel, or two side by side, with a named row for each group on the roster.

    Parameters
    ----------
    area
        Where it goes. Rows share its height, but never get too thin to read.
    axis
        The horizontal axis for a panel of a given width.
    before, after
        Pixels kept for figures to the left of the names, and to the right of the panel.
    marked
        The colour of each group whose row stands out.
    named
        False for a list that stands beside another, and shares its names.
    fattest
        The most pixels that one row may take.
    """

    def __init__(
        self,
        chart: Chart,
        figures: GroupFigures,
        listed: Roster,
        area: Box,
        axis: Callable[[float], Axis],
        *,
        before: float = 0,
        after: float = 0,
        marked: Mapping[int, str] | None = None,
        named: bool = True,
        fattest: float = 52,
    ) -> None:
        self.chart, self._before, self._after = chart, before, after
        columns = _columns(listed, columns_for(chart, listed))
        slots = len(columns[0])
        self.pitch = min(max(area.height // slots, 16), fattest)
        self.size = 15 if self.pitch >= 30 else 13 if self.pitch >= 17 else 12
        width = (area.width - _COLUMN_GAP * (len(columns) - 1)) / len(columns)
        room = min(_widest_name(figures, self.size) + 2, 0.4 * (width - before - after), 190)
        self._gutter = math.ceil(room) + 8 if named else 0
        self.panels: list[Panel] = []
        self._rows: list[Row] = []
        for at, members in enumerate(columns):
            left = area.left + at * (width + _COLUMN_GAP) + before + self._gutter
            box = Box(left, area.top, width - before - self._gutter - after, slots * self.pitch)
            names = ["" if group is None else figures.names[group] for group in members]
            panel = chart.panel(box, axis(box.width), Axis(slots - 0.5, -0.5), rows=names)
            self.panels.append(panel)
            for y, group in enumerate(members):
                color = marked.get(group) if marked and group is not None else None
                if color and len(marked or ()) < len(listed.rows):
                    band = Bar(panel.x.start, panel.x.end, y - 0.5, y + 0.5, "wash", scaffold=True)
                    panel.add(band)
                if named:
                    name = shorten(names[y], room, self.size, bool(color)) or "⋮"
                    label = Text(panel.x.start, y, name, color or "ink", self.size, "right", dx=-8)
                    label.bold = bool(color)
                    panel.add(label)
                if group is not None:
                    self._rows.append(Row(panel, y, group))

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def rule(self) -> None:
        """A faint line along each row, to lead the eye from a name to a small mark."""
        for panel in self.panels:
            ys = np.repeat([row.y for row in self._rows if row.panel is panel], 3)
            xs = np.resize([panel.x.start, panel.x.end, np.nan], len(ys))
            panel.add(Line(xs, ys, "grid", 1, opacity=0.7, scaffold=True))

    def write_before(self, row: Row, text: str) -> None:
        """A figure, such as a rank, to the left of the name."""
        dx = -self._gutter - 3
        row.panel.add(Text(row.panel.x.start, row.y, text, "muted", self.size, "right", dx=dx))

    def write_after(
        self, row: Row, text: str, dx: float, color: str = "ink", align: Align = "right"
    ) -> None:
        """A figure `dx` pixels to the right of the panel."""
        row.panel.add(Text(row.panel.x.end, row.y, text, color, min(self.size, 14), align, dx=dx))

    def write_within(self, row: Row, text: str) -> None:
        """Words in the place of a row's marks."""
        text = shorten(text, row.panel.box.width - 6, 12)
        row.panel.add(Text(row.panel.x.start, row.y, text, "muted", 12, "left", dx=4, halo=True))

    def heading(self, text: str, dx: float, align: Align = "right", upright: bool = False) -> None:
        """Name the figures that stand `dx` pixels to the right of each panel."""
        for panel in self.panels:
            dy = -4 if upright else -10
            panel.add(
                Text(panel.x.end, -0.5, text, "muted", 12, align, dx=dx, dy=dy, upright=upright)
            )

    def cover(
        self, row: Row, tip: str, pick: tuple[str, str] | None = None, name_only: bool = False
    ) -> None:
        """Make a row answer to the pointer."""
        box = row.panel.box
        left, top = box.left - self._gutter - self._before, box.top + row.y * self.pitch
        right = box.left if name_only else box.right + self._after
        self.chart.notes.append(Bar(left, right, top, top + self.pitch, "none", tip=tip, pick=pick))


def roomy_ticks(wanted: Iterable[Tick], pixels_per_unit: float) -> tuple[Tick, ...]:
    """The ticks whose labels fit, where those wanted first have the better claim."""
    kept: list[Tick] = []
    for at, label in wanted:
        gaps = (abs(at - x) * pixels_per_unit - text_width(label + old, 13) / 2 for x, old in kept)
        if min(gaps, default=math.inf) > 5:
            kept.append((at, label))
    return tuple(sorted(kept))


def whole_width(chart: Chart, top: float, height: float = 445) -> Box:
    """The area of a list that has the page to itself."""
    return Box(MARGIN, top, chart.width - 2 * MARGIN, height)


def _columns(listed: Roster, count: int) -> list[list[int | None]]:
    half = math.ceil(len(listed.rows) / 2)
    first, second = listed.rows[:half], listed.rows[half:]
    if count == 2:
        return [[*first], [*second]]
    return [[*first, *[None] * listed.cut, *second]]


@remembered
def _widest_name(figures: GroupFigures, size: float) -> float:
    # Of all groups, not only those shown, so that panels hold still as rows come and go.
    return max(text_width(name, size, True) for name in figures.names)

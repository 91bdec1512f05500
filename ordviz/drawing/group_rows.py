"""Panels with a row for each of a few groups, named in a gutter or, on a phone, over each row."""

from collections.abc import Sequence
from typing import NamedTuple

from ordviz.drawing.chart import LEAST_SIZE, MARGIN, Axis, Box, Chart, Panel, Room
from ordviz.drawing.layout import Heights
from ordviz.drawing.marks import Text
from ordviz.drawing.text import tell_apart, text_width, wrap

GUTTER = 116  # pixels to the left of a panel, for the groups' labels
_SLIM_GUTTER = 64  # for the names alone, where a phone's rows are too low to have them on top
_LINE = 15
_LEAST_FOR_GUTTER = 400


def head_room(room: Room) -> float:
    """Pixels at the top of each row for its label, where there is no room for a gutter."""
    return _LINE + 2 if room.width < _LEAST_FOR_GUTTER else 0


def rows_heights(room: Room, groups: int, around: float, least: float, best: float) -> Heights:
    """For rows of so many pixels when there are two, and `around` above and below them all."""
    best = max(least, best - 0.2 * best * (groups - 2))
    # Many rows share the height of a few, so that five groups still fit a screen.
    least = max(24, 60 / groups) if room.is_tight else min(least, 170 / groups) + head_room(room)
    return around + groups * least, around + groups * (best + head_room(room))


class Rows(NamedTuple):
    """A panel in which group g's row runs from y = g − ½ at its top to g + ½."""

    panel: Panel
    groups: Sequence[object]
    is_named: bool  # False beside another panel, whose names it shares
    head: float

    @property
    def height(self) -> float:
        """The pixels of a row, less any that its label takes."""
        return self.panel.box.height / len(self.groups) - self.head

    def floor(self, chart: Chart, below: float) -> float:
        """Row g stands on y = g + this, with at least so many pixels under it. y runs downwards."""
        return 0.5 - chart.shared(("floor", len(chart.sections)), -below / self.panel.y_scale)

    def headroom(self, floor: float, above: float) -> float:
        """How far marks may rise from a floor, leaving so many pixels under the row's label."""
        return max(floor + 0.5 + (above + self.head) / self.panel.y_scale, 0.1)

    def label(self, chart: Chart, details: Sequence[Sequence[str]] = ()) -> None:
        """Each group's name in its colour, with as many of its figures as there is room for."""
        if not self.is_named:
            return
        box, details = self.panel.box, details or [()] * len(self.groups)
        height, write = box.height / len(self.groups), _write_over if self.head else _write_beside
        room = box.width * (0.5 if details[0] else 1) if self.head else box.left - MARGIN - 6
        names = tell_apart(tuple(self.groups), room, 13, True)
        for row, (name, color) in enumerate(zip(names, chart.hues, strict=True)):
            area = Box(MARGIN, box.top + row * height, box.width if self.head else room, height)
            write(chart, area, str(self.groups[row]), name, color, details[row])


def rows_box(chart: Chart, area: Box, groups: Sequence[object]) -> Box:
    """An area less the gutter, if it is the first of its line and has one."""
    is_crowded = chart.room.is_tight and area.height < 56 * len(groups) + 48
    gutter = _SLIM_GUTTER * is_crowded if head_room(chart.room) else GUTTER
    return area.inset(left=gutter * (area.left <= MARGIN), right=6)


def rows_panel(chart: Chart, box: Box, x: Axis, groups: Sequence[object], named: bool) -> Rows:
    panel = chart.panel(box, x, Axis(len(groups) - 0.5, -0.5), rows=[str(g) for g in groups])
    return rows_in(chart.room, panel, groups, named)


def rows_in(room: Room, panel: Panel, groups: Sequence[object], named: bool) -> Rows:
    has_gutter = panel.box.left >= MARGIN + _SLIM_GUTTER
    return Rows(panel, groups, named, 0 if has_gutter else head_room(room))


def _fitting(parts: Sequence[str], width: float) -> str:
    """As many of these as fit on one line."""
    pieces = ", ".join(parts).split(", ")
    while pieces and text_width(", ".join(pieces), LEAST_SIZE) > width:
        pieces.pop()
    return ", ".join(pieces)


def _write_over(
    chart: Chart, area: Box, whole: str, name: str, color: str, details: Sequence[str]
) -> None:
    y, used = area.top + 9, text_width(name, 13, True) + 8
    figures = _fitting(details, area.width - used)
    chart.notes += [
        Text(area.left, y, name, color, 13, "left", bold=True, halo=True),
        Text(area.left + used, y, figures, "muted", LEAST_SIZE, "left", halo=True),
    ]


def _write_beside(
    chart: Chart, area: Box, whole: str, name: str, color: str, details: Sequence[str]
) -> None:
    most = max(int(area.height // _LINE), 1)
    size = 15 if text_width(whole, 15, True) <= area.width and most > 2 else 13
    wrapped = wrap(whole, area.width, size, True)
    is_whole = " ".join(wrapped) == " ".join(whole.split()) and len(wrapped) + len(details) <= most
    names = wrapped if is_whole else (name,)
    runs = [[line] for line in details] if len(details) < most else [details][: most - 1]
    figures = [_fitting(run, area.width) for run in runs]
    y = area.top + area.height / 2 - _LINE * (len(names) + len(figures) - 1) / 2
    for at, line in enumerate((*names, *figures)):
        look = (color, size) if at < len(names) else ("muted", LEAST_SIZE + 1)
        if at >= len(names) and text_width(line, LEAST_SIZE + 1) > area.width:
            look = "muted", LEAST_SIZE
        chart.notes.append(Text(area.left, y + at * _LINE, line, *look, "left", at < len(names)))

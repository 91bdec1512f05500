"""Groups as points, with as many of their names as fit without touching."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ordviz.core.arrays import Flags, Floats
from ordviz.drawing.chart import Axis, Box, Chart, Panel, number_axis, side_title_offset
from ordviz.drawing.marks import Dots, Line, Text
from ordviz.drawing.spacing import thin_out
from ordviz.drawing.text import text_width
from ordviz.models.comparison.figures import GroupFigures
from ordviz.views.checks import Window
from ordviz.views.comparison.list_plan import AXIS_ROOM
from ordviz.views.comparison.people import short_names
from ordviz.views.comparison.row_list import roomy_ticks, shared_span
from ordviz.views.comparison.small_print import NOTE_LINE, note_lines

FEW = 12
_MOST_WITH_TIPS = 2_000
_CLOSE = 8.0
# Places to try, nearest first: a direction, and how far from the point the label's edge lies.
_ANGLES = np.radians([0, 180, 90, 270, 35, 145, 325, 215, 65, 115, 295, 245])
_REACH = np.repeat([_CLOSE, 18, 30, 44, 60, 80], len(_ANGLES))
_TOWARDS = np.tile(np.column_stack([np.cos(_ANGLES), -np.sin(_ANGLES)]), (6, 1))


def span_of(chart: Chart, measure: str, values: Floats) -> Window:
    """The least and the most of these values, and of any that are pinned."""
    return shared_span(chart, measure, np.nanmin(values), np.nanmax(values))


def fitted_axis(
    span: Window, title: str, most: int = 7, label: Callable[[float], str] | None = None
) -> Axis:
    """An axis with a margin around a span, even if that is a single value."""
    low, high = span
    size = max(abs(low), abs(high))
    pad = 0.08 * (high - low) if high - low > 1e-7 * size else 0.1 * size or 0.1
    return number_axis(low - pad, high + pad, title, most=most, grid=True, label=label)


def scatter_panel(chart: Chart, area: Box, x: Axis, y: Axis, notes: Sequence[str] = ()) -> Panel:
    """A panel with the ticks that fit, leaving what it can spare for these notes under its axis."""
    lines = min(note_lines(notes, area.width), max(int(0.22 * area.height / NOTE_LINE), 1))
    box = area.inset(side_title_offset(y) + 9, 6, 10, AXIS_ROOM + lines * NOTE_LINE)
    heights = [at * box.height / (y.end - y.start) for at, _ in y.ticks]
    y = replace(y, ticks=tuple(y.ticks[i] for i in thin_out(heights, [16] * len(heights))))
    return chart.panel(
        box, replace(x, ticks=roomy_ticks(x.ticks, box.width / (x.end - x.start))), y
    )


def named_points(
    panel: Panel,
    x: Floats,
    y: Floats,
    figures: GroupFigures,
    tip: Callable[[int], str],
    found: Flags,
    most_names: int,
    has_crosses: bool = False,
) -> int:
    """Draw the points that have both values. Those `found` stand out and are named first.

    Returns how many are named.
    """
    drawn = np.flatnonzero(~np.isnan(x + y))
    count, dimmed = len(drawn), bool(found[drawn].any())
    radius = 6 if count <= FEW else 4 if count <= 100 else 2.6
    opacity = 0.35 if dimmed else 1 if count <= 100 else 0.55
    if count > _MOST_WITH_TIPS:
        panel.add(Dots(x[drawn], y[drawn], "blue", radius, opacity=opacity))
    else:
        for at in drawn[~found[drawn]].tolist():
            panel.add(
                Dots(float(x[at]), float(y[at]), "blue", radius, opacity=opacity, tip=tip(at))
            )
    for at in drawn[found[drawn]][:_MOST_WITH_TIPS].tolist():
        panel.add(Dots(float(x[at]), float(y[at]), "red", max(radius, 5), "diamond", tip=tip(at)))
    pixels = np.array([panel.pixel(x[at], y[at]) for at in drawn.tolist()])
    remoteness = np.hypot(*((pixels - np.median(pixels, axis=0)) / (pixels.std(axis=0) + 1)).T)
    # Where all can be named, the crowded middle chooses first, having the least choice.
    order = np.lexsort((remoteness if count <= most_names else -remoteness, ~found[drawn]))[
        :most_names
    ]
    size = 15 if count <= FEW and panel.box.width > 330 else 12
    taken = np.column_stack([pixels - radius, pixels + radius])
    named, names = 0, short_names(figures, min(panel.box.width / 2, 190), size)
    for point in order.tolist():
        at = int(drawn[point])
        name, bold = names[at], bool(found[at])
        half = np.array([text_width(name, size, bold) / 2 + 1, size * 0.52])
        # A name that was searched for may cover other points, but never another name.
        obstacles = taken[count:] if bold and count > 60 else taken
        if (
            place := _free_place(panel, pixels[point], half, obstacles, radius, has_crosses)
        ) is None:
            continue
        centre, leader = place
        if leader is not None:
            ends = (leader - pixels[point]) / (panel.x_scale, -panel.y_scale) + (x[at], y[at])
            panel.add(Line(ends[:, 0], ends[:, 1], "muted", 0.8, scaffold=True))
            along = np.linspace(leader[0], leader[1], 8)[1:]
            taken = np.vstack([taken, np.column_stack([along - 0.5, along + 0.5])])
        dx, dy = (centre - pixels[point]).tolist()
        color = "red" if bold else "ink"
        panel.add(Text(x[at], y[at], name, color, size, bold=bold, dx=dx, dy=dy, halo=True))
        taken = np.vstack([taken, [*(centre - half), *(centre + half)]])
        named += 1
    return named


def _free_place(
    panel: Panel, point: Floats, half: Floats, taken: Floats, radius: float, aslant: bool
) -> tuple[Floats, Floats | None] | None:
    """The centre of the nearest free place for a label, and a line to it if it is far.

    `aslant` keeps it off any lines that run level or upright through the point.
    """
    reach = _REACH[:, None] + radius - 5
    anchors = point + reach * _TOWARDS
    centres = anchors + half * np.clip(_TOWARDS * 2.5, -1, 1)
    low, high = centres - half, centres + half
    box = panel.box
    near = taken[(abs((taken[:, :2] + taken[:, 2:]) / 2 - point) < (340, 110)).all(axis=1)]
    free = ((low >= box[:2]) & (high <= (box.right, box.bottom))).all(axis=1)
    free &= ~((low[:, None] < near[:, 2:]) & (high[:, None] > near[:, :2])).all(axis=2).any(axis=1)
    free &= (not aslant) | (abs(_TOWARDS).min(axis=1) > 0.5)
    start = point + (radius + 1) * _TOWARDS
    labels = near[near[:, 3] - near[:, 1] > 2 * radius + 0.1]
    for at in np.flatnonzero(free).tolist():
        if _REACH[at] == _CLOSE:
            return centres[at], None
        along = np.linspace(start[at], anchors[at], 12)[:, None]
        if not ((along > labels[:, :2]) & (along < labels[:, 2:])).all(axis=2).any():
            return centres[at], np.array([start[at], anchors[at]])
    return None

"""Panels with a row for each of a few groups, and the labels in the gutter beside them."""

from collections.abc import Sequence

from ordviz.drawing.chart import MARGIN, Axis, Box, Chart, Panel
from ordviz.drawing.marks import Text
from ordviz.drawing.text import text_width, wrap_label

GUTTER = 116  # pixels from the page's edge to the panels, for the groups' labels


def row_height(groups: int) -> float:
    """Pixels for each row: generous for two groups, and enough for three lines of text for five."""
    return max(150 - 22 * groups, 66)


def rows_panel(chart: Chart, box: Box, x: Axis, groups: Sequence[object], title: str = "") -> Panel:
    """A panel in which group g's row runs from y = g − ½ at its top to g + ½."""
    return chart.panel(box, x, Axis(len(groups) - 0.5, -0.5), title, [str(g) for g in groups])


def floor_of(panel: Panel, below: float = 18) -> float:
    """Row g stands on y = g + this, which leaves ``below`` pixels under it. y runs downwards."""
    return 0.5 + below / panel.y_scale


def label_rows(
    chart: Chart, box: Box, groups: Sequence[object], details: Sequence[Sequence[str]]
) -> None:
    """Each group's name in its colour, over a few figures, to the left of its row."""
    room, height = box.left - MARGIN - 4, box.height / len(groups)
    for row, (group, color) in enumerate(zip(groups, chart.hues, strict=True)):
        size = 15 if text_width(str(group), 15, True) <= room else 13
        name = wrap_label(
            group, room, 2 if height > 15 * (len(details[row]) + 2.5) else 1, size, True
        )
        top = box.top + (row + 0.5) * height - 7.5 * (len(details[row]) - len(name) + 1)
        for i, line in enumerate(name, 1 - len(name)):
            chart.notes.append(Text(MARGIN, top - 1 + 15 * i, line, color, size, "left", bold=True))
        for i, line in enumerate(details[row], 1):
            fitting = min(13, round(room / text_width(line, 1), 1))
            chart.notes.append(Text(MARGIN, top + 15 * i, line, "muted", fitting, "left"))


def curves_width(chart: Chart) -> float:
    """The width of a panel that has the gutter to its left, and bars to its right if wide."""
    return chart.width - GUTTER - MARGIN - 6 if chart.narrow else 312


def beside(chart: Chart, box: Box, height: float | None = None) -> Box:
    """The place for a panel to the right of ``box``, or under everything when narrow."""
    height = height or box.height
    if chart.narrow:
        return Box(MARGIN, chart.height + 30, chart.width - 2 * MARGIN, height)
    return Box(box.right + 26, box.top, chart.width - MARGIN - box.right - 26, height)

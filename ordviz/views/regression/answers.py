"""Naming the answers beside a panel."""

from collections.abc import Sequence
from typing import Any

from ordviz.drawing.chart import MARGIN, Box, Chart
from ordviz.drawing.marks import Line, Text
from ordviz.drawing.spacing import spread_out, thin_out
from ordviz.drawing.text import text_width, wrap_label

LINE = 15  # pixels for one line of a label
_LEADER = 16


def names_room(labels: Sequence[Any], narrow: bool) -> float:
    """The pixels to keep free at the right of a panel."""
    widest = max(text_width(str(label), 13) for label in labels)
    return min(widest + 1, 74 if narrow else 130) + _LEADER + MARGIN


def name_answers(
    chart: Chart, box: Box, labels: Sequence[Any], heights: Sequence[float], colors: Sequence[str]
) -> None:
    """Each label to the right of the box, with a leader from the pixel height that it names."""
    room = chart.width - MARGIN - box.right - _LEADER
    most = 2 if 2 * LINE * len(labels) < box.height * 0.75 else 1
    lines = [wrap_label(label, room, most, 13) for label in labels]
    sizes = [LINE * len(own) + 1.0 for own in lines]
    kept = list(range(len(labels)))[::-1] if sum(sizes) < box.height else thin_out(heights, sizes)
    wanted = [heights[k] for k in kept]
    centres = spread_out(wanted, [sizes[k] for k in kept], box.top - 7, box.bottom + 7)
    for k, y in zip(kept, centres, strict=True):
        x = [box.right, box.right + 8, box.right + _LEADER - 3]
        chart.notes.append(Line(x, [heights[k], y, y], colors[k], 2, tip=str(labels[k])))
        for i, line in enumerate(lines[k]):
            offset = (i - (len(lines[k]) - 1) / 2) * LINE
            chart.notes.append(Text(box.right + _LEADER, y + offset, line, size=13, align="left"))

"""What stands around a panel: keys, values along its edge, and small print."""

from collections.abc import Hashable, Sequence

import numpy as np

from ordviz.drawing.chart import MARGIN, Box, Chart, Panel
from ordviz.drawing.marks import Bar, Dots, Text
from ordviz.drawing.spacing import standing_aside
from ordviz.drawing.text import shorten, text_width, wrap
from ordviz.drawing.theme import category_colors

_MOST_IN_KEY = 14
_MOST_NOTE_LINES = 10


def symbol_key(chart: Chart, right: float, y: float, entries: Sequence[tuple[str, Dots]]) -> None:
    """A line of symbols with their meanings, ending at ``right``."""
    for label, symbol in reversed(entries):
        chart.notes.append(Text(right, y, label, "muted", 13, "right"))
        right -= text_width(label, 13) + 11
        symbol.x, symbol.y = right, y
        chart.notes.append(symbol)
        right -= 14


def category_key(
    chart: Chart, categories: Sequence[Hashable], area: Box, numbered: bool = False
) -> float:
    """Swatches and labels, lowest first, on as many lines as they need. Returns their bottom."""
    count, x, y = len(categories), area.left, area.top + 9
    numbered = numbered and list(categories) != list(range(1, count + 1))
    shown = np.unique(np.linspace(0, count - 1, min(count, _MOST_IN_KEY)).round()).astype(int)
    for k in shown.tolist():
        label = f"{k + 1} {categories[k]}" if numbered else str(categories[k])
        label = shorten(label, min(area.width - 17, 200), 13)
        width = 17 + text_width(label, 13)
        if x + width > area.right + 1 and x > area.left:
            x, y = area.left, y + 18
        chart.notes += [
            Bar(
                x,
                x + 13,
                y - 6,
                y + 7,
                (chart.palette or category_colors(count))[k],
                tip=str(categories[k]),
            ),
            Text(x + 17, y, label, size=13, align="left"),
        ]
        x += width + 13
    chart.reach(y + 9)
    return y + 9


def label_cuts(panel: Panel, at: Sequence[float], labels: Sequence[str], dy: float) -> None:
    """Values over the panel (``dy`` below 0) or under it. Close ones stand aside for each other."""
    seen = [i for i, x in enumerate(at) if panel.x.start <= x <= panel.x.end]
    wanted, widths = (
        [panel.pixel(at[i], 0)[0] for i in seen],
        [text_width(labels[i], 13) + 6 for i in seen],
    )
    edge, color = (panel.y.end, "ink") if dy < 0 else (panel.y.start, "muted")
    for i, x in standing_aside(wanted, widths, panel.box.left - 8, panel.box.right + 8):
        panel.add(Text(at[seen[i]], edge, labels[seen[i]], color, 13, dx=x - wanted[i], dy=dy))


def footnote(chart: Chart, *sentences: str, lines: int = 0) -> None:
    """Small print under everything. Give `lines` if a slider can change its length."""
    if text := " ".join(filter(None, sentences)):
        width = chart.width - 2 * MARGIN
        lines = lines or min(len(wrap(text, width, 13)), _MOST_NOTE_LINES)
        chart.write(
            text, Box(MARGIN, chart.height + 1, width, 16.26 * lines), size=13, color="muted"
        )

"""What stands around a panel: a key of symbols, and values along its edge."""

from collections.abc import Sequence

from ordviz.drawing.chart import Chart, Panel
from ordviz.drawing.marks import Dots, Text
from ordviz.drawing.spacing import standing_aside
from ordviz.drawing.text import text_width


def symbol_key(chart: Chart, right: float, y: float, entries: Sequence[tuple[str, Dots]]) -> None:
    """A line of symbols with their meanings, ending at ``right``."""
    for label, symbol in reversed(entries):
        chart.notes.append(Text(right, y, label, "muted", 13, "right"))
        right -= text_width(label, 13) + 11
        symbol.x, symbol.y = right, y
        chart.notes.append(symbol)
        right -= 14


def fit_in_line(labels: Sequence[str], width: float) -> bool:
    """Whether `label_cuts` has room for them all, along a panel of this width."""
    return sum(text_width(label, 13) + 6 for label in labels) <= width + 16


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

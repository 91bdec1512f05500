"""Drawing a pinned state as dashed outlines over the present one."""

import numpy as np

from ordviz.drawing.chart import MARGIN, Box, Chart, Panel
from ordviz.drawing.marks import Area, Bar, Dots, Line, Mark, Shape
from ordviz.drawing.text import distinct_end


def add_ghost(chart: Chart, pinned: Chart, question: str = "") -> None:
    """Outline the pinned chart's marks on this chart's axes, and quote its headline below."""
    for panel, old in zip(chart.panels, pinned.panels, strict=False):
        # Outlines on an axis that now measures something else would mislead.
        if (panel.x.title, panel.y.title) != (old.x.title, old.y.title):
            continue
        row_now = {name: row for row, name in enumerate(panel.rows)}
        moves = np.array([row_now.get(name, np.nan) - row for row, name in enumerate(old.rows)])
        # Outlines go over fills and lines, but must not hide the present dots and words.
        on_top = [mark for mark in panel.marks if not _is_ground(mark)]
        panel.marks = [mark for mark in panel.marks if _is_ground(mark)]
        for mark in old.marks:
            if isinstance(mark, Line | Area | Bar | Dots) and _shows_data(mark):
                _outline(panel, mark, moves)
        panel.add(*on_top)
    top, left = chart.height + 4, MARGIN + 34
    chart.notes.append(Line([MARGIN, left - 8], top + 8, "ink", 1.4, dashed=True))
    if any(isinstance(m, Dots) and _shows_data(m) for old in pinned.panels for m in old.marks):
        chart.notes.append(Dots(MARGIN + 13, top + 8, "muted", hollow=True, opacity=0.6))
    room = Box(left, top, chart.width - left - MARGIN, 36 if chart.narrow else 20)
    about = question and f" ({distinct_end(question, 150, 13)})"
    chart.write(f"Pinned{about}: {pinned.headline}", room, size=13, color="muted")


def _is_ground(mark: Mark) -> bool:
    return isinstance(mark, Line | Area | Bar) and mark.color != "none"


def _shows_data(mark: Shape) -> bool:
    return not mark.scaffold and getattr(mark, "color", "none") != "none"


def _outline(panel: Panel, mark: Line | Area | Bar | Dots, moves: np.ndarray) -> None:
    if isinstance(mark, Bar):
        x = np.array([mark.x0, mark.x0, mark.x1, mark.x1, mark.x0])
        y = np.array([mark.y0, mark.y1, mark.y1, mark.y0, mark.y0])
    else:
        x, y = np.broadcast_arrays(np.atleast_1d(mark.x), np.atleast_1d(mark.y))
    if len(moves):
        # Each point follows its own row; a point on the border between two goes with its mark.
        pulled = np.nan_to_num(y + 1e-6 * np.sign(np.median(np.nan_to_num(y)) - y)) if y.size else y
        y = y + moves[np.clip(np.round(pulled), 0, len(moves) - 1).astype(int)]
    if isinstance(mark, Dots):
        panel.add(Dots(x, y, "muted", mark.radius, mark.shape, hollow=True, opacity=0.6))
    else:
        panel.add(Line(x, y, "ink", 1.4, dashed=True, opacity=0.7))

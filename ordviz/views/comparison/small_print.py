"""The notes at the foot of a panel, in as many lines as it can spare."""

from collections.abc import Iterable

from ordviz.drawing.chart import LEADING, LEAST_SIZE, Box, Chart
from ordviz.drawing.marks import Bar
from ordviz.drawing.text import wrap

NOTE_LINE = LEAST_SIZE * LEADING
_MOST_LINES = 14


def _joined(notes: Iterable[str]) -> str:
    return " ".join(filter(None, notes))


def note_lines(notes: Iterable[str], width: float) -> int:
    return min(len(wrap(_joined(notes), width, LEAST_SIZE)), _MOST_LINES)


def write_notes(chart: Chart, box: Box, top: float, notes: Iterable[str]) -> None:
    """From `top` to the foot of a box, the weightiest first. What is cut off shows on hover."""
    text, area = _joined(notes), Box(box.left, top, box.width, box.bottom - top + 0.5)
    if not text or area.height < NOTE_LINE:
        return
    chart.write(text, area, size=LEAST_SIZE, color="muted")
    if len(wrap(text, box.width, LEAST_SIZE)) * NOTE_LINE > area.height:
        chart.notes.append(Bar(box.left, box.right, top, box.bottom, "none", tip=text))

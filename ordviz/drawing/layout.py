"""Laying named parts out in the room that there is: side by side, stacked, or page by page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ordviz.drawing.chart import MARGIN, Box, Chart, Section

Heights = tuple[float, float]  # the least that will do, and what looks best

GAP_ACROSS, GAP_DOWN = 22, 6
_MOST_STRETCH = 1.7  # of the best height, for a page that has room to spare
_SQUEEZE = 0.85  # of the best heights, to get one more line on a page
_NEARLY = 1.2  # of the height, within which a picture is still worth fitting


@dataclass(frozen=True)
class Part:
    """One named panel of a view.

    Attributes
    ----------
    name, title
        What `show=` calls it, and what a person stepping through the pages is told.
    draw
        Draws it within a box, titles, ticks and small print included.
    heights
        The heights that it needs at a width. No slider may change them.
    least_width, weight
        The width below which it goes on a line of its own, and its share of any more.
    is_result
        Whether it is hidden while a class predicts. What they predict from is not.
    controls
        The families of the controls whose effect is best seen here, the main one first.
    is_extra
        Whether it comes and goes, so that the page should grow for it where it can.
    """

    name: str
    title: str
    draw: Callable[[Chart, Box], None]
    heights: Callable[[float], Heights]
    least_width: float = 260
    weight: float = 1
    is_result: bool = True
    controls: tuple[str, ...] = ()
    is_extra: bool = False


Placed = tuple[Part, int]  # with its page


def between(least: float, best: float) -> Callable[[float], Heights]:
    """The `heights` of a part whose width makes no difference to them."""
    return lambda width: (least, best)


class _Line:
    """Parts that stand side by side."""

    def __init__(self, parts: Sequence[Part], width: float) -> None:
        spare = width - _least_width(parts)
        whole = sum(part.weight for part in parts)
        self.parts = parts
        self.widths = [part.least_width + spare * part.weight / whole for part in parts]
        needs = [part.heights(own) for part, own in zip(parts, self.widths, strict=True)]
        self.least, self.best = (max(column) for column in zip(*needs, strict=True))


def _least_width(parts: Sequence[Part]) -> float:
    return sum(part.least_width for part in parts) + GAP_ACROSS * (len(parts) - 1)


def _lines(rows: Sequence[Sequence[Part]], width: float) -> list[_Line]:
    runs: list[list[Part]] = []
    for row in filter(None, rows):
        runs.append([])
        for part in row:
            if runs[-1] and _least_width([*runs[-1], part]) > width:
                runs.append([])
            runs[-1].append(part)
    return [_Line(run, width) for run in runs]


def _pages(lines: list[_Line], height: float) -> list[list[_Line]]:
    pages: list[list[_Line]] = []
    used = height
    for line in lines:
        needed = max(line.least, _SQUEEZE * line.best) + GAP_DOWN
        if used + needed > height + GAP_DOWN or not pages:
            pages, used = [*pages, []], 0
        pages[-1].append(line)
        used += needed
    return pages


def _heights(lines: list[_Line], height: float | None, stretch: float) -> list[float]:
    """As near the best as the page's height allows, and at most `stretch` times that."""
    least, best = (sum(getattr(line, end) for line in lines) for end in ("least", "best"))
    if height is None:
        return [line.best for line in lines]
    height -= GAP_DOWN * (len(lines) - 1)
    if height >= best:
        return [line.best * min(height / best, stretch) for line in lines]
    share = max(height - least, 0) / (best - least or 1)
    return [line.least + share * (line.best - line.least) for line in lines]


def place(chart: Chart, rows: Sequence[Sequence[Part]]) -> list[Placed]:
    """Give each part its box. Those of one row stand side by side as far as the width allows."""
    room = chart.room
    lines = _lines(rows, room.width - 2 * MARGIN)
    height = None if room.height is None else room.height - chart.top - GAP_DOWN
    if height is not None and not room.is_tight:
        height += sum(line.best + GAP_DOWN for line in lines if line.parts[0].is_extra)
        # What has to scroll in any case gains nothing by being squeezed.
        height = height if sum(line.least for line in lines) < _NEARLY * height else None
    pages = _pages(lines, height) if room.is_paged and height is not None else [lines]
    stretch = {"none": 1.0, "some": _MOST_STRETCH, "all": float("inf")}[room.stretch]
    placed, top = [], chart.top
    for number, page in enumerate(pages):
        for line, tall in zip(page, _heights(page, height, stretch), strict=True):
            left = float(MARGIN)
            for part, width in zip(line.parts, line.widths, strict=True):
                chart.boxes[part.name] = Box(round(left), round(top), round(width), round(tall))
                placed.append((part, number))
                left += width + GAP_ACROSS
            top += tall + GAP_DOWN
    return placed


def draw(chart: Chart, placed: Sequence[Placed]) -> Chart:
    """Draw each part in its box."""
    for part, page in placed:
        box, panels, notes = chart.boxes[part.name], len(chart.panels), len(chart.notes)
        part.draw(chart, box)
        own = chart.panels[panels:], chart.notes[notes:]
        chart.sections.append(
            Section(part.name, part.title, page, box, part.is_result, part.controls, *own)
        )
    chart.height = max(box.bottom for box in chart.boxes.values()) + GAP_DOWN
    return chart

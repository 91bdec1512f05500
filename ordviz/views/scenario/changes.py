"""What has changed since the pin: before, after and the difference."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from ordviz.drawing.chart import TITLE_ROOM, Box, Chart
from ordviz.drawing.layout import Heights, Part
from ordviz.drawing.marks import Line, Text
from ordviz.drawing.text import decimals_for, number, tell_apart, text_width
from ordviz.views.scenario.what_if import WhatIf

_LINE = 16
_ONE_LINE, _TWO_LINES = 132, 84  # the least width of a cell whose difference is beside, or under
_MOST_ANSWERS = 12  # of more, a table would be no help


class Change(NamedTuple):
    """Two figures as they are written. The difference is of those, so that the sum works out."""

    before: float
    after: float
    decimals: int
    unit: str = ""

    def words(self) -> tuple[str, str]:
        before, after = (round(x, self.decimals) for x in self[:2])
        write = partial(number, decimals=self.decimals, trim=not self.unit)
        if math.isnan(before):
            return f"{write(after)}{self.unit}", "(new)"
        difference = write(after - before, sign=True) if after != before else "0"
        return f"{write(before)}{self.unit} → {write(after)}{self.unit}", f"({difference})"


def changes_part(view: WhatIf[Any]) -> list[Part]:
    """A table of the means, the shares and both win probabilities, if there is a pin."""
    if view.pinned is None:
        return []
    table = _Table(view, view.pinned)
    return [Part("changes", "Since the pin", table.draw, table.heights, is_extra=True)]


class _Table:
    def __init__(self, now: WhatIf[Any], pinned: WhatIf[Any]) -> None:
        self.now, self.then = now, pinned.value
        answers = now.value.categories
        is_alike = answers == self.then.categories and len(answers) <= _MOST_ANSWERS
        self.columns = ("mean", *(f"“{answer}”" for answer in answers * is_alike))

    def _grid(self, width: float) -> tuple[float, int, int]:
        """The width of the names, the cells across, and the lines in a cell."""
        names = min(max(text_width(str(g), 13, True) for g in self.now.shown) + 8, 0.25 * width)
        if (width - names) / len(self.columns) >= _ONE_LINE:
            return names, len(self.columns), 1
        blocks = math.ceil(len(self.columns) / max(int((width - names) // _TWO_LINES), 1))
        return names, math.ceil(len(self.columns) / blocks), 2

    def heights(self, width: float) -> Heights:
        _, across, lines = self._grid(width)
        block = _LINE * (1 + lines * len(self.now.shown)) + 4
        height = TITLE_ROOM + math.ceil(len(self.columns) / across) * block
        height += _LINE * (2 if width >= 460 else 4) + 4
        return height, height

    def _changes(self, group: Any) -> list[Change]:
        now, then, window = self.now.value, self.then, self.now.window
        rows = []
        for scenario in (then, now):
            row = [math.nan] * len(self.columns)
            if group in scenario.means:
                shares = 100 * scenario.latent.probabilities[scenario.position(group)]
                row = [scenario.latent_mean(group), *shares.tolist()]
            rows.append(row[: len(self.columns)])
        mean, *shares_then_and_now = zip(*rows, strict=True)
        decimals = decimals_for(window[1] - window[0])
        return [Change(*mean, decimals), *(Change(*both, 0, "%") for both in shares_then_and_now)]

    def draw(self, chart: Chart, box: Box) -> None:
        area = chart.titled(box, "Since the pin: before → after")
        left, across, lines = self._grid(box.width)
        width, y = (area.width - left) / across, area.top + _LINE / 2
        names = tell_apart(self.now.shown, left - 6, 13, True)
        headings = tell_apart(self.columns, width - 6, 12)
        changes = [self._changes(group) for group in self.now.shown]
        for first in range(0, len(self.columns), across):
            some = range(first, min(first + across, len(self.columns)))
            xs = [area.left + left + (at - first + 0.5) * width for at in some]
            chart.notes += [
                Text(x, y, headings[at], "muted", 12) for x, at in zip(xs, some, strict=True)
            ]
            chart.notes.append(Line([area.left, area.right], y + _LINE / 2, "grid", 1))
            y += _LINE + 2
            for name, hue, own in zip(names, chart.hues, changes, strict=True):
                chart.notes.append(Text(area.left, y, name, hue, 13, "left", bold=True))
                for x, at in zip(xs, some, strict=True):
                    _write_cell(chart, x, y, width, own[at], lines)
                y += _LINE * lines
            y += 2
        self._write_wins(chart, area, y + 2)

    def _write_wins(self, chart: Chart, area: Box, y: float) -> None:
        pair, is_wide = self.now.pair, area.width >= 460
        who = " over ".join(
            tell_apart(pair, (area.width - (340 if is_wide else 130)) / 2 + 20 * is_wide, 13)
        )
        for scale in ("latent", "observed"):
            chance: Callable[[Any], float] = lambda s: (  # noqa: E731
                100 * s.win_probability(*pair, scale)  # noqa: B023
                if set(pair) <= set(s.groups)
                else math.nan
            )
            figures = " ".join(Change(chance(self.then), chance(self.now.value), 1, "%").words())
            chart.notes.append(Text(area.left, y, f"{who}, {scale}", size=13, align="left"))
            y += 0 if is_wide else _LINE
            chart.notes.append(Text(area.right, y, figures, size=13, align="right", bold=True))
            y += _LINE


def _write_cell(chart: Chart, x: float, y: float, width: float, change: Change, lines: int) -> None:
    figures, difference = change.words()
    color = "muted" if difference == "(0)" else "ink"
    texts = [f"{figures} {difference}"] if lines == 1 else [figures, difference]
    if text_width(texts[0], 12) > width:
        texts[0] = figures.rpartition(" ")[2] + f" {difference}" * (lines == 1)
    for at, text in enumerate(texts):
        size = 13 if text_width(text, 13) < width - 4 else 12
        chart.notes.append(Text(x, y + at * _LINE, text, color, size))

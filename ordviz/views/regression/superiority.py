"""The superiority view: one win probability, by every method and under every link."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from ordviz.checks import one_of
from ordviz.core.links import LINKS
from ordviz.drawing.chart import MARGIN, Axis, Box, Chart, Panel, Room, number_axis
from ordviz.drawing.marks import Bar, Dots, Line, Text
from ordviz.drawing.text import number, percent, shorten
from ordviz.errors import DataError
from ordviz.models import estimates
from ordviz.models.regression.model import Regression
from ordviz.views.controls import Choice, Control, by_label, swapped_in
from ordviz.views.memory import remembered
from ordviz.views.regression.along import Along, require_estimates, track_of, value_menu
from ordviz.views.regression.track import Track
from ordviz.views.scenario.controls import SIDES
from ordviz.views.state import State
from ordviz.views.wording import percent_tick

METHODS = {
    "exact": "on the answers, between people otherwise alike",
    "pooled": "on the answers, anyone against anyone",
    "latent": "on the hidden scale, people otherwise alike",
    "approximate": "on the hidden scale, from the coefficient",
}
_ROW = 18
_BLOCK = len(LINKS) + 1.4  # rows for each method, with its heading


@remembered
def _telling_pair(model: Regression, predictor: str) -> tuple[Any, Any]:
    """The highest level over the lowest, or two round values, the likelier winner first."""
    track = track_of(model, predictor)
    values = list(track.levels) or [track.along(0.25), track.along(0.75)]
    typical = {name: found.typical for name, found in model.predictors.items()}
    order = model.latent(typical | {track.name: values})["mean"].to_numpy().argsort(kind="stable")
    return values[order[-1]], values[order[0]]


@remembered
def _table(model: Regression, predictor: str, a: Any, b: Any) -> pd.DataFrame:
    return model.superiority_table(predictor, a, b)


@dataclass(frozen=True)
class SuperiorityOptions:
    pair: Sequence[Any] | None = None  # two values of the predictor, the first over the second
    method: str = "exact"  # the one that the headline reports

    def __post_init__(self) -> None:
        one_of("method", self.method, METHODS)


class Superiority(Along[SuperiorityOptions]):
    """The chance that someone with one value of a predictor is above someone with another, by four
    methods and under four links, with intervals. At 50% neither has the edge.
    """

    name, title, own = "superiority", "Who is higher", SuperiorityOptions
    contextual = ("pair",)

    @classmethod
    def suits(cls, model: Any) -> bool:
        return isinstance(model, Regression) and bool(model.predictors)

    @cached_property
    def pair(self) -> tuple[Any, ...]:
        if (pair := self.options.pair) is None:
            return _telling_pair(self.model, self.predictor)
        values = tuple(map(self.track.checked, pair)) if isinstance(pair, tuple) else ()
        if len(values) != 2 or values[0] == values[1]:
            raise DataError(f"pair must be two different values of {self.predictor}, not {pair!r}.")
        return values

    def draw(self, room: Room) -> Chart:
        width = room.width
        require_estimates(self.model, self.name)
        model, predictor, track, values = self.model, self.predictor, self.track, list(self.pair)
        table = _table(model, predictor, *values)
        chosen = self.options.method, model.link
        chart = Chart(room, *_sentences(model, track, values, table, chosen))

        low, high = min(table["lower"].min(), 0.5), max(table["upper"].max(), 0.5)
        pad = max(0.08 * (high - low), 1e-4)
        right = 58 if chart.narrow else 178
        box = Box(70, chart.top + 20, width - 70 - right, _ROW * _BLOCK * len(METHODS))
        versus = " over ".join(
            shorten(track.write(value), box.width / 2 - 70, 13) for value in values
        )
        x = number_axis(
            max(low - pad, 0.0),
            min(high + pad, 1.0),
            f"win probability of {versus}",
            most=5 if chart.narrow else 7,
            label=percent_tick,
        )
        ticks = tuple(
            (block * _BLOCK + 1.4 + at, link)
            for block, name in enumerate(METHODS)
            for at, link in enumerate(LINKS)
            if table["estimate"][name].notna().any()
        )
        panel = chart.panel(box, x, Axis(_BLOCK * len(METHODS) - 0.3, -0.3, ticks, line=False))
        panel.add(
            Line(0.5, [panel.y.start, panel.y.end], "ink", 1.3, dashed=True, scaffold=True),
            Text(panel.inside(0.5, 100), panel.y.end, "50%: no edge", "muted", 13, dy=-11),
        )
        for block, name in enumerate(METHODS):
            _method_rows(chart, panel, block * _BLOCK, name, table.loc[name], chosen)
        return chart

    def offer(self) -> list[Control]:
        def choose(side: int, value: Any) -> State:
            return self.with_options(pair=swapped_in(self.pair, side, value))

        values = value_menu(self.track, *self.pair)
        sides = (
            Choice(f"pair-{at}", name, self.pair[at], partial(choose, at), values)
            for at, name in enumerate(SIDES)
        )
        method = Choice("method", "Method", *self.option("method"), by_label(METHODS))
        return [*self.predictor_choice(), *sides, method, *self.fit_choices()]


def _sentences(
    model: Regression, track: Track, pair: list[Any], table: pd.DataFrame, chosen: tuple[str, str]
) -> tuple[str, str]:
    row, (method, link) = table.loc[chosen], chosen
    if np.isnan(row["estimate"]):
        return f"The {method} method cannot be used for this fit.", row["note"]
    headline = (
        f"{percent(row['estimate'])} of the time, a person with {track.phrase(pair[0])} is above "
        f"one with {track.phrase(pair[1])}."
    )
    ties = ", and a tie counts half" if method in ("exact", "pooled") else ""
    spread = 100 * (table["estimate"][method].max() - table["estimate"][method].min())
    return headline, (
        f"That is {METHODS[method]}{ties} ({link}; {estimates.percent(model.level)} interval "
        f"{percent(row['lower'], 1)} to {percent(row['upper'], 1)}). "
        f"The links differ by {number(spread, 1)} percentage points."
    )


def _method_rows(
    chart: Chart, panel: Panel, top: float, method: str, rows: pd.DataFrame, chosen: tuple[str, str]
) -> None:
    # Text hangs from the panel's edges, so that it keeps its distance on axes of any size.
    left, y = panel.pixel(panel.x.start, top + 0.35)
    offset = 100 if method == "approximate" else 60
    meaning = shorten(METHODS[method], chart.width - offset - 2 * MARGIN, 13)
    chart.notes += [
        Bar(MARGIN - 4, chart.width - MARGIN + 4, y - 9, y + 9, "wash", pick=("method", method)),
        Text(left, y, method.capitalize(), align="left", bold=True, dx=MARGIN - left),
        Text(left, y, meaning, "muted", 13, "left", dx=MARGIN + offset - left),
    ]
    if rows["estimate"].isna().all():
        box = Box(MARGIN, y + 16, chart.width - 2 * MARGIN, 3.8 * _ROW)
        chart.notes.append(Bar(box.left, box.right, y + 9, box.bottom, "paper"))
        chart.write(rows["note"].iloc[0], box, size=13, color="muted")
        return
    for at, (link, row) in enumerate(rows.iterrows()):
        y, is_chosen = top + 1.4 + at, (method, link) == chosen
        color = "red" if is_chosen else "ink" if link == chosen[1] else "muted"
        text, tip = "no fit", row["note"]
        if not np.isnan(row["estimate"]):
            estimate, lower, upper = (float(row[part]) for part in ("estimate", "lower", "upper"))
            text = percent(estimate, 1)
            text += "" if chart.narrow else f"  ({percent(lower, 1)} to {percent(upper, 1)})"
            exact = (number(value, 4) for value in (estimate, lower, upper))
            tip = "{}, {}: {} ({} to {})".format(method.capitalize(), link, *exact)
            panel.add(Line([lower, upper], y, color, 2.5), Dots(estimate, y, color, 4.5))
        ends = panel.x.start, panel.x.end
        panel.add(Bar(*ends, y - 0.5, y + 0.5, "none", tip=tip, pick=("method", method)))
        beyond = chart.width - MARGIN - panel.box.right
        panel.add(Text(panel.x.end, y, text, color, 13, "right", is_chosen, dx=beyond))

"""Latent mean against latent SD."""

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.drawing.annotations import footnote
from ordviz.drawing.chart import MARGIN, Axis, Box, Chart, Room, side_title_offset
from ordviz.drawing.marks import Line
from ordviz.drawing.text import number
from ordviz.models import estimates
from ordviz.models.comparison.figures import GroupFigures
from ordviz.views.comparison.figures import matches
from ordviz.views.comparison.intervals import latent_decimals, latent_tip
from ordviz.views.comparison.listing import Listing
from ordviz.views.comparison.roster import nothing_found
from ordviz.views.comparison.scatter import FEW, fitted_axis, named_points
from ordviz.views.comparison.stacks import answers_instead, assumed_spread, why_unplaced
from ordviz.views.controls import Control
from ordviz.views.view import NoOptions
from ordviz.views.wording import brief

_WIDEST_PLAIN_RATIO = 3  # SDs that differ by more than this go on a logarithmic axis


class Spread(Listing[NoOptions]):
    """Each group's latent mean against its SD. Groups at different heights differ in spread,
    and those are the ones whose order a skew of the scale can reverse.
    """

    name, title = "spread", "Mean against spread"

    def draw(self, room: Room) -> Chart:
        width = room.width
        comparison, figures, search = self.comparison, self.figures, self.search
        found, placed = matches(figures, search), int(figures.placed.sum())
        if not placed:
            return answers_instead(comparison, figures, room, search)
        chart = Chart(room, *_sentences(figures))
        with_intervals = placed <= FEW
        ends = ("", "_lower", "_upper") if with_intervals else ("",)
        means, sds = (np.array([figures[name + end] for end in ends]) for name in ("mean", "sd"))
        if np.nanmax(sds) > _WIDEST_PLAIN_RATIO * np.nanmin(sds):
            sds = np.log(sds)
            y_axis = _ratio_axis(sds)
        else:
            y_axis = fitted_axis(sds, "Latent SD")
        left = MARGIN + side_title_offset(y_axis)
        box = Box(left, chart.top + 4, width - left - MARGIN - 8, 320 if with_intervals else 420)
        panel = chart.panel(
            box, fitted_axis(means, "Latent mean", 5 if chart.narrow else 9), y_axis
        )
        for at in np.flatnonzero(figures.placed & with_intervals):
            x = [*means[1:, at], np.nan, means[0, at], means[0, at]]
            y = [sds[0, at], sds[0, at], np.nan, *sds[1:, at]]
            panel.add(Line(x, y, "blue", 1.5, opacity=0.5, scaffold=True))
        points = means[0], sds[0], figures.names, lambda at: latent_tip(figures, at)
        named = named_points(panel, *points, found, 60 if placed <= 60 else 30)
        notes = (
            [f"Lines are {estimates.percent(comparison.level)} intervals."]
            if with_intervals
            else []
        )
        if str(search).strip() and not found.any():
            notes.append(nothing_found(search))
        if named < placed:
            notes.append(f"{named:,} of the {placed:,} points are named.")
        footnote(chart, *notes, assumed_spread(comparison), why_unplaced(comparison, figures))
        return chart

    def offer(self) -> list[Control]:
        return [*self.search_box(), *self.spreads_choice()]


def _ratio_axis(logs: Floats) -> Axis:
    plain = fitted_axis(logs, "")
    powers = range(int(plain.start / np.log(10)) - 1, int(plain.end / np.log(10)) + 1)
    decades = (plain.end - plain.start) / np.log(10)
    steps = (1, 1.5, 2, 3, 4, 5, 7) if decades < 1.4 else (1, 2, 5) if decades < 4 else (1,)
    ticks = tuple(
        (at, number(step * 10.0**power, max(1 - power, 0), trim=True))
        for power in powers
        for step in steps
        if plain.start <= (at := float(np.log(step * 10.0**power))) <= plain.end
    )
    return Axis(plain.start, plain.end, ticks, "Latent SD (ratio scale)", grid=True)


def _sentences(figures: GroupFigures) -> tuple[str, str]:
    sd, decimals = figures["sd"], latent_decimals(figures)
    wide, narrow = int(np.nanargmax(sd)), int(np.nanargmin(sd))
    first, last = brief(figures.called(wide)), brief(figures.called(narrow))
    if figures.placed.sum() == 1:
        return f"Only {first} has latent figures.", "There is no other spread to compare it with."
    ratio = sd[wide] / sd[narrow]
    if ratio < 1 + 1e-7:
        return (
            f"In this fit every group has the same SD, {number(sd[wide], decimals)}.",
            "With equal spreads, no skew of the scale can change the order of the means.",
        )
    times = number(ratio, 1 if ratio > 1.5 else 2 if ratio > 1.01 else 4)
    detail = "The more two groups differ in spread, the less skew it takes to reverse their means."
    correlation = figures.correlations(("mean", "sd"), "pearson")[0, 1]
    if figures.placed.sum() >= 5 and not np.isnan(correlation):
        detail += f" Across groups, mean and SD correlate at {number(correlation)}."
    return f"{first} is {times} times as spread out as {last}.", detail

"""Diverging stacked bars of the answers, their key, and what stands in for a latent view."""

from collections.abc import Mapping

import numpy as np

from ordviz.data.labels import headcount
from ordviz.drawing.annotations import category_key, footnote
from ordviz.drawing.chart import MARGIN, Axis, Box, Chart, Room, number_axis
from ordviz.drawing.marks import Bar, Line, Text
from ordviz.drawing.text import number, percent, text_width
from ordviz.drawing.theme import category_colors, text_color_on
from ordviz.models.comparison.figures import GroupFigures
from ordviz.models.comparison.model import Comparison
from ordviz.views.comparison.roster import Roster, RowList, roster, whole_width
from ordviz.views.memory import remembered
from ordviz.views.wording import percent_tick

NO_FIGURES = "no latent figures"


def stacked_bars(
    chart: Chart,
    figures: GroupFigures,
    listed: Roster,
    area: Box,
    *,
    marked: Mapping[int, str] | None = None,
    control: str = "",
    as_counts: bool = False,
    fattest: float = 52,
) -> RowList:
    """Bars that meet at the middle of the scale. A click on one sets `control` to its group."""
    count = len(figures.categories)
    lower_half = np.clip(count / 2 - np.arange(count), 0, 1)
    starts = -figures.shares @ lower_half
    left, right = min(starts[listed.rows].min(), -0.1), max(starts[listed.rows].max() + 1, 0.1)

    def axis(width: float) -> Axis:
        most = int(np.clip(width / 50, 4, 9))
        return number_axis(left - 0.03, right + 0.03, most=most, label=_unsigned_percent)

    rows = RowList(chart, figures, listed, area, axis, after=8, marked=marked, fattest=fattest)
    half = 0.42 if rows.pitch < 30 else min(0.36, 30 / rows.pitch)
    with_sign = rows.panels[0].x_scale > 45 * count
    for panel in rows.panels:
        panel.add(Line(0, [panel.y.start, panel.y.end], "muted", 1, scaffold=True))
    for row in rows:
        name, x, y = figures.names[row.group], float(starts[row.group]), row.y
        pick = (control, name) if control else None
        for k, fill in enumerate(category_colors(count)):
            share, people = figures.shares[row.group, k], figures.counts[row.group, k]
            tally = number(people, 1, trim=True)
            tip = f"{name}, {figures.categories[k]}: {percent(share, 2)} ({tally})"
            row.panel.add(Bar(x, x + share, y - half, y + half, fill, tip=tip, pick=pick))
            label = tally if as_counts else percent(share).removesuffix("" if with_sign else "%")
            size = min(rows.size - 1, 14)
            if text_width(label, size) + 4 < share * row.panel.x_scale:
                row.panel.add(Text(x + share / 2, y, label, text_color_on(fill), size))
            if k and share and count > 5:
                row.panel.add(Line(x, [y - half, y + half], "paper", 0.8, scaffold=True))
            x += share
        score = number(figures["mean_score"][row.group], 3)
        about = f"{name}: {headcount(figures['n'][row.group])}, mean score {score}"
        rows.cover(row, about, pick, name_only=True)
    return rows


def _unsigned_percent(share: float) -> str:
    return percent_tick(abs(share))


def why_unplaced(comparison: Comparison, figures: GroupFigures) -> str:
    """The notes on groups that have no latent figures, if any of these are such."""
    return "" if figures.placed.all() else _unplaced_notes(comparison)


@remembered
def assumed_spread(comparison: Comparison) -> str:
    """Says so if equal spreads are put into the fit, so that nobody takes them for a finding."""
    if comparison.counts.to_numpy().any(axis=0).sum() == 2:
        return "Two answers cannot show a spread, so every group is given the same one."
    return "This fit gives every group the same spread." if comparison.equal_variance else ""


@remembered
def _unplaced_notes(comparison: Comparison) -> str:
    return " ".join(n for n in comparison.notes if n.kind == "unplaced")


def answers_instead(
    comparison: Comparison, figures: GroupFigures, room: Room, search: str = ""
) -> Chart:
    """What a latent view shows when too few groups have a place on the latent scale."""
    who = "Only one group has" if figures.placed.any() else "No group has"
    detail = "A latent mean and spread need answers that range over the scale and overlap."
    chart = Chart(room, f"{who} latent figures, so here are the answers.", detail)
    top = category_key(
        chart, figures.categories, Box(MARGIN, chart.top, room.width - 2 * MARGIN, 0)
    )
    listed = roster(figures, figures["mean_score"], search)
    stacked_bars(chart, figures, listed, whole_width(chart, top + 8))
    footnote(chart, listed.note, why_unplaced(comparison, figures))
    return chart

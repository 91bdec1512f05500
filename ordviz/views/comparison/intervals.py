"""Each group's middle 95% of latent values, over the thresholds."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ordviz.checks import one_of
from ordviz.data.labels import headcount
from ordviz.drawing.annotations import category_key, footnote
from ordviz.drawing.chart import Axis, Box, Chart, Panel, Room, number_axis
from ordviz.drawing.marks import Area, Bar, Dots, Line, Text
from ordviz.drawing.spacing import thin_out
from ordviz.drawing.text import decimals_for, number, text_width
from ordviz.drawing.theme import category_colors
from ordviz.models.comparison.figures import GroupFigures
from ordviz.views.checks import Window
from ordviz.views.comparison.listing import Listing
from ordviz.views.comparison.roster import Roster, RowList, roomy_ticks, roster, whole_width
from ordviz.views.comparison.stacks import (
    NO_FIGURES,
    answers_instead,
    assumed_spread,
    why_unplaced,
)
from ordviz.views.controls import Choice, Control
from ordviz.views.memory import remembered
from ordviz.views.wording import brief, latent_tip_number

# sort=: the column, its heading, and the words for its two extremes.
SORTS = {
    "mean": ("mean", "mean", "highest latent mean", "lowest"),
    "lower": ("latent_low", "2.5%", "highest lower end", "lowest"),
    "upper": ("latent_high", "97.5%", "highest upper end", "lowest"),
    "spread": ("sd", "SD", "widest spread", "narrowest"),
}
BAND_ROOM = 20  # pixels above the panels, for the answers' names
_FARTHEST = 7  # in typical SDs beyond the outer thresholds


@dataclass(frozen=True)
class IntervalsOptions:
    sort: str = "mean"

    def __post_init__(self) -> None:
        one_of("sort", self.sort, SORTS)


class Intervals(Listing[IntervalsOptions]):
    """Where the middle 95% of each group's people lie on the latent scale, over the thresholds
    that cut it into answers. Sorting by the mean, either end or the spread gives different orders.
    """

    name, title, own = "intervals", "The middle 95%", IntervalsOptions

    def draw(self, room: Room) -> Chart:
        comparison, figures, search = self.comparison, self.figures, self.search
        sort = self.options.sort
        column, heading, *_ = SORTS[sort]
        if not figures.placed.any():
            return answers_instead(comparison, figures, room, search)
        chart = Chart(room, *_sentences(figures, sort))
        listed = roster(figures, figures[column], search)
        top = category_key(chart, figures.categories, whole_width(chart, chart.top), numbered=True)
        area = whole_width(chart, top + 6 + BAND_ROOM)
        decimals = latent_decimals(figures)
        values = {at: number(figures[column][at], decimals) for at in listed.rows}
        after = max(text_width(text, 14) for text in (*values.values(), heading)) + 8
        rows = latent_bars(chart, figures, listed, area, after=after)
        rows.heading(heading, after)
        for row in rows:
            rows.write_after(row, values[row.group], after)
        footnote(chart, listed.note, assumed_spread(comparison), why_unplaced(comparison, figures))
        return chart

    def offer(self) -> list[Control]:
        sorts = dict(zip(("mean", "lower end", "upper end", "spread"), SORTS, strict=True))
        sort = Choice("sort", "Sort by", *self.option("sort"), sorts)
        return [sort, *self.search_box(), *self.spreads_choice()]


@remembered
def latent_decimals(figures: GroupFigures) -> int:
    """Enough decimals for the comparison's latent unit."""
    return decimals_for(15 * np.nanmedian(figures["sd"])) if figures.placed.any() else 2


def latent_noise(figures: GroupFigures) -> float:
    """A latent difference too small to be more than rounding, wherever 0 lies."""
    return 1e-6 * float(np.nanmedian(figures["sd"])) if figures.placed.any() else 0.0


def latent_tip(figures: GroupFigures, at: int) -> str:
    """One group's latent figures in full."""
    who = f"{figures.names[at]} ({headcount(figures['n'][at])})"
    if not figures.placed[at]:
        return f"{who}: {NO_FIGURES}. Mean score {number(figures['mean_score'][at], 3)}."
    mean, mean_se, sd, sd_se, low, high = (
        number(figures[column][at], latent_decimals(figures) + 1)
        for column in ("mean", "mean_se", "sd", "sd_se", "latent_low", "latent_high")
    )
    return f"{who}\nMean {mean} (SE {mean_se})\nSD {sd} (SE {sd_se})\nMiddle 95%: {low} to {high}"


def latent_bars(
    chart: Chart,
    figures: GroupFigures,
    listed: Roster,
    area: Box,
    after: float = 0,
    named: bool = True,
) -> RowList:
    """Bars cut into the answers' colours, with a diamond at the mean. Needs `BAND_ROOM` above."""
    low, high = window = _window(figures, listed)

    axis = partial(_axis, figures, window)
    rows = RowList(chart, figures, listed, area, axis, after=after, named=named)
    for panel in rows.panels:
        _thresholds(chart, panel, figures)
    edges = np.concatenate([[-np.inf], figures.thresholds, [np.inf]])
    half = 0.3 if rows.pitch < 30 else 0.22
    for row in rows:
        panel, y, at = row
        rows.cover(row, latent_tip(figures, at))
        if not figures.placed[at]:
            rows.write_within(row, NO_FIGURES)
            continue
        ends = figures["latent_low"][at], figures["latent_high"][at]
        arrow = 7 / panel.x_scale
        cuts = np.clip(np.clip(edges, *ends), low + arrow, high - arrow).tolist()
        for k, fill in enumerate(category_colors(len(figures.categories))):
            if cuts[k] < cuts[k + 1]:
                panel.add(Bar(cuts[k], cuts[k + 1], y - half, y + half, fill))
        for end, edge, base in ((ends[0], low, low + arrow), (ends[1], high, high - arrow)):
            if (end - base) * (edge - base) > 0:
                panel.add(Area([base, edge, base], [y - half, y, y + half], "muted"))
        mean = float(figures["mean"][at])
        panel.add(Dots(mean, y, "ink", min(rows.pitch / 4.5, 6), "diamond", hollow=True))
    return rows


def _window(figures: GroupFigures, listed: Roster) -> Window:
    """Every bar and threshold, except that a few wild estimates may run off the ends."""
    cuts = figures.thresholds[np.isfinite(figures.thresholds)]
    reach = _FARTHEST * np.median(figures["sd"][figures.placed])
    low = max(np.nanmin([cuts[0], *figures["latent_low"][listed.rows]]), cuts[0] - reach)
    high = min(np.nanmax([cuts[-1], *figures["latent_high"][listed.rows]]), cuts[-1] + reach)
    pad = 0.06 * (high - low) or reach / _FARTHEST
    return float(low - pad), float(high + pad)


def _axis(figures: GroupFigures, window: Window, width: float) -> Axis:
    """Ticks at the thresholds, and at round numbers where those leave room."""
    decimals, scale = latent_decimals(figures), width / (window[1] - window[0])
    cuts = figures.thresholds[np.isfinite(figures.thresholds)].tolist()
    at_cuts = [(cut, number(cut, decimals, trim=True)) for cut in [cuts[0], cuts[-1], *cuts]]
    beyond = number_axis(*window, most=int(np.clip(width / 40, 5, 10))).ticks
    outside = [tick for tick in beyond if not cuts[0] < tick[0] < cuts[-1]]
    ticks = roomy_ticks([*at_cuts, *outside], scale)
    return Axis(*window, ticks, "Latent scale (◇ mean)")


def _thresholds(chart: Chart, panel: Panel, figures: GroupFigures) -> None:
    """Lines at the cuts, and over each band its answer: by name if all fit, or else by number."""
    cuts = [-np.inf, *figures.thresholds.tolist(), np.inf]
    edges = np.clip(cuts, panel.x.start, panel.x.end)
    for cut in figures.thresholds[np.isfinite(figures.thresholds)].tolist():
        panel.add(Line(cut, [panel.y.start, panel.y.end], "muted", 1, scaffold=True))
    bands = np.flatnonzero(np.diff(edges) > 0).tolist()
    centres, room = (edges[1:] + edges[:-1]) / 2, np.diff(edges) * panel.x_scale
    labels = [" ".join(str(category).split()) for category in figures.categories]
    if any(text_width(labels[k], 13) + 4 > room[k] for k in bands):
        labels = [str(k + 1) for k in range(len(labels))]
    widths = [text_width(labels[k], 13) + 2 for k in bands]
    for kept in thin_out([centres[k] * panel.x_scale for k in bands], widths):
        k = bands[kept]
        panel.add(Text(centres[k], -0.5, labels[k], size=13, dy=-10))
    for k in bands:
        (left, top), (right, _) = (panel.pixel(edge, -0.5) for edge in edges[k : k + 2])
        below, above = (
            latent_tip_number(cut, (panel.x.start, panel.x.end)) for cut in cuts[k : k + 2]
        )
        tip = f"“{figures.categories[k]}”: from {below} to {above}"
        chart.notes.append(Bar(left, right, top - BAND_ROOM, top, "none", tip=tip))


def _sentences(figures: GroupFigures, sort: str) -> tuple[str, str]:
    column, _, most, least = SORTS[sort]
    values = figures[column]
    top, bottom = int(np.nanargmax(values)), int(np.nanargmin(values))
    first, last = brief(figures.called(top)), brief(figures.called(bottom))
    detail = "A bar holds the middle 95% of a group's people. It is not a confidence interval."
    if figures.placed.sum() == 1:
        return f"Only {first} has latent figures.", detail
    if values[top] - values[bottom] <= latent_noise(figures):
        return f"The groups all have the same {most.partition(' ')[2]}.", detail
    low, high = (figures[end][figures.placed] for end in ("latent_low", "latent_high"))
    if low.max() < high.min():
        shared = (number(end, latent_decimals(figures)) for end in (low.max(), high.min()))
        detail += f" All the bars overlap, from {next(shared)} to {next(shared)}."
    if figures.placed.sum() == 2:
        return f"{first} has a {most.replace('est', 'er', 1)} than {last}.", detail
    return f"{first} has the {most}, and {last} the {least}.", detail

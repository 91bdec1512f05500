"""Six ways to sum a group up in one number, and how far they agree."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ordviz.checks import one_of
from ordviz.core.arrays import Floats
from ordviz.drawing.annotations import footnote
from ordviz.drawing.chart import MARGIN, Box, Chart, Room, side_title_offset
from ordviz.drawing.marks import Bar, Line, Text
from ordviz.drawing.text import number, percent, shorten, text_width, wrap
from ordviz.errors import DataError
from ordviz.models.comparison.figures import GroupFigures
from ordviz.models.scoring import answer_scores
from ordviz.views.comparison.figures import matches
from ordviz.views.comparison.intervals import latent_decimals, latent_noise
from ordviz.views.comparison.listing import Listing
from ordviz.views.comparison.roster import roster
from ordviz.views.comparison.scatter import fitted_axis, named_points
from ordviz.views.comparison.stacks import assumed_spread
from ordviz.views.controls import Choice, Control
from ordviz.views.memory import remembered
from ordviz.views.state import State
from ordviz.views.wording import brief, percent_tick

# Each is a column of `Comparison.groups`.
MEASURES = {
    "mean_score": "mean score",
    "top_share": "top share",
    "top_two_share": "top-two share",
    "median_score": "median",
    "mean": "latent mean",
    "sd": "latent SD",
}
METHODS = {"values (Pearson)": "pearson", "ranks (Spearman)": "spearman"}
FEWEST_TO_CORRELATE = 5
_LEVELS = list(MEASURES)[:-1]
_LATENT = ("mean", "sd")

_correlations = remembered(lambda figures, method: figures.correlations(list(MEASURES), method))


def pairing_name(x: str, y: str) -> str:
    return f"{MEASURES[y]} against {MEASURES[x]}"


@dataclass(frozen=True)
class SummariesOptions:
    x: str = "mean_score"
    y: str = "mean"
    method: str = "pearson"

    def __post_init__(self) -> None:
        if one_of("x", self.x, MEASURES) == one_of("y", self.y, MEASURES):
            raise DataError(f"x and y must be two different measures, but both are {self.x!r}.")
        one_of("method", self.method, METHODS.values())


class Summaries(Listing[SummariesOptions]):
    """Mean score, top shares, median, latent mean and latent SD for each group, and how they
    correlate across groups. They need not agree on who comes first.
    """

    name, title, own = "summaries", "Six summaries", SummariesOptions

    def draw(self, room: Room) -> Chart:
        width = room.width
        comparison, figures, search = self.comparison, self.figures, self.search
        x, y = self.options.x, self.options.y
        matrix = _correlations(figures, self.options.method)
        notes = [assumed_spread(comparison)] if figures.placed.any() else []
        if len(figures) < FEWEST_TO_CORRELATE:
            detail = (
                f"Correlations between the summaries need {FEWEST_TO_CORRELATE} groups or more."
            )
            chart = Chart(
                room, _leaders_sentence(figures), f"The highest of each is in bold. {detail}"
            )
            _table(chart, chart.top, figures, y, search, 34, notes)
            return chart
        chart = Chart(room, *_sentences(figures, matrix, x, y))
        side = width - 2 * MARGIN if chart.narrow else 340
        _matrix(chart, Box(MARGIN, chart.top, side, 250), matrix, x, y)
        if chart.narrow:
            area = Box(MARGIN, chart.height + 12, side, 250)
        else:
            area = Box(MARGIN + side + 20, chart.top + 4, width - side - 2 * MARGIN - 20, 214)
        _scatter(chart, area, figures, x, y, search)
        _table(chart, chart.height + 6, figures, y, search, 19, notes)
        return chart

    def offer(self) -> list[Control]:
        if len(self.figures) < FEWEST_TO_CORRELATE:
            return self.spreads_choice()

        def plot(pair: tuple[str, str]) -> State:
            return self.with_options(x=pair[0], y=pair[1])

        plotted = self.options.x, self.options.y
        pairs = {pairing_name(*pair): pair for pair in (*combinations(MEASURES, 2), plotted)}
        return [
            Choice("measures", "Plot (or click a correlation)", plotted, plot, pairs),
            Choice("method", "Correlate", *self.option("method"), METHODS),
            *self.search_box(),
        ]


def _written(figures: GroupFigures, measure: str, at: int, extra: int = 0) -> str:
    value = figures[measure][at]
    if measure == "median_score":
        return str(figures.categories[answer_scores(figures.categories).searchsorted(value)])
    if measure in _LATENT:
        return number(value, max(latent_decimals(figures), 2) + extra)
    return percent(value, extra) if measure.endswith("share") else number(value, 2 + extra)


def _leading(figures: GroupFigures, measure: str) -> np.ndarray:
    """Who is first, counting ties. Nobody is, if all are level."""
    values, noise = figures[measure], latent_noise(figures) if measure in _LATENT else 1e-9
    top = values >= np.fmax.reduce(values) - noise
    return top & (top.sum() < np.count_nonzero(~np.isnan(values)))


def _leaders_sentence(figures: GroupFigures) -> str:
    firsts = {m: top for m in _LEVELS if (top := _leading(figures, m)).any()}
    if not firsts:
        return "No summary of level tells the groups apart."
    # A group that lacks a figure is not beaten on it.
    beaten = {m: ~top & ~np.isnan(figures[m]) for m, top in firsts.items()}
    one, *rest = firsts
    if (always := firsts[one] & ~np.any(list(beaten.values()), axis=0)).any():
        return f"No summary of level puts any group above {brief(figures.called(always.argmax()))}."
    other = next(m for m in rest if beaten[m][firsts[one].argmax()])
    first, second = (brief(figures.called(firsts[m].argmax())) for m in (one, other))
    return f"{first} leads on {MEASURES[one]}, but {second} on {MEASURES[other]}."


def _sentences(figures: GroupFigures, matrix: Floats, x: str, y: str) -> tuple[str, str]:
    order = list(MEASURES)
    value = matrix[order.index(x), order.index(y)]
    count = np.count_nonzero(~np.isnan(figures[x] + figures[y]))
    both, detail = f"{MEASURES[y]} and {MEASURES[x]}", _leaders_sentence(figures)
    pairs = [(matrix[i, j], i, j) for i, j in combinations(range(len(_LEVELS)), 2)]
    if pairs := [pair for pair in pairs if not np.isnan(pair[0])]:
        least, i, j = min(pairs)
        weakest = f"{MEASURES[order[i]]} and {MEASURES[order[j]]}"
        detail += f" Of the summaries of level, {weakest} agree least, at {number(least)}."
    if np.isnan(value):
        why = "too few groups have both" if count < 3 else "one is the same in every group"
        return f"No correlation of {both}: {why}.", detail
    return f"Across {count:,} groups, {both} correlate at {number(value, 3)}.", detail


def _matrix(chart: Chart, area: Box, matrix: Floats, x: str, y: str) -> None:
    """The lower triangle. A click on a cell plots that pair."""
    order, left = list(MEASURES), area.left + 92
    across, down = (area.right - left) / 5, (area.height - 40) / 5
    for place in range(5):
        name, middle = MEASURES[order[place + 1]], area.top + (place + 0.5) * down + 4
        chart.notes.append(Text(left - 6, middle, name, size=13, align="right"))
        for line, words in enumerate(MEASURES[order[place]].split()):
            below = area.top + 5 * down + 14 + 14 * line
            chart.notes.append(Text(left + (place + 0.5) * across, below, words, size=12))
    chart.notes.append(Text(area.right, area.top + 14, "Correlations", align="right", bold=True))
    for column, row in combinations(range(6), 2):
        value, pair = matrix[row, column], (order[column], order[row])
        x0, y0 = left + column * across + 1, area.top + (row - 1) * down + 5
        cell = x0, x0 + across - 2, y0, y0 + down - 2
        name, chosen = pairing_name(*pair), set(pair) == {x, y}
        fill = "red" if value < 0 else "blue"
        chart.notes += [
            Bar(*cell, "wash"),
            Bar(*cell, fill, opacity=0.45 * float(np.nan_to_num(abs(value)))),
            Text(x0 + across / 2 - 1, y0 + down / 2 - 1, number(value), size=14, bold=chosen),
            Bar(*cell, "none", tip=f"{name}: {number(value, 4)}", pick=("measures", name)),
        ]
        if chosen:
            outline = np.take(cell, [0, 1, 1, 0, 0]), np.take(cell, [2, 2, 3, 3, 2])
            chart.notes.append(Line(*outline, "ink", 2))
    chart.reach(area.bottom)


def _scatter(chart: Chart, area: Box, figures: GroupFigures, x: str, y: str, search: str) -> None:
    found = matches(figures, search)
    if np.isnan(figures[x] + figures[y]).all():
        words = "No group has latent figures. The other summaries can still be plotted."
        chart.write(words, area._replace(top=area.top + 80, height=60), color="muted")
        return
    x_axis, y_axis = (
        fitted_axis(figures[m], MEASURES[m], 6, percent_tick if m.endswith("share") else None)
        for m in (x, y)
    )
    gutter = side_title_offset(y_axis) + 6
    box = Box(area.left + gutter, area.top, area.width - gutter - 10, area.height)

    def tip(at: int) -> str:
        values = (f"{MEASURES[m]} {_written(figures, m, at, 2)}" for m in (x, y))
        return f"{figures.names[at]}: {', '.join(values)}"

    panel = chart.panel(box, x_axis, y_axis)
    most = max(min(int(found.sum()), 12), 8)
    named_points(panel, figures[x], figures[y], figures.names, tip, found, most)


def _table(
    chart: Chart,
    top: float,
    figures: GroupFigures,
    sort: str,
    search: str,
    pitch: float,
    notes: list[str],
) -> None:
    """Every summary of each group, or of the groups at both ends, with the highest in bold."""
    by = sort if figures.placed.any() or sort not in _LATENT else "mean_score"
    listed = roster(figures, figures[by], search, most=10)
    size = 12 if chart.narrow else 13 if pitch < 30 else 15
    left, right = MARGIN + (78 if chart.narrow else 140), chart.width - MARGIN
    weights = np.array([1.0 if chart.narrow or m != "median_score" else 1.7 for m in MEASURES])
    room = weights / weights.sum() * (right - left)
    centres = left + room.cumsum() - room / 2
    lines = 2 if chart.narrow else 1
    for centre, width, measure in zip(centres, room, MEASURES, strict=True):
        for line, words in enumerate(wrap(MEASURES[measure], width + 2, 12)[:lines]):
            chart.notes.append(Text(centre, top + 9 + 14 * line, words, "muted", 12))
    top += 6 + 14 * lines
    widest_answer = max(text_width(str(answer), size, True) for answer in figures.categories)
    leaders = {measure: _leading(figures, measure) for measure in MEASURES}
    for place, at in enumerate(listed.rows):
        y = top + (place + 0.5) * pitch
        if not place or (listed.cut and 2 * place == len(listed.rows)):
            chart.notes.append(Line([MARGIN, right], y - pitch / 2, "muted", 1, bool(place)))
        name = shorten(figures.names[at], left - MARGIN - 4, size)
        chart.notes.append(Text(MARGIN, y, name, size=size, align="left"))
        for centre, width, measure in zip(centres, room, MEASURES, strict=True):
            bold = bool(leaders[measure][at])
            text = _written(figures, measure, at)
            if measure == "median_score" and widest_answer > width - 3:
                text = f"{figures[measure][at]:.0f} of {len(figures.categories)}"
            text = shorten(text, width - 3, size, bold)
            chart.notes.append(Text(centre, y, text, size=size, bold=bold))
        values = (f"{name} {_written(figures, m, at, 2)}" for m, name in MEASURES.items())
        tip = "\n".join([figures.names[at], *values])
        chart.notes.append(Bar(MARGIN, right, y - pitch / 2, y + pitch / 2, "none", tip=tip))
    chart.reach(top + pitch * len(listed.rows) + 4)
    footnote(chart, listed.note and f"Sorted by {MEASURES[by]}.", listed.note, *notes)

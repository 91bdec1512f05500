"""The answers as they were given: stacked bars, and one pair's cumulative curves."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ordviz.checks import one_of
from ordviz.core.arrays import Floats
from ordviz.drawing.annotations import category_key, footnote
from ordviz.drawing.chart import MARGIN, QUARTER_TICKS, Axis, Box, Chart, Panel, Room, category_axis
from ordviz.drawing.marks import Align, Area, Bar, Dots, Line, Symbol, Text
from ordviz.drawing.text import percent, shorten
from ordviz.frozen import FrozenMapping
from ordviz.models.comparison.figures import GroupFigures
from ordviz.models.rescoring import signs_at_cuts
from ordviz.views.comparison.listing import Listing
from ordviz.views.comparison.roster import columns_for, roster, whole_width
from ordviz.views.comparison.stacks import stacked_bars
from ordviz.views.controls import Choice, Control
from ordviz.views.wording import DETAIL_ROOM, brief, quoted

SORTS = {
    "mean score": "mean_score",
    "share in the top answer": "top_share",
    "share in the bottom answer": "bottom_share",
    "order in the data": "given",
}
PARTS = {"bars and curves": "both", "bars": "bars", "cumulative curves": "cumulative"}
_SHAPES: tuple[Symbol, ...] = ("circle", "diamond")


@dataclass(frozen=True)
class AnswersOptions:
    sort: str = "mean_score"

    def __post_init__(self) -> None:
        one_of("sort", self.sort, SORTS.values())


class Answers(Listing[AnswersOptions]):
    """Each group's answers as diverging bars, beside two groups' cumulative curves. Curves that
    never cross mean dominance: no scoring of the answers can reverse the two.
    """

    name, title, own = "answers", "The answers", AnswersOptions
    panels = ("bars", "cumulative")
    selections = FrozenMapping({"both": panels})
    shared = (*Listing.shared, "pair")

    def draw(self, room: Room) -> Chart:
        figures, search, sort, show = (
            self.figures,
            self.search,
            self.options.sort,
            self.show,
        )
        a, b = map(figures.position, self.pair)
        colors = self.pair_colors(a, b)
        listed = roster(figures, _sort_key(figures, sort), search)
        if show == "bars":
            chart = Chart(room, *_extremes_sentences(figures))
        else:
            chart = Chart(room, *_dominance_sentences(figures, a, b))
        page = whole_width(chart, chart.top, 300)
        if show == "cumulative":
            _curves(chart, page, figures, a, b, colors)
            return chart
        beside = show == "both" and not chart.narrow
        two_columns = columns_for(chart, listed) == 2
        top = category_key(chart, figures.categories, page, numbered=show == "both") + 8
        side = (210 if two_columns else 290) if beside else 0
        height = 445 if len(listed.rows) > 10 else 270
        area = Box(MARGIN, top, page.width - side, height)
        marked = colors if show == "both" else None
        control = "pair-0" if marked and len(figures) > 2 else ""
        fattest = height if beside else 52
        stacked_bars(chart, figures, listed, area, marked=marked, control=control, fattest=fattest)
        if beside:
            _curves(
                chart, Box(area.right + 12, top, side - 12, min(height, 340)), figures, a, b, colors
            )
        elif show == "both":
            _curves(chart, page._replace(top=chart.height + 12, height=250), figures, a, b, colors)
        footnote(chart, listed.note)
        return chart

    def offer(self) -> list[Control]:
        return [
            *self.pair_controls(),
            Choice("sort", "Sort by", *self.option("sort"), SORTS),
            self.show_choice(PARTS),
            *self.search_box(),
        ]


def _sort_key(figures: GroupFigures, sort: str) -> Floats:
    if sort == "given":
        return -np.arange(len(figures), dtype=float)
    return figures.shares[:, 0] if sort == "bottom_share" else figures[sort]


def _extremes_sentences(figures: GroupFigures) -> tuple[str, str]:
    top, label = figures["top_share"], quoted(figures.categories[-1])
    detail = "Bars meet at the middle of the scale: lower answers go left, higher ones right."
    if top.max() == top.min():
        return f"In every group, {percent(top[0])} answer {label}.", detail
    low, high = (
        f"{percent(top[at])} in {brief(figures.called(at))}" for at in (top.argmin(), top.argmax())
    )
    return f"{label} ranges from {low} to {high}.", detail


def _dominance_sentences(figures: GroupFigures, a: int, b: int) -> tuple[str, str]:
    """Whether one group's answers are higher at every cut, and what follows from that."""
    gaps = figures.above[a] - figures.above[b]
    ever_above, ever_below = signs_at_cuts(gaps)
    first, second = brief(figures.called(a)), brief(figures.called(b))
    if ever_above and ever_below:
        up, down = (
            quoted(figures.categories[k], DETAIL_ROOM) for k in (gaps.argmax(), gaps.argmin())
        )
        return (
            f"The curves of {first} and {second} cross: neither dominates.",
            f"{first} has the larger share above {up}, but {second} does above {down}. "
            "So the numbers given to the answers decide which mean score is higher.",
        )
    if not (ever_above or ever_below):
        return f"{first} and {second} answer alike.", "Their shares are the same for every answer."
    higher, lower = (first, second) if ever_above else (second, first)
    return (
        f"The answers of {higher} dominate those of {lower}.",
        f"Wherever the scale is cut, {higher} has at least as large a share above the cut. "
        "So no scoring of the answers can put its mean score behind.",
    )


def _curves(
    chart: Chart, area: Box, figures: GroupFigures, a: int, b: int, colors: dict[int, str]
) -> None:
    """The share at or below each answer, shaded in the colour of the group that is ahead there."""
    title = "Share at or below" + (" each answer" if area.width > 250 else "")
    chart.title(title, area.left, area.top + 8, area.width)
    box = Box(area.left + 42, area.top + 28, area.width - 42, area.height - 28)
    labels = tuple(map(str, figures.categories))
    x_axis = category_axis(labels, box.width, lines=3)
    if area.width < 350:
        x_axis = replace(x_axis, title="")  # the key beside the bars says what any numbers mean
    panel = chart.panel(box, x_axis, Axis(0, 1.02, QUARTER_TICKS, grid=True))
    x = np.arange(len(labels))
    below = {at: np.append(1 - figures.above[at], 1.0) for at in (a, b)}
    crossings = _shade_between(panel, below[a], below[b], colors[a], colors[b])
    for place, (at, shape) in enumerate(zip((a, b), _SHAPES, strict=True)):
        name = shorten(figures.names[at], box.width * 0.5, 13, True)
        # A rising curve leaves the top left corner empty, unless it starts high.
        starts_high = max(below[a][len(x) // 3], below[b][len(x) // 3]) > 0.75
        left = box.right - box.width * 0.5 - 20 if starts_high else box.left + 12
        y = (box.bottom - 32 if starts_high else box.top + 16) + 18 * place
        panel.add(
            Line(x, below[at], colors[at], 2.5),
            Dots(x, below[at], colors[at], 4, shape),
        )
        chart.notes += [
            Dots(left, y, colors[at], 4, shape),
            Text(left + 10, y, name, colors[at], 13, "left", bold=True, halo=True),
        ]
    for at_x, at_y in crossings:
        panel.add(Dots(at_x, at_y, "ink", 5, hollow=True))
    if crossings:
        at_x, at_y = crossings[0]
        side = 1 if at_x < len(x) * 0.55 else -1
        place_y = min(max(at_y - 0.05 * side, 0.22), 0.78)
        align: Align = "left" if side > 0 else "right"
        panel.add(Text(at_x, place_y, "cross", "ink", 13, align, True, 10 * side, halo=True))
    for k, label in enumerate(labels):
        shares = ", ".join(f"{figures.names[at]} {percent(below[at][k], 2)}" for at in (a, b))
        panel.add(Bar(k - 0.5, k + 0.5, 0, 1.02, "none", tip=f"“{label}” or lower: {shares}"))


def _shade_between(
    panel: Panel, first: Floats, second: Floats, first_color: str, second_color: str
) -> list[tuple[float, float]]:
    """Shade each stretch between the curves. Returns the points where they change places."""
    gaps = np.round(second - first, 12)
    x, crossings = np.arange(len(gaps), dtype=float), []
    for i, j in pairwise(np.flatnonzero(gaps).tolist()):
        if gaps[i] * gaps[j] < 0:
            crossings.append(i + gaps[i] / (gaps[i] - gaps[j]) if j == i + 1 else (i + j) / 2)
    for start, end in pairwise([0.0, *crossings, x[-1]]):
        along = np.array([start, *x[(start < x) & (x < end)], end])
        one, other = np.interp(along, x, first), np.interp(along, x, second)
        color = first_color if (other - one).sum() > 0 else second_color
        outline = np.append(along, along[::-1]), np.append(one, other[::-1])
        panel.add(Area(*outline, color, opacity=0.2, scaffold=True))
    return [(float(at), float(np.interp(at, x, first))) for at in crossings]
